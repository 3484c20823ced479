"""The JSON of `evaluate`: one flat list, in which each object names its `part`."""

from collections.abc import Iterator

from msgspec.structs import asdict

from pipelines.evaluation.backtest import METHODS, Backtest
from workbench.reports.evaluation_text import Evaluation


def evaluation_document(evaluation: Evaluation) -> list[dict[str, object]]:
    rows = list(_backtest_rows(evaluation.backtest)) if evaluation.backtest else []
    for score in evaluation.scores:
        rows.append({"part": "closed_loop", "seed": evaluation.seed, **asdict(score)})
    return rows


def _backtest_rows(tested: Backtest) -> Iterator[dict[str, object]]:
    for each in tested.accuracy:
        yield {"part": "backtest", **asdict(each)}
    yield {"part": "backtest_ranges", "ranges": tested.ranges, "held_bp": tested.ranges_held_bp}
    for row in tested.by_customer().iter_rows(named=True):
        errors_g = {method: row.pop(method) for method in METHODS}
        yield {"part": "backtest_customer", **row, "error_g": errors_g}
