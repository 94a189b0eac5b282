"""The README's figures: for each row, its benchmark and the two cells that it makes of the report."""

from collections.abc import Callable

from .parts import Report, number, times

Cells = Callable[[Report], tuple[str, str]]


def strict_fog(report: Report) -> tuple[str, str]:
    strict, opened = (report[fog]["bytes_per_client_second"] for fog in ("strict", "open"))
    return f"{number(strict)} B/s, {times(strict / opened)} as many as with open fog", ""


HEADLINES: dict[str, tuple[str, Cells]] = {
    "bytes to each client in a 1,000-unit battle, with fog enforced (the default)": ("bots", strict_fog),
    "the same battle with `--fog open`": (
        "bandwidth",
        lambda report: (
            f"{number(report['ours'])} B/s",
            f"{times(report['ratio'])} as many with @colyseus/schema, {times(report['ratio_with_positions'])} with positions",
        ),
    ),
    "bytes to a camera in a battle in space": (
        "stream",
        lambda report: (
            f"{number(report['ours'] / 1e3)} KB/s",
            f"{times(report['ratio'])} as many with @colyseus/schema",
        ),
    ),
    "one unit's step": (
        "tick",
        lambda report: (
            f"{number(report['ours_ns_per_unit'])} ns",
            f"DetourCrowd takes {times(report['ratio'])} as long",
        ),
    ),
    "a tick of a million marching units, on two cores": ("scale", lambda report: (f"{number(report['ours'])} ms", "")),
    "finding a route": (
        "path",
        lambda report: (f"{number(1e6 / report['ours'])} µs", f"Detour takes {times(report['ratio'])} as long"),
    ),
}
