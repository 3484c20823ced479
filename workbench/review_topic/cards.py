"""Posts cards to the review topic: one for each revision, and one when its delivery goes wrong."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from time import monotonic
from typing import Final

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.authority import Destination
from pipelines.records.findings import Finding, Refusal
from workbench.bells import CARDS
from workbench.case import Case, read_case
from workbench.chat.alerts import alert
from workbench.chat.cards import Rows, in_rows
from workbench.models.selector.choosing import Selector
from workbench.posts.posting import Audience, Button, Post, post, posted
from workbench.queue.items import Item, items_of
from workbench.queue.notices import Notice
from workbench.review.actions.by_name import ACTIONS_BY_NAME
from workbench.review.blocking import blocks
from workbench.review.card.offers import offers_for
from workbench.review.card.opinion import OpinionOffers, opinion_offers
from workbench.review.delivery import Status, status_of
from workbench.review_topic.card_text import card_texts, clipped, title
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

CLEAR_FLAGS: Final = "clear_flags"  # an offer, and the action of its button

_LASTS: Final = timedelta(days=3)  # by then its revision is stale
_BUTTONS_IN_A_ROW: Final = 3
_WORK_AT_A_TIME_S: Final = 15


@dataclass(frozen=True)
class RevisionCard:
    """One revision as it stands now, and the posts that can be made about it."""

    home: Home
    case: Case
    tracked: Tracked
    topic: Destination

    @property
    def say(self) -> Phrases:
        return Phrases(self.case.practice.review_language)

    @cached_property
    def status(self) -> Status | None:
        return status_of(self.home, self.tracked.delivery)

    @property
    def may_show(self) -> bool:
        return _may_show(self.case)

    def post_whole(self, key: str, audience: Audience) -> None:
        """Posts the evidence and the exact message, with the buttons under that message."""
        if not self.may_show:
            text = self.say("topic_card.withheld", key=self.case.customer.key)
            # Under a key of its own, so that the card can still follow a consent.
            key = f"{key} withheld"
            self._post(Post(key=key, audience=audience, destination=self.topic, text=text))
            return
        found = [self.say.finding_on_screen(each) for each in self._blocks]
        *before, last = card_texts(
            self.say, self.case, self.tracked, self.status, found, self._hint, self._opinion
        )
        for text in before:
            self._post(self._about(f"{key} evidence", audience, text, ()))
        if self._post(self._about(key, audience, last, self._keyboard())):
            Selector.of(self.home).pass_over("adaptive_operator")

    def post_anew(self, asked: str) -> None:
        """Posts it on request. If no card has been posted yet, this counts as the one owed."""
        first = card_key(self.tracked, self.topic)
        records = posted(Shelf(self.home, self.case.customer.ledgers))
        is_first = self.may_show and all(each.key != first for each in records)
        self.post_whole(first if is_first else f"{asked} {self.tracked.id}", "alert")

    def post_news(self, key: str, news: str) -> None:
        """An answer to an operator, ahead of the cards that wait, with what can be done next."""
        self._post(
            self._about(key, "alert", self._titled(f"{news}\n{self._hint}"), self._keyboard())
        )

    def post_question(self, key: str, question: str, text: str, user_id: int) -> None:
        """Asks an operator for a reply, which is traced back here by the post's one button."""
        back = Button(label=self.say("topic_card.show"), action="show")
        asking = self._about(key, "alert", self._titled(text), ((back,),))
        self._post(structs.replace(asking, source=question, user_id=user_id))

    @cached_property
    def _blocks(self) -> list[Finding]:
        return blocks(self.case, self.tracked)

    @cached_property
    def _offers(self) -> list[str]:
        offers = offers_for(self.case, self.tracked, self.status, self._blocks)
        return offers.in_view + offers.more

    @cached_property
    def _opinion(self) -> OpinionOffers:
        return opinion_offers(self.say, self.home, self.case, self.tracked)

    @property
    def _hint(self) -> str:
        """Where to go, if the likeliest next step has no button here."""
        is_pending = self.status == "unknown" or (self.tracked.is_open and self.status != "waiting")
        if is_pending and not self._buttons(likeliest := self._offers[0]):
            return self.say("topic_card.in_the_app", offer=likeliest)
        return ""

    def _keyboard(self) -> Rows:
        """The app's offers, but for those that need one of its forms. The next step is alone."""
        buttons = [each for offer in self._offers for each in self._buttons(offer)]
        leading = 1 if buttons and buttons[0].action in ("approve", "send") else 0
        return (
            *in_rows(buttons[:leading], 1),
            *in_rows(buttons[leading:], _BUTTONS_IN_A_ROW),
            *in_rows(self._opinion_buttons(), _BUTTONS_IN_A_ROW),
        )

    def _opinion_buttons(self) -> list[Button]:
        """Each carries how many opinions the card showed, so that an old one does nothing."""
        opinion, buttons = self._opinion, []
        if opinion.can_adopt:
            buttons.append(Button(label=self.say("offer.adopt"), action=f"adopt {opinion.seen}"))
        if opinion.can_ask:
            label = self.say(opinion.ask_phrase)
            buttons.append(Button(label=label, action=f"opinion {opinion.seen}"))
        return buttons

    def _buttons(self, offer: str) -> list[Button]:
        if offer == "edit":
            parts = ["targets", "wording"] if self.tracked.content.targets else ["wording"]
            return [
                Button(label=self.say(f"topic_card.edit_{each}"), action=each) for each in parts
            ]
        has_button = offer in ACTIONS_BY_NAME or offer == CLEAR_FLAGS
        return [Button(label=self.say(f"offer.{offer}"), action=offer)] if has_button else []

    def _titled(self, text: str) -> str:
        return clipped(f"{title(self.say, self.case, self.tracked)}\n{text}")

    def _about(self, key: str, audience: Audience, text: str, buttons: Rows) -> Post:
        return Post(
            key=key,
            audience=audience,
            destination=self.topic,
            text=text,
            buttons=buttons,
            subject=self.tracked.id,
            lasts=_LASTS,
        )

    def _post(self, message: Post) -> bool:
        return post(Shelf(self.home, self.case.customer.ledgers), message)


