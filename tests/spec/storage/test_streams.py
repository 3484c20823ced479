"""What a stream's bytes mean after a crash, after damage, and under two writers."""

import os
import stat
import subprocess
import sys
from typing import get_args

import pytest
from msgspec import structs

from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.ledger.locks import Busy
from pipelines.ledger.rows import Entry, Envelope, seal
from pipelines.ledger.verification import LedgerDamaged, head_after
from pipelines.records.adaptive import AdaptiveEvent
from pipelines.records.authority import AuthorityEvent
from pipelines.records.event import Event
from pipelines.records.findings import Refusal
from pipelines.records.observations import ObservationEvent, Observed
from pipelines.records.practice import PracticeEvent
from tests.support.builders import d
from tests.support.desk import desk_after

posix_only = pytest.mark.skipif(os.name != "posix", reason="modes and symlinks are POSIX's")


def three_weigh_ins(desk):
    desk.register()
    desk.register("c002", chat_id=1002)
    for kg in (71, 72, 73):
        weigh(desk, kg)


@pytest.fixture
def desk(tmp_path):
    return desk_after(three_weigh_ins, tmp_path)


@pytest.fixture
def file(desk):
    return desk.ledgers.observations.path


@pytest.fixture
def head(file):
    return file.with_suffix(".head")


def weigh(desk, *kilograms):
    """One append, with each weight as its own dedupe key."""
    entries = [
        Entry(Observed(flow="import", day=d(1), weight_g=kg * 1000), f"{kg}") for kg in kilograms
    ]
    with desk.home.lock(desk.ledgers.id) as held:
        return desk.ledgers.observations.append(held, entries, by="test", now=desk.clock())


def weigh_and_crash_before_the_head(desk, head, *kilograms):
    before = head.read_bytes()
    weigh(desk, *kilograms)
    head.write_bytes(before)


