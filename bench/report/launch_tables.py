"""The tables of the default worlds, crowded and empty."""

from .parts import MEASURES, Report, Section, Table, number, times


def launch(report: Report) -> Section:
    rows = [
        [
            "Players: connected / with 20 entities / decoded",
            " / ".join(number(report[name]) for name in ("players", "players_with_20_entities", "connections_decoded")),
        ],
        ["Entities: all / moving", f"{number(report['units'])} / {number(report['units_moving'])}"],
        ["Time between one player's orders", f"{number(report['seconds_between_orders'])} s"],
        ["Time for all to join", f"{number(report['seconds_to_join'])} s"],
        ["CPU per player per tick", f"{number(report['ours'])} µs"],
        ["Ticks per second (10 is real time)", number(report["ticks_per_second"])],
        ["Tick time: mean / p99", f"{number(report['tick_ms_mean'])} / {number(report['tick_ms_p99'])} ms"],
        ["Bandwidth per client", f"{number(report['client_bytes_s'])} B/s"],
        ["Peak memory", f"{number(report['server_peak_mb'])} MB"],
        ["Load generator CPU per tick", f"{number(report['generator_cpu_ms_mean'])} ms"],
        ["An order across the world, over land not yet generated", f"{number(report['cases'][0]['ms_each'])} ms"],
    ]
    return [Table(MEASURES, rows)]


def haven(report: Report) -> Section:
    left = report["cases"][0]
    rows = [
        ["Players firing / bodies", f"{number(report['players'])} / {number(report['bodies'])}"],
        ["Bodies that one player is shown", number(report["bodies_known"])],
        ["Ticks per second (30 is real time)", number(report["ours"])],
        ["Tick time: mean / p99", f"{number(report['tick_ms_mean'])} / {number(report['tick_ms_p99'])} ms"],
        ["Heap: at the start / at the end", f"{number(report['heap_mb_before'])} / {number(report['heap_mb_after'])} MB"],
        [
            f"One tick with nobody online, after {number(left['guests'])} guests",
            f"{number(left['visited_tick_ms'])} ms, or {times(left['visited_tick_ms'] / left['empty_tick_ms'])} an empty world's",
        ],
        ["The slowest tick while they came, 300 a second", f"{number(left['slowest_tick_ms_while_they_came'])} ms"],
    ]
    return [Table(MEASURES, rows)]


def idle(report: Report) -> Section:
    rows = [[case["name"], number(case["gb_an_hour"]), number(case["syncing_gb_an_hour"])] for case in report["cases"]]
    return [Table(("GB written per hour", "Nobody connected", "Syncing every tick"), rows)]
