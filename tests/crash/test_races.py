"""Two processes race on one customer, and agree on what happened."""

import os
from datetime import timedelta

import pytest

from bridge.sandbox import running
from pipelines.history.practice import read_practice
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import RevisionApproved, SendRequested
from pipelines.records.units import kst_day, system_clock
from tests.crash import racing
from tests.support.desk import desk_after

BRIDGE = "coachbench-bridge run --once"
LAPS = range(int(os.environ.get("RACE_LAPS", "1")))

pytestmark = pytest.mark.parametrize("lap", LAPS)


@pytest.fixture(scope="module")
def server():
    with running() as server:
        yield server


@pytest.fixture(scope="module")
def track(server):
    with racing.track(server.url) as track:
        yield track


def a_note_proposed_today(desk):
    desk.clock.now = system_clock() - timedelta(minutes=1)
    desk.register(program={"starts_on": kst_day(desk.clock.now), "extended_through": None})
    desk.note()


@pytest.fixture
def desk(tmp_path, lap):
    desk = desk_after(a_note_proposed_today, tmp_path)
    desk.clock.now = system_clock()
    return desk


@pytest.fixture
def note(desk):
    return desk.latest("note")


@pytest.fixture
def sends(server):
    before = server.sandbox.count("sendMessage")
    return lambda: server.sandbox.count("sendMessage") - before


def statuses(finishes):
    return [each.status for each in finishes]


def rows_of(kind, desk):
    return [row for row in desk.ledgers.adaptive.rows() if isinstance(row.event, kind)]


def importing(desk, name, days_ago):
    days = [desk.home.today() - timedelta(days=each) for each in days_ago]
    file = desk.home.path.parent / name
    file.write_text("\n".join(["date,weight_kg", *(f"{day},78.0" for day in days)]))
    return f"coachbench import {file} --customer c001"


def approving(note):
    return [f"coachbench --by {name} approve {note}" for name in ("kim", "lee")]


def test_of_two_approvals_one_is_recorded_and_both_name_its_author(track, desk, note):
    finishes = track.race(desk.home, *approving(note))
    [approval] = rows_of(RevisionApproved, desk)
    assert statuses(finishes) == [0, 0]
    loser = finishes[approval.envelope.by == "kim"]
    assert approval.envelope.by in loser.said


def test_without_the_lock_the_same_race_damages_the_ledger(track, desk, note):
    track.race(desk.home, *approving(note), has_locks=False)
    with pytest.raises(LedgerDamaged):
        rows_of(RevisionApproved, desk)


def test_two_requests_and_two_bridges_make_one_send(track, desk, note, sends):
    desk.approved(note)
    assert statuses(track.race(desk.home, *[f"coachbench send {note}"] * 2)) == [0, 0]
    assert 0 in statuses(track.race(desk.home, BRIDGE, BRIDGE))
    assert (len(rows_of(SendRequested, desk)), sends()) == (1, 1)
    assert desk.revision(note).is_delivered


def test_a_hold_either_stops_the_send_or_is_told_that_it_came_too_late(track, desk, note, sends):
    desk.requested(note)
    _, hold = track.race(desk.home, BRIDGE, f"coachbench hold {note}")
    outcome = (hold.status, desk.revision(note).state, sends())
    assert outcome in [(0, "held", 0), (1, "closed", 1)]


def test_two_imports_that_overlap_record_each_day_once(track, desk):
    imports = importing(desk, "a.csv", [1, 2, 3]), importing(desk, "b.csv", [2, 3, 4])
    assert statuses(track.race(desk.home, *imports)) == [0, 0]
    assert len(desk.case().customer.diary.records) == 4


@pytest.mark.parametrize("rival", ["import", "approve", "bridge"])
def test_an_erasure_wins_whatever_it_races_with(track, desk, note, sends, rival):
    ledgers = desk.ledgers
    commands = {"import": importing(desk, "a.csv", [1]), "approve": approving(note)[0]}
    if rival == "bridge":
        desk.requested(note)
    erase = "coachbench customer erase c001 --yes"
    erased, other = track.race(desk.home, erase, commands.get(rival, BRIDGE))
    assert (erased.status, read_practice(desk.home).erased) == (0, {ledgers.id})
    assert list(ledgers.folder.parent.iterdir()) == []
    assert other.status in (0, 1)
    assert "unexpected" not in other.said
    assert sends() <= (rival == "bridge")
