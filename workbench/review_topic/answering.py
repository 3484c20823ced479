"""What operators do in the review topic. It goes through the same functions as the Review app.

A press counts only from an operator, in the configured topic, on the message that carried the
button, and it acts only on the revision that the message showed.
"""

from dataclasses import dataclass
from typing import Final

from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from workbench.case import read_case
from workbench.chat.incoming import Handled, Incoming, Pressed, Said
from workbench.diary.flags import clear_flags
from workbench.posts.buttons import Choice
from workbench.practice.access_log import record_access
from workbench.review.actions import opinions, revising
from workbench.review.actions.by_name import ACTIONS_BY_NAME
from workbench.review.compiler import successors
from workbench.review.transitions import Outcome
from workbench.review_topic import commands, edits
from workbench.review_topic.cards import CLEAR_FLAGS, RevisionCard, card_key
from workbench.review_topic.topic import acting_operators
from workbench.wording.customers import flag_texts
from workbench.wording.explaining import Explained
from workbench.wording.history import outcome_text
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import spaced

_EDITS: Final = {"targets": edits.with_targets, "wording": edits.with_wording}
_ASKED_FIRST: Final = (*_EDITS, "reject", "rollback", "abandon")
_TOAST_CHARACTERS: Final = 200


def answer(home: Home, update: Incoming) -> Handled:
    """Answers an operator. Anyone else's words get no reply, and their press a private refusal."""
    practice = read_practice(home)
    say = Phrases(practice.review_language)
    operator = acting_operators(practice).get(update.user_id)
    if operator is None or update.place != practice.review_topic:
        return Handled(toast=say("topic_card.not_allowed"))
    if isinstance(update, Said) and update.command:
        commands.obey(home, say, update, operator.name)
        return Handled()

    choice = update.choice(home) if isinstance(update, Pressed) else update.replied_to(home)
    if choice is None and isinstance(update, Said) and edits.reads_as_targets(update.text):
        commands.reply(home, update, say("topic_card.not_a_reply"))
        return Handled()
    if choice is None or choice.shelf.ledgers is None or not choice.post.subject:
        return Handled(toast=say("topic_card.not_valid"))
    turn = _Turn(home, say, update, operator.name, choice.shelf.ledgers, choice.post.subject)
    return Handled(toast=turn.take(choice).partition("\n")[0][:_TOAST_CHARACTERS])


