"""Looking after a home from the command line. A refusal names its cause, and changes nothing."""

import errno
import json
import os
import shutil
from datetime import timedelta

import pytest

from pipelines.ledger.rows import Entry
from pipelines.records.event import Event
from tests.support import terminal
from tests.support.builders import OPERATOR
from tests.support.chats import Chats
from tests.support.desk import desk_after, stalled
from workbench.care import backups, health
from workbench.care.archive import Archive, pack
from workbench.care.recovery.restoring import restore
from workbench.care.verifying import verify

PASSPHRASE = "네 단어 암호 구절"


class FromTheFuture(Event): ...


@pytest.fixture
def desk(tmp_path):
    return desk_after(stalled, tmp_path)


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Made once, since the passphrase's key is slow to derive on purpose."""
    folder = tmp_path_factory.mktemp("backup")
    made = coachbench(desk_after(stalled, folder).home.path, "backup", folder / "monday.age")
    assert "Backed up 1 customer " in made
    return folder / "monday.age"


def coachbench(home, *arguments, status=0, passphrase=PASSPHRASE):
    env = {backups.PASSPHRASE_VARIABLE: passphrase}
    return terminal.coachbench(home, *arguments, status=status, env=env).output


def refused(desk, *arguments, **options):
    before = desk.ledger_bytes()
    output = coachbench(desk.home.path, *arguments, status=1, **options)
    assert desk.ledger_bytes() == before
    return output


def write_from_the_future(desk):
    with desk.home.lock(desk.ledgers.id) as held:
        entries = [Entry(FromTheFuture(), "new")]
        desk.ledgers.observations.append(held, entries, by=OPERATOR, now=desk.clock())


def test_a_backup_is_private_and_restores_into_a_new_folder_with_a_warning(backup, tmp_path):
    assert backup.stat().st_mode & 0o777 == 0o600
    assert b"c001" not in backup.read_bytes()
    output = coachbench(tmp_path / "new", "restore", backup)
    assert "Restored 1 customer " in output
    assert "erasures and withdrawals made after" in output
    assert "Sound: 4 ledgers" in coachbench(tmp_path / "new", "verify")


def test_erasures_outlive_the_home_in_a_file_kept_apart(desk, backup, tmp_path):
    assert "--yes" in refused(desk, "customer", "erase", "c001")
    assert "older backups" in coachbench(desk.home.path, "customer", "erase", "c001", "--yes")
    coachbench(desk.home.path, "tombstones", tmp_path / "erased.json")
    shutil.rmtree(desk.home.path)
    output = coachbench(desk.home.path, "restore", backup, "--tombstones", tmp_path / "erased.json")
    assert "not brought back: 1" in output
    assert "Warning" not in output


def test_verify_names_the_damage_and_repair_mends_it(desk, backup, tmp_path):
    desk.damage()
    assert "row 1 is not as it was written. Run `coachbench repair c001" in refused(desk, "verify")
    earlier = shutil.copy(backup, tmp_path / "b.age")
    assert "b-damaged.age" in refused(desk, "backup", earlier)
    assert earlier.read_bytes() == backup.read_bytes()
    assert "perhaps nothing is lost" in refused(desk, "repair", "c001")
    assert "nothing is lost" in coachbench(desk.home.path, "repair", "c001", backup)
    coachbench(desk.home.path, "verify")


def test_a_folder_that_vanishes_is_noticed_and_brought_back(desk, backup):
    backups.note_backup(desk.home, pack(desk.home).manifest, is_sound=True)
    lost = desk.ledgers
    shutil.rmtree(lost.folder)
    assert f"`coachbench repair {lost.id}" in refused(desk, "verify")
    assert "paused c001" in coachbench(desk.home.path, "repair", lost.id, backup, "--yes")
    coachbench(desk.home.path, "verify")


def test_a_torn_tail_is_no_damage(desk):
    with desk.ledgers.adaptive.path.open("ab") as file:
        file.write(b'{"prev":')
    assert "8 bytes of a write that never finished" in coachbench(desk.home.path, "verify")


