"""The sections about what a client is sent."""

from .parts import MEASURES, Plot, Report, Section, Table, cases_with, number, times

CAUSES = ("messages", "entries", "corrections")


def against_peers(title: str, bars: list[tuple[str, float]]) -> Section:
    """The first bar is ours."""
    (_, ours), *peers = bars
    rows = [[name, number(peer), times(peer / ours)] for name, peer in peers]
    return [Table((title, "B/s", "Relative to Myriad"), [["Myriad", number(ours), ""], *rows]), Plot(title, bars)]


def enforced_fog_table(cases: list[Report]) -> Table:
    figures = {
        "Mean B/s": "mean_client_bytes_s",
        "Busiest B/s": "busiest_client_bytes_s",
        "In sight": "in_sight",
        "Predicted": "units_predicted",
        "Error, p99": "error_tiles_p99",
        "Error at rest": "resting_error_tiles_most",
        "Fastest drawn": "fastest_drawn_speeds",
        "Packets cut short": "packets_held_back",
    }
    rows = [[case["name"], *(number(case[figure]) for figure in figures.values())] for case in cases]
    return Table(("With fog enforced", *figures), rows)


def open_fog_table(cases: list[Report]) -> Table:
    rows = [
        [
            case["name"].removeprefix("open fog, "),
            *(number(case[figure]) for figure in ("mean_client_bytes_s", "busiest_client_bytes_s", "units_known")),
            *(number(case[f"{cause}_bytes_s"]) for cause in CAUSES),
            f"{number(case['joined_within_s'])} s" if "joined_within_s" in case else "",
        ]
        for case in cases
    ]
    heads = ("With open fog", "Mean B/s", "Busiest B/s", "Units known", *map(str.capitalize, CAUSES), "Joined within")
    return Table(heads, rows)


def bandwidth(report: Report) -> Section:
    bars = [
        ("Myriad", report["ours"]),
        ("@colyseus/schema, without targets and strikes", report["peer_without_strikes"]),
        ("@colyseus/schema, with the same facts", report["peer"]),
    ]
    enforced = cases_with(report, "in_sight")
    (small,) = cases_with(report, "peer_orders_only")
    return [
        *against_peers("Bytes per second to one client in a battle of 1,000 units", bars),
        enforced_fog_table(enforced),
        f"Units drawn inside a wall: {number(sum(case['drawn_in_walls'] for case in enforced))}. "
        f"Strikes, deaths, health or sightings late or lost: "
        f"{number(sum(case['facts_late_or_lost'] for case in enforced))}.",
        open_fog_table(cases_with(report, "messages_bytes_s")),
        f"For the units that the first client knows under open fog, it is sent {number(small['first_client_bytes_s'])} "
        f"B/s. @colyseus/schema sends {number(small['peer_orders_only'])} with orders and health only, and "
        f"{number(small['peer_with_positions'])} with positions.",
    ]


def bots(report: Report) -> Section:
    rows = [
        [
            mode,
            number(run["bytes_per_client_second"]),
            number(run["units_known_mean"]),
            f"{number(run['ack_ms_p99'])} ms",
            f"{number(run['mismatches'])} of {number(run['checksums'])}",
        ]
        for mode, run in report.items()
    ]
    return [Table(("Mode", "B/s per client", "Units known", "Acknowledged, p99", "Checksums that failed"), rows)]


def viewers(report: Report) -> Section:
    figures = ("default_us", "streamed_us", "open_fog_us")
    late_figures = ("mean_ms", "slowest_ms", "last_second_ms")

    def rows(names: tuple[str, ...]) -> list[list[str]]:
        cases = [case for case in report["cases"] if names[0] in case]
        return [[case["name"], *(number(case[name]) for name in names)] for case in cases]

    late = Table(("ms for a whole tick, with 10,000 units", "Mean", "Slowest", "After two minutes"), rows(late_figures))
    return [Table(("µs for each viewer and tick", "Default", "Streamed", "Open fog"), rows(figures)), late]


def lockstep(report: Report) -> Section:
    rows = [
        ["Players", number(report["players"])],
        ["Entities", number(report["entities_mean"])],
        ["Download", f"{number(report['ours'])} B/s"],
        ["Download, with a plain relay", f"{number(report['peer'])} B/s"],
        ["Upload", f"{number(report['busiest_upload_bytes_s'])} B/s"],
        ["Initial download", f"{number(report['opening_bytes'])} bytes"],
    ]
    return [Table(MEASURES, rows)]


def stream(report: Report) -> Section:
    def pair(case: Report, first: str, second: str) -> str:
        return f"{number(case[first])} / {number(case[second])}"

    viewers = [
        [
            case["name"],
            pair(case, "objects", "ships"),
            number(case["bytes_s"]),
            pair(case, "error_px_p99", "ship_error_px_p99"),
            pair(case, "age_s_mean", "age_s_p99"),
            pair(case, "tick_ms_mean", "tick_ms_p99"),
        ]
        for case in cases_with(report, "viewers")
    ]
    slices = [
        [
            case["name"],
            number(case["objects"]),
            pair(case, "most_updates_s", "updates_s"),
            pair(case, "error_px_mean", "error_px_p99"),
        ]
        for case in cases_with(report, "updates_s")
    ]
    bars = [
        ("Myriad", report["ours"]),
        ("@colyseus/schema, at the slices' update rates", report["peer_at_slice_rates"]),
        ("@colyseus/schema, on every tick", report["peer"]),
    ]
    heads = (
        "Case",
        "Objects / ships",
        "B/s per viewer",
        "p99 error, px: all / ships",
        "Age, s: mean / p99",
        "Tick, ms: mean / p99",
    )
    return [
        Table(heads, viewers),
        *against_peers("Bytes per second to the single viewer", bars),
        Table(("Depth slice", "Objects", "Updates per second: limit / measured", "Error, px: mean / p99"), slices),
    ]
