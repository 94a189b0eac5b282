"""Writes results into the documents, between `<!-- bench NAME -->` and `<!-- end -->`. All else is left as it is."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from .catalogue import SECTIONS
from .headlines import HEADLINES
from .measuring import Failure, Result
from .parts import Plot, Table
from .plot import as_svg, in_words

PERFORMANCE = "docs/performance.md"
README = "README.md"


def line_of(cells: Iterable[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def table_of(heads: Sequence[str], lines: Iterable[str]) -> str:
    return "\n".join([line_of(heads), "|---" * len(heads) + "|", *lines])


def with_block(file: Path, name: str, block: str) -> None:
    markers = re.compile(rf"(<!-- bench {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    text, count = markers.subn(lambda found: f"{found[1]}\n{block}\n\n{found[2]}", file.read_text("utf-8"))
    if count != 1:
        raise Failure(
            f"{file}: found {count} places for {name}; it needs one <!-- bench {name} --> and its <!-- end -->"
        )
    file.write_text(text, "utf-8")


def write_section(folder: Path, name: str, result: Result) -> None:
    try:
        section = SECTIONS[name](result["report"])
    except KeyError as figure:
        raise Failure(f"its report has no figure {figure}; run it again, or change its table in bench/report") from None
    paragraphs = []
    for part in section:
        if isinstance(part, Table):
            paragraphs.append(table_of(part.heads, map(line_of, part.rows)))
        elif isinstance(part, Plot):
            (folder / "docs/plots").mkdir(exist_ok=True)
            (folder / f"docs/plots/{name}.svg").write_text(as_svg(part), "utf-8")
            paragraphs.append(f"![{in_words(part)}](plots/{name}.svg)")
        else:
            paragraphs.append(part)
    shared = ", while other programs were busy" if result["shared"] else ""
    paragraphs.append(
        f"*Measured on {result['date']}{shared}: {result['machine']}. The run took {result['seconds']} s.*"
    )
    with_block(folder / PERFORMANCE, name, "\n\n".join(paragraphs))


def write_headlines(folder: Path, results: dict[str, Result]) -> None:
    """A row whose benchmark has no result stays as it is."""
    old_lines = (folder / README).read_text("utf-8").splitlines()
    lines = []
    for label, (name, cells) in HEADLINES.items():
        if name in results:
            lines.append(line_of([label, *cells(results[name]["report"])]))
        else:
            lines += [line for line in old_lines if line.startswith(line_of([label]))]
    with_block(folder / README, "headlines", table_of(("Measurement", "Myriad", "Compared with"), lines))
