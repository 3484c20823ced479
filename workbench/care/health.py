"""Whether anything needs a person, and whether it is safe to change release."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final

from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.ledger.rows import FORMAT_VERSION
from pipelines.records.adaptive import OpinionGiven
from pipelines.records.findings import Finding, Refusal, finding
from workbench.agenda import outages
from workbench.bridge_lock import bridge_is_running
from workbench.care.backups import last_backup_at
from workbench.care.erasure import unfinished_erasures
from workbench.care.missing_customers import missing_customers
from workbench.care.recovery.restoring import was_cut_short
from workbench.care.verifying import MOST_EXPOSURES, Verification, exposures
from workbench.chat.inbox import Inbox
from workbench.chat.turns import Conversation
from workbench.models.readiness import readiness_of_all
from workbench.models.settings import unknown_roles
from workbench.posts.posting import Posted, posted
from workbench.review.delivery import status_of
from workbench.shelf import CONVERSATION_FILES, Shelf

WINDOW: Final = timedelta(days=7)
FRESH_BACKUP: Final = timedelta(hours=24)
STUCK_AFTER: Final = timedelta(minutes=30)

_ALARMS: Final = (
    "care_damaged",
    "care_newer_release",
    "care_chat_files",
    "care_flagged",
    "care_unknown",
    "care_stuck",
    "care_failed_cards",
    "care_erasure_owed",
)
_NOTES: Final = ("care_stalled_drafts", "care_opinion_failed")
_IN_THE_WAY: Final = ("care_chat_files", "care_unknown", "care_in_flight", "care_stuck")


@dataclass(frozen=True)
class Health:
    alarms: list[Finding]  # each needs a person
    notes: list[Finding]


def status(home: Home) -> Health:
    """What has gone wrong within the last `WINDOW`, or is wrong still."""
    troubles = _troubles(home)
    alarms = [*_unfinished_work(home), *list(exposures(home))[:MOST_EXPOSURES]]
    alarms += _findings_for(troubles, *_ALARMS)
    if outage := outages.undismissed(home):
        alarms.append(finding("care_outage", since=outage.since, until=outage.until))
    bridge = finding("care_bridge_running" if bridge_is_running(home) else "care_bridge_stopped")
    models = _models(home)
    notes = [*_findings_for(troubles, *_NOTES), bridge, _backup(home), *models.notes]
    return Health(alarms + models.alarms, notes)


def preflight(home: Home, verification: Verification) -> Health:
    """What stands in the way of changing release now."""
    alarms = [*damage_findings(verification), *verification.exposures[:MOST_EXPOSURES]]
    if not any(each.customer is None for each in verification.damaged):
        alarms += _unfinished_work(home)
    alarms += _findings_for(_troubles(home), *_IN_THE_WAY)
    if count := len(Inbox(home).unanswered()):
        alarms.append(finding("care_unanswered", count=count))
    notes = [finding("care_formats", version=FORMAT_VERSION, count=len(verification.event_types))]
    backup = _backup(home)
    (notes if backup.code == "care_backup_fresh" else alarms).append(backup)
    if bridge_is_running(home):
        notes.append(finding("care_stop_the_bridge"))
    models = _models(home)  # nothing of theirs stands in the way of a new release
    return Health(alarms, notes + models.alarms + models.notes)


def damage_findings(verification: Verification) -> list[Finding]:
    return [
        finding(
            "care_stream_damaged" if each.customer else "care_practice_damaged",
            key=each.customer,
            path=each.path,
            problem=each.problem,
            row=each.row or 0,
            offset=0,
        )
        for each in verification.damaged
    ]


def _unfinished_work(home: Home) -> Iterator[Finding]:
    if was_cut_short(home):
        yield finding("care_restore_unfinished")
    if count := len(unfinished_erasures(home)):
        yield finding("care_erasure_unfinished", count=count)


def _models(home: Home) -> Health:
    """It asks no model. A missing key is no alarm, since the server's environment may have it."""
    found = Health([], [])
    if unknown := unknown_roles(home.path):
        found.alarms.append(unknown)
    for each in readiness_of_all(home.path):
        if each.failure and each.failure.code != "model_key_missing":
            found.alarms.append(finding("care_model_unusable", role=each.role))
        elif endpoint := each.endpoint:
            named = {"provider": endpoint.provider, "model": endpoint.model}
            found.notes.append(finding("care_model_set", role=each.role, **named))
    return found