def post_owed_cards(home: Home) -> list[Refusal]:
    """Posts the cards of customers whose bell rings, and returns what was refused for any of them.

    Hundreds are spread over several calls, so that they hold up neither prompts nor later news.
    """
    refusals, deadline = [], monotonic() + _WORK_AT_A_TIME_S
    for identity in CARDS.latest_first(home):
        if monotonic() >= deadline:
            break
        try:
            with home.lock(identity):
                ledgers = home.customer_by_id(identity)
                if ledgers is None or not _post_owed(home, ledgers):
                    CARDS.silence(home, identity)
        except Refusal as refusal:
            refusals.append(refusal)
    return refusals


def card_key(tracked: Tracked, topic: Destination, occasion: str = "card") -> str:
    """The dedupe key of a revision's card. Each second opinion brings the card once more."""
    if occasion == "card" and tracked.opinions:
        occasion = f"opinion {len(tracked.opinions)}"
    return f"{occasion} {tracked.id} in {topic.chat_id}/{topic.topic_id}"


def _post_owed(home: Home, ledgers: Ledgers) -> bool:
    """Returns whether a delivery is still under way, and so may yet be owed a card."""
    case = read_case(home, ledgers)
    if (topic := case.practice.review_topic) is None:
        return False
    shelf, items = Shelf(home, ledgers), list(items_of(home, case))
    keys = {each.key for each in posted(shelf)}
    for item in items:
        if item.tracked and item.group != "sending":
            key = card_key(item.tracked, topic, _occasion(item))
            audience: Audience = "alert" if item.group in ("safety", "unknown") else "operators"
            if key not in keys:
                RevisionCard(home, case, item.tracked, topic).post_whole(key, audience)
        elif item.notice and item.group == "safety":
            _alert_to_allergens(shelf, case, item.notice)
    return any(item.status in ("waiting", "sending") for item in items)


def _alert_to_allergens(shelf: Shelf, case: Case, notice: Notice) -> None:
    """Alerts again if further foods are ruled out. The key counts them, as it may name none."""
    say, profile = Phrases(case.practice.review_language), case.customer.authority.profile
    lines = [say("alert.title", name=profile.name, key=profile.key)]
    if _may_show(case):
        lines += [notice.text(say, "headline"), "", notice.text(say, "advice")]
    else:
        lines.append(say("topic_card.withheld", key=profile.key))
    alert(shelf, f"meals of {notice.day} {len(notice.foods)}", clipped("\n".join(lines)))


def _may_show(case: Case) -> bool:
    """A card is health data on Telegram's servers, which needs the customer's consent too."""
    return case.shows_days and case.customer.authority.is_open_to_telegram


def _occasion(item: Item) -> str:
    """What a card is about. A send that an operator's own hold has cancelled is no news."""
    return item.status if item.status and item.group != "held" else "card"
