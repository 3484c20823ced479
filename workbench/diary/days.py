"""One customer's days, for a person to read."""

from datetime import date, datetime

import polars as pl

from pipelines.history.customer import read_customer
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from pipelines.trends.daily import only_recorded_span, trend_days
from workbench.practice.features import require_feature
from workbench.times import evaluation_day


def recorded_days(
    home: Home, ledgers: Ledgers, as_of: date | None = None, known_at: datetime | None = None
) -> pl.DataFrame:
    """Trend days from the first observation to the last, with the key as `customer`."""
    require_feature(read_practice(home), "analytics")
    day = evaluation_day(home, as_of, known_at)
    # Consent is today's, whatever time is looked at.
    if "health_data" not in read_customer(ledgers).authority.consents:
        raise Refusal("consent_needed_to_look", key=ledgers.key)
    customer = read_customer(ledgers, known_at)
    days = only_recorded_span(trend_days([customer], day))
    return days.with_columns(customer=pl.lit(customer.key))
