"""Going back to a backup, for everyone or for one damaged customer, and what may not go back."""

import re
import shutil

import pytest

from pipelines.history.practice import read_practice
from pipelines.records.authority import Destination
from tests.support.builders import BOT, GRANTED, OPERATOR, Bench, d
from tests.support.desk import Desk, desk_after, stalled
from tests.support.screens import Page
from workbench.agenda.prompts import attend
from workbench.bridge_lock import sole_bridge
from workbench.care.archive import pack
from workbench.care.erasure import erase
from workbench.care.recovery.repair import recoverable, repair, repair_practice
from workbench.care.recovery.restoring import restore
from workbench.care.tombstones import tombstones_of
from workbench.care.verifying import verify
from workbench.diary import flags
from workbench.posts.posting import posted
from workbench.practice import features, staff
from workbench.practice.settings import create_home
from workbench.queue.items import read_queue
from workbench.review.actions import deciding, delivering, settling
from workbench.review.actions.settling import Evidence
from workbench.review.card.offers import offers_for
from workbench.roster.withdrawal import withdraw_consent
from workbench.shelf import KEPT_FILE, Shelf
from workbench.web.apps.deliveries.screen import DeliveriesScreen
from workbench.web.apps.revision_commands import evidence_fields

SEEN = Evidence(destination=Destination(chat_id=1001), message_id=7)


@pytest.fixture
def desk(tmp_path):
    return desk_after(stalled, tmp_path)


def go_back(desk, backup):
    restored = restore(desk.home, backup, OPERATOR)
    assert verify(desk.home).is_sound
    return restored


def switch_sending_on(desk):
    features.record_test_message(desk.home, BOT, chat_id=1, message_id=1, by=OPERATOR)
    for feature in ("delivery", "hand_over"):
        features.enable(desk.home, feature, OPERATOR)


def sent_after_a_backup(desk, step):
    """The cut, which reached the customer after a backup that the home is now back at."""
    plan = getattr(desk, step)(desk.latest())
    backup = pack(desk.home)
    delivering.send(desk.home, plan, OPERATOR)
    desk.outbox.record_receipt(desk.reserve(), SEEN.message_id)
    assert go_back(desk, backup).doubted == 1
    switch_sending_on(desk)
    return plan


def flip(path, position):
    data = bytearray(path.read_bytes())
    data[position] ^= 1
    path.write_bytes(data)
    return bytes(data)


