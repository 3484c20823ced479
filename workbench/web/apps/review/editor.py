"""The form in which a plan or note is written or edited, and the revision that it would make."""

from collections.abc import Mapping
from datetime import date, timedelta

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import Choices, Revision
from pipelines.records.event import Value
from pipelines.records.units import Load
from workbench.case import Case
from workbench.review.actions import revising
from workbench.review.compiler import notes, orders, plans, successors
from workbench.web.page.fields import flattened, read_fields
from workbench.wording.messages import plan, report
from workbench.wording.plain_text import normalised


class _EditorForm(Value):
    energy_kcal: int | None = None
    protein_g: int | None = None
    fat_g: int | None = None
    until: date | None = None
    loads: dict[date, Load] = {}
    wording: str = ""
    actions: str = ""  # one on each line
    reason: str = ""


def starting_fields(case: Case, tracked: Tracked | None) -> dict[str, str]:
    """For an edit of this revision or, with none, for a plan of the operator's own."""
    if tracked is None:
        choices = Choices()
        if active := case.active:
            choices = Choices(energy_kcal=active.energy_kcal, protein_g=active.protein_g)
    else:
        choices = successors.choices_of(case, tracked)
    wording, actions = _words_not_theirs(case, tracked)
    fields = flattened(structs.replace(choices, loads=scheduled_loads(case) | choices.loads))
    return fields | {
        "wording": choices.wording or wording,
        "actions": "\n".join(choices.actions) or actions,
    }


def choices_in(fields: Mapping[str, str], case: Case, tracked: Tracked | None) -> Choices:
    """What was left as the code or a model had it is no choice, and so follows the numbers."""
    form = read_fields(fields, _EditorForm)
    wording, actions = _words_not_theirs(case, tracked)
    scheduled = scheduled_loads(case)
    kept_loads = tracked.content.choices.loads if tracked else {}
    own_actions = () if normalised(form.actions) == actions else form.actions.splitlines()
    return Choices(
        energy_kcal=form.energy_kcal,
        protein_g=form.protein_g,
        fat_g=form.fat_g,
        until=form.until,
        loads={
            day: load
            for day, load in form.loads.items()
            if load != scheduled.get(day) or day in kept_loads
        },
        wording=None if normalised(form.wording) == wording else form.wording,
        actions=tuple(line.removeprefix("- ") for line in own_actions),
    )


def previewed(panel: str, case: Case, tracked: Tracked | None, choices: Choices) -> Revision:
    """Through the compiler that saving uses, so the preview is the message."""
    if tracked:
        return revising.edited(case, tracked, choices)
    order = orders.Order("operator", choices)
    return notes.note(case, order) if panel == "note" else plans.chosen_plan(case, order)


def scheduled_loads(case: Case) -> dict[date, Load]:
    situation = case.candidate.situation
    loads = situation.loads if situation else ()
    return {case.plan_day + timedelta(days=offset): load for offset, load in enumerate(loads)}


def _words_not_theirs(case: Case, tracked: Tracked | None) -> tuple[str, str]:
    """The explanation and the actions that it would have if the operator wrote neither."""
    if tracked and tracked.content.report:
        profile, content = case.customer.authority.profile, tracked.content
        week = report.ReportStory(profile, content.candidate, tracked.content.report)
        return report.comment(week), "\n".join(report.suggested_actions(week))
    if tracked is None or tracked.content.targets is None:
        return "", ""
    story = plans.story_of(case, tracked.content, tracked.content.targets)
    models = tracked.content.model_words.text if tracked.content.model_words else None
    return models or plan.explanation(story), "\n".join(plan.suggested_actions(story))
