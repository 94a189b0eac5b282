"""The sections about how long one piece of work takes."""

from statistics import geometric_mean

from .parts import MEASURES, Plot, Report, Section, Table, cases_with, number, percent, times


def tick(report: Report) -> Section:
    rows = [
        ["Myriad, per unit per tick", f"{number(report['ours_ns_per_unit'])} ns"],
        ["DetourCrowd, with separation only", f"{times(report['ratio_separation_only'])} as long"],
        ["DetourCrowd, with separation and obstacle avoidance", f"{times(report['ratio'])} as long"],
        ["Myriad's tick, relative to copying every entity's state once", times(report["tick_over_copy"])],
        [
            "Units that are moving: Myriad / DetourCrowd",
            f"{percent(report['ours_share_moving'])} / {percent(report['peer_share_moving'])}",
        ],
    ]
    rates = [
        ("Myriad", "ours"),
        ("DetourCrowd, separation only", "peer_separation_only"),
        ("DetourCrowd, with avoidance", "peer"),
    ]
    return [
        Table(MEASURES, rows),
        Plot("Nanoseconds per unit per tick", [(name, 1e9 / report[rate]) for name, rate in rates]),
    ]


def crowd(report: Report) -> Section:
    """Costs are relative, because what one unit's step costs is given once, by `tick`."""
    rows = [
        [
            case["name"],
            times(case["dearest_ns"] / report["peer"]),
            f"after {number(case['seconds'])} s"
            if case["at_rest"]
            else f"no: {number(case['still_moving'])} still move after {number(case['seconds'])} s",
            number(case["units_left"]),
            number(case["most_in_a_tile"]),
        ]
        for case in report["cases"]
    ]
    heads = ("Crowd", "Peak cost, relative to `march`", "Comes to rest", "Units left", "Most units on one tile")
    return [Table(heads, rows)]


def path(report: Report) -> Section:
    maps = cases_with(report, "routes")
    simplified = {case["name"]: case["rough_peer_us"] / case["ours_us"] for case in maps}
    rows = [
        [
            case["name"],
            number(case["ours_us"]),
            times(simplified[case["name"]]),
            times(case["ratio"]),
            number(case["ours_mean_length"] / case["eight_way_mean_length"]),
        ]
        for case in maps
    ]
    mean = [
        "geometric mean",
        number(1e6 / report["ours"]),
        times(report["ratio_to_rough_mesh"]),
        times(report["ratio"]),
        "",
    ]
    far = [
        [case["name"], *(number(case[ms]) for ms in ("warm_ms", "cold_mesh_ms", "cold_ms"))]
        for case in cases_with(report, "cold_ms")
    ]
    heads = ("Map", "Myriad, µs per path", "Detour, simplified navmesh", "Detour, exact navmesh", "Path length")
    return [
        Table(heads, [*rows, mean]),
        Plot("Detour's time on a simplified navmesh, relative to Myriad's", list(simplified.items())),
        Table(("On generated terrain, ms per path", "Warm", "Building the navmesh", "Generating the terrain too"), far),
    ]


def edit(report: Report) -> Section:
    simplified = {case["name"]: case["rough_peer_us"] / case["ours_us"] for case in report["cases"]}
    rows = [
        [case["name"], number(case["ours_us"]), times(simplified[case["name"]]), times(case["ratio"])]
        for case in report["cases"]
    ]
    mean = [
        "geometric mean",
        number(report["ours"]),
        times(geometric_mean(simplified.values())),
        times(report["ratio"]),
    ]
    heads = ("Map", "Myriad, µs per update", "Recast, simplified navmesh", "Recast, exact navmesh")
    return [Table(heads, [*rows, mean])]


def fixed(report: Report) -> Section:
    figures = ("ours_ns", "peer_ns", "ratio", "ours_error_steps", "peer_error_steps")
    rows = [[case["name"], *(number(case[figure]) for figure in figures)] for case in report["cases"]]
    mean = ["geometric mean", *(number(report[figure]) for figure in ("ours", "peer", "ratio")), "", ""]
    heads = ("Operation", "Myriad, ns", "libfixmath, ns", "Ratio", "Myriad's worst error", "libfixmath's worst error")
    return [
        Table(heads, [*rows, mean]),
        f"Compared with {report['peer_name']}.",
        Plot("libfixmath's time, relative to Myriad's", [(case["name"], case["ratio"]) for case in report["cases"]]),
    ]


def rejoin(report: Report) -> Section:
    figures = ("entities", "join_ms", "join_bytes", "seek_ms")
    rows = [[case["name"], *(number(case[figure]) for figure in figures)] for case in report["cases"]]
    return [Table(("At", "Entities", "Joining, ms", "Joining, bytes", "Seeking in the replay, ms"), rows)]


def client(report: Report) -> Section:
    rows = [
        [f"One tick of {number(report['units_known'])} units, native", f"{number(report['peer'])} ms"],
        [
            "The same in WebAssembly",
            f"{number(report['ours'])} ms, or {times(report['ours'] / report['peer'])} as long",
        ],
    ]
    for case in cases_with(report, "draw_calls"):
        drawn = f"{number(case['units_in_sight'])} visible units and {number(case['triangles'])} triangles"
        rows.append(
            [f"Draw calls in a battle of {number(case['units'])}", f"{number(case['draw_calls'])}, for {drawn}"]
        )
    for game, load in {case["name"].split(",")[0]: case["load_bytes"] / 1e6 for case in report["cases"]}.items():
        rows.append([f"First load of {game}'s page", f"{number(load)} MB"])
    return [Table(MEASURES, rows)]


def reload(report: Report) -> Section:
    rows = [
        [
            "From saving a file to seeing the change: median / slowest",
            f"{number(report['ours'])} / {number(report['slowest_reload_seconds'])} s",
        ],
        ["A clean build of the engine", f"{number(report['peer'])} s, or {times(report['ratio'])} as long"],
    ]
    return [Table(MEASURES, rows)]