class TestRestore:
    def test_a_new_home_gets_the_same_rows_and_decisions_with_sending_off(self, desk, tmp_path):
        before, rows, backup = desk.candidate(), desk.ledgers.adaptive.lines(), pack(desk.home)
        desk.home = create_home(tmp_path / "new", desk.clock)
        go_back(desk, backup)
        assert (desk.candidate(), desk.ledgers.adaptive.lines()) == (before, rows)
        assert read_practice(desk.home).features == {"analytics", "candidates", "activation"}

    @pytest.mark.parametrize("step", ["approved", "activated", "requested"])
    def test_what_may_have_gone_out_is_unknown_and_never_goes_again(self, desk, step):
        plan = sent_after_a_backup(desk, step)
        assert [item.group for item in read_queue(desk.home)] == ["unknown"]
        assert not delivering.send(desk.home, plan, OPERATOR).changed
        assert list(desk.outbox.waiting()) == []
        with desk.refuses("already_reserved"):
            delivering.hand_over(desk.home, plan, "kakao", OPERATOR)

    def test_what_was_not_yet_approved_is_stale(self, desk):
        plan, backup = desk.latest(), pack(desk.home)
        desk.approved(plan)
        go_back(desk, backup)
        assert desk.stale(plan) == ["epoch"]
        with desk.refuses("revision_blocked"):
            deciding.approve(desk.home, plan, OPERATOR)

    def test_whatever_the_live_ledger_says_went_out_since_is_unknown_too(self, desk):
        plan, backup = desk.latest(), pack(desk.home)
        desk.handed_over(plan)
        note = desk.handed_over(desk.note())
        assert go_back(desk, backup).doubted == 2
        assert {desk.revision(each).delivery.state for each in (plan, note)} == {"unknown"}

    def test_a_chat_that_was_corrected_stays_corrected(self, desk):
        backup = pack(desk.home)
        desk.update(chat_id=2002, pregnant=True, sex="female")
        before = desk.case().customer.authority
        go_back(desk, backup)
        assert desk.case().customer.authority == before

    def test_a_customer_who_was_lost_does_not_get_a_chat_that_is_now_anothers(self, desk):
        backup = pack(desk.home)
        shutil.rmtree(desk.ledgers.folder)
        desk.register("c002")
        go_back(desk, backup)
        assert desk.case().customer.authority.address is None

    def test_a_new_flag_is_never_taken_for_one_that_was_cleared(self, desk):
        backup = pack(desk.home)
        flags.raise_flag(desk.home, desk.ledgers, "fainted", OPERATOR)
        flags.clear_flags(desk.home, desk.ledgers, "seen by a doctor", OPERATOR)
        go_back(desk, backup)
        flags.raise_flag(desk.home, desk.ledgers, "chest pain", OPERATOR)
        assert [each.signs for each in desk.case().customer.open_flags(d(29))] == [("chest pain",)]

    def test_a_new_consent_takes_a_withdrawal_out_of_the_tombstones(self, desk):
        withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
        earlier = tombstones_of(desk.home)
        again = GRANTED | {"granted_on": d(29)}
        desk.update(consent={"health_data": again, "telegram": GRANTED})
        assert earlier.withdrawals
        assert tombstones_of(desk.home, earlier).withdrawals == {}

    def test_a_damaged_row_that_could_be_a_withdrawal_pauses_them(self, desk):
        backup = pack(desk.home)
        withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
        flip(desk.ledgers.authority.path, -100)
        assert go_back(desk, backup).paused == 1
        assert desk.case().customer.authority.paused_since == d(29)

    def test_an_erasure_outlives_damage_to_its_own_row(self, desk):
        backup = pack(desk.home)
        erase(desk.home, desk.ledgers, OPERATOR)
        flip(desk.home.practice.path, -100)
        assert go_back(desk, backup).settings_lost
        assert desk.home.customers() == []

    def test_todays_prompt_is_not_sent_again_from_a_new_home(self, desk, tmp_path):
        desk.update(telegram={"user_id": 1001, "chat_id": 1001, "prompt_at": "08:00"})
        desk.go_to(d(30))
        backup, desk.home = pack(desk.home), create_home(tmp_path / "new", desk.clock)
        go_back(desk, backup)
        shelf = Shelf(desk.home, desk.ledgers)
        for day, prompts in ((30, 0), (31, 1)):
            desk.go_to(d(day))
            attend(shelf, desk.case().customer)
            assert len(posted(shelf)) == prompts

    def test_seeing_it_in_the_chat_makes_its_targets_apply_again(self, desk):
        plan = sent_after_a_backup(desk, "approved")
        assert desk.energy_on(29) == [2300]
        settling.reconcile(desk.home, plan, SEEN, OPERATOR)
        assert (desk.energy_on(29), read_queue(desk.home)) == ([2000], [])

    @pytest.mark.parametrize(
        "since",
        [
            lambda desk, _: desk.activated(desk.own_plan(energy_kcal=2200)),
            lambda desk, plan: desk.reissued(plan),
            lambda desk, _: features.disable(desk.home, "activation", OPERATOR),
        ],
        ids=["other targets", "reissued", "activation off"],
    )
    def test_but_not_if_the_practice_has_moved_on(self, desk, since):
        plan = sent_after_a_backup(desk, "approved")
        since(desk, plan)
        before = desk.energy_on(29)
        settling.reconcile(desk.home, plan, SEEN, OPERATOR)
        assert desk.energy_on(29) == before != [2000]

    def test_a_reissue_has_the_same_targets_and_needs_a_new_approval(self, desk):
        again = desk.reissued(sent_after_a_backup(desk, "approved"))
        assert desk.revision(again).state == "proposed"
        desk.handed_over(again)
        assert (desk.energy_on(29), read_queue(desk.home)) == ([2000], [])

    def test_a_withdrawal_an_open_flag_and_a_removed_account_stay(self, desk):
        leaver = desk.hire("Sora", "coach")
        backup = pack(desk.home)
        flags.raise_flag(desk.home, desk.ledgers, "fainted", OPERATOR)
        withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
        staff.remove_staff(desk.home, leaver.id, OPERATOR)
        for _ in range(2):
            go_back(desk, backup)
            customer = desk.case().customer
            assert list(customer.authority.consents) == ["health_data"]
            assert len(customer.open_flags(d(29))) == 1
            assert read_practice(desk.home).staff == {}

    def test_a_withdrawal_reaches_a_new_home_by_the_tombstones(self, desk, tmp_path):
        backup = pack(desk.home)
        withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
        tombstones, desk.home = tombstones_of(desk.home), create_home(tmp_path / "new", desk.clock)
        restore(desk.home, backup, OPERATOR, tombstones)
        assert desk.case().customer.authority.asks_for_erasure

    def test_a_withdrawal_from_elsewhere_deletes_what_they_said_here(self, desk, tmp_path):
        backup, standby = pack(desk.home), create_home(tmp_path / "standby", desk.clock)
        restore(standby, backup, OPERATOR)
        shelf = Shelf.of(standby, desk.ledgers.id)
        shelf.write(KEPT_FILE, ["어제 좀 어지러웠어요"])
        restore(standby, backup, OPERATOR, tombstones_of(desk.home))
        assert (shelf.folder / KEPT_FILE).exists()

        withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
        restore(standby, backup, OPERATOR, tombstones_of(desk.home))
        assert not (shelf.folder / KEPT_FILE).exists()

    def test_later_rows_are_kept_aside_and_later_customers_stay(self, desk):
        backup = pack(desk.home)
        desk.mark("away", 3)
        desk.register("later", chat_id=2)
        rows = desk.ledgers.observations.path.read_bytes()
        assert go_back(desk, backup).later == 1
        assert [path.read_bytes() for path in desk.ledgers.folder.glob("*.aside-*")] == [rows]
        assert desk.case("later").customer.key == "later"

    def test_it_mends_the_practices_own_ledger(self, desk):
        backup = pack(desk.home)
        flip(desk.home.practice.path, 100)
        assert not verify(desk.home).is_sound
        go_back(desk, backup)

    def test_it_waits_for_the_bridge_to_stop(self, desk):
        backup = pack(desk.home)
        with sole_bridge(desk.home), desk.refuses("restore_beside_a_bridge"):
            restore(desk.home, backup, OPERATOR)

    def test_another_practices_backup_is_refused(self, desk, tmp_path):
        other = Bench(tmp_path / "other", ready=False)
        other.hire("Sora", "coach")
        with desk.refuses("restore_another_practice"):
            restore(desk.home, pack(other.home), OPERATOR)

    def test_it_never_doubles_a_key(self, desk):
        backup = pack(desk.home)
        shutil.rmtree(desk.ledgers.folder)
        desk.register()
        with desk.refuses("restore_keys_taken"):
            restore(desk.home, backup, OPERATOR)


