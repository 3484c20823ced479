"""A screen without a browser, and a practice with a customer in each kind of situation."""

import html
import re

from pipelines.history.practice import read_practice
from tests.support.builders import BOT, OPERATOR
from tests.support.clinic import MARKUP
from workbench.bridge_process import BridgeProcess
from workbench.diary.flags import raise_flag
from workbench.practice.staff import find_staff
from workbench.roster.standing import set_coach
from workbench.roster.withdrawal import withdraw_consent
from workbench.web.apps.navigation import bar_html
from workbench.web.page.screen import Command
from workbench.web.site import Site
from workbench.web.visit import Visit


def busy(desk):
    """c001 has a cut proposed and is Sora's. The others are each in some other situation."""
    for name, role in (("Mina", "operator"), ("Joon", "operator"), ("Sora", "coach")):
        hired = desk.hire(name, role)
    set_coach(desk.home, desk.register(name=MARKUP), hired.id, OPERATOR)
    desk.log(1, 29)
    desk.run()
    desk.lost(desk.stalled("lost", name="Lost", chat_id=2))
    desk.handed_over(desk.stalled("told", name="Told", chat_id=3))
    raise_flag(desk.home, desk.register("flagged", name="Flagged", chat_id=4), MARKUP, OPERATOR)
    desk.stalled("withdrawn", name="Withdrawn", chat_id=5)
    withdraw_consent(desk.home, desk.home.customer("withdrawn"), "health_data", OPERATOR)
    desk.register("new", name="New", chat_id=6)


class Page:
    """An open screen, with the HTML that its notebook would draw."""

    def __init__(self, bench, kind, name="Mina", language="en", **query):
        site = Site(bench.home, BridgeProcess(bench.home, language, {}))
        account = find_staff(read_practice(bench.home), name)
        self.visit = Visit(site, site.log_in(account), language, "127.0.0.1")
        self.screen = kind(self.visit, query)

    def send(self, do, identity="", form="", **fields):
        self.screen.handle(self.visit, Command(do=do, id=identity, form=form, fields=fields))
        return self

    def submit(self, name, /, **changes):
        """Sends a form as it is drawn, but for the changes."""
        [(identity, body)] = re.findall(
            rf'<form[^>]* data-id="([^"]*)" data-form="{name}"(.*?)</form>', self.html, re.DOTALL
        )
        return self.send(name, identity, name, **fields_in(body) | changes)

    @property
    def html(self):
        cells = (name for name in dir(self.screen) if name.endswith("_html"))
        return bar_html(self.screen) + "".join(getattr(self.screen, name)() for name in cells)

    @property
    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.html)).split())

    def is_well_drawn(self):
        """Whether it shows no problem. Live markup, or a placeholder or code as words, fails."""
        words = self.text.replace(MARKUP, "").replace(BOT.username, "")
        assert not re.findall(r"<img|<b>", self.html)
        assert not re.findall(r"\S*(?:[{}]|[a-z]_[a-z]|\bNone\b(?! yet| Microwave|:))\S*", words)
        return self.screen.notice is None or self.screen.notice.tone != "problem"


def fields_in(form):
    fields = {}
    for tag in re.findall(r"<(?:input|select)[^>]*>", form):
        if 'type="file"' in tag:
            continue
        name, value = (re.search(f'{each}="([^"]*)"', tag)[1] for each in ("name", "value"))
        is_unticked = 'type="checkbox"' in tag and "checked" not in tag
        fields[name] = "" if is_unticked else html.unescape(value)
    return fields
