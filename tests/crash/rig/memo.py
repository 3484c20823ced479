"""Remembers what the pure pipelines returned, by the content of what they read.

They take a tenth of a second a call, and thousands of runs ask them the same few questions. Ids,
hashes and times of recording are no part of a key, since the pipelines use none of them.
"""

import sys
from functools import lru_cache

import msgspec
import polars as pl

from pipelines.candidates import situations
from pipelines.candidates.chosen import solve_plan
from pipelines.candidates.decide import decide_from
from pipelines.days.fold import days_of
from pipelines.ledger.rows import CLOSING_LENGTH
from pipelines.ledger.verification import verify
from pipelines.trends.daily import trend_days
from workbench.charts.images import week_chart_png

_ANSWERS = {}
_encode = msgspec.msgpack.encode


def install(patches):
    stand_ins = {
        verify: lru_cache(1024)(verify),
        days_of: _days_of,
        trend_days: _trend_days,
        decide_from: _decide_from,
        solve_plan: _by_arguments(solve_plan),
        week_chart_png: _by_arguments(week_chart_png),
    }
    for real, stand_in in stand_ins.items():
        replace_everywhere(patches, real, stand_in)


def replace_everywhere(patches, real, stand_in):
    """In each production module that has imported it."""
    for name, module in list(sys.modules.items()):
        is_ours = name.startswith(("pipelines.", "workbench.", "bridge."))
        if is_ours and vars(module).get(real.__name__) is real:
            patches.setattr(module, real.__name__, stand_in)


def computed_afresh(case):
    customers = [case.customer]
    return decide_from(trend_days(customers, case.today), customers, case.practice, case.today)[0]


def _remembered(key, compute):
    if key not in _ANSWERS:
        _ANSWERS[key] = compute()
    return _ANSWERS[key]


def _by_arguments(function):
    return lambda *given: _remembered((function, _encode(given)), lambda: function(*given))


def _days_of(diaries, through=None):
    key = (days_of, through, *map(_diary_key, diaries))
    return _remembered(key, lambda: days_of(diaries, through))


def _trend_days(customers, through=None):
    """One customer is a batch of one, so a batch is put together from its customers."""
    keys = [(trend_days, through, _trend_key(each)) for each in customers]
    frames = [
        _remembered(key, lambda each=each: trend_days([each], through))
        for key, each in zip(keys, customers, strict=True)
    ]
    if len(frames) == 1:
        return frames[0]
    placed = (each.with_columns(pl.col("customer") + place) for place, each in enumerate(frames))
    return _remembered(tuple(keys), lambda: pl.concat(placed))


def _decide_from(days, customers, practice, as_of):
    return [_candidate(each, practice, as_of) for each in customers]


def _candidate(customer, practice, as_of):
    def compute():
        return decide_from(_trend_days([customer], as_of), [customer], practice, as_of)[0]

    policy = situations._policy_of(customer, practice)
    row = situations._row_of(0, customer, practice, policy, as_of)
    nameless = msgspec.structs.replace(row, key="")
    key = (decide_from, _trend_key(customer), _encode([nameless, policy]))
    return msgspec.structs.replace(_remembered(key, compute), customer=customer.key)


def _trend_key(customer):
    authority, timeline = customer.authority, customer.timeline
    spans = [
        (each.first_day, each.last_day, each.average, each.overlay and each.overlay.targets)
        for each in timeline.spans
    ]
    loads = [loads for each in timeline.overlays if (loads := each.plan.content.choices.loads)]
    terms = [authority.programs, list(authority.schedules.items()), spans, loads]
    return _diary_key(customer.diary), _encode(terms)


def _diary_key(diary):
    events = (
        line[line.index(b',"v":') : -CLOSING_LENGTH] if line.startswith(b'{"prev"') else line
        for line in diary.records
    )
    return b"\n".join(events), _encode(diary.marks)
