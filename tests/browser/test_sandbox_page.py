"""The sandbox's page: one visitor plays the customer and the operator, against the real bridge."""

import pytest
from playwright.sync_api import expect

from bridge.sandbox import Person, running
from pipelines.records.observations import Observed
from tests.browser.pages import PHONE
from tests.support.bot_client import call
from tests.support.builders import GRANTED, OPERATOR, d
from tests.support.clinic import MARKUP
from tests.support.review_topic import MINA, bridge_process, open_staff_room, with_review_topic
from workbench.chat.invites import invite
from workbench.checkin.saving import saved_record
from workbench.roster.chat import set_daily_flow

PICTURE = "docs/review.png"


class Chat:
    def __init__(self, tab):
        self.page = tab.page
        self.latest = self.page.locator("article").last

    def open(self, title):
        self.page.locator(".chat", has_text=title).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)

    def say(self, text, *, after=None):
        if after:
            expect(self.latest).to_contain_text(after)
        box = self.page.get_by_role("textbox", name="Message")
        box.fill(text)
        box.press("Enter")

    def press(self, label, *, under=""):
        message = self.page.locator("article", has_text=under)
        message.get_by_role("button", name=label, exact=True).last.click()


@pytest.fixture
def invited(clinic):
    """김하나 has four weeks of logs, and neither a chat nor today's check-in."""
    start = clinic.days_ago(28)
    program = {"starts_on": start, "extended_through": d(84, start)}
    ledgers = clinic.register(program=program, telegram=None, consent={"health_data": GRANTED})
    days = [d(number, start) for number in range(1, 29)]
    clinic.observe(
        *(Observed(flow="import", day=day, weight_g=78_000, energy_kcal=2300) for day in days)
    )
    set_daily_flow(clinic.home, ledgers, "short", OPERATOR)
    with_review_topic(clinic.home)
    return invite(clinic.home, ledgers, OPERATOR).link


def test_from_an_invite_to_the_approved_plan(window, clinic, telegram, invited):
    open_staff_room(telegram.sandbox)
    telegram.sandbox.add_person(Person(MINA, "Mina", role="operator"))
    with bridge_process(clinic.home, telegram), window.opened(f"{telegram.url}/?lang=en") as tab:
        chat = Chat(tab)
        tab.page.get_by_text("Join as someone new").click()
        tab.page.get_by_label("Name").fill("Hana")
        tab.page.get_by_label("Invite link").fill(invited)
        tab.page.get_by_role("button", name="Join").click()
        chat.press("동의합니다")
        expect(tab.page.locator("article.bot")).to_have_count(2)
        chat.press("동의하지 않습니다")  # to the model
        chat.press("체크인 시작")
        chat.say("78.1키로", after="[체중]")
        chat.say("2,300", after="[칼로리]")
        chat.say("탄290 단150 지60", after="[탄단지]")
        chat.press("저장하기")
        expect(chat.latest).to_contain_text("오늘 체크인 완료")
        saved = saved_record(clinic.case().customer, "short", clinic.today)
        assert saved.observed.weight_g == 78_100

        chat.open("Staff room")
        chat.say("/run c001")
        chat.press("Approve", under="Cut 300 kcal")
        expect(tab.page.locator("#toast")).to_contain_text("Approved")
        card = tab.page.locator(".message-text", has_text="2,300 → 2,000").text_content()
        chat.press("Send", under="Cut 300 kcal")
        expect(tab.page.locator("#toast")).to_contain_text("Send requested")

        chat.open("Hana")
        expect(chat.latest).to_contain_text("식단 안내")
        arrived = chat.latest.locator(".message-text").text_content()
    assert arrived == clinic.message(clinic.latest())
    assert card.endswith(f"\n{arrived}")


def test_photos_replies_and_markup_on_a_phone(window, pytestconfig):
    picture = pytestconfig.rootpath / PICTURE
    with running() as served, window.opened(f"{served.url}/?lang=en&chat=-5") as tab:
        served.sandbox.add_chat(-5, MARKUP, members=[7])
        tab.page.set_viewport_size(PHONE)
        chat = Chat(tab)
        asked = call(served.url, "send_photo", -5, picture.read_bytes(), caption=MARKUP)
        expect(chat.latest.locator(".message-text")).to_have_text(MARKUP)
        expect(chat.latest.locator("img")).to_have_js_property("naturalWidth", 1280)

        chat.press("Reply")
        tab.page.get_by_role("textbox", name="Message").fill("점심")
        tab.page.get_by_label("Send a photo").set_input_files(picture)
        expect(tab.page.locator(".mine img")).to_be_visible()
        [update] = call(served.url, "get_updates")
        assert (update.message.caption, update.message.reply_to_message.id) == ("점심", asked.id)
        assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

        text = {"name": "a.png", "mimeType": "image/png", "buffer": b"<svg/>"}
        tab.page.get_by_label("Send a photo").set_input_files(text)
        expect(tab.page.locator("#toast")).to_contain_text("must be a PNG")
