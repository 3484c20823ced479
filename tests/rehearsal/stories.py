"""What happens when. D+1 is a Monday, and so are D+8, D+15 and the rest.

Every day the bot prompts at 7:30, customers check in, and the agenda runs at noon. At two, Mina
clears the whole queue on a Monday, and what is urgent on the other weekdays.
"""

from dataclasses import dataclass, replace

from tests.rehearsal import happenings as it
from tests.rehearsal.cast import (
    ALEX,
    DOYUN,
    HANA,
    HYUNWOO,
    JIWOO,
    MIKYUNG,
    MINJUN,
    SEOYEON,
    SUA,
    TAEHO,
    YERIN,
    YUJIN,
)

DAWN, MORNING, LUNCH, EVENING = 6, 10, 13, 20


@dataclass(frozen=True)
class Story:
    cast: tuple
    events: tuple  # the day, the hour, what happens, and to whom and how
    brings: (
        tuple  # the groups of the queue that it is meant to fill, and other things that Mina does
    )
    last_day: int = 85

    @property
    def first_day(self):
        return self.events[0][0]


_FOUNDERS = (HANA, DOYUN, SEOYEON, MINJUN, JIWOO, YERIN, HYUNWOO, SUA, MIKYUNG, TAEHO, ALEX)
_TROUBLES = (
    "safety",
    "unknown",
    "not_told",
    "corrected",
    "messages",
    "erasure",
    "outage",
    "recalled",
)
_ROUTINE = (
    "review",
    "report",
    "renewal",
    "new",
    "change",
    "maintain",
    "silent",
    "goal",
    "hold",
    "edit",
)
_EATING_OUT = ("내일 회식인데 뭘 먹으면 좋을까요?", "구이나 회 위주로 드시고, 술은 조금만 하세요.")

TWELVE_WEEKS = Story(
    cast=(*_FOUNDERS, YUJIN),
    brings=(*_TROUBLES, *_ROUTINE, "observe", "batch", "reject"),
    events=(
        *((1, DAWN, it.joins, each) for each in _FOUNDERS),
        (3, EVENING, it.looks_at_the_plan, HANA),
        (10, EVENING, it.asks, MINJUN, *_EATING_OUT),
        (11, DAWN, it.has_a_period, SEOYEON),
        (15, LUNCH, it.gives_mina_second_thoughts, SUA, "reject"),
        (22, LUNCH, it.gives_mina_second_thoughts, MIKYUNG, "hold", "edit"),
        (22, LUNCH, it.the_next_send_fails, "deliver_then_drop"),
        (24, DAWN, it.goes_on_holiday, MINJUN),
        (29, DAWN, it.mistypes_the_weight, DOYUN),
        (30, MORNING, it.corrects_yesterday, DOYUN),
        (31, DAWN, it.goes_silent, HYUNWOO),
        (36, DAWN, it.joins_from_a_sheet, YUJIN),
        (39, DAWN, it.has_a_period, SEOYEON),
        (41, EVENING, it.reports_chest_pain, TAEHO),
        (43, LUNCH, it.takes_a_diet_break, JIWOO),
        (45, EVENING, it.the_machine_stops),
        (47, EVENING, it.the_machine_starts),
        (48, MORNING, it.fills_in_yesterday, HANA),
        (52, MORNING, it.finds_an_allergy, HANA, "우유"),
        (53, EVENING, it.withdraws, ALEX),
        (57, LUNCH, it.the_next_send_fails, "server_error"),
        (63, EVENING, it.a_backup_is_made),
        (65, DAWN, it.the_backup_is_restored),
        (65, MORNING, it.fills_in_yesterday, HANA),
        (67, DAWN, it.has_a_period, SEOYEON),
        (80, EVENING, it.looks_at_the_plan, JIWOO),
    ),
)

# For CI: three customers move in with their logs, and have a very eventful last week.
_HANA = replace(HANA, extends_at_once=True, language="en")
_DOYUN = replace(DOYUN, extends_at_once=True, terms={})
_MIKYUNG = replace(MIKYUNG, extends_at_once=True, goal_weight_kg=68)
LAST_WEEK = Story(
    cast=(_HANA, _DOYUN, _MIKYUNG),
    brings=(*_TROUBLES, *_ROUTINE),
    events=(
        *((77, EVENING, it.joins_with_a_log, each) for each in (_HANA, _DOYUN, _MIKYUNG)),
        (78, DAWN, it.mistypes_the_weight, _DOYUN),
        (78, LUNCH, it.the_next_send_fails, "deliver_then_drop"),
        (78, LUNCH, it.gives_mina_second_thoughts, _HANA, "hold", "edit"),
        (79, MORNING, it.corrects_yesterday, _DOYUN),
        (79, EVENING, it.a_backup_is_made),
        (80, MORNING, it.asks, _HANA, *_EATING_OUT),
        (80, LUNCH, it.the_next_send_fails, "server_error"),
        (81, DAWN, it.the_backup_is_restored),
        (81, DAWN, it.reports_chest_pain, _DOYUN),
        (81, EVENING, it.the_machine_stops),
        (83, EVENING, it.the_machine_starts),
        (83, EVENING, it.withdraws, _DOYUN),
        (84, DAWN, it.goes_silent, _HANA),
    ),
)
