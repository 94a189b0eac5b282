"""The sections about large worlds."""

from itertools import pairwise

from .parts import (
    MEASURES,
    Plot,
    Report,
    Section,
    Table,
    at_least,
    at_most,
    cases_with,
    holds_rate,
    judged,
    number,
    percent,
    times,
)


def scale(report: Report) -> Section:
    own, process = report["own_bytes_a_unit"], report["process_bytes_a_unit"]
    share, idleness = report["share_of_halves_speed_up"], report["march_over_settled"]
    rows = [
        [
            f"a tick of {number(report['units'])} on two threads",
            f"{number(report['ours'])} ms",
            at_most(report["ours"], 100, "ms"),
        ],
        [
            "on one thread",
            f"{number(report['peer'])} ms: {times(report['ratio'])} as long",
            at_least(report["ratio"], 1.6),
        ],
        [
            "two threads' speed-up, against that of two halves side by side",
            f"{percent(share)}; the halves take {number(report['halves_ms'])} ms",
            judged("at least 85%", share >= 0.85),
        ],
        [
            "one thread's tick, against one copy of the rows",
            f"{times(report['tick_over_copy'])}; the copy takes {number(report['copy_ms'])} ms",
            "",
        ],
        [
            "`settled`, on one thread",
            f"{number(report['settled_ms_one_thread'])} ms: 1/{number(idleness)}",
            judged("at most 1/20", idleness >= 20),
        ],
    ]
    for small, large in pairwise(report["cases"]):
        growth = large["ms_one_thread"] / small["ms_one_thread"]
        rows.append(
            [
                f"growth from {number(small['units'])} to {number(large['units'])} units",
                times(growth),
                at_most(growth, 11),
            ]
        )
    parts = f"the row is {number(report['row_bytes_a_unit'])}, the directory {number(report['directory_bytes_a_unit'])}"
    rows += [
        ["bytes a unit: its own state", f"{number(own)}; {parts}", at_most(own, 300)],
        ["bytes a unit: the whole process", number(process), at_most(process, 300)],
    ]
    steps = [
        (f"{number(case['units'])} units", case["ms_one_thread"] * 1e6 / case["units"]) for case in report["cases"]
    ]
    return [Table(MEASURES, rows), Plot("Nanoseconds for one unit's step, by the size of the world", steps)]


def clients(report: Report) -> Section:
    ticks = f"{number(report['tick_ms_mean'])} ms, {number(report['ours'])} ms"
    rows = [
        [
            "players, active players, units",
            ", ".join(number(report[count]) for count in ("players", "players_active", "units")),
            "",
        ],
        ["ticks a second", number(report["ticks_per_second"]), holds_rate(report["ticks_per_second"], 10)],
        [
            f"tick, with {number(report['checkpoints'])} checkpoints: mean, 99th percentile",
            ticks,
            at_most(report["ours"], 100, "ms at the 99th"),
        ],
        [
            "acknowledgement, 99th percentile",
            f"{number(report['ack_ticks_p99'])} ticks",
            at_most(report["ack_ticks_p99"], 3),
        ],
        [
            "memory: a client, peak in all",
            f"{number(report['memory_kb_per_client'])} KB, {number(report['server_peak_mb'])} MB",
            "",
        ],
        [
            "B/s: a client, an active one",
            f"{number(report['client_bytes_s'])}, {number(report['active_client_bytes_s'])}",
            "",
        ],
        ["the load generator's CPU a tick", f"{number(report['generator_cpu_ms_mean'])} ms", ""],
    ]
    each = report["cases"][0]
    ours = each["ours_us"]
    peers = [
        ("@colyseus/schema, with positions", each["peer_with_positions"]),
        ("@colyseus/schema, orders and health only", each["peer_orders_only"]),
    ]
    # Ours is a difference of two times, which noise can bring to nothing in a short run.
    costs = [
        [name, number(peer), times(peer / ours) if ours > 0 else "", judged("at least 10", 0 < 10 * ours <= peer)]
        for name, peer in peers
    ]
    views = f"{number(each['clients'])} clients, knowing {number(each['units_known'])} units each"
    return [
        Table(MEASURES, rows),
        Table(
            (views, "µs of CPU a client a tick", "against ours", "target"), [["Myriad", number(ours), "", ""], *costs]
        ),
    ]


def swarm(report: Report) -> Section:
    rows = [
        ["bodies and bolts, viewers", f"{number(report['bodies'])}, {number(report['viewers'])}", ""],
        ["ticks a second", number(report["ticks_per_second"]), holds_rate(report["ticks_per_second"], 30)],
        ["tick: mean, 99th percentile", f"{number(report['tick_ms_mean'])} ms, {number(report['ours'])} ms", ""],
    ]
    for case in report["cases"]:
        rows.append(
            [
                f"ten times {number(case['bodies'])} bodies, on one thread",
                times(case["growth"]),
                at_most(case["growth"], 12),
            ]
        )
    return [Table(MEASURES, rows)]


def cluster(report: Report) -> Section:
    corner = cases_with(report, "worst_over_mean")[0]
    seconds = corner["seconds_until_under_1.3_for_good"]
    is_even = corner["last_over_mean"] < 1.3
    power = report["border_bytes_exponent"]
    rows = [
        [
            f"a tick of {number(report['units'])} units: two workers, one",
            f"{number(report['ours'])} ms, {number(report['peer'])} ms: {times(report['ratio'])}",
            at_least(report["ratio"], 1.5),
        ],
        [
            "the power of the units by which border bytes grow",
            number(power),
            judged("nearer the border's 0.5 than the area's 1", power < 0.75),
        ],
        [
            "all load in one corner: the busiest of four workers is back under 1.3 times the mean",
            f"after {number(seconds)} s, from {times(corner['worst_over_mean'])}"
            if is_even
            else f"not in {number(corner['seconds_watched'])} s",
            judged("within 30 s", is_even and seconds <= 30),
        ],
    ]
    traffic = ("border_bytes_per_tick", "letter_bytes_per_tick", "loan_bytes_per_tick")
    runs = [
        [case["name"], number(case["ms_per_tick"]), *(number(case[kind]) if kind in case else "" for kind in traffic)]
        for case in cases_with(report, "ms_per_tick")
    ]
    return [
        Table(MEASURES, rows),
        Table(("run", "ms a tick", "bytes a tick: borders", "far messages", "loans"), runs),
        Plot("Border bytes a tick", [(case["name"], case[traffic[0]]) for case in cases_with(report, traffic[0])]),
    ]
