"""What the tabs of the Practice page have in common."""

from pipelines.history.customer import Customer
from pipelines.history.practice import Practice
from workbench.web.page.screen import Act, Command, Look, Screen


class Tab:
    """It is drawn by `templates/practice/<name>.html`."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self.home, self.say = screen, screen.home, screen.say
        # As the page last read them, which is what its operator has seen.
        self.practice = Practice()
        self.customers: list[Customer] = []

    def looks(self) -> dict[str, Look]:
        return {}

    def acts(self) -> dict[str, Act]:
        return {}

    def read(self) -> None:
        """Loads what is too slow to load at every drawing. Only the open tab is asked."""

    def refresh(self) -> bool:
        """At every poll. Returns whether anything shows differently."""
        return False

    def preview(self, command: Command) -> None:
        """Follows what is being typed in the form that has the tab's name."""

    def forget(self) -> None:
        """Drops what was being typed, when the operator changes tab."""

    def context(self) -> dict[str, object]:
        """What its template is given, beside `practice`."""
        raise NotImplementedError
