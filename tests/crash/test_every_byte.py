"""Damage anywhere in a ledger or its head gets the verdict that it is due, and never other data."""

from itertools import permutations

import pytest

from pipelines.history.customer import read_customer
from pipelines.ledger.verification import LedgerDamaged
from tests.crash import damage
from tests.crash.rig.rig import folder_in_memory
from tests.support.desk import desk_after


@pytest.fixture
def desk():
    with folder_in_memory() as folder:
        yield desk_after(damage.a_sample_ledger, folder)


@pytest.mark.parametrize("kind", damage.KINDS)
def test_each_kind_of_damage_at_every_place(desk, kind):
    verdicts = damage.Sample(desk, damage.one_bit_or_a_newline).verdicts(kind)
    assert verdicts.total() > 100


@pytest.mark.parametrize("suffixes", [[".jsonl"], [".head"], [".jsonl", ".head"]])
def test_no_stream_stands_in_for_another_of_anyones(desk, suffixes):
    desk.register("c002", chat_id=1002)
    desk.log(1, 4, key="c002")
    desk.run()
    streams = [(each, stream) for each in desk.home.customers() for stream in each.streams]
    for (ledgers, stream), (_, other) in permutations(streams, 2):
        own = {(path := stream.path.with_suffix(each)): path.read_bytes() for each in suffixes}
        for path in own:
            path.write_bytes(other.path.with_suffix(path.suffix).read_bytes())
        with pytest.raises(LedgerDamaged):
            read_customer(ledgers)
        for path, content in own.items():
            path.write_bytes(content)
        assert read_customer(ledgers)
