"""One customer as the page shows them: what each of its tabs needs, worked out on first use."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Final

from markupsafe import Markup

from pipelines.candidates.baseline import Suggestion
from pipelines.candidates.policy import SHIPPED, overridden
from pipelines.history.revisions import Tracked
from workbench.case import Case
from workbench.web.apps.customers import days, sections
from workbench.web.apps.customers.days import DayLine
from workbench.web.apps.customers.suggestion import suggestion_for
from workbench.web.apps.progress_charts import progress_charts
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases

TABS: Final = ("overview", "days", "chat", "terms", "program", "data")
CHART_WEEKS: Final = 13
REVISIONS_SHOWN: Final = 8
_UNCHANGING: Final = ("sex", "birth_year", "height_cm", "activity")  # not asked for in a renewal


@dataclass(frozen=True)
class Tabs:
    say: Phrases
    case: Case

    @cached_property
    def told(self) -> Explained:
        return Explained.of_candidate(self.say, self.case.candidate)

    @cached_property
    def charts(self) -> Markup | None:
        return progress_charts(self.say, self.case, CHART_WEEKS)

    @property
    def latest_revisions(self) -> list[tuple[Tracked, Explained]]:
        latest = list(self.case.customer.revisions)[::-1][:REVISIONS_SHOWN]
        return [(each, Explained.of_revision(self.say, each.content)) for each in latest]

    def day_lines(self, last_day: date) -> list[DayLine]:
        return days.day_lines(self.say, self.case, last_day)

    def day_fields(self, day: date) -> dict[str, str]:
        return days.day_fields(self.case, day)

    def has_days_before(self, day: date) -> bool:
        return bool(day > self.case.days["day"][0])

    @property
    def terms_fields(self) -> dict[str, str]:
        return sections.blank_fields(self.case.today) | self._present_fields

    @cached_property
    def versions(self) -> dict[str, str]:
        return sections.versions(self._present_fields)

    @cached_property
    def renewal_fields(self) -> dict[str, str]:
        snapshot = self.case.candidate.snapshot
        weight_g = snapshot.trend_weight_g if snapshot else None
        return sections.renewal_fields(self.case.customer.authority, self.case.today, weight_g)

    @property
    def estimated_kcal(self) -> int | None:
        """Their own history's expenditure, once it is sure enough to beat a formula."""
        snapshot = self.case.candidate.snapshot
        return snapshot.expenditure_kcal if snapshot and snapshot.confidence != "low" else None

    def suggestion(self, typed: Mapping[str, str]) -> Suggestion | None:
        overrides = self.case.customer.authority.overrides
        policy = overridden(self.case.practice.policy or SHIPPED, overrides)
        fields = {name: self.renewal_fields[name] for name in _UNCHANGING} | dict(typed)
        return suggestion_for(fields, policy, self.case.today, self.estimated_kcal)

    @cached_property
    def _present_fields(self) -> dict[str, str]:
        authority = self.case.customer.authority
        return sections.present_fields(authority, authority.program_for(self.case.today))
