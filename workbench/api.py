"""The public Python API: a practice's data as Polars frames and Altair charts. It never writes.

    from workbench.api import open_home

    bench = open_home()
    bench.cohort().filter(standing="drifting")

Every name in `__all__` keeps working in later releases. `docs/coach.md` describes the views.
"""

import getpass
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import altair as alt
import polars as pl

from pipelines.cohort.user_sql import run_query
from pipelines.cohort.views import ViewName, Views
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES, Language, kst_day, nfc
from workbench.charts.assembly import standalone
from workbench.charts.cohort import progress_scatter
from workbench.charts.progress import TrendCharts
from workbench.insight import what_if
from workbench.insight.progress import Progress
from workbench.insight.reading import read_views
from workbench.practice.access_log import record_access
from workbench.practice.settings import default_home_path, default_language
from workbench.times import read_moment
from workbench.wording.phrases import Phrases

__all__ = ["CoachbenchError", "Workbench", "open_home"]


class CoachbenchError(Exception):
    """A request that was refused. Its text names the cause and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Workbench:
    """The practice as it was when `open_home` read it. `customer` is always a customer's key."""

    def __init__(self, views: Views, say: Phrases) -> None:
        self._views, self._say = views, say

    @property
    def as_of(self) -> date:
        """The day, in Seoul, that snapshots and candidates are for."""
        return self._views.as_of

    def cohort(self) -> pl.DataFrame:
        """Each customer's standing, rate against goal, adherence and coverage."""
        return self._view("cohort", None)

    def customers(self) -> pl.DataFrame:
        """Each customer's name, programme, goal and active target."""
        return self._view("customers", None)

    def days(self, customer: str | None = None) -> pl.DataFrame:
        """Each day's weight and intake, with that morning's trend and expenditure."""
        return self._view("days", customer)

    def wellbeing(self, customer: str | None = None) -> pl.DataFrame:
        """Each day's sleep, condition, digestion, training, measurements and marks."""
        return self._view("wellbeing", customer)

    def snapshots(self, customer: str | None = None) -> pl.DataFrame:
        """The last two weeks in summary, and the estimate."""
        return self._view("snapshots", customer)

    def candidates(self, customer: str | None = None) -> pl.DataFrame:
        """The computed decision, with its reasons and targets."""
        return self._view("candidates", customer)

    def revisions(self, customer: str | None = None) -> pl.DataFrame:
        """Every plan, note and report that was proposed."""
        return self._view("revisions", customer)

    def deliveries(self, customer: str | None = None) -> pl.DataFrame:
        """Every revision that was sent or handed over."""
        return self._view("deliveries", customer)

    def changes(self, customer: str | None = None) -> pl.DataFrame:
        """Every change of energy, with its predicted and observed rate, and its outcome."""
        return self._view("changes", customer)

    def sql(self, query: str) -> pl.DataFrame:
        """One SELECT over the views above, which have the names of their methods."""
        with _explained(self._say):
            return run_query(query, self._views.all())

    def projection(self, customer: str, energy_kcal: int | None = None) -> pl.DataFrame:
        """A year of `day`, `projected_g`, `low_g` and `high_g`, on the active target or another."""
        with _explained(self._say):
            progress = self._progress(customer)
            if energy_kcal is not None:
                return what_if.try_target(progress, energy_kcal).supposed.path
            return progress.require_forecast().path

    def weight_chart(self, customer: str, weeks: int | None = None) -> alt.LayerChart:
        """Weigh-ins, trend, goal corridor, plan changes and projection, for the latest `weeks`."""
        return standalone(self._charts(customer, weeks).weight())

    def intake_chart(self, customer: str, weeks: int | None = None) -> alt.LayerChart:
        """Intake against target."""
        return standalone(self._charts(customer, weeks).intake())

    def expenditure_chart(self, customer: str, weeks: int | None = None) -> alt.LayerChart:
        """Estimated expenditure, with its doubt."""
        return standalone(self._charts(customer, weeks).expenditure())

    def cohort_chart(self) -> alt.LayerChart:
        """Everyone's rate against goal, by their intake against target."""
        return standalone(progress_scatter(self._views.cohort, self._say))

    def _view(self, name: ViewName, customer: str | None) -> pl.DataFrame:
        view = self._views.named(name)
        if customer is None:
            return view.clone()  # a caller's `frame.columns = …` must not reach the next caller
        with _explained(self._say):
            return view.filter(customer=self._progress(customer).customer.key)

    def _progress(self, customer: str) -> Progress:
        for each in self._views.batch:
            if each.key == nfc(customer):
                return Progress(replace(self._views, batch=[each]))
        raise Refusal("customer_not_in_views", key=customer)

    def _charts(self, customer: str, weeks: int | None) -> TrendCharts:
        if weeks is not None and weeks < 1:
            raise ValueError("weeks must be 1 or more, or None for all of them")
        with _explained(self._say):
            return TrendCharts(self._progress(customer), self._say, weeks)


def open_home(
    path: str | os.PathLike[str] | None = None,
    *,
    as_of: date | str | None = None,
    known_at: datetime | str | None = None,
    language: Language | None = None,
) -> Workbench:
    """Reads and verifies a home: by default `COACHBENCH_HOME`, or else the platform's.

    `as_of` moves the calendar. `known_at` also drops all that was recorded later, and is Seoul's
    time if it names no zone. Either may be ISO text. Whoever is left out, for damage or for want
    of consent, is named in a warning.
    """
    folder = Path(path or os.environ.get("COACHBENCH_HOME") or default_home_path()).expanduser()
    say = Phrases(language if language in LANGUAGES else default_language(folder))
    with _explained(say):
        if language not in (None, *LANGUAGES):
            raise Refusal("api_language_unknown", languages=LANGUAGES)
        day = None if as_of is None else kst_day(_moment(as_of, "as_of"))
        moment = None if known_at is None else _moment(known_at, "known_at")
        home = Home.open(folder)
        reading = read_views(home, home.customers(), day, moment)
    record_access(home, getpass.getuser(), "", "api")
    for finding in reading.left_out:
        warnings.warn(say.finding(finding), stacklevel=2)
    return Workbench(reading.views, say)


def _moment(given: date | str, name: str) -> datetime:
    try:
        return read_moment(str(given))
    except ValueError:
        raise Refusal("api_time_unreadable", name=name) from None


@contextmanager
def _explained(say: Phrases) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise CoachbenchError(refusal.code, say.refusal(refusal)) from None
