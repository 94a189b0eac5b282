"""The sections about large worlds."""

from itertools import pairwise

from .parts import MEASURES, Plot, Report, Section, Table, cases_with, number, percent, times


def scale(report: Report) -> Section:
    """Smaller worlds appear only as growth, because what one unit's step costs is given once, by `tick`."""
    parts = f"row {number(report['row_bytes_a_unit'])}, id directory {number(report['directory_bytes_a_unit'])}"
    rows = [
        [f"One tick of `march` with {number(report['units'])} units, on two threads", f"{number(report['ours'])} ms"],
        ["The same on one thread", f"{number(report['peer'])} ms, or {times(report['ratio'])} as long"],
        [
            "Two independent halves, on a thread each",
            f"{number(report['halves_ms'])} ms, so two threads reach "
            f"{percent(report['share_of_halves_speed_up'])} of the possible speed",
        ],
        [
            "Copying every entity's state once",
            f"{number(report['copy_ms'])} ms; a tick on one thread takes {times(report['tick_over_copy'])} as long",
        ],
        [
            "One tick of `settled`, on one thread",
            f"{number(report['settled_ms_one_thread'])} ms, or 1/{number(report['march_over_settled'])} of `march`",
        ],
        *(
            [
                f"Growth in tick time from {number(small['units'])} to {number(large['units'])} units",
                times(large["ms_one_thread"] / small["ms_one_thread"]),
            ]
            for small, large in pairwise(report["cases"])
        ),
        ["Memory per unit: its own state", f"{number(report['own_bytes_a_unit'])} bytes ({parts})"],
        ["Memory per unit: the whole process", f"{number(report['process_bytes_a_unit'])} bytes"],
    ]
    return [Table(MEASURES, rows)]


def clients(report: Report) -> Section:
    rows = [
        ["Players: connected / active", f"{number(report['players'])} / {number(report['players_active'])}"],
        ["Units", number(report["units"])],
        ["Ticks per second (10 is real time)", number(report["ticks_per_second"])],
        [
            f"Tick time, including {number(report['checkpoints'])} checkpoints: mean / p99",
            f"{number(report['tick_ms_mean'])} / {number(report['ours'])} ms",
        ],
        ["Latency of a command's acknowledgement, p99", f"{number(report['ack_ticks_p99'])} ticks"],
        ["Memory per client", f"{number(report['memory_kb_per_client'])} KB"],
        ["Peak memory", f"{number(report['server_peak_mb'])} MB"],
        [
            "Bandwidth per client: all / active",
            f"{number(report['client_bytes_s'])} / {number(report['active_client_bytes_s'])} B/s",
        ],
        ["Load generator CPU per tick", f"{number(report['generator_cpu_ms_mean'])} ms"],
    ]
    each = report["cases"][0]
    ours = each["ours_us"]
    peers = [
        ("@colyseus/schema, orders and health only", each["peer_orders_only"]),
        ("@colyseus/schema, with positions", each["peer_with_positions"]),
    ]
    # Ours is a difference of two times, which noise can bring to nothing in a short run.
    costs = [[name, number(peer), times(peer / ours) if ours > 0 else ""] for name, peer in peers]
    views = f"{number(each['clients'])} clients that each know {number(each['units_known'])} units"
    return [
        Table(MEASURES, rows),
        Table((views, "CPU per client per tick, µs", "Relative to Myriad"), [["Myriad", number(ours), ""], *costs]),
    ]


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
    ratio = left["visited_tick_ms"] / left["empty_tick_ms"]
    rows = [
        ["Players firing / bodies", f"{number(report['players'])} / {number(report['bodies'])}"],
        ["Bodies that one player is shown", number(report["bodies_known"])],
        ["Ticks per second (30 is real time)", number(report["ours"])],
        ["Tick time: mean / p99", f"{number(report['tick_ms_mean'])} / {number(report['tick_ms_p99'])} ms"],
        ["Heap: first / last", f"{number(report['heap_mb_before'])} / {number(report['heap_mb_after'])} MB"],
        [
            f"One tick with nobody online, after {number(left['guests'])} guests",
            f"{number(left['visited_tick_ms'])} ms, or {times(ratio)} an empty world's",
        ],
        ["The slowest tick while they came, 300 a second", f"{number(left['slowest_tick_ms_while_they_came'])} ms"],
    ]
    return [Table(MEASURES, rows)]


def idle(report: Report) -> Section:
    rows = [[case["name"], number(case["gb_an_hour"]), number(case["syncing_gb_an_hour"])] for case in report["cases"]]
    return [Table(("GB written per hour", "Nobody connected", "Syncing every tick"), rows)]


def swarm(report: Report) -> Section:
    rows = [
        ["Bodies, including bolts", number(report["bodies"])],
        ["Viewers", number(report["viewers"])],
        ["Ticks per second (30 is real time)", number(report["ticks_per_second"])],
        ["Tick time: mean / p99", f"{number(report['tick_ms_mean'])} / {number(report['ours'])} ms"],
        *(
            [
                f"Growth in tick time from {number(case['bodies'])} to {number(10 * case['bodies'])} bodies",
                times(case["growth"]),
            ]
            for case in report["cases"]
        ),
    ]
    return [Table(MEASURES, rows)]


def cluster(report: Report) -> Section:
    corner = cases_with(report, "worst_over_mean")[0]
    rows = [
        [f"One tick of {number(report['units'])} units, on two workers", f"{number(report['ours'])} ms"],
        ["The same on one worker", f"{number(report['peer'])} ms, or {times(report['ratio'])} as long"],
        ["Growth of border traffic", f"units to the power {number(report['border_bytes_exponent'])}"],
        [
            "Rebalancing, until the busiest worker has under 1.3 times the mean load",
            f"{number(corner['seconds_until_under_1.3_for_good'])} s, from a peak of {times(corner['worst_over_mean'])}"
            if corner["last_over_mean"] < 1.3
            else f"not within {number(corner['seconds_watched'])} s",
        ],
    ]
    traffic = ("border_bytes_per_tick", "letter_bytes_per_tick", "loan_bytes_per_tick")
    # One more run of what the first row gives as a median.
    repeated = f"{report['units']:.0f} units on two workers"
    runs = [
        [
            case["name"],
            "see above" if case["name"] == repeated else number(case["ms_per_tick"]),
            *(number(case[kind]) if kind in case else "" for kind in traffic),
        ]
        for case in cases_with(report, "ms_per_tick")
    ]
    return [
        Table(MEASURES, rows),
        Table(("Run", "ms per tick", "Borders, B/tick", "Far messages, B/tick", "Remote reads, B/tick"), runs),
        Plot("Border bytes per tick", [(case["name"], case[traffic[0]]) for case in cases_with(report, traffic[0])]),
    ]
