"""The README's figures: for each row, its benchmark and the two cells that it makes of the report.

A peer that was measured in several set-ups is quoted in the one that is closest to ours and best for it.
"""

from collections.abc import Callable

from .parts import Report, number, times

Cells = Callable[[Report], tuple[str, str]]

HEADLINES: dict[str, tuple[str, Cells]] = {
    "Bandwidth per client in a 1,000-unit battle, with fog of war enforced (the default)": (
        "bots",
        lambda report: (f"{number(report['strict']['bytes_per_client_second'])} B/s", ""),
    ),
    "The same battle with `--fog open`": (
        "bandwidth",
        lambda report: (
            f"{number(report['ours'])} B/s",
            f"@colyseus/schema, syncing only orders and health, sends {times(report['ratio'])} as much",
        ),
    ),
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
