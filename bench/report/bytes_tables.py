"""The sections about what a client is sent."""

from .parts import MEASURES, Plot, Report, Section, Table, cases_with, number, percent, times

CAUSES = ("messages", "entries", "corrections", "streamed")


def against_peers(title: str, bars: list[tuple[str, float]]) -> Section:
    """The first bar is ours."""
    (_, ours), *peers = bars
    rows = [[name, number(peer), times(peer / ours)] for name, peer in peers]
    return [Table((title, "B/s", "Relative to Myriad"), [["Myriad", number(ours), ""], *rows]), Plot(title, bars)]


def bandwidth(report: Report) -> Section:
    small, *large = report["cases"]
    ours = report["ours"]
    bars = [
        ("Myriad", ours),
        ("@colyseus/schema, orders and health only", report["peer"]),
        ("@colyseus/schema, with positions", report["peer_with_positions"]),
    ]
    causes = ", ".join(f"{cause} {number(small[f'{cause}_bytes_s'])}" for cause in CAUSES)
    battles = [
        [
            case["name"],
            *(number(case[figure]) for figure in ("units_known", "mean_client_bytes_s", "busiest_client_bytes_s")),
            *(number(case[f"{cause}_bytes_s"]) for cause in CAUSES),
            f"{number(case['backfills'])}, by {number(case['last_backfilled_s'])} s" if case["backfills"] else "",
        ]
        for case in large
    ]
    heads = ("Battle", "Units known", "Mean B/s", "Busiest B/s", *map(str.capitalize, CAUSES), "Backfills finished")
    return [
        *against_peers("Bytes per second to one client in a battle of 1,000 units", bars),
        f"The busiest of the ten clients receives {percent(small['busiest_client_bytes_s'] / ours - 1)} more than this "
        f"one. On average, a client knows {number(small['units_known'])} units, and its B/s by cause are: {causes}.",
        Table(heads, battles),
    ]


def bots(report: Report) -> Section:
    """What open fog costs is given once, by `bandwidth`."""
    strict = report["strict"]
    rows = [
        ["Bandwidth per client, with strict fog", f"{number(strict['bytes_per_client_second'])} B/s"],
        ["Units known per client, with strict fog", number(strict["units_known_mean"])],
        *(
            [f"Checksums that failed, with {fog} fog", f"{number(run['mismatches'])} of {number(run['checksums'])}"]
            for fog, run in report.items()
        ),
    ]
    return [Table(MEASURES, rows)]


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