class TestRefusals:
    def test_a_wrong_or_missing_passphrase(self, desk, backup, tmp_path):
        assert "does not open" in refused(
            desk, "restore", backup, "--yes", passphrase="another one"
        )
        assert backups.PASSPHRASE_VARIABLE in refused(desk, "restore", backup, passphrase="")
        assert "at least 8" in refused(desk, "backup", tmp_path / "b.age", passphrase="1234")

    @pytest.mark.parametrize("length", [0, 10, 60, -1])
    def test_a_cut_archive(self, backup, tmp_path, length):
        (tmp_path / "cut.age").write_bytes(backup.read_bytes()[:length])
        output = coachbench(tmp_path / "new", "restore", tmp_path / "cut.age", status=1)
        assert "cut short or damaged" in output
        assert not (tmp_path / "new").exists()

    def test_a_full_disk_leaves_the_earlier_backup(self, desk, backup, tmp_path, monkeypatch):
        def no_space(descriptor):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        earlier = shutil.copy(backup, tmp_path / "b.age")
        monkeypatch.setattr(os, "fsync", no_space)
        assert "No space left" in refused(desk, "backup", earlier)
        assert [each.read_bytes() for each in tmp_path.glob("b.*")] == [backup.read_bytes()]

    def test_no_file_replaces_one_of_another_kind_or_lies_in_the_home(self, desk, tmp_path):
        (tmp_path / "notes.txt").write_text("mine")
        assert "another kind of file" in refused(desk, "backup", tmp_path / "notes.txt")
        assert "inside the home" in refused(desk, "backup", desk.home.path / "b.age")
        export = ["customer", "export", "c001", "--out"]
        assert "another kind of file" in refused(desk, *export, tmp_path / "notes.txt")
        assert "inside the home" in refused(desk, *export, desk.home.path / "c001.zip")

    def test_a_row_from_a_newer_release(self, desk):
        files = pack(desk.home)
        write_from_the_future(desk)
        for command in (["verify"], ["preflight"], ["repair", "c001", "--yes"]):
            assert "Upgrade coachbench" in refused(desk, *command)
        with desk.refuses("ledger_damaged"):
            restore(desk.home, files, OPERATOR)
        with desk.refuses("backup_from_newer_release"):
            Archive.unzipped(Archive(files.manifest, pack(desk.home).files).zipped())

    def test_an_archive_names_only_a_homes_files(self, desk):
        packed = pack(desk.home)
        with desk.refuses("backup_from_newer_release"):
            Archive.unzipped(Archive(packed.manifest, packed.files | {"../x": b""}).zipped())

    def test_loose_permissions(self, desk, tmp_path):
        packed = pack(desk.home)
        desk.ledgers.authority.path.chmod(0o644)
        with desk.refuses("home_exposed"):
            restore(desk.home, packed, OPERATOR)
        for command in (["verify"], ["status"], ["backup", tmp_path / "b.age"]):
            assert "chmod -R go=" in refused(desk, *command)

    def test_a_symlink(self, desk, tmp_path):
        folder = desk.ledgers.folder
        folder.rename(tmp_path / "elsewhere")
        folder.symlink_to(tmp_path / "elsewhere")
        for command in (
            ["verify"],
            ["backup", tmp_path / "b.age"],
            ["customer", "pause", "c001"],
            ["customer", "erase", "c001", "--yes"],
        ):
            assert "is a symlink" in refused(desk, *command)


class TestHealth:
    def alarms(self, desk):
        return [each.code for each in health.status(desk.home).alarms]

    def obstacles(self, desk):
        return [each.code for each in health.preflight(desk.home, verify(desk.home)).alarms]

    def test_preflight_wants_a_fresh_backup_and_nothing_under_way(self, desk):
        assert self.obstacles(desk) == ["care_backup_none"]
        backups.note_backup(desk.home, pack(desk.home).manifest, is_sound=True)
        assert self.obstacles(desk) == []
        desk.requested(desk.latest())
        assert self.obstacles(desk) == ["care_in_flight"]
        desk.clock.now += timedelta(days=1)
        assert self.obstacles(desk) == ["care_stuck", "care_backup_old"]

    def test_status_has_an_unknown_delivery_until_it_is_settled(self, desk):
        coachbench(desk.home.path, "status")
        plan = desk.lost(desk.latest())
        [alarm] = json.loads(coachbench(desk.home.path, "status", "--json", status=1))["alarms"]
        assert (alarm["code"], alarm["keys"]) == ("care_unknown", ["c001"])
        coachbench(desk.home.path, "abandon", plan, "--reason", "told by phone")
        coachbench(desk.home.path, "status")

    def test_a_lost_card_and_a_stalled_draft_show_for_seven_days(self, desk):
        chats = Chats(desk)
        chats.person().say("/checkin")
        chats.loses_next = True
        chats.person().say("77.9")
        chats.wait(days=2)
        assert self.alarms(desk) == ["care_failed_cards"]
        assert health.status(desk.home).notes[0].code == "care_stalled_drafts"
        chats.wait(days=7)
        assert self.alarms(desk) == []
        assert health.status(desk.home).notes[0].code == "care_bridge_stopped"
