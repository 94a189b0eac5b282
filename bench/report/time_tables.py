"""The sections about how long one piece of work takes."""

from .parts import MEASURES, Plot, Report, Section, Table, at_least, at_most, cases_with, judged, number, percent, times


def tick(report: Report) -> Section:
    rows = [
        ["one unit's step", f"{number(report['ours_ns_per_unit'])} ns", ""],
        [
            "DetourCrowd with avoidance and separation",
            f"{times(report['ratio'])} as long",
            at_least(report["ratio"], 30),
        ],
        ["DetourCrowd with separation only", f"{times(report['ratio_separation_only'])} as long", ""],
        ["a tick against one copy of the rows", times(report["tick_over_copy"]), ""],
        [
            "units moving: ours, and Detour's",
            f"{percent(report['ours_share_moving'])}, {percent(report['peer_share_moving'])}",
            "",
        ],
    ]
    rates = [
        ("Myriad", "ours"),
        ("DetourCrowd, separation only", "peer_separation_only"),
        ("DetourCrowd, with avoidance", "peer"),
    ]
    return [
        Table(MEASURES, rows),
        Plot("Nanoseconds for one unit's step", [(name, 1e9 / report[rate]) for name, rate in rates]),
    ]


def crowd(report: Report) -> Section:
    rows = [
        [
            case["name"],
            f"{number(case['dearest_ns'])} ns: {times(case['dearest_ns'] / report['peer'])}",
            at_most(case["dearest_ns"] / report["peer"], 5),
            f"after {number(case['seconds'])} s"
            if case["at_rest"]
            else f"no: {number(case['still_moving'])} move after {number(case['seconds'])} s",
            number(case["units_left"]),
            number(case["most_in_a_tile"]),
            judged("at most 4, at rest", case["at_rest"] and case["most_in_a_tile"] <= 4),
        ]
        for case in report["cases"]
    ]
    cost = f"dearest step, against {number(report['peer'])} ns marching"
    return [Table(("crowd", cost, "target", "at rest", "units left", "most in a tile", "target"), rows)]


def path(report: Report) -> Section:
    maps = cases_with(report, "routes")
    rows = [
        [
            case["name"],
            number(case["ours_us"]),
            times(case["ratio"]),
            times(case["rough_peer_us"] / case["ours_us"]),
            number(case["ours_mean_length"] / case["eight_way_mean_length"]),
            "",
        ]
        for case in maps
    ]
    mean = [
        "geometric mean",
        number(1e6 / report["ours"]),
        times(report["ratio"]),
        times(report["ratio_to_rough_mesh"]),
        "",
    ]
    far = [
        [case["name"], *(number(case[ms]) for ms in ("warm_ms", "cold_mesh_ms", "cold_ms"))]
        for case in cases_with(report, "cold_ms")
    ]
    return [
        Table(
            (
                "map",
                "µs a route",
                "Detour",
                "Detour on simplified outlines",
                "length against the eight-way shortest",
                "target",
            ),
            [*rows, [*mean, at_least(report["ratio"], 5)]],
        ),
        Plot("Detour's time for a route, as a multiple of ours", [(case["name"], case["ratio"]) for case in maps]),
        Table(("on generated land", "ms a route, warm", "with no mesh", "with no land generated"), far),
    ]


def edit(report: Report) -> Section:
    rows = [[case["name"], number(case["ours_us"]), times(case["ratio"])] for case in report["cases"]]
    return [
        Table(
            ("map", "µs an update", "Recast's tile"),
            [*rows, ["geometric mean", number(report["ours"]), times(report["ratio"])]],
        )
    ]


def fixed(report: Report) -> Section:
    rows = [
        [
            case["name"],
            f"{number(case['ours_ns'])}, {number(case['peer_ns'])}",
            times(case["ratio"]),
            at_least(case["ratio"], 1),
            f"{number(case['ours_error_steps'])}, {number(case['peer_error_steps'])}",
            judged("no greater", case["ours_error_steps"] <= case["peer_error_steps"]),
        ]
        for case in report["cases"]
    ]
    mean = [
        "geometric mean",
        f"{number(report['ours'])}, {number(report['peer'])}",
        times(report["ratio"]),
        at_least(report["ratio"], 4),
        "",
        "",
    ]
    return [
        Table(
            (
                "operation",
                "ns: ours, peer",
                "the peer takes",
                "target",
                "greatest error in steps: ours, peer",
                "target",
            ),
            [*rows, mean],
        ),
        f"The peer is {report['peer_name']}.",
        Plot("libfixmath's time, as a multiple of ours", [(case["name"], case["ratio"]) for case in report["cases"]]),
    ]


def rejoin(report: Report) -> Section:
    figures = ("entities", "join_ms", "join_bytes", "seek_ms")
    rows = [[case["name"], *(number(case[figure]) for figure in figures)] for case in report["cases"]]
    return [Table(("at", "entities", "ms to join", "bytes to join", "ms to seek in the replay"), rows)]


def client(report: Report) -> Section:
    slowdown = report["ours"] / report["peer"]
    replica = f"{number(report['ours'])} ms, {number(report['peer'])} ms: {times(slowdown)}"
    rows = [
        [f"a tick of {number(report['units_known'])} known units: WebAssembly, native", replica, at_most(slowdown, 2)]
    ]
    battles = cases_with(report, "draw_calls")
    for case in battles:
        drawn = f"{number(case['draw_calls'])}, for {number(case['units_in_sight'])} in sight and {number(case['triangles'])} triangles"
        target = "" if case is battles[0] else at_most(case["draw_calls"], battles[0]["draw_calls"])
        rows.append([f"draw calls in a battle of {number(case['units'])}", drawn, target])
    for game, load in {case["name"].split(",")[0]: case["load_bytes"] / 1e6 for case in report["cases"]}.items():
        rows.append([f"first load of {game}'s page", f"{number(load)} MB", judged("under 1.5 MB", load < 1.5)])
    return [Table(MEASURES, rows)]


def reload(report: Report) -> Section:
    ours = f"{number(report['ours'])} s, and {number(report['slowest_reload_seconds'])} s at the slowest"
    rows = [
        ["from saving to seeing", ours, at_most(report["ours"], 10, "s")],
        [
            report["peer_name"],
            f"{number(report['peer'])} s: {times(report['ratio'])} as long",
            at_least(report["ratio"], 10),
        ],
    ]
    return [Table(MEASURES, rows)]
