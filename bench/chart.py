"""Draws the totals of saved results as one SVG: `python -m bench.chart`, or `make chart`."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

from bench import data
from bench.engines import OURS
from bench.report import duration

_TITLES = {
    "tpch": "TPC-H",
    "tpcds": "TPC-DS",
    "web": "Web analytics",
    "spark-tpch": "TPC-H in Spark",
    "spark-tpcds": "TPC-DS in Spark",
}
_ENGINES = {
    OURS: "Fuseline",
    "duckdb": "DuckDB",
    "polars": "Polars",
    "datafusion": "DataFusion",
    "spark": "Spark",
    "comet": "Comet",
}

_WIDTH, _MARGIN, _LINE, _GAP = 720, 20, 24, 16
_BAR_LEFT, _BAR_WIDTH, _BAR_HEIGHT = 110, 470, 16

# It has a background of its own, because a page's theme need not be the one that the browser prefers.
_STYLE = """
text { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.title { font-size: 15px; font-weight: 600 }
.note { font-size: 12px; fill: #59636e }
.ground { fill: #ffffff }
.peer { fill: #9aa4af }
.ours { fill: #1f7ae0 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .note { fill: #9aa4af }
  .ground { fill: #0d1117 }
  .peer { fill: #656c76 }
  .ours { fill: #4493f8 }
}
"""


@dataclass(frozen=True)
class Run:
    """What a chart needs of one file of results."""

    path: Path
    suite: str
    scale: float
    time: str
    machine: str
    figures: list[dict[str, float]]  # of each query, by engine

    @classmethod
    def read(cls, path: Path) -> "Run":
        """Leaves out the variants."""
        saved = json.loads(path.read_text())
        figures = [
            {e: result["figure"] for e, result in workload["engines"].items() if e in _ENGINES and result["figure"]}
            for workload in saved["workloads"].values()
        ]
        machine = f"{saved['threads']} threads of {saved['processor']}"
        return cls(path, saved["suite"], saved["scale"], saved["time"], machine, figures)

    def common(self) -> list[dict[str, float]]:
        """Returns the figures of the queries that every engine answered, but for an engine that answered none."""
        engines = {OURS}.union(*self.figures)
        return [row for row in self.figures if row.keys() == engines and len(row) > 1]


def latest(runs: list[Run]) -> list[Run]:
    """Returns a run of each suite that has one with a peer. One that was narrowed or cut short yields to a whole."""

    def rank(run: Run) -> tuple[int, str]:
        return sum(OURS in row for row in run.figures), run.time

    best = {run.suite: run for run in sorted(runs, key=rank) if run.common()}
    return [best[suite] for suite in _TITLES if suite in best]


def draw(runs: list[Run]) -> str:
    """Returns the SVG, with a panel for each run."""
    shapes, top = [], _MARGIN
    for run in runs:
        for line in _panel(run):
            shapes.append(f'<g transform="translate(0 {top})">{line}</g>')
            top += _LINE
        top += _GAP

    for machine in dict.fromkeys(run.machine for run in runs):
        note = _text(_MARGIN, f"Total time on {machine}. Shorter is better.", 'class="note"')
        shapes.append(f'<g transform="translate(0 {top})">{note}</g>')
        top += _LINE

    height = top + _MARGIN // 2
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
            f'viewBox="0 0 {_WIDTH} {height}" role="img">',
            "<title>The total time of Fuseline and its peers</title>",
            f"<style>{_STYLE}</style>",
            f'<rect class="ground" width="{_WIDTH}" height="{height}" rx="8"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _panel(run: Run) -> Iterator[str]:
    """Yields the title and then the bars, the shortest first."""
    common = run.common()
    count = f"{len(common)}" if len(common) == len(run.figures) else f"{len(common)} of {len(run.figures)}"
    yield _text(_MARGIN, f"{_TITLES[run.suite]}, scale {run.scale:g}, {count} queries", 'class="title"')

    totals = {engine: sum(row[engine] for row in common) for engine in common[0]}
    for engine, total in sorted(totals.items(), key=lambda item: item[1]):
        width = max(1, round(_BAR_WIDTH * total / max(totals.values())))
        kind, ratio = (
            ("ours", "") if engine == OURS else ("peer", f" ({total / totals[OURS]:.1f}\N{MULTIPLICATION SIGN})")
        )
        yield (
            _text(_BAR_LEFT - 8, _ENGINES[engine], 'text-anchor="end"')
            + f'<rect class="{kind}" x="{_BAR_LEFT}" width="{width}" height="{_BAR_HEIGHT}" rx="2"/>'
            + _text(_BAR_LEFT + width + 8, duration(total) + ratio)
        )


def _text(left: int, words: str, attributes: str = "") -> str:
    return f'<text x="{left}" y="{_BAR_HEIGHT - 3}" {attributes}>{escape(words)}</text>'


def main(arguments: list[str]) -> None:
    """Writes the chart, and says which results it shows."""
    parser = argparse.ArgumentParser(prog="python -m bench.chart", description="Draws the totals of the latest runs.")
    parser.add_argument(
        "results", type=Path, nargs="*", help="the files to choose among; by default all in .build/bench"
    )
    parser.add_argument("--output", type=Path, default=data.BUILD.parent / "docs" / "benchmarks.svg")
    options = parser.parse_args(arguments)

    runs = latest([Run.read(path) for path in options.results or (data.BUILD / "bench").glob("*.json")])
    if not runs:
        sys.exit(f"There are no results beside a peer for any of {', '.join(_TITLES)}. Run `make bench` first.")

    options.output.write_text(draw(runs), encoding="utf-8")
    print(*(run.path for run in runs), f"Drawn in {options.output}", sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
