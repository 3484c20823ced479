"""Everything that one card shows, read once when it opens."""

from dataclasses import dataclass
from typing import Final

from markupsafe import Markup

from pipelines.cohort.changes import changes_of
from pipelines.cohort.rows import ChangeRow
from pipelines.frames import records_of
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Ledgers
from pipelines.records.observations import Corrected, Marked
from pipelines.records.units import kst_day
from workbench.case import Case, read_case
from workbench.chat.kept_messages import KeptMessage
from workbench.queue.notices import message_notice
from workbench.reports.cohort_text import outcome_sentence
from workbench.review.blocking import blocks
from workbench.review.card.offers import Offers, offers_for
from workbench.review.card.opinion import OpinionOffers, opinion_offers
from workbench.review.card.remarks import model_warnings, remarks_on
from workbench.review.delivery import Status, status_of
from workbench.web.apps.history import Happening, happening_of
from workbench.web.apps.progress_charts import progress_charts
from workbench.web.visit import Visit
from workbench.wording.customers import alert_lines, goal_text
from workbench.wording.explaining import Explained
from workbench.wording.history import delivery_text, destination_text
from workbench.wording.phrases import Phrases

CHART_WEEKS: Final = 6
_HISTORY_LINES: Final = 12
_CORRECTION_LINES: Final = 5


@dataclass(frozen=True)
class Card:
    id: str  # the revision's or, where there is none, the customer's
    case: Case
    tracked: Tracked | None
    status: Status | None
    told: Explained
    goal: str
    alerts: list[str]  # open flags, concerns and conflicts
    their_words: list[KeptMessage]  # under an open flag, which is not to be cleared unread
    blocks: list[str]
    model_warnings: list[str]
    remarks: list[str]
    delivery: str
    charts: Markup | None
    last_change: str | None
    corrections: list[str]
    history: list[Happening]
    offers: Offers
    opinion: OpinionOffers | None
    report: Tracked | None  # the week's, beside a plan
    report_blocks: list[str]

    @property
    def ledgers(self) -> Ledgers:
        return self.case.customer.ledgers

    @property
    def name(self) -> str:
        return self.case.customer.authority.profile.name

    @property
    def message(self) -> str | None:
        return self.tracked.content.message if self.tracked else None

    @property
    def is_handed_over(self) -> bool:
        return bool(self.tracked and self.tracked.delivery and self.tracked.delivery.channel)

    @property
    def customer_tab(self) -> str:
        """The tab of Customers on which whatever keeps them from a plan can be mended."""
        reasons = self.told.reason_codes
        if "consent_missing" in reasons or "goal_missing" in reasons:
            return "terms"
        return "program" if "program_ended" in reasons else "overview"

    @property
    def step_for_both(self) -> str | None:
        """The plan's next step, if the report beside it is waiting for the same."""
        if self.report is None or self.report.delivery or self.report_blocks:
            return None
        step = {"proposed": "approve", "approved": "send"}.get(self.report.state)
        return step if [step] == self.offers.in_view[:1] else None

    @property
    def stamp(self) -> str:
        """When it changes, clicks are ignored for a moment: they were meant for the last."""
        revisions = [f"{each.id} {each.state}" for each in (self.tracked, self.report) if each]
        return " ".join([self.id, *revisions, *self.offers.in_view[:1]])


def read_card(visit: Visit, identity: str) -> Card:
    say, ledgers = visit.say, visit.customer(identity)
    case = read_case(visit.home, ledgers)
    authority = case.customer.authority
    tracked = None if identity == ledgers.id else case.revision(identity)
    status = status_of(visit.home, tracked.delivery) if tracked else None
    found = blocks(case, tracked) if tracked else []
    report = _report_beside(case, tracked)
    found_in_report = blocks(case, report) if report else ()
    return Card(
        id=identity,
        case=case,
        tracked=tracked,
        status=status,
        told=_explained(say, case, tracked),
        goal=goal_text(say, authority.program_for(case.today).goal),
        alerts=[f"{label} · {text}" for label, text in alert_lines(say, case.customer, case.today)],
        their_words=_since_the_flag(visit, case),
        blocks=[say.finding_on_screen(each) for each in found],
        model_warnings=model_warnings(say, case, tracked) if tracked else [],
        remarks=remarks_on(say, case, tracked) if tracked else [],
        delivery=_where_it_stands(say, case, tracked, status),
        charts=progress_charts(say, case, CHART_WEEKS),
        last_change=_last_change(say, case),
        corrections=_corrections(say, case),
        history=_history(say, case),
        offers=offers_for(case, tracked, status, found),
        opinion=opinion_offers(say, visit.home, case, tracked) if tracked else None,
        report=report,
        report_blocks=[say.finding_on_screen(each) for each in found_in_report],
    )


def _since_the_flag(visit: Visit, case: Case) -> list[KeptMessage]:
    flagged_on = min((flag.day for flag in case.customer.open_flags(case.today)), default=None)
    notice = message_notice(visit.home, case.customer.ledgers) if flagged_on else None
    if flagged_on is None or notice is None:
        return []
    return [each for each in notice.messages if each.text and kst_day(each.at) >= flagged_on]


def _report_beside(case: Case, tracked: Tracked | None) -> Tracked | None:
    is_a_plan = tracked is not None and tracked.content.targets is not None
    return case.customer.revisions.open("report") if is_a_plan else None


def _explained(say: Phrases, case: Case, tracked: Tracked | None) -> Explained:
    if tracked:
        return Explained.of_revision(say, tracked.content)
    return Explained.of_candidate(say, case.candidate)


def _where_it_stands(
    say: Phrases, case: Case, tracked: Tracked | None, status: Status | None
) -> str:
    """Its delivery or, before there is one, where it would go."""
    if tracked and tracked.delivery:
        return delivery_text(say, tracked.delivery, status)
    return destination_text(say, case.customer.authority.destination)


def _last_change(say: Phrases, case: Case) -> str | None:
    if not case.shows_days:
        return None
    changes = records_of(ChangeRow, changes_of([case.customer], case.days, case.today))
    return outcome_sentence(changes[-1], say) if changes else None


def _corrections(say: Phrases, case: Case) -> list[str]:
    """The latest corrections and marks, which are the human hand in the evidence."""
    if not case.shows_days:
        return []
    lines = []
    for row in case.customer.observations():
        event, by = row.event, row.envelope.by
        if isinstance(event, Corrected):
            lines.append(say("card.correction", day=event.day, by=by))
        elif isinstance(event, Marked) and not event.removed:
            lines.append(
                say("card.mark", day=event.day, last_day=event.last_day, mark=event.mark, by=by)
            )
    return lines[::-1][:_CORRECTION_LINES]


def _history(say: Phrases, case: Case) -> list[Happening]:
    steps = [(tracked, step) for tracked in case.customer.revisions for step in tracked.steps]
    steps.sort(key=lambda pair: pair[1].envelope.seq, reverse=True)
    return [happening_of(say, tracked, step) for tracked, step in steps[:_HISTORY_LINES]]
