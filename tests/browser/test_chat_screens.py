"""An operator invites a customer, and reads the message and the photo that they then send."""

from playwright.sync_api import expect

from bridge.sandbox import Seat
from tests.support.clinic import MARKUP
from tests.support.processes import eventually
from workbench.chat.kept_messages import kept_messages
from workbench.shelf import Shelf

# One transparent pixel.
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000b49444154789c6360000200000500017a5eab3f0000000049454e44ae426082"
)


def test_from_an_invite_to_a_message_on_the_queue(window, clinic, site, telegram):
    ledgers = clinic.admit("Hana", telegram=None)
    hana, shelf = Seat(telegram.sandbox, 2002), Shelf(clinic.home, ledgers)
    with window.logged_in(f"{site}/customers/?customer={ledgers.id}&tab=chat", "Mina") as tab:
        tab.fill({"daily_flow": "Short: weight, calories, macros", "prompt_at": "8 am"})
        tab.press("Make an invite link")
        expect(tab.error("prompt_at")).to_contain_text("08:00")
        tab.fill({"prompt_at": "23:59"}).press("Make an invite link")
        hana.follow(tab.page.locator(".invitation code").inner_text())
        hana.next_message()
        tab.fill({"name": "Jo", "telegram_id": 5001}).press("Assign")
        expect(tab.page.get_by_text("Connected: ")).to_be_visible()
        authority = clinic.authority("Hana")
        assert (authority.daily_flow, authority.trainer.user_id) == ("short", 5001)

        hana.send_photo(PNG, MARKUP)
        eventually(lambda: [each for each in kept_messages(shelf) if each.photo_bytes])
        tab.page.goto(f"{site}/review/")
        expect(tab.page.locator(".kept .message")).to_have_text(MARKUP)
        expect(tab.page.locator(".kept img")).to_have_js_property("naturalWidth", 1)
        tab.press("Read: delete them")
        assert kept_messages(shelf) == []
