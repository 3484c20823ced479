"""Figures and tables as plain text, which the terminal, a screen and a report each lay out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    note: str


@dataclass(frozen=True)
class Table:
    """The first column names each row, and the others hold numbers."""

    title: str
    headers: list[str]
    rows: list[list[str]]
