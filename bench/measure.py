"""One engine at one workload, in a process of its own, where a crash or a hang costs only that figure."""

import multiprocessing
import os
import re
import statistics
import time
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench import answers
from bench.engines import ENVIRONMENT, OURS
from bench.suite import Tables, Work, Workload

_SLOW_PEER_SECONDS = 20  # one run after a warm-up this long is enough
_PATIENCE_SECONDS = 900


@dataclass
class Measurement:
    """What became of one engine at one workload."""

    version: str = ""
    figure: float | None = None
    samples: list[float] = field(default_factory=list)
    error: str | None = None
    difference: str | None = None  # from the first engine's answer
    compared: bool = False


class _FailedError(Exception):
    pass


def measure(
    engine: str, workload: Workload, expected: pa.Table | None, runs: int
) -> tuple[Measurement, pa.Table | None]:
    """Returns the measurement and the answer. If ours is wrong it gets no figure. A peer's does, with a note."""
    os.environ.update(ENVIRONMENT)
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=_serve, args=(far_end, engine, workload, workload.tables()), daemon=True)
    process.start()
    far_end.close()

    result, answer = Measurement(), None
    try:
        result.version, answer, warm_up = _receive(pipe)
        if expected is not None:
            result.compared, result.difference = True, answers.difference(answer, expected)

        if engine == OURS and result.difference is not None:
            runs = 0
        elif engine != OURS and warm_up > _SLOW_PEER_SECONDS:
            runs = min(runs, 1)

        for _ in range(runs):
            pipe.send(None)
            result.samples.append(_receive(pipe))
        result.figure = statistics.median(result.samples) if runs else None
    except _FailedError as failure:
        result.error = str(failure)
    finally:
        process.kill()
        process.join()
    return result, answer


def _receive(pipe: Connection) -> Any:
    try:
        if not pipe.poll(_PATIENCE_SECONDS):
            raise _FailedError(f"no answer in {_PATIENCE_SECONDS} s")
        message = pipe.recv()
    except (EOFError, ConnectionError):
        raise _FailedError("its process died") from None

    if isinstance(message, _FailedError):
        raise message
    return message


def _serve(pipe: Connection, name: str, workload: Workload, tables: Tables) -> None:
    try:
        engine = workload.start(name)
        work = workload.set_up(engine, tables)
        pipe.send((engine.version, *_timed(work)))

        while pipe.recv() is None:
            _, seconds = _timed(work)
            pipe.send(seconds if workload.unit == "s" else _peak_megabytes())
    except Exception as error:
        pipe.send(_FailedError(f"{type(error).__name__}: {error}".splitlines()[0]))


def _timed(work: Work) -> tuple[pa.Table, float]:
    start = time.perf_counter()
    answer = work()
    return answer, time.perf_counter() - start


def _peak_megabytes() -> float:
    """Reads it from /proc, because getrusage counts the peak of the parent too."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024
