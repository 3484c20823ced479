"""Every action on a card or a delivery, and the ways in which a click could approve the unseen."""

from base64 import b64decode

import pytest
from playwright.sync_api import expect

from bridge.sandbox import Fault
from pipelines.records.adaptive import Choices
from tests.support.builders import OPERATOR
from tests.support.clinic import MARKUP
from tests.support.processes import eventually
from workbench.diary.corrections import correct_day
from workbench.diary.flags import raise_flag
from workbench.practice.staff import change_staff
from workbench.review.actions import revising
from workbench.roster.standing import set_coach

CLICK_SEND_AS_IT_APPEARS = """() => new MutationObserver((_, observer) => {
    const send = document.querySelector("[data-do=send]");
    if (!send) return;
    observer.disconnect();
    send.click();
    document.documentElement.dataset.clicked = send.dataset.id;
}).observe(document.body, { subtree: true, childList: true, attributes: true })"""


@pytest.fixture(scope="module")
def review(window, site):
    with window.logged_in(f"{site}/review/", "Mina") as tab:
        yield tab


@pytest.fixture(scope="module")
def deliveries(window, site):
    with window.logged_in(f"{site}/deliveries/", "Mina") as tab:
        yield tab


@pytest.fixture
def chat(clinic, telegram):
    """The messages that a customer has received."""
    return lambda key: telegram.sandbox.messages(clinic.authority(key).destination.chat_id)


def without_polls(tab):
    """Keeps the page from learning of others' changes, as between two of its polls."""
    tab.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")


def test_a_routine_card_takes_two_clicks_and_no_scrolling(clinic, review, chat):
    plan = clinic.routine("Routine")
    review.open_card(plan)
    expect(review.root.locator(".charts svg")).to_have_count(2)
    expect(review.message).to_be_in_viewport(ratio=1)

    for label in ("Approve", "Send"):
        expect(review.button(label)).to_be_in_viewport(ratio=1)
        assert not review.scrolls()
        review.press(label)

    [arrived] = eventually(lambda: chat("Routine"))
    assert arrived.text == clinic.message(plan)


def test_routine_plans_and_reports_go_out_together_but_for_the_unticked(clinic, review, chat):
    plans = {key: clinic.routine(key) for key in ("Ara", "Bora", "Chan")}
    review.side.press("Find due plans")
    reports = {key: clinic.case(key).customer.revisions.open("report").id for key in plans}
    with review.answered():
        review.side.root.get_by_role("button", name="routine together").click()
    for key in plans:
        shown = review.part(".panel", key).root.locator(".message").all_text_contents()
        assert shown == [clinic.message(plans[key]), clinic.message(reports[key])]

    ticks = review.root.get_by_role("checkbox").evaluate_all("all => all.map(each => each.name)")
    wanted = (plans["Ara"], reports["Ara"], plans["Bora"])
    review.fill({each: each in wanted for each in ticks}).press("Approve the ticked")
    review.says("Approved: 3.")
    review.press("Send the ticked")
    review.says("Sends requested: 3.")

    eventually(lambda: len(chat("Ara")) == 2 and chat("Bora"))
    arrived = [each.text for each in chat("Ara") + chat("Bora")]
    assert arrived == [clinic.message(each) for each in wanted]
    assert clinic.state(plans["Chan"]) == clinic.state(reports["Bora"]) == "proposed"


def test_a_plan_and_the_report_beside_it_take_two_clicks_together(clinic, review, chat, telegram):
    plan = clinic.cut("Both")
    review.open_card(plan)
    report = clinic.case("Both").customer.revisions.open("report")
    expect(review.root.locator(".beside-plan .message")).to_have_text(report.content.message)
    shown = review.root.locator(".beside-plan img").get_attribute("src")
    expect(review.root.locator(".beside-plan img")).to_be_in_viewport()
    expect(review.root.locator(".actions .primary")).to_have_text("Approve plan and report")

    review.press("Approve plan and report")
    review.press("Send plan and report")

    eventually(lambda: len(chat("Both")) == 2)
    assert [each.text for each in chat("Both")] == [clinic.message(plan), report.content.message]
    assert telegram.sandbox.file(chat("Both")[1].photo.file_id) == b64decode(
        shown.partition(",")[2]
    )


def test_a_card_is_held_released_and_rejected(clinic, review):
    plan = clinic.cut("Held")
    review.open_card(plan)
    review.press("Hold")
    review.says("Held · Put on hold.")
    assert clinic.state(plan) == "held"

    review.pick(plan)
    review.press("Release")
    expect(review.badges).to_contain_text("Proposed")

    review.press("Reject")
    review.press("Reject it")
    expect(review.error("reason")).to_have_text("Write a few words here.")
    review.fill({"reason": "She is travelling"}).press("Reject it")
    assert clinic.state(plan) == "closed"
    expect(review.side.root.locator(f'[data-id="{plan}"]')).to_have_count(0)


