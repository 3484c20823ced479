"""A home as format 1 wrote it, with every type of event. Never change those files."""

import pytest

from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from tests.frozen.homes import desk_at, types_read_in_full
from tests.support.builders import OPERATOR, d
from workbench.practice.staff import authenticate


@pytest.fixture
def desk(tmp_path):
    desk = desk_at("format-1", tmp_path)
    desk.go_to(d(29), hour=18)
    desk.home = Home.open(desk.home.path, desk.clock)  # which checks the format, as a command does
    return desk


def test_every_stored_value_is_still_read(desk):
    ledgers = desk.ledgers
    streams = (desk.home.practice, ledgers.authority, ledgers.observations, ledgers.adaptive)
    assert len(types_read_in_full(*streams)) == 43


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
