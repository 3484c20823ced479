"""A customer who has consented to a model, and what a well-behaved model would say of him."""

import json

from tests.support.builders import GRANTED, OPERATOR
from workbench.review.actions import opinions

CONSENT = {"health_data": GRANTED, "telegram": GRANTED, "model": GRANTED}
EXPLANATION = "기록을 꾸준히 해 주셨는데 체중이 제자리였어요. 그래서 섭취량을 조금 줄일게요."
DRAFT = "평균 체중이 78kg으로 그대로였어요. 하루 2,100kcal로 조정해 볼게요."
POLISHED = "지난주 평균 체중은 78kg으로 그대로였어요. 이번 주는 2,100kcal로 가 볼게요."
CURRENT = {"energy": 2300, "protein": 150, "carbs": 290, "fat": 60}


def consenting(desk):
    """c001 has kept to 2,300 kcal and 78 kg for four weeks, and has no plan yet."""
    desk.register(consent=CONSENT)
    desk.log(1, 29)


def proposed(desk):
    """As `consenting`, and a cut to 2,000 kcal is proposed."""
    consenting(desk)
    desk.run()


def targets(energy=2100, protein=150, fat=60, **wrong):
    """Targets as a model states them. They add up unless spoilt, as by carbs_has={"unit": "oz"}."""
    carbs = (energy - 4 * protein - 9 * fat) // 4
    values = {"energy": energy, "protein": protein, "carbs": carbs, "fat": fat}
    return {
        name: {"value": value, "unit": "kcal" if name == "energy" else "g"}
        | {"delta": value - CURRENT[name]}
        | wrong.get(f"{name}_has", {})
        for name, value in values.items()
    }


def coach(**changes):
    """A step for the model's server: a cut to 2,100 kcal for whoever is asked about."""

    def reply(request):
        asked = json.loads(request.content)
        fields = {
            "schema_version": "nutrition-coach-response-v2",
            "customer_key": asked["customer_key"],
            "revision_digest": asked["revision_digest"],
            "decision": "adjust",
            "confidence": "medium",
            "evidence_ids": ["mean_weight", "mean_intake"],
            "rationale": "2,300kcal를 지켰는데도 체중이 78kg에 머물러 있습니다.",
            "targets": targets(),
            "focus_ids": ["weight", "sleep"],
            "customer_draft": DRAFT,
        } | changes
        return {name: value for name, value in fields.items() if value is not None}

    return reply


def ask(desk, revision=None):
    """Asks for an opinion on the revision, by default the latest plan, and returns the answer."""
    revision = revision or desk.latest()
    opinions.request(desk.home, revision, OPERATOR, "ko", len(desk.revision(revision).opinions))
    opinions.answer(desk.home, desk.ledgers)
    return desk.revision(revision).opinions[-1]


def adopt(desk, revision=None, **options):
    return opinions.adopt(desk.home, revision or desk.latest(), OPERATOR, **options)


def codes(objections):
    """Each one's code, or the name of the bound if it is about one."""
    return [each.params.get("bound", each.code) for each in objections]
