"""Whatever happens to the ledgers, reading them by way of the cache changes nothing."""

from datetime import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec import structs

from pipelines.candidates.policy import SHIPPED
from pipelines.history import cache
from pipelines.history.customer import Damaged, read_customers
from pipelines.history.parsing import parsed_records
from pipelines.ledger.partition import partition
from pipelines.ledger.rows import Entry, event_id
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.authority import ConsentGranted, ConsentWithdrawn, PauseSet
from pipelines.records.observations import ConflictResolved, Corrected, Marked, Observed
from tests.support.builders import GRANTED, OPERATOR, d
from tests.support.desk import desk_after
from workbench.insight.candidates import look
from workbench.practice.policy import approve_policy

KEYS = ("c001", "c002")


def two_customers(desk):
    desk.stalled()
    desk.register("c002", chat_id=2)
    desk.log(1, 29, g_per_day=-60, key="c002")


class Life:
    """Things that happen to a customer's files, each steered by one number."""

    def __init__(self, desk):
        self.desk, self._keys = desk, count()

    def weigh_in(self, ledgers, n):
        weighed_at = time(6 + n % 3) if n % 2 else None
        values = {"weight_g": 77_000 + n, "weighed_at": weighed_at, "energy_kcal": 2_000 + n}
        self._append(ledgers.observations, Observed(flow="import", day=d(29 - n % 9), **values))

    def flag(self, ledgers, n):
        self._append(ledgers.observations, Observed(flow="daily", day=d(29), flags=("fainted",)))

    def mark(self, ledgers, n):
        marked = Marked(mark="away", day=d(20 + n % 9), last_day=d(29), removed=n % 2 == 1)
        self._append(ledgers.observations, marked)

    def correct(self, ledgers, n):
        """Twice with one number, it forks."""
        supersedes = event_id(ledgers.observations.id, f"row {29 - n % 3}")
        self._correct(ledgers, supersedes, weight_g=76_000 + n, void=n % 5 == 4)

    def correct_what_comes_later(self, ledgers, n):
        self._correct(ledgers, event_id(ledgers.observations.id, "late"), weight_g=75_000)

    def record_late(self, ledgers, n):
        self._append(ledgers.observations, Observed(flow="import", day=d(28), fat_g=n), "late")

    def resolve(self, ledgers, n):
        rows = ledgers.observations.rows()
        discards = [row.envelope.id for row in rows if isinstance(row.event, Corrected)][-1:]
        self._append(ledgers.observations, ConflictResolved(discards=tuple(discards), reason="r"))

    def pause(self, ledgers, n):
        self._append(ledgers.authority, PauseSet(since=d(29) if n % 2 == 0 else None))

    def withdraw(self, ledgers, n):
        self._append(ledgers.authority, ConsentWithdrawn(purpose="health_data"))

    def consent(self, ledgers, n):
        self._append(ledgers.authority, ConsentGranted(purpose="health_data", **GRANTED))

    def change_policy(self, ledgers, n):
        approve_policy(self.desk.home, structs.replace(SHIPPED, step_kcal=100), OPERATOR)

    def flip_a_bit(self, ledgers, n):
        stream = ledgers.streams[1 + n % 2]
        path = stream.head_path if n % 5 == 4 else stream.path
        data = bytearray(path.read_bytes())
        data[-1 - n * 41 % len(data)] ^= 1
        path.write_bytes(data)

    def lose_the_end(self, ledgers, n):
        path = ledgers.observations.path
        path.write_bytes(path.read_bytes()[: -1 - n])

    def crash_in_an_append(self, ledgers, n):
        stream = ledgers.observations
        head = stream.head_path.read_bytes()
        self.weigh_in(ledgers, n)
        stream.head_path.write_bytes(head)
        if n % 2:
            self.lose_the_end(ledgers, n)

    def go_back(self, ledgers, n):
        """As a restore does."""
        with self.desk.home.lock(ledgers.id) as held:
            ledgers.observations.rewrite(held, ledgers.observations.lines()[: -1 - n % 3])

    def _correct(self, ledgers, supersedes, **values):
        corrected = Corrected(flow="import", day=d(28), supersedes=supersedes, **values)
        self._append(ledgers.observations, corrected)

    def _append(self, stream, event, key=None):
        with self.desk.home.lock(stream.owner) as held:
            entry = Entry(event, key or f"event {next(self._keys)}")
            stream.append(held, [entry], by=OPERATOR, now=self.desk.clock())


HAPPENINGS = [name for name in vars(Life) if not name.startswith("_")]
lives = st.lists(
    st.tuples(st.sampled_from(HAPPENINGS), st.sampled_from(KEYS), st.integers(0, 300)),
    min_size=3,
    max_size=8,
)


def life_of(*happenings, n=0):
    return [(name, "c001", n) for name in happenings]


def all_that_is_read(customer):
    if isinstance(customer, Damaged):
        return customer.damage.finding
    diary, records = customer.diary, parsed_records([customer.diary])
    # A record's two further places in the order are its own, unless a correction has moved them.
    places = {
        name: records[name].fill_null(records["seq"]) for name in ("weight_seq", "intake_seq")
    }
    return (
        (customer.authority, customer.revisions, customer.observations()),
        (diary.rows, diary.marks, diary.flags, diary.conflicts),
        records.with_columns(**places, looks_back=records["looks_back"].fill_null(False)).rows(),
    )


@settings(max_examples=settings().max_examples // 4)
@given(lives, st.booleans(), st.sampled_from([None, d(22), d(36)]), st.booleans())
@example(life_of("correct_what_comes_later", "weigh_in", "record_late"), True, None, False)
@example(life_of("mark", "flag", "mark", "correct", "change_policy"), False, d(36), False)
@example(
    life_of("correct", "weigh_in", "resolve", "pause", "withdraw", "consent"), True, None, True
)
@example(life_of("mark", "flag", "crash_in_an_append", "pause", "go_back"), True, None, False)
@example(life_of("flip_a_bit", "flip_a_bit", "lose_the_end", n=100), False, None, False)
@example(life_of("flip_a_bit", n=11), False, None, False)
def test_the_cache_changes_nothing(life, is_often_written, as_of, is_known_earlier):
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        desk = desk_after(two_customers, Path(folder))
        home, events, [shard] = desk.home, Life(desk), partition(desk.home)
        patch.setattr(cache, "FEWEST_CUSTOMERS", 0)
        cache.read_shard(shard)
        patch.setattr(cache, "_STALE_SHARE", 0 if is_often_written else 1)
        known_at = desk.clock() if is_known_earlier else None
        for name, key, n in life:
            try:
                getattr(events, name)(home.customer(key), n)
            except LedgerDamaged:
                continue
            cached, plain = cache.read_shard(shard), read_customers(shard.customers())
            assert list(map(all_that_is_read, cached)) == list(map(all_that_is_read, plain))

        with_it = look(home, None, as_of, known_at).candidates
        patch.setattr(cache, "FEWEST_CUSTOMERS", 3)
        assert with_it == look(home, None, as_of, known_at).candidates
