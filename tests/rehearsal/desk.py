"""Mina, the operator, in the Review app. She can press only the buttons that it draws."""

import html
import json
import re
from collections import Counter, defaultdict

from msgspec import structs

from tests.rehearsal.cast import STEADY
from tests.support.builders import d
from tests.support.screens import Page
from workbench.care.erasure import erase
from workbench.queue.items import GROUPS, summary
from workbench.roster import enrolment
from workbench.roster.current import form_of
from workbench.web.apps.deliveries.screen import DeliveriesScreen
from workbench.web.apps.review.screen import ReviewScreen

NAME = "Mina"
URGENT = (*GROUPS[: GROUPS.index("messages") + 1], "note")
_MOST_TRIES = 4
_NEW_MEALS = "알레르기 식품을 빼고 식단을 다시 짰어요. 이전 식단 대신 이대로 드세요."
_HER_WORDS = "한 주 동안 수고 많으셨어요."


class DeadEnd(Exception):
    pass


class Desk:
    """It keeps its own account of what she approved, apart from the ledgers."""

    def __init__(self, stage, customers, before_erasing):
        self._stage, self._customers, self._before_erasing = stage, customers, before_erasing
        self.approved = defaultdict(list)  # by key: the texts on her screen as she approved them
        self.contents = {}  # by key and text: the revision that each of those was
        self.flags_cleared_at = {}  # by key
        self.second_thoughts = defaultdict(list)  # by key: what she does instead of approving
        self.copied = defaultdict(list)  # by key: what she was given to hand over
        self.never_arrived = defaultdict(list)
        self.replies = {}  # by key: what she will answer to their message
        self.fault = None  # with which Telegram will meet her next send
        self.dead_ends = []
        self.cleared = Counter()  # by group
        self.diary = []

    def work(self, groups=GROUPS):
        """Until nothing is left in these groups, or only what she has found no way to clear."""
        self._page, tries = Page(self._stage, ReviewScreen, NAME, "ko"), Counter()
        if self._screen.queue.outage:
            self._press("dismiss_outage")
            self.cleared["outage"] += 1
        if "maintain" in groups and 'data-look="batch"' in self._screen.queue_html():
            self._send_the_routine_together()
        while item := self._next(groups, tries):
            tries[item.id] += 1
            self._note(f"{item.name} · {item.group} · {summary(self._screen.say, item)}")
            try:
                self._deal_with(item)
                self.cleared[item.group] += 1
            except DeadEnd as dead_end:
                tries[item.id] = _MOST_TRIES
                self._note(f"DEAD END: {dead_end}")
        left = [item for item in self._screen.queue.items if item.group in groups]
        self.dead_ends += [(self._stage.day, item.key, item.group) for item in left]

    def settle_what_is_recalled(self):
        page = Page(self._stage, DeliveriesScreen, NAME, "ko")
        for fields in re.findall(r"data-do=\"recall\"[^>]* data-fields='([^']*)'", page.html):
            page.send("recall", **json.loads(fields))
            self._note(page.screen.notice.text)
            self.cleared["recalled"] += 1

    def write_plan(self, customer, **fields):
        """Her own numbers, for a customer who need not be on the queue."""
        self._page = Page(self._stage, ReviewScreen, NAME, "ko", item=customer.ledgers.id)
        self._fill_in("own_plan", **fields)

    def change_terms(self, customer, part, **changes):
        case = self._stage.case(customer.member.key)
        authority = case.customer.authority
        form = form_of(authority, authority.program_for(case.today))
        changed = {part: structs.replace(getattr(form, part), **changes)}
        enrolment.update(self._stage.home, form.key, structs.replace(form, **changed), NAME)

    @property
    def _screen(self):
        return self._page.screen

    def _next(self, groups, tries):
        def first():
            items = (item for item in self._screen.queue.to_do if item.group in groups)
            return next((item for item in items if tries[item.id] < _MOST_TRIES), None)

        if not first():
            self._stage.run_bridge()
            self._screen.queue.read_all()
        # Items that keep coming back under new ids would otherwise keep her here for ever.
        return first() if tries.total() < 20 * len(self._customers) else None

    def _send_the_routine_together(self):
        self._press("batch")
        items = self._screen.batch.items
        ticks = {item.id: "true" for item in items}
        self._page.send("approve_together", form="batch", **ticks)
        self._require_success("approve_together")
        for item in items:
            self._note_approval(item.key, item.tracked.content)
            self.cleared[item.group] += 1
        self._page.send("send_together", form="batch", **ticks)
        self._require_success("send_together")
        self._stage.run_bridge()
        self._screen.queue.read_all()
        self.cleared["batch"] += 1

    def _note_approval(self, key, revision):
        self.approved[key].append(revision.message)
        self.contents[key, revision.message] = revision

    def _deal_with(self, item):
        self._stage.wait(seconds=30)
        if self._screen.selected != item.id:
            self._page.send("show", item.id)
        customer = self._customers[item.key]
        if item.notice:
            self._heed(item, customer)
        else:
            self._take_the_next_step(customer)

    def _heed(self, item, customer):
        kind = item.notice.kind
        if kind == "extension":
            self._press("extend")
        elif kind == "erasure":
            self._before_erasing(customer)
            erase(self._stage.home, item.ledgers, NAME)
            self._page.send("poll")
        elif kind == "renewal" and customer.member.renews:
            self.change_terms(customer, "program", starts_on=d(85), extended_through=None)
            self._screen.queue.read_all()
        elif kind in ("allergen", "allergy"):
            self._page.send("show", item.ledgers.id)
            self._send_a_plan(customer, reason="알레르기 반영", wording=_NEW_MEALS)
        elif kind == "messages" and item.key in self.replies:
            self._fill_in("note", wording=self.replies.pop(item.key))
        else:
            self._press("dismiss")

    def _take_the_next_step(self, customer):
        card, key = self._screen.card, customer.member.key
        reasons = card.case.candidate.reasons
        step = f"{card.step_for_both}_both" if card.step_for_both else self._likeliest(card)
        if "goal_reached" in reasons and step == "acknowledge" and "own_plan" in card.offers:
            self._set_a_new_goal(customer)
        elif step.startswith("approve") and self.second_thoughts[key]:
            self._think_again(self.second_thoughts[key].pop(0))
        elif step.startswith("approve"):
            self._press(step)
            for tracked in (
                [card.tracked, card.report] if step == "approve_both" else [card.tracked]
            ):
                self._note_approval(key, tracked.content)
        elif step.startswith("send"):
            self._press(step)
            if self.fault:
                method = "sendPhoto" if card.tracked.content.chart else "sendMessage"
                self._stage.sandbox.fail_next(self.fault, method)
            self.fault = None
            self._stage.run_bridge()
        elif step == "reconcile":
            self._settle(customer)
        elif step == "hand_over":
            self._fill_in("hand_over")
            [text] = re.findall(r'data-copy="([^"]*)"', self._screen.card_html())
            self.copied[key].append(html.unescape(text))
        elif step == "clear_flags":
            self._fill_in(step, reason="내과 진료 결과 이상 없음")
            self.flags_cleared_at[key] = self._stage.clock.now
        elif step == "regenerate" and card.tracked.state == "approved":
            self._press(step)
            self.approved[key].remove(card.message)  # it went stale before it left
        elif step == "own_plan":
            self._fill_in(step, reason="시작 식단")
        else:
            self._press(step)

    def _think_again(self, step):
        if step == "edit":
            self._fill_in(step, wording=_HER_WORDS)
        elif step == "reject":
            self._fill_in(step, reason="통화로 안내함")
        else:
            self._press(step)
        self.cleared[step] += 1

    def _likeliest(self, card):
        if not card.offers.in_view:
            raise DeadEnd("the card has no button")
        return card.offers.in_view[0]

    def _set_a_new_goal(self, customer):
        expenditure_kcal = self._screen.card.case.candidate.snapshot.expenditure_kcal
        energy_kcal = str(expenditure_kcal // 100 * 100)
        self._send_a_plan(customer, energy_kcal=energy_kcal, reason="목표 달성, 유지로 전환")
        self.change_terms(customer, "program", goal_pct_per_week=STEADY, goal_weight_kg=None)
        self._screen.queue.read_all()
        self.cleared["goal"] += 1

    def _send_a_plan(self, customer, **fields):
        self._fill_in("own_plan", **fields)
        for _ in ("approve", "send"):
            self._take_the_next_step(customer)
        self._screen.queue.read_all()

    def _settle(self, customer):
        """She asks the customer whether it came."""
        key, text = customer.member.key, self._screen.card.message
        if arrived := [each for each in customer.seat.received() if each.text == text]:
            self._fill_in("reconcile", message_id=str(arrived[0].message_id))
        else:
            self._press("reissue")
            self.never_arrived[key].append(text)

    def _press(self, name):
        page = self._screen.card_html() + self._screen.queue_html()
        button = re.search(rf'<button[^>]* data-(?:do|look)="{name}"([^>]*)>', page)
        if button is None:
            raise DeadEnd(f"there is no button for {name}")
        identity = re.search(r'data-id="([^"]*)"', button[1])
        report = {"report": self._screen.card.report.id} if name.endswith("_both") else {}
        self._page.send(name, identity[1] if identity else "", **report)
        self._require_success(name)

    def _fill_in(self, panel, **fields):
        self._press(f"open_{panel}")
        self._page.submit(panel, **fields)
        if self._screen.panel:
            raise DeadEnd(f"{panel} was refused: {self._page.text}")
        self._require_success(panel)

    def _require_success(self, name):
        notice = self._screen.notice
        if notice and notice.tone == "problem":
            raise DeadEnd(f"{name} was refused: {notice.text}")
        if notice:
            self._note(f"    {name}: {notice.text}")

    def _note(self, line):
        self.diary.append(f"D+{self._stage.day} {line}")
