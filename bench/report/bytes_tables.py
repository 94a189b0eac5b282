"""The sections about what a client is sent."""

from .parts import Plot, Report, Section, Table, at_least, at_most, cases_with, judged, number, times


def bandwidth(report: Report) -> Section:
    battles = [
        [
            case["name"],
            *(number(case[figure]) for figure in ("units_known", "mean_client_bytes_s", "busiest_client_bytes_s")),
            ", ".join(number(case[f"{cause}_bytes_s"]) for cause in ("messages", "entries", "corrections", "streamed")),
            f"{number(case['backfills'])}, by {number(case['last_backfilled_s'])} s" if case["backfills"] else "",
            at_most(case["mean_client_bytes_s"], 350 if place == 0 else 3000),
        ]
        for place, case in enumerate(report["cases"])
    ]
    peers = [
        ("@colyseus/schema, orders and health only", report["peer"], 10),
        ("@colyseus/schema, with positions", report["peer_with_positions"], 50),
    ]
    ours = report["ours"]
    return [
        Table(
            (
                "battle",
                "units known",
                "B/s, mean",
                "busiest",
                "messages, entries, corrections, streamed",
                "backfills ended",
                "target",
            ),
            battles,
        ),
        Table(
            (f"the first client's view, {number(ours)} B/s of ours", "B/s", "against ours", "target"),
            [[name, number(peer), times(peer / ours), at_least(peer / ours, least)] for name, peer, least in peers],
        ),
        Plot("Bytes a second to one client in a battle of 1,000", [("Myriad", ours), *(peer[:2] for peer in peers)]),
    ]


def bots(report: Report) -> Section:
    rows = [
        [
            f"`--fog {fog}`",
            number(run["units_known_mean"]),
            number(run["bytes_per_client_second"]),
            f"{number(run['mismatches'])} of {number(run['checksums'])}",
            judged("none fail", run["mismatches"] == 0),
        ]
        for fog, run in report.items()
    ]
    return [Table(("server", "units known", "B/s a client", "checksums that failed", "target"), rows)]


def lockstep(report: Report) -> Section:
    figures = ("players", "entities_mean", "ours", "peer", "busiest_upload_bytes_s", "opening_bytes")
    heads = ("players", "entities", "B/s down", "with units named by id", "B/s up", "bytes of the opening")
    return [Table(heads, [[number(report[figure]) for figure in figures]])]


def stream(report: Report) -> Section:
    def pair(case: Report, first: str, second: str) -> str:
        return f"{number(case[first])}, {number(case[second])}"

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
    peers = [
        ("@colyseus/schema, on every tick", report["peer"]),
        ("@colyseus/schema, at our slices' rates", report["peer_at_slice_rates"]),
    ]
    return [
        Table(
            (
                "case",
                "objects, ships",
                "B/s each",
                "error at the 99th: all, ships",
                "age, s: mean, 99th",
                "tick, ms: mean, 99th",
            ),
            viewers,
        ),
        Table(
            ("the one viewer's objects", "B/s", "against ours"),
            [[name, number(peer), times(peer / report["ours"])] for name, peer in peers],
        ),
        Plot("Bytes a second to one camera in space", [("Myriad", report["ours"]), *peers]),
        Table(("distance", "objects", "updates a second: ceiling, measured", "error: mean, 99th"), slices),
    ]
