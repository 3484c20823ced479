"""A customer's rights: a copy of everything, and an erasure that nothing undoes."""

import json
import zipfile
from io import BytesIO

import polars as pl
import pytest

from pipelines.records.findings import Refusal
from tests.support.builders import BOT, GRANTED, OPERATOR
from tests.support.chats import MORNING, Chats
from tests.support.desk import desk_after
from workbench.care import erasure, health
from workbench.care.archive import pack
from workbench.care.export import export
from workbench.care.recovery.restoring import restore
from workbench.care.tombstones import tombstones_of
from workbench.care.verifying import verify
from workbench.case import locked_case
from workbench.chat import invites
from workbench.chat.alerts import alert
from workbench.chat.inbox import Inbox
from workbench.chat.incoming import Photo, Said
from workbench.diary import flags
from workbench.practice.access_log import record_access
from workbench.practice.settings import create_home
from workbench.queue.items import read_queue
from workbench.queue.notices import dismiss
from workbench.review.actions import deciding, delivering, revising
from workbench.review.run import proposals
from workbench.roster import standing
from workbench.roster.withdrawal import withdraw_consent
from workbench.shelf import Shelf

MARKER = "zqmarker"
USER_ID = 7_654_321_987
KEY = f"{MARKER}-key"


def marked(field):
    return f"{MARKER}-{field}"


def with_a_marked_customer(desk):
    """Beside c001 is somebody with the marker in every text, and something in every store."""
    home = desk.home
    desk.stalled()
    consent = GRANTED | {"notice": marked("notice")}
    meals = {"count": 3, "allergies": [marked("allergy")], "budget": "low", "cooking": "full"}
    ledgers = desk.register(
        KEY,
        name=marked("name"),
        chat_id=USER_ID,
        conditions=[marked("condition")],
        consent={"health_data": consent, "telegram": consent},
        meals=meals | {"exclusions": [marked("exclusion")], "preferences": [marked("preference")]},
    )
    standing.clear_medically(home, ledgers, marked("clearance"), OPERATOR)
    invites.assign_trainer(home, ledgers, marked("trainer"), "ko", 5001, OPERATOR)
    desk.log(1, 28, key=KEY)
    desk.mark("away", 3, key=KEY)
    flags.raise_flag(home, ledgers, marked("sign"), OPERATOR)
    flags.clear_flags(home, ledgers, marked("cleared"), OPERATOR)
    [plan] = proposals.run(home, OPERATOR, everyone=[ledgers]).proposed
    deciding.approve(home, plan.id, OPERATOR, marked("approval"))
    delivering.hand_over(home, plan.id, marked("channel"), OPERATOR)
    desk.requested(revising.own_note(home, ledgers, marked("note"), OPERATOR).tracked.id)
    record_access(home, OPERATOR, "", "view_days", ledgers.id)
    _chat_without_end(desk)
    with ledgers.observations.path.open("ab") as file:
        file.write(marked("torn").encode())
    desk.mark("ill", 5, key=KEY)


def _chat_without_end(desk):
    desk.hire("Mina", telegram_id=7001)
    chats = Chats(desk)
    operator, them = chats.with_review_topic(), chats.person(USER_ID)
    them.check_in(*MORNING[:3], marked("meal"), *MORNING[4:])
    them.say(marked("caption"), photo=Photo(file_id="f"))
    them.handled.photo.keep(marked("photo").encode())
    chats.deliver = lambda: None  # so that what follows is left waiting
    them.say(f"가슴이 아파요 {marked('alarm')}")
    operator.say("/queue")
    chats.chores.tick()
    Inbox(desk.home).store(Said(**them.envelope(), text=marked("unanswered")))


@pytest.fixture
def desk(tmp_path):
    return desk_after(with_a_marked_customer, tmp_path)


def traces(home):
    """The files whose name or content holds the marker or their Telegram id."""
    found = []
    for path in home.path.rglob("*"):
        name = path.relative_to(home.path).as_posix()
        data = name.encode() + (path.read_bytes() if path.is_file() else b"")
        if MARKER.encode() in data or str(USER_ID).encode() in data:
            found.append(name)
    return found


def erase(desk):
    erasure.erase(desk.home, desk.home.customer(KEY), OPERATOR)


def keys(home):
    return [each.key for each in home.customers()]


