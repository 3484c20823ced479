"""The cache saves work, is never believed beyond the ledgers' bytes, and keeps no secret longer."""

import stat

import pytest

from pipelines.history import cache, cache_files
from pipelines.ledger import partition as partitioning
from pipelines.ledger.home import CACHE
from pipelines.ledger.partition import partition
from tests.builders import OPERATOR
from tests.desk import desk_after
from workbench.care.archive import pack
from workbench.care.erasure import erase
from workbench.review.looking import look
from workbench.roster.standing import withdraw_consent


def three_customers(desk):
    for number in (1, 2, 3):
        desk.register(f"c00{number}", chat_id=number)
        desk.log(1, 28, key=f"c00{number}")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """With its cache written."""
    monkeypatch.setattr(cache, "FEWEST_CUSTOMERS", 0)
    desk = desk_after(three_customers, tmp_path)
    read(desk)
    return desk


def read(desk):
    return {each.key: each for shard in partition(desk.home) for each in cache.read_shard(shard)}


def stored(desk):
    return cache_files.load(partition(desk.home)[0])


def cached_ids(desk):
    return {entry.customer for entry in stored(desk).entries}


def files(desk):
    return sorted((desk.home.path / CACHE).glob("*"))


def test_only_rows_since_the_cache_was_written_are_parsed_again(desk):
    desk.log(29, 29)
    diary = read(desk)["c001"].diary
    assert (diary.parsed.count, len(diary.records)) == (28, 1)


def test_it_is_written_anew_once_a_tenth_of_the_records_are_not_in_it(desk):
    desk.log(1, 9)
    read(desk)
    assert len(stored(desk).records) == 3 * 28
    desk.log(10, 10)
    read(desk)
    assert len(stored(desk).records) == 3 * 28 + 10


def test_a_small_practice_has_none(tmp_path):
    desk = desk_after(three_customers, tmp_path)
    assert len(read(desk)) == 3
    assert files(desk) == []


def test_it_is_private_and_in_no_backup(desk):
    [path] = files(desk)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path.parent, path)] == [0o700, 0o600]
    assert [name for name in pack(desk.home).files if name.startswith(CACHE)] == []


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"c001", b"c009")],
    ids=["emptied", "cut short", "altered"],
)
def test_a_spoilt_file_is_ignored_and_replaced(desk, spoil):
    [path] = files(desk)
    path.write_bytes(spoil(path.read_bytes()))
    assert sorted(read(desk)) == ["c001", "c002", "c003"]
    assert len(cached_ids(desk)) == 3


def test_other_code_does_not_read_it(desk, monkeypatch):
    assert stored(desk)
    monkeypatch.setattr(cache_files, "code_version", lambda: "another")
    assert stored(desk) is None


def test_where_it_cannot_be_written_it_is_done_without(desk, tmp_path):
    folder = desk.home.path / CACHE
    elsewhere = folder.rename(tmp_path / "elsewhere")
    next(elsewhere.iterdir()).unlink()
    folder.symlink_to(elsewhere)
    assert len(read(desk)) == 3
    assert list(elsewhere.iterdir()) == []


def test_shards_of_another_size_give_the_same_and_leave_no_old_file(desk, monkeypatch):
    before, [old] = look(desk.home), files(desk)
    monkeypatch.setattr(partitioning, "MOST_BYTES", 1)
    assert partition(desk.home)[0].bits == 2
    assert look(desk.home) == before
    assert old not in files(desk)


def test_after_a_withdrawal_nothing_of_theirs_is_read_from_it_or_stays_in_it(desk):
    withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    assert read(desk)["c001"].diary.parsed is None
    assert desk.ledgers.id not in cached_ids(desk)
    assert len(stored(desk).records) == 2 * 28


def test_an_erasure_empties_it_and_a_run_that_began_earlier_does_not_bring_them_back(desk):
    [shard], read_earlier = partition(desk.home), stored(desk)
    erase(desk.home, desk.ledgers, OPERATOR)
    assert files(desk) == []
    cache_files.store(shard, read_earlier)
    assert files(desk) == []


def test_a_proposal_is_made_from_the_ledgers_alone(desk, monkeypatch):
    monkeypatch.setattr(cache, "load", lambda shard: pytest.fail("it read the cache"))
    assert desk.handed_over(desk.run()[0].id)
