"""What a report made today would say of the week. One that says otherwise may not go out."""

from datetime import timedelta
from typing import Final

from pipelines.history.authority import Program
from pipelines.records.adaptive import Judgment, Report
from workbench.case import Case
from workbench.wording.weeks import lacking_records

WEEK: Final = timedelta(weeks=1)


def still_holds(case: Case, report: Report) -> bool:
    is_final = closing_program(case) is not None
    return (report.judgment, report.is_final) == (judgment_of(case), is_final)


def judgment_of(case: Case) -> Judgment:
    """It follows the candidate, unless a person is changing the plan or has just done so."""
    if closing_program(case):
        return "keep"  # never shown: a final report judges no plan
    if _is_being_changed(case) or case.candidate.decision not in ("observe", "maintain"):
        return "adjust"
    return "records" if lacking_records(case.candidate) else "keep"


def closing_program(case: Case) -> Program | None:
    """The programme whose agreed days are over. Once it has been renewed, only for a week more."""
    for program in reversed(case.customer.authority.programs):
        if program.agreed_through < case.today:
            is_renewed = any(
                program.starts_on < each.starts_on <= case.today
                for each in case.customer.authority.programs
            )
            return None if is_renewed and case.today > program.agreed_through + WEEK else program
    return None


def _is_being_changed(case: Case) -> bool:
    customer = case.customer
    if (plan := customer.revisions.open("plan")) and plan.changes_targets:
        return True
    overlay = customer.timeline.overlay_on(case.today)
    if overlay is None:
        return False
    origin, week_start = overlay.lineage[-1], customer.authority.review_week_start(case.today)
    return origin.plan.changes_targets and origin.first_day >= week_start
