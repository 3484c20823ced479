"""Whatever the code can say, it can say in every language."""

import ast
import re
import tomllib
from datetime import date
from string import Formatter
from typing import get_args

import pytest

from pipelines.candidates.gates import CHECKS
from pipelines.candidates.limits import PAST_POLICY, PLAN_BOUNDS
from pipelines.candidates.warnings import WARNINGS
from pipelines.records.adaptive import AdaptiveEvent
from pipelines.records.authority import AuthorityEvent
from pipelines.records.units import ACCEPTED, LANGUAGES
from tests.support.paths import ROOT
from workbench.checkin.flows import FLOWS
from workbench.queue.items import GROUPS
from workbench.wording.languages import language_for
from workbench.wording.phrases import Phrases, phrasebook

SOURCES = [
    path
    for package in ("pipelines", "workbench", "bridge")
    for path in (ROOT / package).rglob("*.py")
    if "sandbox" not in path.relative_to(ROOT).parts
]
RAISERS = {
    "Refusal",
    "finding",
    "Busy",
    "Blocked",
    "WrongState",
    "NotYetRegistered",
    "ModelFailure",
}


def parameters(template):
    forms = template.values() if isinstance(template, dict) else [template]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name} - {"count"}


def literal_calls(names):
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_named = (
                isinstance(node, ast.Call)
                and getattr(node.func, "id", getattr(node.func, "attr", None)) in names
            )
            if is_named and node.args and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


@pytest.mark.parametrize("language", [each for each in LANGUAGES if each != "en"])
def test_a_language_has_the_same_phrases_as_english_with_the_same_parameters(language):
    theirs, english = (
        {name: parameters(template) for name, template in phrasebook(each).items()}
        for each in (language, "en")
    )
    assert theirs == english


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_phrase_is_in_two_files_where_one_would_hide_the_other(language):
    files = (ROOT / "workbench/wording/phrases" / language).iterdir()
    books = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    written = sum(len(table) for book in books for table in book.values())
    assert written == len(phrasebook(language))


@pytest.mark.parametrize(
    ("locales", "language"),
    [
        ("ko_KR.UTF-8", "ko"),
        ("en-US,en;q=0.9,ko;q=0.8", "ko"),
        ("en-GB", "en"),
        ("kok_IN", "en"),  # Konkani
        ("", "en"),
    ],
)
def test_the_language_for_a_system_or_a_browser(locales, language):
    assert language_for(locales) == language


def test_every_refusal_has_a_sentence_and_is_given_what_that_needs():
    calls = list(literal_calls(RAISERS))
    assert len(calls) > 100
    for code, given in calls:
        needed = parameters(phrasebook("en")[f"problem.{code}"])
        assert None in given or needed <= given, code


def test_every_phrase_that_is_named_in_code_or_a_template_exists():
    names = {name for name, _ in literal_calls({"say", "tell", "done"})}
    for path in (ROOT / "workbench").rglob("*.html"):
        names |= set(re.findall(r"""say\(["']([\w.]+)["'][,)]""", path.read_text(encoding="utf-8")))
    assert len(names) > 200
    assert names - phrasebook("en").keys() == set()


def test_every_step_of_a_check_in_has_its_words():
    steps = [step for flow in FLOWS.values() for step in flow.steps]
    names = {f"{table}.{step.name}" for step in steps for table in ("question_title", "question")}
    names |= {f"answer.{step.name}" for step in steps if ACCEPTED.keys() >= set(step.fields)}
    labelled = [each for step in steps for each in step.options if not each.name.isdigit()]
    names |= {f"option.{each.name}" for each in labelled}
    assert names - phrasebook("en").keys() == set()


def test_every_code_has_its_words():
    names = [f"{table}.{check.reason}" for check in CHECKS for table in ("reason", "why", "next")]
    # The customer reads why their targets stay, but of `not_told` the plan itself is the news.
    keeping = {check.reason for check in CHECKS if check.decision == "maintain"} - {"not_told"}
    names += [f"because.{reason}" for reason in keeping]
    names += [f"warning.{code}" for code in WARNINGS | PAST_POLICY]
    names += [f"bound.{code}" for code in PLAN_BOUNDS]
    names += [f"group.{group}" for group in GROUPS]
    names += [f"step.{event.__struct_config__.tag}" for event in get_args(AdaptiveEvent)]
    names += [f"changed.{event.__struct_config__.tag}" for event in get_args(AuthorityEvent)]
    assert set(names) - phrasebook("en").keys() == set()


@pytest.mark.parametrize(
    ("value", "spec", "korean", "english"),
    [
        (2300, "n", "2,300", "2,300"),
        (-150, "+n", "−150", "−150"),
        (77_450, "kg", "77.4", "77.4"),
        (-40, "+kg", "0.0", "0.0"),
        (25, "+pct", "+0.25", "+0.25"),
        (date(2026, 12, 25), "day", "12월 25일", "Dec 25"),
        (None, "n", "–", "–"),
    ],
)
def test_formats(value, spec, korean, english):
    assert (Phrases("ko").format(value, spec), Phrases("en").format(value, spec)) == (
        korean,
        english,
    )


def test_a_name_is_never_read_as_a_template():
    assert Phrases("en")("message.hello", name="{name.__class__}") == "Hello, {name.__class__}."
