"""The two times: `as_of` moves the calendar, and `known_at` drops what was recorded later."""

from datetime import date, datetime, timedelta
from typing import Final

from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from pipelines.records.units import EARLIEST_DAY, KST, kst_day

FURTHEST_AHEAD: Final = timedelta(days=2 * 366)


def evaluation_day(home: Home, as_of: date | None, known_at: datetime | None) -> date:
    """Without `as_of`, the day that it was at `known_at`, or else today."""
    today = home.today()
    latest = today + FURTHEST_AHEAD
    if known_at and not EARLIEST_DAY <= known_at.date() <= latest:
        raise Refusal("day_out_of_range", field="--known-at", first=EARLIEST_DAY, last=latest)
    if as_of and not EARLIEST_DAY <= as_of <= latest:
        raise Refusal("day_out_of_range", field="--as-of", first=EARLIEST_DAY, last=latest)
    return as_of or (min(kst_day(known_at), today) if known_at else today)


def read_moment(text: str) -> datetime:
    """ISO text, which is Seoul's time if it names no offset. Raises `ValueError`."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=KST)
