"""Builds the demo's home with the same functions as a real practice uses, on a moving clock."""

import shutil
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Final

from pipelines.candidates.policy import SHIPPED
from pipelines.history.customer import read_customer
from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.authority import Trainer
from pipelines.records.findings import Refusal
from pipelines.records.observations import Marked
from pipelines.shards import IN_PROCESS, Workers
from workbench.bridge_lock import bridge_is_running
from workbench.catalog.sheet import starter_catalog
from workbench.catalog.versions import approve_catalog
from workbench.demo.cast import CROWD_PROGRAM_DAY, SHOWCASE, Character, crowd
from workbench.demo.checkins import Mornings
from workbench.demo.crowding import add_crowd
from workbench.demo.past import BY, check_in, on_day, registration_day
from workbench.diary.marks import mark_days
from workbench.practice import features
from workbench.practice.policy import approve_policy
from workbench.practice.settings import create_home
from workbench.review.actions import deciding, delivering
from workbench.review.run import proposals
from workbench.roster.chat import set_trainer
from workbench.roster.enrolment import register

_LABEL: Final = "DEMO"
_TRAINEES: Final = 3
_BEFORE_EVERYTHING: Final = timedelta(days=CROWD_PROGRAM_DAY + 1)


def is_demo(path: Path) -> bool:
    return (path / _LABEL).is_file()


def build_demo(
    path: Path,
    customers: int,
    workers: Workers = IN_PROCESS,
    *,
    with_reports: bool = False,
    trainer: Trainer | None = None,
) -> Home:
    """Replaces an earlier demo at `path`, and refuses to touch anything else."""
    _clear(path)
    home = create_home(path)
    disk.replace(
        path / _LABEL, b"Every customer here is invented. `coachbench demo` replaces this folder.\n"
    )
    opening_day = on_day(home, home.today() - _BEFORE_EVERYTHING)
    approve_policy(opening_day, SHIPPED, BY)
    approve_catalog(opening_day, starter_catalog(), BY)
    for feature in ("candidates", "activation", "hand_over"):
        features.enable(opening_day, feature, BY)

    showcase = SHOWCASE[:customers]
    for character, ledgers in zip(showcase, _registered(home, showcase), strict=True):
        if trainer and character in showcase[:_TRAINEES]:
            set_trainer(home, ledgers, trainer, BY)
        _live_program(home, character, ledgers)
    proposals.run(home, BY, with_reports=with_reports)
    if extras := crowd(customers - len(showcase)):
        add_crowd(home, extras, workers)
    return home


def _clear(path: Path) -> None:
    if is_demo(path):
        if Home.is_at(path) and bridge_is_running(Home(path)):
            raise Refusal("demo_running", path=str(path))
        shutil.rmtree(path.resolve())
    elif path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise Refusal("demo_home_in_use", path=str(path))


def _registered(home: Home, characters: Sequence[Character]) -> list[Ledgers]:
    today = home.today()
    forms = [each.form(number, today) for number, each in enumerate(characters, 1)]
    return [each.ledgers for each in register(on_day(home, registration_day(forms)), forms, BY)]


def _live_program(home: Home, character: Character, ledgers: Ledgers) -> None:
    """Day by day, so that the customer eats to whatever plan they were given."""
    today, mornings = home.today(), Mornings([character], character.seed, home.clock())
    timeline = read_customer(ledgers).timeline
    for days_ago in reversed(range(int(character.is_invited), character.program_day)):
        day = today - timedelta(days=days_ago)
        target = timeline.average_on(day)
        for entry in filter(None, mornings.live(day, [target] if target else [])):
            check_in(home, ledgers, [entry], now=entry.at or home.clock())
        if days_ago in character.reviewed_days_ago:
            _review(on_day(home, day), ledgers)
            timeline = read_customer(ledgers).timeline
    if character.period_days_ago:
        first, last = (today - timedelta(days=each) for each in character.period_days_ago)
        mark_days(
            home, ledgers, Marked(mark="period", day=first, last_day=last, by_customer=True), BY
        )


def _review(home: Home, ledgers: Ledgers) -> None:
    for plan in proposals.run(home, BY, everyone=[ledgers]).proposed:
        if plan.content.targets:
            deciding.approve(home, plan.id, BY)
            delivering.hand_over(home, plan.id, "KakaoTalk", BY)