class TestRepair:
    @pytest.mark.parametrize("position", [0, 500, -1])
    def test_an_old_backup_mends_a_row_and_the_newer_rows_stay(self, desk, position):
        backup, path = pack(desk.home), desk.ledgers.observations.path
        desk.mark("away", 3)
        whole = path.read_bytes()
        damaged = flip(path, position)
        repair(desk.home, desk.ledgers, backup, OPERATOR)
        assert path.read_bytes() == whole
        assert [each.read_bytes() for each in desk.ledgers.folder.glob("*.aside-*")] == [damaged]
        assert desk.case().customer.authority.paused_since is None

    def test_a_loss_needs_accepting_and_then_nothing_can_go_out_twice(self, desk):
        plan = desk.approved(desk.latest())
        backup = pack(desk.home)
        delivering.hand_over(desk.home, plan, "kakao", OPERATOR)
        flip(desk.ledgers.adaptive.path, -100)
        with desk.refuses("repair_would_lose"):
            repair(desk.home, desk.ledgers, backup, OPERATOR)
        assert [each.lost_rows for each in recoverable(desk.ledgers, backup)] == [1, 0, 0]
        repair(desk.home, desk.ledgers, backup, OPERATOR, accepts_loss=True)
        assert desk.revision(plan).delivery.state == "unknown"
        assert desk.case().customer.authority.paused_since == d(29)

    def test_a_withdrawal_behind_the_damage_still_holds(self, desk):
        desk.update(name="김두리")
        path = desk.ledgers.authority.path
        position = len(path.read_bytes()) - 100
        withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
        flip(path, position)
        repair(desk.home, desk.ledgers, None, OPERATOR, accepts_loss=True)
        assert list(desk.case().customer.authority.consents) == ["health_data"]

    def test_a_lost_registration_needs_a_backup(self, desk):
        flip(desk.ledgers.authority.path, 100)
        with desk.refuses("repair_needs_a_backup"):
            repair(desk.home, desk.ledgers, None, OPERATOR, accepts_loss=True)

    def test_one_who_was_restored_with_damage_is_made_safe_by_their_repair(self, desk, tmp_path):
        plan, sound = desk.approved(desk.latest()), pack(desk.home)
        flip(desk.ledgers.observations.path, 500)
        damaged = pack(desk.home)
        withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
        tombstones, desk.home = tombstones_of(desk.home), create_home(tmp_path / "new", desk.clock)
        assert restore(desk.home, damaged, OPERATOR, tombstones).damaged == 1
        repair(desk.home, desk.ledgers, sound, OPERATOR)
        assert list(desk.case().customer.authority.consents) == ["health_data"]
        assert desk.revision(plan).delivery.state == "unknown"

    def test_the_practices_own_ledger_is_mended_with_no_customer_going_back(self, desk):
        backup = pack(desk.home)
        desk.mark("away", 3)
        before = desk.ledger_bytes()
        flip(desk.home.practice.path, 100)
        repair_practice(desk.home, backup, OPERATOR)
        assert desk.ledger_bytes() == before

        desk.home.practice.head_path.unlink()
        repair_practice(desk.home, None, OPERATOR, accepts_loss=True)
        assert "delivery" not in read_practice(desk.home).features
        assert desk.ledgers.observations.path.read_bytes() == before[desk.ledgers.observations.path]


