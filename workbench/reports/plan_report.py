"""The plan that applies, on a page for the fridge. What nobody has approved is never on it."""

from collections.abc import Mapping
from typing import Final

from pipelines.records.targets import Macros, Targets
from workbench.insight.progress import Progress
from workbench.reports.analysis_text import Figure, Table
from workbench.reports.pages import render
from workbench.wording.phrases import Phrases

_IN_ORDER: Final = ("energy_kcal", "carbs_g", "protein_g", "fat_g")


def plan_report(progress: Progress, say: Phrases, heading: Mapping[str, object]) -> str:
    timeline, day = progress.customer.timeline, progress.customer.plan_day(progress.as_of)
    overlay, active = timeline.overlay_on(day), progress.active
    return render(
        "plan.html",
        say,
        **heading,
        figures=_figures(active, say) if active else [],
        since=overlay.first_day if overlay else None,
        until=timeline.temporary_until(day),
        tables=_tables(overlay.targets, say) if overlay else [],
    )


def _figures(targets: Macros, say: Phrases) -> list[Figure]:
    return [
        Figure(say(f"macro.{name}"), say.format(getattr(targets, name), "n"), say("plan.average"))
        for name in _IN_ORDER
    ]


def _tables(targets: Targets, say: Phrases) -> list[Table]:
    """The figures of the message: one for each kind of day. No table if all are alike."""
    if len({day.carbs_g for day in targets.days}) == 1:
        return []
    standing = {each.load: each for each in targets.standing}
    rows = [
        [
            say("plan.day", day=day.day, load=day.load),
            *(say.format(getattr(standing[day.load], name), "n") for name in _IN_ORDER),
        ]
        for day in targets.days
    ]
    return [Table(say("plan.by_day"), ["", *(say(f"macro.{name}") for name in _IN_ORDER)], rows)]
