"""What a suite is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pyarrow as pa

from bench.engines import ENGINES, OURS, Engine, Udf

Tables = Mapping[str, Path]
Work = Callable[[], pa.Table | None]

# A workload's figure for each engine, under the workload's name.
Figures = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Workload:
    """A query, timed from its text to its last row. A subclass may do other work."""

    name: str
    sql: str = ""
    tables: Callable[[], Tables] = dict  # generates the files if they are missing
    peers: Sequence[str] = ("duckdb", "polars")
    in_memory: bool = False
    udfs: Sequence[Udf] = ()
    unit: Literal["s", "MB"] = "s"  # the time of a run, or the most memory that the process ever had
    expected: Callable[[], pa.Table] | None = None  # the answer, if it is known without a peer
    patience: float | None = None  # the seconds after which a peer's first run is stopped
    variants: Mapping[str, "Workload"] = field(default_factory=dict)  # they have this answer, unless they expect one

    def done_by(self, engine: str) -> "Workload | None":
        """Returns what is done under the name of an engine or of a variant, if anything is."""
        return self if engine == OURS or engine in self.peers else self.variants.get(engine)

    def start(self, engine: str) -> Engine:
        """Returns the engine that goes by a name in this workload."""
        return ENGINES[engine]()

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        """Does what is not measured, and returns what is."""
        for name, path in tables.items():
            engine.add_table(name, path, in_memory=self.in_memory)
        for udf in self.udfs:
            engine.add_udf(udf)
        return lambda: self.work(engine)

    def work(self, engine: Engine) -> pa.Table | None:
        """Does the work once."""
        return engine.collect(self.sql)

    def answer(self, engine: Engine, work: Work) -> pa.Table:
        """Does the work for the first time, and returns its answer."""
        return work()

    def seconds(self, elapsed: float, result: pa.Table | None) -> float:
        """Returns the figure of a run whose unit is seconds."""
        return elapsed


@dataclass(frozen=True)
class Faster:
    """The target of beating the fastest of some peers by a factor."""

    workload: str
    than: Sequence[str]
    factor: float

    def __str__(self) -> str:
        return f"{self.workload}: at least {self.factor:.3g}x as fast as {' and '.join(self.than)}"

    def ratio(self, figures: Figures) -> float:
        """Raises KeyError if a figure is missing."""
        return min(figures[self.workload][peer] for peer in self.than) / figures[self.workload][OURS]

    def is_met(self, ratio: float) -> bool:
        return ratio >= self.factor


@dataclass(frozen=True)
class FasterInTotal:
    """The target of beating the fastest of some peers by a factor, over all the workloads together."""

    than: Sequence[str]
    factor: float

    def __str__(self) -> str:
        return f"in total: at least {self.factor:.3g}x as fast as {' and '.join(self.than)}"

    def ratio(self, figures: Figures) -> float:
        """Leaves what a peer failed at out of its total, and of ours beside it. Raises KeyError if that is all."""

        def against(peer: str) -> float:
            rows = [row for row in figures.values() if peer in row] or list(figures.values())
            return sum(row[peer] for row in rows) / sum(row[OURS] for row in rows)

        return min(map(against, self.than))

    def is_met(self, ratio: float) -> bool:
        return ratio >= self.factor


class FasterAtEach(FasterInTotal):
    """The same, in the workload where we do worst."""

    def __str__(self) -> str:
        return f"every workload: at least {self.factor:.3g}x as fast as {' and '.join(self.than)}"

    def ratio(self, figures: Figures) -> float:
        """Raises KeyError if a figure is missing."""
        return min(row[peer] / row[OURS] for row in figures.values() for peer in self.than)


@dataclass(frozen=True)
class Within:
    """The target of costing at most a factor more than some other workloads of our own, together."""

    workload: str
    of: Sequence[str]
    factor: float

    def __str__(self) -> str:
        return f"{self.workload}: within {self.factor:g}x of {' + '.join(self.of)}"

    def ratio(self, figures: Figures) -> float:
        """Raises KeyError if a figure is missing."""
        return figures[self.workload][OURS] / sum(figures[other][OURS] for other in self.of)

    def is_met(self, ratio: float) -> bool:
        return ratio <= self.factor


@dataclass(frozen=True)
class WithinInTotal:
    """The target of costing at most a factor more than a variant, over all the workloads together."""

    of: str
    factor: float

    def __str__(self) -> str:
        return f"in total: within {self.factor:g}x of {self.of}"

    def ratio(self, figures: Figures) -> float:
        """Raises KeyError if a figure is missing."""
        return sum(row[OURS] for row in figures.values()) / sum(row[self.of] for row in figures.values())

    def is_met(self, ratio: float) -> bool:
        return ratio <= self.factor


@dataclass(frozen=True)
class Leaner:
    """The target of a process that never has more memory than a peer's, in a suite that is done in one process."""

    than: str

    def __str__(self) -> str:
        return f"peak memory: within 1x of {self.than}"

    def ratio(self, peaks: Figures) -> float:
        """Takes the peaks after each workload, in place of the figures. Raises KeyError if one is missing."""
        return max(row[OURS] for row in peaks.values()) / max(row[self.than] for row in peaks.values())

    def is_met(self, ratio: float) -> bool:
        return ratio <= 1


@dataclass(frozen=True)
class AtMost:
    """The target of staying within a figure."""

    workload: str
    figure: float
    unit: str

    def __str__(self) -> str:
        return f"{self.workload}: at most {self.figure:g} {self.unit}"

    def ratio(self, figures: Figures) -> float:
        """Raises KeyError if a figure is missing."""
        return figures[self.workload][OURS] / self.figure

    def is_met(self, ratio: float) -> bool:
        return ratio <= 1


Target = Faster | FasterInTotal | Within | WithinInTotal | Leaner | AtMost


@dataclass(frozen=True)
class Method:
    """How a suite's figures are taken. The first run of a workload gives its answer, and is never a sample."""

    runs: int = 5
    peer_seconds: float = 20  # a peer gets no more runs once its samples have taken this long
    one_process: bool = False  # an engine does all the workloads in one process
    one_by_one: bool = False  # and all before the next engine starts, as their processes would not fit together
    warm_up_seconds: float = 0  # how long a workload runs before its samples, the first run included
    first_warm_up_seconds: float = 0  # the same in a new process


@dataclass(frozen=True)
class Suite:
    """Workloads that are run and reported together."""

    workloads: Sequence[Workload]
    targets: Sequence[Target] = ()
    method: Method = Method()
    totaled: bool = False  # the workloads are alike enough to add up
