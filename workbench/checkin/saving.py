"""Between a draft and the ledger: a first save records, and a later one corrects."""

from datetime import date
from typing import Any, Final

from pipelines.history.corrections import Record, apply_corrections
from pipelines.history.customer import Customer
from pipelines.ledger.rows import Entry
from pipelines.records.observations import Corrected, Flow, Measures, Observed
from workbench.case import LockedCase
from workbench.checkin.answers import Values
from workbench.checkin.drafts import Draft
from workbench.checkin.flows import FLOWS

_MEASURES: Final = tuple(
    name for name in Measures.__struct_fields__ if name not in ("flags", "weighed_at")
)


def live_records(customer: Customer) -> list[Record]:
    """Their records as corrected, without those that are void or only carry a flag."""
    records, _ = apply_corrections(customer.observations())
    return [
        each
        for each in records
        if not each.is_void and (values_of(each.observed) or not each.observed.flags)
    ]


def saved_record(customer: Customer, flow: Flow, day: date) -> Record | None:
    records = reversed(live_records(customer))
    wanted = (flow, day)
    return next(
        (each for each in records if (each.observed.flow, each.observed.day) == wanted), None
    )


def last_weight_g(customer: Customer, before: date) -> int | None:
    records = (each.observed for each in live_records(customer))
    weights = {each.day: each.weight_g for each in records if each.weight_g and each.day < before}
    return weights[max(weights)] if weights else None


def values_of(observed: Observed) -> Values:
    measures = {name: getattr(observed, name) for name in _MEASURES}
    return {name: value for name, value in measures.items() if value is not None} | observed.notes


def save(case: LockedCase, draft: Draft, key: str) -> None:
    """Records the draft or, if its day is already saved, corrects that record.

    A correction carries only what the draft changed, so it undoes nobody else's.
    """
    record, values = saved_record(case.customer, draft.flow, draft.day), draft.values
    if record is None:
        observed = Observed(
            flow=draft.flow,
            day=draft.day,
            looks_back=FLOWS[draft.flow].looks_back,
            weighed_at=draft.weighed_at if "weight_g" in values else None,
            notes=_notes(values),
            **_measures(values),
        )
        case.observe_once([Entry(observed, key, draft.began_at)])
        return
    before = values_of(record.observed) if draft.reopened is None else draft.reopened
    if values != before:
        correction = Corrected(
            flow=draft.flow,
            day=draft.day,
            supersedes=record.tip,
            clears=tuple(name for name in _measures(before) if name not in values),
            notes=_notes(values) if _notes(values) != _notes(before) else None,
            **_measures(dict(values.items() - before.items())),
        )
        case.observe_once([Entry(correction, key)])


def _measures(values: Values) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in _MEASURES}


def _notes(values: Values) -> dict[str, str]:
    return {name: str(value) for name, value in values.items() if name not in _MEASURES}
