"""What a customer gave by following an invite, which a file from before that cannot know of."""

from msgspec import structs

from pipelines.history.authority import Authority
from workbench.chat.consents import NOTICE
from workbench.chat.invites import has_joined_by_invite
from workbench.roster.current import form_of
from workbench.roster.form import CustomerForm
from workbench.shelf import Shelf


def with_what_they_gave(shelf: Shelf, authority: Authority, form: CustomerForm) -> CustomerForm:
    """The form, with the consents given in the chat, and the chat itself, where it has none."""
    present = form_of(authority, authority.programs[-1])
    consents = {
        str(purpose): getattr(present.consent, purpose)
        for purpose, consent in authority.consents.items()
        if consent.notice == NOTICE and getattr(form.consent, purpose) is None
    }
    telegram = form.telegram or (
        present.telegram if has_joined_by_invite(shelf) or consents else None
    )
    return structs.replace(
        form, consent=structs.replace(form.consent, **consents), telegram=telegram
    )
