"""The two ways in: the demo, and an empty home."""

import signal
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pipelines.ledger.home import Home
from tests.support.builders import PASSWORD
from tests.support.clinic import serving
from tests.support.processes import eventually, started
from workbench.bridge_lock import bridge_is_running


def test_the_demo_sends_an_edited_card_once_and_stops_with_its_children(window, tmp_path):
    path = tmp_path / "demo"
    with started("coachbench", path, "--home", path, "demo", "--port", 0) as demo:
        link = demo.stdout.readline().strip()
        with window.opened(link) as tab:
            tab.side.root.get_by_role("button", name="김예준").first.click()
            expect(tab.name).to_have_text("김예준")
            expect(tab.root.locator(".charts svg")).to_have_count(2)

            tab.press("Edit")
            tab.fill({"wording": "이번 주에 9.9kg 빠졌어요."})
            expect(tab.root.locator(".letter .callout")).to_contain_text("match no fact")
            expect(tab.root.locator(".letter .callout")).to_contain_text("9.9")
            tab.fill({"wording": "잘하고 계세요.\n\n조금만 더 힘내요 & <파이팅>"})
            expect(tab.message).to_contain_text("& <파이팅>")
            expect(tab.root).not_to_contain_text("match no fact")
            previewed = tab.message.text_content()
            assert "잘하고 계세요.\n\n조금만" in previewed

            tab.press("Save the edit")
            tab.press("Approve")
            tab.press("Send")
            tab.says("김예준 · Send requested.")

            chat_page = tab.page.get_by_role("link", name="Sandbox chat").get_attribute("href")
            with window.opened(f"{chat_page}&chat=1001") as chat:
                messages = chat.page.locator(".message-text")
                expect(messages).to_have_count(1)
                assert messages.all_text_contents() == [previewed]

            demo.send_signal(signal.SIGTERM)
            assert demo.wait(90) == 0
            expect(tab.page.get_by_text("The connection to coachbench is lost")).to_be_visible()

        assert demo.stdout.read() == ""
    assert not bridge_is_running(Home(path))
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(chat_page).port))


def test_clicks_alone_lead_from_an_empty_home_to_a_sent_plan(window, telegram, bot, tmp_path):
    with serving(tmp_path / "home", **bot) as link, window.opened(link) as tab:
        tab.fill({"name": "Mina", "password": PASSWORD, "password_again": PASSWORD})
        tab.button("Make the account").click()
        set_up_the_practice(tab)
        assert len(telegram.sandbox.messages(7)) == 1

        tab.root.get_by_role("link", name="Register the first customer").click()
        energy_kcal = register_with_the_suggested_baseline(tab)

        tab.root.get_by_role("link", name="Write a plan or note").click()
        tab.press("Write a plan")
        tab.fill({"reason": "The starting plan"}).press("Save the plan")
        tab.press("Approve")
        approved = tab.message.text_content()
        assert f"{energy_kcal:,}" in approved
        assert telegram.sandbox.messages(2001) == []
        tab.press("Send")

        [arrived] = eventually(lambda: telegram.sandbox.messages(2001))
        assert arrived.text == approved
        tab.shows("The queue is clear")

        tab.page.get_by_role("button", name="Log out").click()
        expect(tab.button("Log in")).to_be_visible()
        assert tab.page.goto(link).status == 403
        tab.shows("This link is wrong, or has been used.")


def set_up_the_practice(tab):
    tab.press("Approve this policy")
    tab.press("Switch on")
    tab.fill({"chat_id": 7}).press("Send a test message")
    tab.says("The test message reached chat 7.")
    tab.press("Use Telegram")


def register_with_the_suggested_baseline(tab):
    tab.fill({"name": "김하나", "sex": "Female", "birth_year": 1993})
    tab.fill({"consent.health_data.on": True, "consent.telegram.on": True})
    tab.button("Lose").click()
    tab.fill({"telegram.chat_id": 2001, "height_cm": 165, "weight_kg": "68,5kg"})
    tab.button("Use this").click()
    energy_kcal = int(tab.field("program.weeks.0.energy_kcal").input_value())
    tab.shows(f"Suggested: {energy_kcal:,}")
    tab.press("Register")
    tab.says("김하나 is registered.")
    return energy_kcal
