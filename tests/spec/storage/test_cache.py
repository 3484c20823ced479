"""The cache saves work, is never believed beyond the ledgers' bytes, and keeps no secret longer."""

import errno
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import pipelines
from pipelines.code_version import code_version
from pipelines.history import cache, cache_files
from pipelines.ledger import partition as partitioning
from pipelines.ledger.home import CACHE
from pipelines.ledger.partition import partition
from tests.support.builders import GRANTED, OPERATOR, customer_form
from tests.support.desk import desk_after
from workbench.care.archive import pack
from workbench.care.erasure import erase
from workbench.insight.candidates import look
from workbench.roster.enrolment import update
from workbench.roster.withdrawal import withdraw_consent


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
    assert (diary.parsed.count, len(diary.unparsed)) == (28, 1)
    with pytest.raises(RuntimeError, match="from the cache"):
        len(diary.records)


def test_a_customer_who_has_been_read_needs_their_files_no_more(desk):
    """Or an erasure during a long look would take everyone's queue with it."""
    desk.log(29, 29)
    customer, rows = read(desk)["c001"], desk.case().customer.observations()
    erase(desk.home, desk.ledgers, OPERATOR)
    assert customer.observations() == rows
    assert len(customer.diary_at(20).records) == 20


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
    monkeypatch.setattr(cache_files, "_CODE", b"another")
    assert stored(desk) is None


def test_code_that_is_replaced_while_it_runs_keeps_its_own_version(tmp_path):
    shutil.copytree(Path(pipelines.__file__).parent, tmp_path / "pipelines")
    upgrade = """
import pathlib, pipelines.history.cache_files, pipelines.code_version
pathlib.Path("pipelines/frames.py").write_text("")
print(pipelines.code_version.code_version())
"""
    printed = subprocess.check_output([sys.executable, "-c", upgrade], cwd=tmp_path, timeout=60)
    assert printed.decode().strip() == code_version()


def test_a_write_that_fails_leaves_neither_half_a_file_nor_the_old_one(desk, monkeypatch):
    def no_space(descriptor):
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise OSError(errno.ENOSPC, "No space left on device")

    desk.log(1, 10)
    monkeypatch.setattr(os, "fsync", no_space)
    assert len(read(desk)) == 3
    assert files(desk) == []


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


def by_command(desk):
    withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)


def by_form(desk):
    update(desk.home, "c001", customer_form(chat_id=1, consent={"telegram": GRANTED}), OPERATOR)


@pytest.mark.parametrize("withdraw", [by_command, by_form])
def test_a_withdrawal_empties_it_and_an_earlier_run_does_not_bring_them_back(desk, withdraw):
    [shard], read_earlier = partition(desk.home), stored(desk)
    withdraw(desk)
    assert files(desk) == []
    cache_files.store(shard, read_earlier)
    assert files(desk) == []


def test_if_it_could_not_be_emptied_nothing_of_theirs_is_read_from_it_or_stays_in_it(desk):
    folder = desk.home.path / CACHE
    aside = folder.rename(folder.with_name("aside"))
    folder.symlink_to(aside)
    by_command(desk)
    folder.unlink()
    aside.rename(folder)
    assert desk.ledgers.id in cached_ids(desk)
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
