"""A suite's results, as a table for people and as JSON."""

import dataclasses
import datetime
import json
import platform
import re
import statistics
import sys
from pathlib import Path

from bench.engines import OURS, THREADS
from bench.measure import Measurement
from bench.suite import Figures, Leaner, Suite, Workload

_CELL = 14


class Report:
    """Prints and saves each figure as it arrives, and prints what can be said of them all at the end."""

    def __init__(self, name: str, suite: Suite, scale: float, peers: list[str], folder: Path) -> None:
        self._name, self._suite, self._scale = name, suite, scale
        self._peers = [peer for peer in peers if any(workload.done_by(peer) for workload in suite.workloads)]
        self._width = max(len("geometric mean"), *(len(workload.name) for workload in suite.workloads))
        self._results: dict[str, dict[str, Measurement]] = {}
        self._time = datetime.datetime.now(datetime.timezone.utc)
        self._path = folder / f"{name}-sf{scale:g}-{self._time:%Y%m%d-%H%M%S}.json"

        print(f"\n{name}, at scale {scale:g}, with {THREADS} threads of {_processor()}\n")
        self._print_row("", [OURS, *self._peers, *(f"vs {peer}" for peer in self._peers)])

    def add(self, workload: Workload, engine: str, result: Measurement) -> None:
        """Takes one measurement. Ours ends a row, where a ratio is the peer's figure over ours, so more is better."""
        results = self._results.setdefault(workload.name, {})
        results[engine] = result
        self._save()

        if engine != OURS:
            if self._suite.method.one_by_one:
                print(f"  {engine}, {workload.name}: {_cell(result, workload.unit)}", file=sys.stderr, flush=True)
            return

        figures = self._figures()[workload.name]
        cells = [_cell(results.get(engine), workload.unit) for engine in (OURS, *self._peers)]
        ratios = [f"{figures[p] / figures[OURS]:.2f}x" if {p, OURS} <= figures.keys() else "" for p in self._peers]
        self._print_row(workload.name, cells + ratios)

    def finish(self) -> None:
        """Prints the totals, the targets, what went wrong and the versions."""
        if self._suite.totaled:
            self._print_totals()
        if any(isinstance(target, Leaner) for target in self._suite.targets):
            self._print_peaks()

        print()
        for target in self._targets():
            print(f"{'met   ' if target['met'] else 'MISSED'} {target['ratio']:7.2f}x  {target['target']}")

        for name, results in self._results.items():
            for engine, result in results.items():
                if trouble := result.error or result.difference:
                    print(f"{name}: {engine} {'failed' if result.error else 'differs'}: {trouble}")

        if unchecked := [name for name, results in self._results.items() if not results[OURS].compared]:
            print(f"No peer's answer was compared in {len(unchecked)} of {len(self._results)} workloads.")
        print(", ".join(f"{engine} {version}" for engine, version in self._versions().items()))
        print(f"Saved in {self._path}")

    def _save(self) -> None:
        units = {workload.name: workload.unit for workload in self._suite.workloads}
        document = {
            "suite": self._name,
            "scale": self._scale,
            "time": self._time.isoformat(timespec="seconds"),
            "processor": _processor(),
            "threads": THREADS,
            "versions": self._versions(),
            "targets": self._targets(),
            "workloads": {
                name: {"unit": units[name], "engines": {e: dataclasses.asdict(r) for e, r in results.items()}}
                for name, results in self._results.items()
            },
        }

        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_text(json.dumps(document, indent=1) + "\n")

    def we_were_right(self) -> bool:
        """Reports whether Fuseline and the variants answered everything, and as was expected."""
        return not any(
            result.error or result.difference
            for workload in self._suite.workloads
            for engine, result in self._results[workload.name].items()
            if engine not in workload.peers
        )

    def _figures(self) -> Figures:
        return {
            name: {engine: result.figure for engine, result in results.items() if result.figure is not None}
            for name, results in self._results.items()
        }

    def _peaks(self) -> Figures:
        return {
            name: {engine: result.peak_megabytes for engine, result in results.items() if result.peak_megabytes}
            for name, results in self._results.items()
        }

    def _targets(self) -> list[dict[str, object]]:
        verdicts: list[dict[str, object]] = []
        for target in self._suite.targets:
            try:
                ratio = target.ratio(self._peaks() if isinstance(target, Leaner) else self._figures())
            except KeyError:  # one of its workloads or peers was left out, or failed
                continue
            verdicts.append({"target": str(target), "ratio": ratio, "met": target.is_met(ratio)})
        return verdicts

    def _versions(self) -> dict[str, str]:
        found = {e: r.version for results in self._results.values() for e, r in results.items() if r.version}
        return {**dict(reversed(found.items())), "python": platform.python_version()}

    def _print_totals(self) -> None:
        engines = (OURS, *self._peers)
        common = [figures for figures in self._figures().values() if figures.keys() >= set(engines)]
        if not common:
            return

        for label, combine in (f"total of {len(common)}", sum), ("geometric mean", statistics.geometric_mean):
            totals = {engine: combine([figures[engine] for figures in common]) for engine in engines}
            ratios = [f"{totals[peer] / totals[OURS]:.2f}x" for peer in self._peers]
            self._print_row(label, [duration(totals[engine]) for engine in engines] + ratios)

    def _print_peaks(self) -> None:
        engines = (OURS, *self._peers)
        peaks = {engine: max(row.get(engine, 0) for row in self._peaks().values()) for engine in engines}
        if peaks[OURS]:
            cells = [f"{peaks[engine]:.0f} MB" if peaks[engine] else "" for engine in engines]
            ratios = [f"{peaks[peer] / peaks[OURS]:.2f}x" if peaks[peer] else "" for peer in self._peers]
            self._print_row("peak memory", cells + ratios)

    def _print_row(self, label: str, cells: list[str]) -> None:
        print((label.ljust(self._width) + "".join(cell.rjust(_CELL) for cell in cells)).rstrip(), flush=True)


def _cell(result: Measurement | None, unit: str) -> str:
    if result is None:
        return ""
    if result.figure is None:
        return "failed" if result.error else "differs" if result.difference else "answered"

    text = duration(result.figure) if unit == "s" else f"{result.figure:.0f} {unit}"
    return f">{text}" if result.stopped else f"({text})" if result.difference else text


def duration(seconds: float) -> str:
    """Returns a time with its unit."""
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _processor() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return str(names[0]) if names else platform.machine()