def test_an_active_plan_is_rolled_back_and_its_note_is_sent(clinic, review, chat):
    plan = clinic.cut("Undone")
    review.open_card(plan)
    review.press("Approve")
    review.press_under_more("Activate without sending")
    review.says("The customer has not been told yet.")
    assert clinic.state(plan) == "activated"

    review.press_under_more("Roll back")
    review.fill({"reason": "Too soon"}).press("Roll it back")
    review.press("Approve")
    review.press("Send")

    assert clinic.state(plan) == "rolled_back"
    [note] = eventually(lambda: chat("Undone"))
    assert "2,300" in note.text


def test_an_own_plan_is_handed_over_and_copied_exactly(clinic, review, chat):
    review.open_card(clinic.cut("Kakao"))
    review.press_under_more("Write a plan")
    review.fill({"energy_kcal": "2,150", "wording": f'"따옴표"\n\n{MARKUP}', "reason": "Agreed"})
    expect(review.message).to_contain_text(MARKUP)
    review.press("Save the plan")
    review.press("Approve")
    expect(review.button("Hand over")).to_be_visible()
    expect(review.button("Copy the message")).to_have_count(0)

    review.press("Hand over")
    review.press("Record and get the text")
    review.button("Copy the message").click()
    expect(review.root.locator("[data-copy]")).to_have_attribute("data-said", "copied")

    plan = clinic.case("Kakao").customer.revisions.of_kind("plan")[-1]
    assert review.page.evaluate("navigator.clipboard.readText()") == plan.content.message
    assert "2,150" in plan.content.message
    assert (plan.delivery.channel, chat("Kakao")) == ("KakaoTalk", [])


def test_a_note_with_markup_is_text_on_the_card_and_in_the_chat(clinic, review, chat):
    review.open_card(clinic.cut("marked", name=MARKUP))
    review.press_under_more("Write a note")
    review.fill({"wording": MARKUP}).press("Save the note")
    review.press("Approve")

    for place in (review.name, review.message, review.side.root, review.notice):
        expect(place).to_contain_text(MARKUP)
    expect(review.page.locator(":is(main, .side, .notice) :is(img, b)")).to_have_count(0)

    review.press("Send")
    [note] = eventually(lambda: chat("marked"))
    assert note.text == MARKUP


def test_a_flag_is_acknowledged_or_cleared(clinic, review):
    for key in ("Dizzy", "Faint"):
        raise_flag(clinic.home, clinic.admit(key), "어지럼증", OPERATOR)
    holds = {each.content.candidate.customer: each.id for each in clinic.run()}

    review.open_card(holds["Dizzy"])
    review.shows("어지럼증")
    expect(review.button("Approve")).to_have_count(0)
    review.press("Acknowledge")
    assert clinic.state(holds["Dizzy"]) == "closed"
    assert clinic.case("Dizzy").customer.open_flags(clinic.today)

    review.pick(holds["Faint"])
    review.press("Clear the flag")
    review.fill({"reason": "Seen by a doctor"}).press("Clear it")
    review.says("The flags are cleared.")
    assert not clinic.case("Faint").customer.open_flags(clinic.today)


def test_a_card_that_went_stale_while_open_is_refused_and_regenerated(clinic, review):
    plan = clinic.cut("Stale")
    review.open_card(plan)
    ledgers = clinic.home.customer("Stale")
    correct_day(clinic.home, ledgers, clinic.days_ago(2), {"weight_g": 78_200}, OPERATOR)

    review.press("Approve")
    review.says("This cannot be approved now.")
    assert clinic.state(plan) == "proposed"
    expect(review.button("Approve")).to_have_count(0)

    review.press("Regenerate")
    review.press("Approve")
    expect(review.badges).to_contain_text("Approved")
    assert clinic.state(plan) == "replaced"


def test_a_double_click_approves_and_does_not_go_on_to_send(clinic, review):
    plan = clinic.cut("Double")
    review.open_card(plan)
    with review.answered():
        review.button("Approve").dblclick()

    # And a slow one, whose second click meets Send where Approve was.
    review.button("Send").hover()
    expect(review.button("Send")).to_be_enabled()
    review.page.mouse.down(click_count=2)
    review.page.mouse.up(click_count=2)

    review.pick(plan)  # answered only after anything that the click sent
    assert (clinic.state(plan), clinic.revision(plan).delivery) == ("approved", None)


def test_a_click_at_the_moment_that_a_card_changes_is_ignored(clinic, review):
    """Another operator approves, and Send takes the place of Approve just as it is clicked."""
    plan = clinic.cut("Sudden")
    review.open_card(plan)
    expect(review.button("Approve")).to_be_enabled()
    review.page.evaluate(CLICK_SEND_AS_IT_APPEARS)

    clinic.approved(plan)
    expect(review.page.locator("html")).to_have_attribute("data-clicked", plan)

    review.pick(plan)
    assert (clinic.state(plan), clinic.revision(plan).delivery) == ("approved", None)


