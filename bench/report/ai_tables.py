"""The sections about computer players, and the jobs that they hand to clients."""

from .parts import MEASURES, Plot, Report, Section, Table, at_most, holds_rate, judged, number, times


def jobs(report: Report) -> Section:
    rows = [
        [
            case["name"],
            *(number(case[f"{work}_ms_per_second"]) for work in ("alone", "helped", "lending")),
            number(case["added_bytes_per_client_second"]),
            judged("a fifth", 5 * case["helped_ms_per_second"] <= case["alone_ms_per_second"]),
        ]
        for case in report["cases"]
    ]
    return [
        Table(("neutral realms of Frontier", "ms alone", "helped", "lending", "added B/s a helper", "target"), rows)
    ]


def commanders(report: Report) -> Section:
    def target(case: Report) -> str:
        matches = case["won"] + case["lost"] + case["undecided"]
        if not case["name"].endswith("rush"):
            return judged("80% won", case["won"] >= 0.8 * matches)
        return judged("most survived", 2 * case["lost"] < matches) if case["name"].startswith("normal") else ""

    figures = ("won", "lost", "undecided", "on_map_files", "minutes_median")
    rows = [[case["name"], *(number(case[figure]) for figure in figures), target(case)] for case in report["cases"]]
    return [
        Table(("[level](ai.md#levels)", "won", "lost", "undecided", "on real maps", "median minutes", "target"), rows)
    ]


def summary(report: Report) -> Section:
    def growth(measure: str, small: float, large: float) -> list[str]:
        return [measure, f"{number(small)}, {number(large)}: {times(large / small)}", at_most(large / small, 2)]

    rows = [
        [
            "regions: the small world, the large",
            f"{number(report['regions_small'])}, {number(report['regions_large'])}",
            "",
        ],
        growth("cells that a query reads", report["cells_read_small"], report["cells_read_large"]),
        growth("µs a query", report["peer"] / 2, report["ours"]),
        [
            "following a tick of the large world, recounting it",
            f"{number(report['update_ms_a_tick'])} ms, {number(report['recount_ms'])} ms",
            "",
        ],
    ]
    return [Table(MEASURES, rows)]


def day(report: Report) -> Section:
    end = report["cases"][-1]
    rows = [
        ["processor time", f"{number(report['cpu_seconds'])} s", ""],
        [
            "heap: halfway, at the end",
            f"{number(report['peer'])} MB, {number(report['ours'])} MB",
            judged("within 5%", report["ratio"] >= 1 / 1.05),
        ],
        ["goods that the realms gathered", number(end["realms_gathered"]), ""],
        ["units and buildings that they destroyed", number(end["realms_destroyed"]), ""],
        ["times that they began", number(end["realms_begun"]), ""],
    ]
    return [
        Table(MEASURES, rows),
        Plot("Megabytes of heap through the day", [(case["name"], case["heap_mb"]) for case in report["cases"]]),
    ]


def realm(report: Report) -> Section:
    def listed(*figures: str) -> str:
        return ", ".join(number(report[figure]) for figure in figures)

    rows = [
        ["players: all, connected, still gathering", listed("players", "players_connected", "players_gathering"), ""],
        ["entities: all, moving, dying each second", listed("units", "units_moving", "deaths_a_second"), ""],
        ["fronts: manned by a player, tiles from home", listed("fronts_manned_now_mean", "tiles_to_a_front_mean"), ""],
        ["heroes with items", listed("heroes_with_items"), ""],
        [
            "B/s a client: mean, 95th percentile",
            listed("client_bytes_s_mean", "ours"),
            at_most(report["ours"], 2000, "at the 95th"),
        ],
        ["ticks a second", listed("ticks_per_second"), holds_rate(report["ticks_per_second"], 10)],
        [
            "ms of CPU a tick: mean, 99th percentile, the clients'",
            listed("server_cpu_ms_mean", "server_cpu_ms_p99", "generator_cpu_ms_mean"),
            "",
        ],
        ["peak memory, MB", listed("server_peak_mb"), ""],
        ["GB a day: written, stored before pruning", listed("disk_written_gb_a_day", "disk_stored_gb_a_day"), ""],
    ]
    return [Table(MEASURES, rows)]
