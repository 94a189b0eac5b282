"""What a benchmark's section is made of, and how its numbers are worded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

# A benchmark's JSON object, or one of its cases.
Report = dict[str, Any]


@dataclass
class Table:
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass
class Plot:
    title: str
    bars: Sequence[tuple[str, float]]


Section = list[Table | Plot | str]

MEASURES = ("Measurement", "Result")


def number(value: float) -> str:
    """Three significant digits, and every digit before the point."""
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}" if abs(value) >= 0.001 else "0"


def times(value: float) -> str:
    return f"{number(value)} times"


def percent(share: float) -> str:
    return f"{number(100 * share)}%"


def cases_with(report: Report, figure: str) -> list[Report]:
    """A short run has fewer cases than a full one, so they are found by what they hold."""
    return [case for case in report.get("cases", []) if figure in case]
