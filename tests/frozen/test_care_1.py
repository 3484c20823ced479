"""A restored home with a weekly report, its backup and its tombstones. Never change those files."""

import shutil
from datetime import datetime, time
from pathlib import Path

import msgspec

from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.adaptive import AdaptiveEvent
from pipelines.records.units import KST
from tests.support.builders import OPERATOR, d
from workbench.care.backups import last_backup_at, read_backup
from workbench.care.recovery.restoring import restore
from workbench.care.tombstones import read_tombstones
from workbench.case import read_case
from workbench.practice.settings import create_home

FROZEN = Path(__file__).with_name("care-1")


def clock():
    return datetime.combine(d(29), time(13), KST)


def test_a_restored_home_opens(tmp_path):
    home = Home(shutil.copytree(FROZEN, tmp_path / "home"), clock)
    [report] = read_case(home, home.customer("c001")).customer.revisions.of_kind("report")
    assert (report.delivery.state, report.delivery.cause) == ("unknown", "restored")
    assert report.content.chart is not None
    assert len(read_practice(home).erased) == 1
    assert last_backup_at(home).astimezone(KST).date() == d(29)


def test_a_backup_restores_with_its_tombstones(tmp_path):
    home = create_home(tmp_path / "home", clock)
    backup = read_backup(FROZEN / "backup.age", "frozen passphrase")
    assert restore(home, backup, OPERATOR, read_tombstones(FROZEN / "tombstones.json")).erased == 1
    [ledgers] = home.customers()
    case = read_case(home, ledgers)
    assert case.days["weight_g"].drop_nulls().to_list() == [78_000] * 15
    assert list(case.customer.authority.consents) == ["health_data"]


def test_a_doubt_that_recalls_its_message_decodes():
    stored = b'{"type":"send_doubted","revision":"r","destination":{"chat_id":1001},"message_id":7}'
    assert msgspec.json.decode(stored, type=AdaptiveEvent).message_id == 7
