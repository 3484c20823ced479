"""A home as format 1 wrote it, with every type of event. Never change those files."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from tests.support.builders import OPERATOR, d
from tests.support.desk import Desk
from workbench.practice.staff import authenticate

ENVELOPE = {
    "prev",
    "seq",
    "id",
    "at",
    "recorded_at",
    "by",
    "batch_first",
    "batch_last",
    "v",
    "hash",
}


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "unused", ready=False)
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "home")
    (tmp_path / "home").chmod(0o700)
    (tmp_path / "home" / "locks").mkdir()
    desk.go_to(d(29), hour=18)
    desk.home = Home.open(tmp_path / "home", desk.clock)
    return desk


def holds(read, stored):
    """Whether all that was stored is still read, whatever later releases add."""
    if isinstance(stored, dict):
        return all(name in read and holds(read[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def test_every_stored_value_is_still_read(desk):
    ledgers, types = desk.ledgers, set()
    for stream in (desk.home.practice, ledgers.authority, ledgers.observations, ledgers.adaptive):
        for row, line in zip(stream.rows(), stream.path.read_bytes().splitlines(), strict=True):
            stored = {
                name: value for name, value in json.loads(line).items() if name not in ENVELOPE
            }
            assert holds(json.loads(msgspec.json.encode(row.event)), stored), stored["type"]
            types.add(stored["type"])
    assert len(types) == 43


def test_it_still_means_the_same(desk):
    case = desk.case()
    assert [
        (each.state, each.delivery and each.delivery.state) for each in case.customer.revisions
    ] == [
        ("closed", None),
        ("closed", None),
        ("rolled_back", "delivered"),
        ("closed", "delivered"),
        ("closed", "delivered"),
        ("closed", "unknown"),
        ("closed", None),
        ("proposed", None),
    ]
    days = {row["day"]: row for row in case.days.iter_rows(named=True)}
    assert [days[d(number)]["weight_g"] for number in (5, 20, 29)] == [78_000, 78_300, 78_100]
    assert (days[d(28)]["energy_kcal"], days[d(3)]["period"]) == (2250, True)
    assert (list(case.customer.authority.consents), read_practice(desk.home).epoch) == (
        ["health_data", "telegram"],
        1,
    )
    assert authenticate(desk.home, "한지수", "frozen password").role == OPERATOR


def test_its_open_plan_can_still_be_approved_and_handed_over(desk):
    desk.handed_over(desk.latest())
    assert desk.energy_on(29, 40, 41) == [2500, 2500, 2300]