def weights(desk):
    return [row.event.weight_g // 1000 for row in desk.ledgers.observations.rows()]


def lines_of(file):
    return file.read_bytes().splitlines(keepends=True)


def damage(desk):
    """What stops both a reader and a writer: the problem, its row and its offset."""
    with desk.refuses("ledger_damaged"):
        weigh(desk, 99)
    with pytest.raises(LedgerDamaged) as raised:
        desk.case()
    return tuple(raised.value.finding.params[name] for name in ("problem", "row", "offset"))


TORN_TAILS = [b'{"prev":"12ab', b"garbage\nwith a newline\n", bytes(200), b"\n"]


@pytest.mark.parametrize("tail", TORN_TAILS)
def test_a_reader_uses_the_rows_before_a_torn_tail_and_changes_nothing(desk, file, tail):
    disk.append(file, tail)
    before = desk.ledger_bytes()
    assert weights(desk) == [71, 72, 73]
    assert desk.ledger_bytes() == before


@pytest.mark.parametrize("tail", TORN_TAILS)
def test_a_writer_sets_a_torn_tail_aside(desk, file, tail):
    disk.append(file, tail)
    weigh(desk, 74)
    assert weights(desk) == [71, 72, 73, 74]
    assert [each.read_bytes() for each in file.parent.glob("*.torn-after-3-*")] == [tail]


def test_a_whole_row_past_the_head_is_kept_and_a_retry_acknowledges_it(desk, head):
    weigh_and_crash_before_the_head(desk, head, 74)
    assert weights(desk) == [71, 72, 73, 74]
    assert weigh(desk, 74) == 0
    assert desk.ledgers.observations.chain().is_settled


def test_a_batch_cut_at_any_byte_is_adopted_whole_or_not_at_all(desk, file, head):
    acknowledged = file.stat().st_size
    weigh_and_crash_before_the_head(desk, head, 74, 75)
    stream, whole = desk.ledgers.observations, file.read_bytes()
    assert len(stream.lines()) == 5
    for length in reversed(range(acknowledged, len(whole))):
        os.truncate(file, length)
        assert len(stream.lines()) == 3


def test_repeating_half_a_batch_writes_all_of_it(desk, file, head):
    weigh_and_crash_before_the_head(desk, head, 74, 75)
    file.write_bytes(b"".join(lines_of(file)[:-1]))
    assert weigh(desk, 74, 75) == 2
    assert weights(desk) == [71, 72, 73, 74, 75]


@pytest.mark.parametrize(("row", "digits"), [(1, b":71000"), (2, b":72000"), (3, b":73000")])
def test_a_changed_digit_is_corruption_even_in_the_last_row(desk, file, row, digits):
    offset = len(b"".join(lines_of(file)[: row - 1]))
    file.write_bytes(file.read_bytes().replace(digits, b":79000"))
    assert damage(desk) == ("row_corrupt", row, offset)


@pytest.mark.parametrize(
    ("kept", "verdict"),
    [
        ([1, 2], ("rows_lost", 3)),
        ([], ("rows_lost", 1)),
        ([1, 3], ("row_corrupt", 2)),
        ([2, 1, 3], ("row_corrupt", 1)),
        ([1, 2, 2, 3], ("row_corrupt", 3)),
    ],
)
def test_rows_that_are_lost_moved_or_doubled_stop_the_customer(desk, file, kept, verdict):
    lines = lines_of(file)
    file.write_bytes(b"".join(lines[row - 1] for row in kept))
    assert damage(desk)[:2] == verdict


def test_an_acknowledged_row_without_its_newline_is_no_torn_tail(desk, file):
    file.write_bytes(file.read_bytes()[:-1])
    assert damage(desk)[:2] == ("rows_lost", 3)


def test_a_sound_row_after_a_bad_one_is_corruption_even_past_the_head(desk, file, head):
    before = head.read_bytes()
    weigh(desk, 74)
    weigh(desk, 75)
    head.write_bytes(before)
    file.write_bytes(file.read_bytes().replace(b":74000", b":79000"))
    assert damage(desk)[:2] == ("row_corrupt", 4)


@pytest.mark.parametrize(("suffix", "problem"), [(".jsonl", "file_lost"), (".head", "head_lost")])
def test_a_lost_file_or_head_is_never_rebuilt_unasked(desk, file, suffix, problem):
    file.with_suffix(suffix).unlink()
    assert damage(desk)[0] == problem
    assert not file.with_suffix(suffix).exists()


@pytest.mark.parametrize("content", [b"", b"{}", b"\xff\xfe"])
def test_a_head_that_cannot_be_read_is_damage(desk, head, content):
    head.write_bytes(content)
    assert damage(desk)[0] == "head_corrupt"


@pytest.mark.parametrize("suffixes", [[".jsonl"], [".jsonl", ".head"]])
def test_one_customers_files_cannot_stand_in_for_anothers(desk, file, suffixes):
    desk.log(1, 3, key="c002")
    for suffix in suffixes:
        other = desk.home.customer("c002").observations.path.with_suffix(suffix)
        file.with_suffix(suffix).write_bytes(other.read_bytes())
    assert damage(desk)[0] in ("row_corrupt", "head_corrupt")
    assert desk.case("c002").customer.diary.rows == 3


def test_a_file_and_head_that_are_both_older_cannot_be_told_from_the_truth(desk, file, head):
    older = {path: path.read_bytes() for path in (file, head)}
    weigh(desk, 74)
    for path, content in older.items():
        path.write_bytes(content)
    assert weights(desk) == [71, 72, 73]


class Dreamt(Event):
    """A type that this release does not know."""


@pytest.mark.parametrize(
    ("version", "event"), [(2, Observed(flow="import", day=d(1))), (1, Dreamt())]
)
def test_a_row_from_a_newer_release_asks_for_an_upgrade(desk, file, version, event):
    stream = desk.ledgers.observations
    last, end = stream.rows()[-1].envelope, stream.chain().head
    line = seal(structs.replace(last, prev=end.hash, seq=4, id="newer", v=version), event)
    disk.append(file, line + b"\n")
    assert stream.chain().head == head_after(end, [line])
    assert damage(desk)[:2] == ("newer_release", 4)


def test_line_separators_in_text_do_not_split_a_row(desk):
    sign = "어지러움\u2028두통\u2029\x85\r\n"
    desk.observe(Observed(flow="operator", day=d(2), flags=(sign,)))
    assert [flag.signs for flag in desk.case().customer.diary.flags] == [(sign,)]


def test_a_dedupe_key_is_written_once(desk):
    assert weigh(desk, 73, 74, 74) == 1
    assert weights(desk) == [71, 72, 73, 74]


def test_a_failed_sync_is_neither_retried_nor_acknowledged(desk, head, monkeypatch):
    attempts, before = [], head.read_bytes()

    def fail(descriptor):
        attempts.append(descriptor)
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", fail)
        with pytest.raises(Refusal, match="write_failed"):
            weigh(desk, 74)
    assert (len(attempts), head.read_bytes()) == (1, before)
    weigh(desk, 74)
    assert weights(desk) == [71, 72, 73, 74]


@posix_only
def test_everything_in_a_home_is_private_whatever_the_umask(bench):
    umask = os.umask(0)
    try:
        disk.append(bench.register().observations.path, b"torn")
        bench.log(1, 2)
    finally:
        os.umask(umask)
    paths = [bench.home.path, *bench.home.path.rglob("*")]
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in paths}
    assert modes == {(True, 0o700), (False, 0o600)}


@posix_only
def test_a_home_that_others_can_read_is_refused(desk):
    desk.home.path.chmod(0o750)
    with desk.refuses("home_not_private"):
        Home.open(desk.home.path)


@posix_only
def test_a_symlink_is_not_followed(desk, file, tmp_path):
    file.symlink_to(file.rename(tmp_path / "elsewhere"))
    assert damage(desk)[0] == "unreadable"


def test_writing_needs_the_owners_own_lock(desk):
    with desk.home.lock("another") as held, pytest.raises(RuntimeError, match="needs the lock"):
        desk.ledgers.observations.append(held, [], by="test", now=desk.clock())


HOLDER = """
import sys
from pathlib import Path
from pipelines.ledger.home import Home

with Home(Path(sys.argv[1])).lock(sys.argv[2]):
    print("held", flush=True)
    sys.stdin.read()
"""


def test_a_lock_keeps_other_processes_out_until_its_holder_dies(desk, pytestconfig):
    command = [sys.executable, "-c", HOLDER, desk.home.path, desk.ledgers.id]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, text=True, **pipes) as holder:
        assert holder.stdout.readline() == "held\n"
        with pytest.raises(Busy), desk.home.lock(desk.ledgers.id, patience_s=0):
            pass
        assert desk.log(1, 1, key="c002")
        holder.kill()
    assert weigh(desk, 74) == 1


def test_no_event_has_a_field_of_the_envelope_that_shares_its_line():
    reserved = {*Envelope.__struct_fields__, "type", "hash"}
    events = get_args(ObservationEvent | AuthorityEvent | AdaptiveEvent | PracticeEvent)
    assert len(events) > 30
    assert [each for each in events if reserved & set(each.__struct_fields__)] == []
