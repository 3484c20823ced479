"""The pipeline, on a batch, agrees with the obvious implementation on each customer alone."""

from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from pipelines.candidates.decide import decide_from
from pipelines.records.candidate import DECISIONS
from pipelines.records.observations import ImportFinished, ImportUndone, ObservationEvent
from pipelines.trends.daily import trend_days
from tests.generative import reference
from tests.generative.histories import LONGEST_DAYS, histories
from tests.support.coach_logs import TODAY, practice

WITHOUT_A_DAY = {ImportFinished, ImportUndone}  # they only list imports
BATCH = 12


def assert_agrees(log, days, candidate):
    expected_days = reference.days(log, first_day=log.d(log.on - LONGEST_DAYS - 2))
    assert not any(day.is_recorded for day in expected_days[: -len(days)])
    for day, expected in zip(days, expected_days[-len(days) :], strict=True):
        assert {name: day[name] for name in vars(expected)} == vars(expected)

    decision, reasons, snapshot, targets = reference.candidate(log, expected_days)
    assert (candidate.decision, candidate.reasons) == (decision, reasons)
    assert candidate.targets == targets
    if snapshot is None:
        assert candidate.snapshot is None
    else:
        assert {x: getattr(candidate.snapshot, x) for x in vars(snapshot)} == vars(snapshot)


def test_days_estimates_and_candidates_agree_with_the_reference():
    event_types, decisions = set(), set()

    @given(st.lists(histories(), min_size=BATCH, max_size=BATCH))
    def agree(logs):
        customers = [log.customer() for log in logs]
        days = trend_days(customers, TODAY)
        days_by_place = days.rows_by_key("customer", named=True)
        for place, candidate in enumerate(decide_from(days, customers, practice(), TODAY)):
            assert_agrees(logs[place], days_by_place[place], candidate)
            event_types.update(map(type, logs[place].observations.values()))
            decisions.add(candidate.decision)

    agree()
    # Agreement means little unless the histories go everywhere.
    assert event_types == set(get_args(ObservationEvent)) - WITHOUT_A_DAY
    assert decisions == set(DECISIONS)