class TestErasure:
    def test_no_trace_is_left_and_nobody_else_is_touched(self, desk):
        assert {name.split("/")[0] for name in traces(desk.home)} == {"customers", "chat", "cache"}
        others = desk.case().customer.observation_lines
        erase(desk)
        assert traces(desk.home) == []
        assert desk.case().customer.observation_lines == others
        assert verify(desk.home).is_sound

    def test_an_older_backup_does_not_bring_them_back(self, desk):
        backup = pack(desk.home)
        erase(desk)
        assert restore(desk.home, backup, OPERATOR).erased == 1
        assert (traces(desk.home), keys(desk.home)) == ([], ["c001"])

    def test_nor_in_a_new_home_with_the_tombstones_that_were_kept_apart(self, desk, tmp_path):
        backup = pack(desk.home)
        erase(desk)
        new = create_home(tmp_path / "new", desk.clock)
        restore(new, backup, OPERATOR, tombstones_of(desk.home))
        assert (traces(new), keys(new)) == ([], ["c001"])

    def test_what_a_restore_kept_aside_goes_too(self, desk):
        backup = pack(desk.home)
        desk.mark("away", 9, key=KEY)
        restore(desk.home, backup, OPERATOR)
        assert any("aside" in name for name in traces(desk.home))
        erase(desk)
        assert traces(desk.home) == []

    def test_it_needs_no_sound_ledger(self, desk):
        path = desk.home.customer(KEY).authority.path
        path.write_bytes(path.read_bytes().replace(b"program_set", b"program_sat"))
        erase(desk)
        assert traces(desk.home) == []

    def test_one_that_was_cut_short_stops_all_work_and_the_bridge_finishes_it(
        self, desk, monkeypatch
    ):
        ledgers = desk.home.customer(KEY)
        with monkeypatch.context() as patch:
            patch.setattr(erasure, "remove_erased", lambda home: 0)
            erase(desk)
        with desk.refuses("customer_erased"), locked_case(desk.home, ledgers, OPERATOR):
            pass
        assert "care_erasure_unfinished" in [each.code for each in health.status(desk.home).alarms]
        assert ledgers.id not in pack(desk.home).manifest.customers
        Chats(desk).chores.tick()
        assert traces(desk.home) == []

    def test_the_receipt_of_a_send_in_flight_brings_no_folder_back(self, desk):
        desk.requested(desk.latest())
        [request] = [each for each in desk.outbox.waiting() if each.ledgers == desk.ledgers]
        reserved = desk.outbox.reserve(request, BOT)
        erasure.erase(desk.home, request.ledgers, OPERATOR)
        with pytest.raises(Refusal):
            desk.outbox.record_receipt(reserved, 5)
        assert not request.ledgers.folder.exists()

    def test_a_waiting_alert_about_somebody_else_still_goes_out(self, desk):
        alert(Shelf(desk.home), "urgent", f"Trainer x{KEY} reports fainting")
        erase(desk)
        chats = Chats(desk)
        chats.deliver()
        assert f"Trainer x{KEY} reports fainting" in [each.text for each in chats.sent]

    def test_their_key_is_free_again(self, desk):
        backup = pack(desk.home)
        erase(desk)
        newcomer = desk.register(KEY, chat_id=USER_ID)
        restore(desk.home, backup, OPERATOR)
        assert desk.home.customer(KEY) == newcomer


def test_a_withdrawal_owes_an_erasure_which_cannot_be_dismissed(desk):
    def owed():
        return [each for each in read_queue(desk.home) if each.group == "erasure"]

    withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
    assert owed() == []
    withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    assert not dismiss(desk.home, desk.ledgers, owed()[0].notice.name)
    assert [each.key for each in owed()] == ["c001"]
    erasure.erase(desk.home, desk.ledgers, OPERATOR)
    assert owed() == []


@pytest.mark.parametrize(
    ("withdrawn", "has_messages"), [("telegram", True), ("health_data", False)]
)
def test_their_copy_holds_all_of_their_data_and_nobody_elses_even_without_consent(
    desk, withdrawn, has_messages
):
    ledgers = desk.home.customer(KEY)
    withdraw_consent(desk.home, ledgers, withdrawn, OPERATOR)
    zipped = zipfile.ZipFile(BytesIO(export(desk.home, ledgers)))
    files = {name: zipped.read(name) for name in zipped.namelist()}
    for stream in ledgers.streams:
        assert files[f"ledgers/{stream.path.name}"] == stream.path.read_bytes()
    everything = b"".join(files.values())
    assert (marked("photo").encode() in everything) == has_messages
    assert (marked("caption").encode() in everything) == has_messages
    assert desk.ledgers.id.encode() not in everything
    assert [each["action"] for each in json.loads(files["access-log.json"])] == ["view_days"]
    days = pl.read_excel(files["tables.xlsx"], sheet_name="days")
    assert days["weight_g"].drop_nulls().to_list() == [78_000] * 28 + [77_900]