def test_a_held_enter_key_presses_once(clinic, review):
    plan = clinic.cut("Enter")
    review.open_card(plan)
    expect(review.button("Approve")).to_be_enabled()
    review.button("Approve").focus()
    with review.answered():
        review.page.keyboard.down("Enter")
    expect(review.button("Send")).to_be_enabled()

    review.button("Send").focus()
    review.page.keyboard.down("Enter")  # a repeat, since the key has not come up
    review.page.keyboard.up("Enter")

    review.pick(plan)
    assert (clinic.state(plan), clinic.revision(plan).delivery) == ("approved", None)


def test_a_card_fits_a_phone_with_its_actions_in_view(clinic, review):
    plan = clinic.cut("phone", name="아주 " * 20 + "긴 이름")
    with review.on_a_phone():
        review.open_card(plan)
        for label in ("Approve", "Edit", "Hold", "Reject"):
            expect(review.button(label)).to_be_in_viewport(ratio=1)
        assert review.sticking_out() == []

        review.press("Edit")
        expect(review.button("Save the edit")).to_be_in_viewport(ratio=1)
        assert review.sticking_out() == []


def test_two_operators_race_and_one_is_then_demoted_and_logged_out(
    clinic, window, site, review, chat
):
    edited, shared, last = (clinic.cut(key) for key in ("Edited", "Shared", "Last"))
    joon = clinic.hire("Joon")
    set_coach(clinic.home, clinic.admit("Joon's own"), joon.id, OPERATOR)
    clinic.run()
    with window.logged_in(f"{site}/review/?item={edited}", "Joon") as rival:
        without_polls(rival)
        edit = revising.edit(clinic.home, edited, Choices(energy_kcal=2100), "Mina", "").tracked
        rival.press("Approve")
        rival.says("Mina replaced it")
        assert clinic.state(edit.id) == "proposed"

        review.open_card(shared)
        rival.pick(shared)
        for label in ("Approve", "Send"):
            review.press(label)
            rival.press(label)
            rival.says("Nothing changed.")
        eventually(lambda: clinic.revision(shared).is_delivered)
        assert len(chat("Shared")) == 1

        rival.pick(last)
        change_staff(clinic.home, joon.id, "Mina", role="coach", telegram_id=None)
        rival.press("Approve")
        rival.says("Only an operator can do this.")
        assert clinic.state(last) == "proposed"
        expect(rival.side.root.locator(".item .name")).to_contain_text(["Joon's own"] * 2)
        expect(rival.side.root.locator(".item")).to_have_count(2)  # a plan and a report
        expect(rival.name).to_have_text("Joon's own")
        expect(rival.page.locator("[data-do]")).to_have_count(0)

        rival.page.request.post(f"{site}/logout")
        rival.side.root.locator(".item").first.click()
        expect(rival.button("Log in")).to_be_visible()


@pytest.fixture(scope="module")
def unknown(clinic, telegram, site):
    """Three plans that reached their chats, though the bridge never heard so."""
    telegram.sandbox.fail_next(Fault.DELIVER_THEN_DROP, times=3)
    plans = {key: clinic.requested(clinic.cut(key)) for key in ("Found", "Twice", "Given up")}
    eventually(
        lambda: all(clinic.revision(each).delivery.state == "unknown" for each in plans.values())
    )
    return plans


@pytest.mark.usefixtures("unknown")
class TestDeliveries:
    def test_it_fits_a_phone(self, deliveries):
        deliveries.shows("The bridge is running", "It did not arrive")
        with deliveries.on_a_phone():
            assert deliveries.sticking_out() == []

    def test_a_message_that_arrived_is_reconciled(self, clinic, unknown, deliveries, chat):
        [arrived] = chat("Found")
        case = deliveries.part("[data-unknown]", "Found")
        case.fill({"message_id": arrived.message_id}).press("Record as delivered")
        expect(case.root).to_have_count(0)
        assert clinic.revision(unknown["Found"]).is_delivered

    def test_a_reissue_waits_for_a_new_approval(self, clinic, unknown, deliveries, chat):
        deliveries.part("[data-unknown]", "Twice").press("Reissue")
        deliveries.shows("Review the reissued revision")
        assert clinic.state(clinic.revision(unknown["Twice"]).reissued_as) == "proposed"
        assert len(chat("Twice")) == 1

    def test_an_abandoned_delivery_stays_unknown(self, clinic, unknown, deliveries):
        form = deliveries.part("[data-unknown]:has-text('Given up') [data-form=abandon]")
        form.fill({"reason": "No answer"}).press("Abandon it")
        expect(deliveries.part("tr", "Given up").root).to_contain_text("Unknown")
        assert clinic.revision(unknown["Given up"]).delivery.is_abandoned

    def test_history_shows_what_was_known_at_the_time(self, clinic, deliveries):
        deliveries.press("A customer's history")
        deliveries.fill({"customer": "Found (Found)"}).press("Show")
        deliveries.shows("Found, as known at", "Approved")

        deliveries.fill({"known_at": f"{clinic.days_ago(1)}T12:00"}).press("Show")
        deliveries.shows("This customer was registered after that time.")
        expect(deliveries.root).not_to_contain_text("as known at")
        deliveries.press("Deliveries")
