"""Runs one benchmark, and notes when and on what."""

import datetime
import json
import os
import platform
import re
import subprocess
import time
from pathlib import Path
from typing import TypedDict

from .parts import Report

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/release/myriad"
# Other programs that take more of a core than this are mentioned under the table.
IDLE_CORES = 0.5


class Failure(Exception):
    pass


class Result(TypedDict):
    date: str
    machine: str
    seconds: int
    shared: bool
    report: Report


def output_of(*words: str | Path) -> str:
    done = subprocess.run(words, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, words))} ended with {done.returncode}")
    return done.stdout


def this_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    compiler = re.findall(r"CMAKE_CXX_COMPILER:\w+=(.*)", (PROGRAM.parent / "CMakeCache.txt").read_text())[0]
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {gigabytes:.0f} GB, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}, "
        f"{Path(compiler).resolve().name.removeprefix(platform.machine() + '-linux-gnu-')}"
    )


def busy_seconds() -> float:
    return sum(map(int, Path("/proc/stat").read_text().split()[1:4])) / os.sysconf("SC_CLK_TCK")


def others_are_busy() -> bool:
    """Asked while no benchmark runs, since a browser's processes cannot be told from other programs."""
    before = busy_seconds()
    time.sleep(0.5)
    return (busy_seconds() - before) / 0.5 > IDLE_CORES


def bots_in_a_battle(brief: bool) -> Report:
    modes = {"default": [], "streamed": ["--delivery", "streamed"], "open fog": ["--fog", "open"]}
    report = {mode: bots_on_a_server(flags, 1 if brief else 60) for mode, flags in modes.items()}
    for mode, flags in {} if brief else modes.items():
        report[f"{mode}, 10,000 units"] = bots_on_a_server([*flags, "--units", "10000"], 40)
    return report


def bots_on_a_server(flags: list[str], seconds: int) -> Report:
    words = [PROGRAM, "serve", "--json", "--port", "0", "--scenario", "battle", *flags]
    # Its log is a line for each bot that comes and goes.
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address = server.stdout.readline() if server.stdout else b""
            if not address:
                raise Failure("its server did not start; to see why, run ./run serve --scenario battle")
            url = f"ws://127.0.0.1:{json.loads(address)['port']}/ws"
            return json.loads(output_of(PROGRAM, "bots", "--json", "--url", url, "--count", "10", "--seconds", str(seconds)))
        finally:
            server.terminate()


def measure(name: str, brief: bool, data: str | None) -> Result:
    shared = brief or others_are_busy()
    began = time.monotonic()
    flags = ["--short"] * brief + (["--data", data] if data else [])
    report = (
        bots_in_a_battle(brief) if name == "bots" else json.loads(output_of(PROGRAM, "bench", name, "--json", *flags))
    )
    seconds = time.monotonic() - began
    return {
        "date": datetime.date.today().isoformat(),
        "machine": this_machine(),
        "seconds": round(seconds),
        "shared": shared or others_are_busy(),
        "report": report,
    }
