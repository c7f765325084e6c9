"""Run TPC-H in an executor with two cores, a heap of 2 GB and 1 GB of overhead, and no other setting of memory.

It fails unless the answers are DuckDB's, and the peak resident memory of the executor stays within those 3 GB, at which
YARN or Kubernetes would kill it.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import resident
from executor import Executor

from bench import answers, data

_HEAP_MEGABYTES = 2048
_OVERHEAD_MEGABYTES = 1024


def _run(scale: float, folder: Path) -> float:
    """Returns the peak."""
    settings = {"spark.executor.memoryOverhead": f"{_OVERHEAD_MEGABYTES}m"}
    executor = Executor(folder, cores=2, heap_megabytes=_HEAP_MEGABYTES, settings=settings)
    for name, path in data.tpch(scale).items():
        executor.session.read.parquet(str(path)).createTempView(name)

    peaks = []
    for name, sql in data.queries("tpch").items():
        start = time.monotonic()
        got = executor.collect(executor.session.sql(sql))

        executor.check_alive()
        peaks.append(resident.take_peak(executor.process))
        print(f"{name:>4} {time.monotonic() - start:7.1f} s {peaks[-1]:7,.0f} MB", flush=True)

        difference = answers.difference(got, data.tpch_answer(scale, name))
        assert difference is None, f"{difference} in {name}"

    executor.session.stop()
    return max(peaks)


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=10)

    with tempfile.TemporaryDirectory(prefix="sizing-", dir=data.BUILD) as folder:
        peak = _run(parser.parse_args().scale, Path(folder))

    allowed = _HEAP_MEGABYTES + _OVERHEAD_MEGABYTES
    print(f"The answers are right, and the peak is {peak:,.0f} MB of {allowed:,}.")
    if peak > allowed:
        sys.exit("That is too much.")


if __name__ == "__main__":
    _main()