def test_what_was_handed_over_since_the_backup_is_not_looked_for_in_a_chat(tmp_path):
    desk = Desk(tmp_path / "home")
    plan, backup = desk.stalled(telegram=None), pack(desk.home)
    desk.handed_over(plan)
    go_back(desk, backup)
    offers = offers_for(desk.case(), desk.revision(plan), "unknown", blocks=[])
    assert offers.in_view == ["was_handed_over", "reissue", "abandon"]
    desk.hire("Mina")
    assert "look in the chat" not in Page(desk, DeliveriesScreen).text
    assert Page(desk, DeliveriesScreen).submit("was_handed_over").is_well_drawn()
    assert not settling.confirm_hand_over(desk.home, plan, OPERATOR).changed
    assert (desk.energy_on(29), read_queue(desk.home)) == ([2000], [])
    assert verify(desk.home).is_sound


def test_what_the_bot_sent_cannot_be_called_handed_over(desk):
    plan = sent_after_a_backup(desk, "approved")
    with desk.refuses("sent_by_the_bot"):
        settling.confirm_hand_over(desk.home, plan, OPERATOR)


def test_all_that_was_delivered_before_a_restore_is_settled_at_one_press(desk):
    desk.hire("Mina")
    backup, sent = pack(desk.home), []
    for message_id, revision in ((7, desk.latest), (8, desk.note)):
        sent.append(desk.requested(revision()))
        desk.outbox.record_receipt(desk.reserve(), message_id)
    go_back(desk, backup)
    page = Page(desk, DeliveriesScreen)
    assert "as delivered before the restore: 2." in page.text
    assert re.search(f'"revisions": "({sent[0]} {sent[1]}|{sent[1]} {sent[0]})"', page.html)
    assert page.send("recall", revisions=" ".join(sent)).is_well_drawn()
    assert [desk.revision(each).delivery.message_id for each in sent] == [7, 8]
    assert (desk.energy_on(29), read_queue(desk.home)) == ([2000], [])


def test_the_message_id_from_before_a_restore_is_ready_for_reconciling(desk):
    tracked = desk.revision(sent_after_a_backup(desk, "approved"))
    assert tracked.delivery.state == "unknown"
    assert evidence_fields(tracked)["message_id"] == str(SEEN.message_id)
