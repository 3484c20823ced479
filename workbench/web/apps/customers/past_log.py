"""The expenditure in a newcomer's own log, which suggests a better baseline than any formula."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Final

from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import logs_in
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.diary.importing.column_memory import with_remembered_columns
from workbench.insight.analysis import analyses_of, trend_days_of_logs
from workbench.web.uploads import Upload

MOST_FILES: Final = 10
_STILL_HOLDS: Final = timedelta(days=28)


def expenditure_in(home: Home, uploads: Sequence[Upload]) -> int:
    """Refuses a log that cannot be trusted with a baseline. It records nothing."""
    options, today = with_remembered_columns(home, ReadOptions()), home.today()
    try:
        logs = [log for each in uploads for log in logs_in(each.source(), options, today)]
    except Refusal as refusal:
        raise Refusal("past_log_unread").because([refusal.finding]) from None
    analysis, *others = analyses_of(trend_days_of_logs(logs))
    summary = analysis.summary
    if others:
        raise Refusal("past_log_of_several")
    if summary.expenditure_kcal is None or summary.confidence == "low":
        raise Refusal("past_log_too_short")
    if summary.estimated_on is None or today - summary.estimated_on > _STILL_HOLDS:
        raise Refusal("past_log_too_old", days=_STILL_HOLDS.days)
    if analysis.seems_under_logged:
        raise Refusal("past_log_under_logged")
    return summary.expenditure_kcal
