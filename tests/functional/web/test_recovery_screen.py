"""An operator repairs and restores from the Data care tab, with no command line."""

import io
import shutil

import pytest

from pipelines.history.practice import read_practice
from pipelines.records.units import LANGUAGES
from tests.support.builders import OPERATOR, Bench
from tests.support.desk import desk_after
from tests.support.screens import Page
from workbench.care import backups, erasure, tombstones
from workbench.care.archive import pack
from workbench.care.verifying import verify
from workbench.web.apps.practice.screen import PracticeScreen
from workbench.web.uploads import Upload

pytestmark = pytest.mark.usefixtures("nothing_logged")


def staffed(desk):
    desk.hire("Mina")
    desk.register()
    desk.log(1, 3)


@pytest.fixture
def desk(tmp_path):
    return desk_after(staffed, tmp_path)


def care_tab(bench, language="en"):
    return Page(bench, PracticeScreen, language=language, tab="care")


def upload(page, *contents):
    visit = page.visit
    files = (
        Upload("b.age", io.BytesIO(each), visit.token, visit.home.clock()) for each in contents
    )
    return page.send("backup_uploaded", uploads=" ".join(map(visit.site.uploads.put, files)))


def with_open(page, archive):
    """As after its passphrase, whose key takes a second to derive. The first test derives it."""
    upload(page, b"sealed").screen.tabs["care"].recovery.archive = archive
    return page.send("tab", "care")


def test_a_damaged_customer_is_mended_from_a_backup(desk):
    sealed = backups.sealed(desk.home, "four unrelated words here").data
    desk.damage()
    page = upload(care_tab(desk), b"day,kg").submit("open_backup", passphrase="x")
    assert "backup" in page.screen.form("open_backup").problem
    upload(page, sealed).submit("open_backup", passphrase="four unrelated words here")
    assert "holds 1 customer" in page.text
    assert "nothing is lost" in page.submit("repair").text
    assert verify(desk.home).is_sound
    assert len(desk.case().customer.diary.records) == 3


def test_rows_are_lost_only_after_a_tick(desk):
    desk.damage()
    page, before = care_tab(desk), desk.ledger_bytes()
    assert "would lose rows" in page.submit("repair").text
    assert desk.ledger_bytes() == before
    assert "paused c001" in page.submit("repair", accepts_loss="true").text


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_restore_needs_a_tick_and_turns_sending_off(desk, language):
    archive = pack(desk.home)
    desk.log(4, 5)
    desk.damage()
    page, before = with_open(care_tab(desk, language), archive), desk.ledger_bytes()
    assert page.screen.say("problem.restore_not_ticked") in page.submit("restore").text
    page.send("restore", "another backup", "restore", sure="true")
    assert desk.ledger_bytes() == before

    assert page.submit("restore", sure="true").is_well_drawn()
    assert page.screen.say("restored.sending_is_off") in page.text
    assert len(desk.case().customer.diary.records) == 3
    assert "delivery" not in read_practice(desk.home).features


def test_in_a_new_home_the_tombstones_keep_an_erasure(desk, tmp_path):
    archive = pack(desk.home)
    erasure.erase(desk.home, desk.ledgers, OPERATOR)
    kept_apart = tombstones.encoded(tombstones.tombstones_of(desk.home))
    shutil.rmtree(desk.home.path)
    new = Bench(tmp_path / "new", ready=False)
    new.hire("Mina")

    page = with_open(care_tab(new), archive)
    assert "Without the tombstones" in page.text
    assert "not brought back: 1" in upload(page, kept_apart).submit("restore", sure="true").text
    assert new.home.customers() == []
