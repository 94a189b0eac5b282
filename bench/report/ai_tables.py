"""The sections about computer players, and the jobs that they hand to clients."""

from .parts import MEASURES, Plot, Report, Section, Table, number, times


def jobs(report: Report) -> Section:
    rows = [
        [
            case["name"],
            *(number(case[f"{work}_ms_per_second"]) for work in ("alone", "helped", "lending")),
            number(case["added_bytes_per_client_second"]),
        ]
        for case in report["cases"]
    ]
    return [Table(("Workload", "Alone, ms", "With helpers, ms", "Replication, ms", "Extra B/s per helper"), rows)]


def commanders(report: Report) -> Section:
    figures = ("won", "lost", "undecided", "on_map_files", "minutes_median")
    rows = [[case["name"], *(number(case[figure]) for figure in figures)] for case in report["cases"]]
    heads = ("[Levels](authors/ai.md#levels)", "Won", "Lost", "Undecided", "Played on real maps", "Median minutes")
    return [Table(heads, rows)]


def summary(report: Report) -> Section:
    def growth(measure: str, small: float, large: float) -> list[str]:
        return [measure, number(small), number(large), times(large / small)]

    rows = [
        growth("Regions", report["regions_small"], report["regions_large"]),
        growth("Cells read per query", report["cells_read_small"], report["cells_read_large"]),
        growth("µs per query", report["peer"] / 2, report["ours"]),
        ["ms to update the map after a tick", "", number(report["update_ms_a_tick"]), ""],
        ["ms to rebuild the map", "", number(report["recount_ms"]), ""],
    ]
    return [Table(("Measurement", "Small world", "Large world", "Growth"), rows)]


def day(report: Report) -> Section:
    end = report["cases"][-1]
    rows = [
        ["CPU time", f"{number(report['cpu_seconds'])} s"],
        ["Heap: halfway / at the end", f"{number(report['peer'])} / {number(report['ours'])} MB"],
        ["Resources that the realms gathered", number(end["realms_gathered"])],
        ["Units and buildings that they destroyed", number(end["realms_destroyed"])],
        ["Times that a realm started or restarted", number(end["realms_begun"])],
    ]
    return [
        Table(MEASURES, rows),
        Plot("Heap size through the day, in MB", [(case["name"], case["heap_mb"]) for case in report["cases"]]),
    ]


def realm(report: Report) -> Section:
    def listed(*figures: str) -> str:
        return " / ".join(number(report[figure]) for figure in figures)

    rows = [
        ["Players: total / connected / still gathering", listed("players", "players_connected", "players_gathering")],
        ["Entities: total / moving / dying per second", listed("units", "units_moving", "deaths_a_second")],
        ["Fronts at which a player has units, mean", listed("fronts_manned_now_mean")],
        ["Distance from home to a front, mean", f"{listed('tiles_to_a_front_mean')} tiles"],
        ["Heroes with items", listed("heroes_with_items")],
        ["Bandwidth per client: mean / p95", f"{listed('client_bytes_s_mean', 'ours')} B/s"],
        ["Ticks per second", listed("ticks_per_second")],
        ["Server CPU per tick: mean / p99", f"{listed('server_cpu_ms_mean', 'server_cpu_ms_p99')} ms"],
        ["Load generator CPU per tick", f"{listed('generator_cpu_ms_mean')} ms"],
        ["Peak memory", f"{listed('server_peak_mb')} MB"],
        [
            "Disk per day: written / stored before pruning",
            f"{listed('disk_written_gb_a_day', 'disk_stored_gb_a_day')} GB",
        ],
    ]
    return [Table(MEASURES, rows)]
