"""Adds the crowd behind the showcase: they keep to their baselines, and have no proposal yet."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from typing import Final

from pipelines.ledger.home import Home
from pipelines.records.units import kst_day
from pipelines.shards import Workers, shards_of
from workbench.demo.cast import CROWD_PROGRAM_DAY, SHOWCASE, Character
from workbench.demo.checkins import Mornings
from workbench.demo.past import BY, check_in, on_day, registration_day
from workbench.roster.enrolment import admitted, enrol
from workbench.roster.terms import Terms

SHARD_SIZE: Final = 500


@dataclass(frozen=True)
class _Party:
    """A shard of the crowd. Its own seed makes its days the same on any worker."""

    characters: list[Character]
    terms: list[Terms]
    seed: int


def add_crowd(home: Home, characters: list[Character], workers: Workers) -> None:
    """The workers write, so they must be ones that never run a shard twice: not a cluster."""
    now = home.clock()
    numbered = enumerate(characters, len(SHOWCASE) + 1)
    forms = [each.form(number, kst_day(now)) for number, each in numbered]
    day = registration_day(forms)
    with admitted(on_day(home, day), forms) as admission:
        shards = zip(
            shards_of(characters, SHARD_SIZE), shards_of(admission.terms, SHARD_SIZE), strict=True
        )
        parties = [
            _Party(list(members), list(terms), seed)
            for seed, (members, terms) in enumerate(shards, len(characters))
        ]
        list(workers.map(partial(_add, home=home, registered_on=day, now=now), parties))


def _add(party: _Party, home: Home, registered_on: date, now: datetime) -> None:
    mornings = Mornings(party.characters, party.seed, now)
    baselines = [terms.weeks[0] for terms in party.terms]
    days = [kst_day(now) - timedelta(days=ago) for ago in reversed(range(CROWD_PROGRAM_DAY))]
    histories = zip(*(mornings.live(day, baselines) for day in days), strict=True)
    for terms, history in zip(party.terms, histories, strict=True):
        ledgers = enrol(on_day(home, registered_on), terms, BY)
        check_in(home, ledgers, list(filter(None, history)), now)
