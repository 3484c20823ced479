"""The list of the apps, and the bar that leads from one to another."""

from typing import Final

from workbench.web.apps.cohort.screen import CohortScreen
from workbench.web.apps.customers.screen import CustomersScreen
from workbench.web.apps.deliveries.screen import DeliveriesScreen
from workbench.web.apps.practice.screen import PracticeScreen
from workbench.web.apps.review.screen import ReviewScreen
from workbench.web.apps.trends.screen import TrendsScreen
from workbench.web.apps.what_if.screen import WhatIfScreen
from workbench.web.page.screen import Screen

# In the order of the bar. Each is served at `/<app>/` by `notebooks/<app>.py`.
SCREENS: Final[tuple[type[Screen], ...]] = (
    ReviewScreen,
    CustomersScreen,
    DeliveriesScreen,
    TrendsScreen,
    CohortScreen,
    WhatIfScreen,
    PracticeScreen,
)


def bar_html(screen: Screen) -> str:
    apps = [each.app for each in SCREENS if screen.can_act or each is not PracticeScreen]
    return screen.draw("bar.html", apps=apps, demo=screen.visit.site.demo)
