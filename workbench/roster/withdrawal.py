"""A withdrawal of consent, whether it comes from the chat, a command, a screen or a form.

It is one row in the customer's authority stream. `withdraw_consent` writes it, except for a form
that leaves a consent out: `enrolment` writes that row in one batch with the form's other changes.
Whatever a consent covers looks at the stream just before it acts, and so stops by itself:

    recording a day                 `case.LockedCase.observe_once`
    keeping a draft or a message    `shelf.Shelf.may_keep_what_was_said`
    showing days                    `case.Case.shows_days`, `insight.reading.require_consent`
    a page that is open             `web.page.consent_watch`
    sending a plan or a report      `review.blocking`, asked by `outbox`
    sending a post or a card        `posts.dispatch`
    prompts, check-ins, trainers    `Authority.is_open_to_telegram`, `is_open_to_trainer`
    asking a model                  `models.consent`
    a restore                       `care.tombstones`, `care.recovery.carry_over`

What lies outside the ledgers is deleted by `clear_away`. The ledgers themselves wait for an
erasure, which the withdrawal of `health_data` puts on the queue.
"""

from contextlib import suppress

from pipelines.history.authority import read_authority
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.locks import Busy
from pipelines.ledger.rows import Entry
from pipelines.records.authority import ConsentWithdrawn, Purpose
from pipelines.records.findings import Refusal
from workbench.case import Erased
from workbench.posts.dispatch import cancel_barred
from workbench.shelf import Shelf


def withdraw_consent(home: Home, ledgers: Ledgers, purpose: Purpose, by: str) -> bool:
    """Returns whether they had given that consent.

    It reads their authority alone, so that damage to another stream cannot hold it up.
    """
    with home.lock(ledgers.id) as held:
        if not ledgers.folder.is_dir():
            raise Erased("customer_erased")
        authority = read_authority(ledgers)
        is_held = purpose in authority.consents
        entry = Entry(ConsentWithdrawn(purpose=purpose), f"row {authority.rows + 1}")
        # Even with nothing to add, since an earlier attempt's row may not be durable yet.
        ledgers.authority.append(held, [entry] if is_held else [], by=by, now=home.clock())
    clear_away(home, ledgers, purpose)
    return is_held


def clear_away(home: Home, ledgers: Ledgers, purpose: Purpose) -> None:
    """Deletes what may no longer be kept, once the withdrawal is recorded. It can be repeated."""
    shelf = Shelf(home, ledgers)
    with suppress(OSError, Refusal):  # each post is checked again before it is sent
        cancel_barred(shelf)
    if purpose == "health_data":
        with suppress(OSError, Busy):  # the next look at the cache drops them anyway
            home.empty_cache()
        shelf.remove_what_was_said()