def _backup(home: Home) -> Finding:
    if (made_at := last_backup_at(home)) is None:
        return finding("care_backup_none")
    is_fresh = home.clock() - made_at < FRESH_BACKUP
    return finding("care_backup_fresh" if is_fresh else "care_backup_old", moment=made_at)


def _findings_for(troubles: dict[str, list[str]], *codes: str) -> list[Finding]:
    present = (code for code in codes if code in troubles)
    return [finding(code, keys=tuple(troubles[code])) for code in present]


def _troubles(home: Home) -> dict[str, list[str]]:
    """The keys of the customers who have each, by its code. The practice's posts are "–"."""
    troubles = defaultdict(list)
    for customer in read_customers(home.customers()):
        for kind in dict.fromkeys(_troubles_of(home, customer)):
            troubles[kind].append(customer.key)
    for kind in dict.fromkeys(_in_the_chat(Shelf(home))):
        troubles[kind].append("–")
    for lost in missing_customers(home):
        troubles["care_damaged"].append(lost.id)
    return troubles


def _troubles_of(home: Home, customer: Customer | Damaged) -> Iterator[str]:
    if isinstance(customer, Damaged):
        yield "care_newer_release" if customer.damage.problem == "newer_release" else "care_damaged"
        return
    if customer.open_flags(home.today()):
        yield "care_flagged"
    if customer.authority.asks_for_erasure:
        yield "care_erasure_owed"
    for tracked in customer.revisions:
        if _lacks_an_opinion(tracked, since=home.clock() - WINDOW):
            yield "care_opinion_failed"
        state = status_of(home, tracked.delivery)
        if state == "unknown" and not customer.revisions.is_given_up(tracked):
            yield "care_unknown"
        elif tracked.delivery and state in ("waiting", "sending"):
            is_stuck = home.clock() - tracked.delivery.last.recorded_at > STUCK_AFTER
            yield "care_stuck" if is_stuck or tracked.delivery.cause else "care_in_flight"
    yield from _in_the_chat(Shelf(home, customer.ledgers))


def _lacks_an_opinion(tracked: Tracked, since: datetime) -> bool:
    """Whether its latest second opinion is recent, and no reply came from the model."""
    given = tracked.last(OpinionGiven)
    if given is None or given.envelope.recorded_at < since:
        return False
    return tracked.opinions[-1].response_digest is None


def _in_the_chat(shelf: Shelf) -> Iterator[str]:
    now = shelf.home.clock()
    try:
        records = posted(shelf)
        conversations = [shelf.read(name, Conversation) for name in CONVERSATION_FILES.values()]
    except Refusal:
        yield "care_chat_files"
        return
    for record in records:
        if not record.is_settled and now < record.expires_at:
            yield "care_stuck" if now - record.changed_at > STUCK_AFTER else "care_in_flight"
        elif now - record.changed_at < WINDOW and _has_failed(record, records):
            yield "care_failed_cards"
    for each in filter(None, conversations):
        has_expired = each.open_until is not None and now - WINDOW < each.open_until < now
        if has_expired and any(draft.has_news for draft in each.drafts):
            yield "care_stalled_drafts"


def _has_failed(record: Posted, records: list[Posted]) -> bool:
    """Whether it may not have arrived, and no later card to the same person took its place."""
    never_left = not record.is_settled or record.cause == "expired"
    later = records[records.index(record) + 1 :]
    is_overtaken = record.audience in ("customer", "trainer") and any(
        each.audience == record.audience and each.phase == "delivered" for each in later
    )
    return (record.phase == "unknown" or never_left) and not is_overtaken