@dataclass(frozen=True)
class _Turn:
    """One press or reply by an operator, about one revision."""

    home: Home
    say: Phrases
    update: Incoming
    by: str
    ledgers: Ledgers
    revision_id: str

    def take(self, choice: Choice) -> str:
        """Returns what came of it, in a sentence."""
        reply = self.update.text if isinstance(self.update, Said) else None
        action = choice.action if reply is None else choice.post.source
        if not action:
            return ""  # a remark under a card, and no answer to a question
        card = self._card(self.revision_id)
        if not card.may_show:
            return self.say("topic_card.withheld", key=self.ledgers.key)
        if card.tracked.state == "replaced":
            return self._tell_of_successor(card)
        if action == "show":
            card.post_anew(self.update.key)
            return ""
        if action.startswith(CLEAR_FLAGS):
            return self._clear_flags(card, action, reply)
        if reply is None and action in _ASKED_FIRST:
            self._ask(card, action)
            return self.say("topic_card.asked")
        try:
            if action.startswith(("opinion ", "adopt ")):
                return self._act_on_opinion(*action.split())
            return self._report(action, self._act(card, action, reply or ""))
        except Refusal as refusal:
            return self._refuse(action, self.say.refusal_on_screen(refusal))

    def _act(self, card: RevisionCard, action: str, reply: str) -> Outcome:
        logged = "edit" if action in _EDITS else action
        record_access(self.home, self.by, commands.ORIGIN, logged, self.ledgers.id)
        if action == "regenerate":
            explainer = commands.brief_explainer(self.home)
            return revising.regenerate(self.home, self.revision_id, self.by, explainer=explainer)
        if action not in _EDITS:
            return ACTIONS_BY_NAME[action](self.home, self.revision_id, self.by, reply)
        if not reply.strip():
            raise Refusal("text_missing", field="wording")
        choices = _EDITS[action](successors.choices_of(card.case, card.tracked), reply)
        return revising.edit(self.home, self.revision_id, choices, self.by)

    def _clear_flags(self, card: RevisionCard, question: str, reason: str | None) -> str:
        """Clears those that the question named, and never one that was raised while it waited."""
        if reason is None:
            return self._ask_about_flags(card)
        record_access(self.home, self.by, commands.ORIGIN, CLEAR_FLAGS, self.ledgers.id)
        _, *named = question.split()
        try:
            signs = clear_flags(self.home, self.ledgers, reason, self.by, named)
        except Refusal as refusal:
            return self._ask_about_flags(card, self.say.refusal_on_screen(refusal))
        card = self._card(self.revision_id)
        if card.case.customer.open_flags(card.case.today):
            return self._ask_about_flags(card, self.say("topic_card.newer_flag"))
        news = (
            self.say("topic_card.cleared", by=self.by) if signs else self.say("topic_card.no_flag")
        )
        card.post_news(self.update.key, news)
        return news

    def _ask_about_flags(self, card: RevisionCard, why_again: str = "") -> str:
        if not (open_flags := card.case.customer.open_flags(card.case.today)):
            card.post_news(self.update.key, self.say("topic_card.no_flag"))
            return self.say("topic_card.no_flag")
        asking = self.say("topic_question.clear_flags")
        text = spaced(why_again, *flag_texts(self.say, open_flags), asking)
        # The post's record names the flags, so that its reply clears no others.
        question = " ".join([CLEAR_FLAGS, *(flag.event for flag in open_flags)])
        card.post_question(self.update.key, question, text, self.update.user_id)
        return why_again or self.say("topic_card.asked")

    def _act_on_opinion(self, action: str, seen: str) -> str:
        """A request is only recorded: every chat would wait while the model was asked here."""
        record_access(self.home, self.by, commands.ORIGIN, action, self.ledgers.id)
        if action == "adopt":
            adopted = opinions.adopt(self.home, self.revision_id, self.by, int(seen)).tracked
            self._post_card(self._card(adopted.id))
            return self.say("opinion.adopted")
        asked = opinions.request(self.home, self.revision_id, self.by, self.say.language, int(seen))
        is_waiting = asked.tracked.unanswered_request is not None
        return self.say("opinion.waiting" if is_waiting else "opinion.has_newer")

    def _report(self, action: str, outcome: Outcome) -> str:
        card = self._card(outcome.tracked.id)
        if action in _EDITS:
            news = self.say("did.draft" if outcome.changed else "cli.nothing_changed")
        else:
            news = outcome_text(self.say, action, card.tracked, outcome.changed, card.status)
        if card.tracked.id == self.revision_id:
            signed = f"{news} ({self.by})" if outcome.changed else news
            card.post_news(self.update.key, signed)
        else:
            self._post_card(card)
        return news

    def _refuse(self, action: str, why: str) -> str:
        card = self._card(self.revision_id)
        if action in _ASKED_FIRST and card.tracked.is_open:
            self._ask(card, action, why)
        else:
            card.post_news(self.update.key, why)
        return why

    def _ask(self, card: RevisionCard, question: str, why_again: str = "") -> None:
        text = spaced(why_again, self.say(f"topic_question.{question}"))
        card.post_question(self.update.key, question, text, self.update.user_id)

    def _tell_of_successor(self, card: RevisionCard) -> str:
        latest = _latest_version(card)
        news = self.say(
            "topic_card.replaced",
            verdict=Explained.of_revision(self.say, latest.content).verdict,
            state=latest.state,
            by=latest.made.by,
            moment=latest.made.at,
        )
        card.post_news(self.update.key, news)
        if latest.is_open:
            self._post_card(self._card(latest.id))
        return news

    def _post_card(self, card: RevisionCard) -> None:
        """Posts it under the key that it is owed by anyway, so that it comes once."""
        card.post_whole(card_key(card.tracked, card.topic), "alert")

    def _card(self, revision_id: str) -> RevisionCard:
        case = read_case(self.home, self.ledgers)
        return RevisionCard(self.home, case, case.revision(revision_id), self.update.place)


def _latest_version(card: RevisionCard) -> Tracked:
    tracked = card.tracked
    while tracked.replaced_by:
        tracked = card.case.revision(tracked.replaced_by)
    return tracked
