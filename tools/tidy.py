#!/usr/bin/env python3
"""tidy.py JOBS FILE...: clang-tidy for tools/lint, skipping each file that has passed with the same inputs."""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "myriad" / "tidy"
MOST_PER_RUN = 48


def compile_commands():
    """By source file. One that both builds compile is checked with its native flags."""
    builds = [ROOT / "build" / preset / "compile_commands.json" for preset in ("wasm", "lint")]
    return {Path(entry["file"]): entry for build in builds for entry in json.loads(build.read_text())}


def inputs_by_source(commands, jobs):
    """Every file that each source reads. A source that cannot be preprocessed is left out."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(list(commands.values()), database)
        database.flush()
        scan = ["clang-scan-deps-19", "-format=experimental-full", "-j", str(jobs), "-compilation-database", database.name]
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


def run_tidy(sources, build):
    """Checks the sources as one translation unit. Returns the complaints, or None if there are none."""
    start = time.monotonic()
    others = [f"--extra-arg=-include{source}" for source in sources[1:]]
    if others:
        others.append("--checks=-bugprone-suspicious-include")
    tidy = ["clang-tidy-19", "--quiet", "-p", build, *others, sources[0]]
    result = subprocess.run(tidy, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    print(f"{time.monotonic() - start:5.1f} s ", *(source.relative_to(ROOT) for source in sources), flush=True)
    return result.stdout if result.returncode else None


def check(sources, build):
    """Returns the sources that pass.

    Nearly all of clang-tidy's time goes on library headers, so sources with the same flags share one run. Their
    private names may clash there, so only a run of one source can fail it.
    """
    complaints = run_tidy(sources, build)
    if complaints is None:
        return sources
    if len(sources) == 1:
        print(complaints, end="", flush=True)
        return []
    blamed = [source for source in sources if re.search(rf"{re.escape(str(source))}:[\d:]+ error", complaints)]
    rest = [source for source in sources if source not in blamed]
    retries = [[source] for source in blamed or sources] + ([rest] if blamed and rest else [])
    return [source for retry in retries for source in check(retry, build)]


def batches(sources, commands):
    by_flags = {}
    for source in sorted(sources):
        by_flags.setdefault(commands[source]["command"].split(" -o ")[0] + str(source.parent), []).append(source)
    groups = [group[at : at + MOST_PER_RUN] for group in by_flags.values() for at in range(0, len(group), MOST_PER_RUN)]
    return sorted(groups, key=len, reverse=True)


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
    markers = {source: pass_marker(source, commands[source]["command"], inputs[source]) for source in sources & inputs.keys()}
    changed = {source for source in sources if source not in markers or not markers[source].exists()}
    failed = set(changed)
    with ThreadPoolExecutor(jobs) as pool:
        for passed in pool.map(lambda batch: check(batch, commands[batch[0]]["directory"]), batches(changed, commands)):
            failed.difference_update(passed)
            for source in markers.keys() & passed:
                markers[source].touch()
    print(f"clang-tidy: {len(changed)} checked, {len(failed)} failed, {len(sources - changed)} unchanged")
    return 1 if failed or strays else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), {ROOT / name for name in sys.argv[2:]}))
