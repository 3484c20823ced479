"""An operator backs the practice up, and sees a customer through withdrawal, export and erasure."""

import zipfile

from playwright.sync_api import expect

from workbench.care.backups import last_backup_at, read_backup


def downloaded(tab, label):
    with tab.page.expect_download() as download:
        tab.root.get_by_role("link", name=label).click()
    return download.value.path()


def test_from_a_backup_to_an_erasure(window, clinic, site):
    ledgers, secret = clinic.admit("Hana"), "four unrelated words here"
    with window.logged_in(f"{site}/practice/?tab=care", "Mina") as tab:
        tab.press("Check everything")
        tab.shows("Sound: 4 ledgers", "Do not change release yet")
        tab.fill({"passphrase": secret, "passphrase_again": "a slip"}).press("Make a backup")
        expect(tab.error("passphrase_again")).to_contain_text("differ")
        tab.fill({"passphrase_again": secret}).press("Make a backup")
        assert last_backup_at(clinic.home) is None
        backup = read_backup(downloaded(tab, "Download the backup"), secret).manifest
        assert (backup.customers, backup.made_at) == ((ledgers.id,), last_backup_at(clinic.home))

        tab.page.goto(f"{site}/customers/?customer={ledgers.id}&tab=data")
        tab.root.locator("summary").first.click()
        tab.press("Withdraw this consent")
        tab.go_to("Review")
        tab.root.get_by_role("link", name="Export or erase").click()
        assert "tables.xlsx" in zipfile.ZipFile(downloaded(tab, "Download the zip")).namelist()
        tab.fill({"key_again": "hana"}).press("Erase for good")
        expect(tab.error("key_again")).to_contain_text("Nothing was erased")
        assert clinic.home.customers() == [ledgers]
        tab.fill({"key_again": "Hana"}).press("Erase for good")
        expect(tab.notice).to_contain_text("Erased")
        assert clinic.home.customers() == []
