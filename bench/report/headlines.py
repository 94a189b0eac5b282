"""The README's figures: for each row, its benchmark and the two cells that it makes of the report.

A peer that was measured in several set-ups is quoted in the one that is closest to ours and best for it.
"""

from collections.abc import Callable

from .parts import Report, cases_with, number, times

Cells = Callable[[Report], tuple[str, str]]


def under_open_fog(report: Report) -> tuple[str, str]:
    (case,) = cases_with(report, "peer_orders_only")
    ours = case["first_client_bytes_s"]
    ratio = times(case["peer_orders_only"] / ours)
    return f"{number(ours)} B/s", f"@colyseus/schema, syncing only orders and health, sends {ratio} as much"


HEADLINES: dict[str, tuple[str, Cells]] = {
    "Bandwidth per client in a 1,000-unit battle, with fog of war enforced (the default)": (
        "bandwidth",
        lambda report: (
            f"{number(report['ours'])} B/s",
            "@colyseus/schema, syncing the same units as precisely, sends "
            f"{times(report['ratio_without_strikes'])} as much",
        ),
    ),
    "The same battle with `--fog open`": ("bandwidth", under_open_fog),
    "Bandwidth per client in a space battle": (
        "stream",
        lambda report: (
            f"{number(report['ours'])} B/s",
            "@colyseus/schema, updating distant objects less often, sends "
            f"{times(report['peer_at_slice_rates'] / report['ours'])} as much",
        ),
    ),
    "Simulating one unit for one tick, in a world of 10,000": (
        "tick",
        lambda report: (
            f"{number(report['ours_ns_per_unit'])} ns",
            f"DetourCrowd, with separation only, takes {times(report['ratio_separation_only'])} as long",
        ),
    ),
    "One tick of a million marching units, on two cores": (
        "scale",
        lambda report: (f"{number(report['ours'])} ms", ""),
    ),
    "Finding a path": (
        "path",
        lambda report: (
            f"{number(1e6 / report['ours'])} µs",
            f"Detour, on its usual simplified navmesh, takes {times(report['ratio_to_rough_mesh'])} as long",
        ),
    ),
}
