#!/usr/bin/env python3
"""tidy.py JOBS FILE...: clang-tidy for tools/lint, skipping each file that has passed with the same inputs."""

import functools
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "myriad" / "tidy"


def compile_commands():
    """By source file. One that both builds compile is checked with its native flags."""
    builds = [ROOT / "build" / preset / "compile_commands.json" for preset in ("wasm", "lint")]
    return {Path(entry["file"]): entry for build in builds for entry in json.loads(build.read_text())}


def inputs_by_source(commands, jobs):
    """Every file that each source reads. A source that cannot be preprocessed is left out."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(list(commands.values()), database)
        database.flush()
        scan = ["clang-scan-deps-19", "-format=experimental-full", f"-j={jobs}", "-compilation-database", database.name]
        found = json.loads(subprocess.run(scan, capture_output=True, check=False).stdout)
    units = (command for unit in found["translation-units"] for command in unit["commands"])
    return {Path(unit["input-file"]): {os.path.normpath(name) for name in unit["file-deps"]} for unit in units}


@functools.cache
def digest(name):
    return hashlib.sha256(Path(name).read_bytes()).hexdigest()


@functools.cache
def tidy_version():
    return subprocess.check_output(["clang-tidy-19", "--version"], text=True)


def pass_marker(source, command, inputs):
    settings = [str(folder / ".clang-tidy") for folder in source.parents if (folder / ".clang-tidy").exists()]
    lines = [tidy_version(), command, *(f"{name} {digest(name)}" for name in [*inputs, *settings])]
    return PASSED / hashlib.sha256("\n".join(sorted(line.replace(str(ROOT), "") for line in lines)).encode()).hexdigest()


def check(source, entry, marker):
    start = time.monotonic()
    tidy = ["clang-tidy-19", "--quiet", "-p", entry["directory"], source]
    result = subprocess.run(tidy, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    passed = result.returncode == 0
    heading = f"{time.monotonic() - start:5.1f} s  {source.relative_to(ROOT)}\n"
    print(heading if passed else heading + result.stdout, end="", flush=True)
    if passed and marker:
        marker.touch()
    return passed


def main(jobs, files):
    commands = compile_commands()
    inputs = inputs_by_source(commands, jobs)
    sources = {file for file in files if file in commands}
    strays = []
    for file in sorted(files - sources):
        # A header is checked through a source that includes it.
        readers = [source for source in inputs if str(file) in inputs[source]]
        if not readers:
            strays.append(file)
            print(f"{file.relative_to(ROOT)}: no target compiles or includes it, so it cannot be checked")
        elif sources.isdisjoint(readers):
            sources.add(min(readers, key=lambda source: len(inputs[source])))

    PASSED.mkdir(parents=True, exist_ok=True)
    work = []
    for source in sorted(sources, key=lambda source: -len(inputs.get(source, ()))):
        marker = pass_marker(source, commands[source]["command"], inputs[source]) if source in inputs else None
        if not (marker and marker.exists()):
            work.append((source, commands[source], marker))
    with ThreadPoolExecutor(jobs) as pool:
        failed = list(pool.map(lambda item: check(*item), work)).count(False)
    print(f"clang-tidy: {len(work)} checked, {failed} failed, {len(sources) - len(work)} unchanged")
    return 1 if failed or strays else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), {ROOT / name for name in sys.argv[2:]}))
