"""An engine in a process of its own, where a crash or a hang costs only one figure."""

import multiprocessing
import os
import re
import statistics
import threading
import time
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench import answers
from bench.engines import ENVIRONMENT, OURS, Engine
from bench.suite import Method, Work, Workload

_HUNG_SECONDS = 900
_EXIT_SECONDS = 5

# What a process can be asked, beside a new workload.
_AGAIN, _PEAK = "again", "peak"


@dataclass
class Measurement:
    """What became of one engine at one workload."""

    version: str = ""
    figure: float | None = None
    samples: list[float] = field(default_factory=list)
    first_run: float | None = None
    peak_megabytes: float | None = None  # of its process so far, which does not count a JVM
    stopped: bool = False  # it outlasted the workload's patience, so the true figure is greater
    error: str | None = None
    difference: str | None = None  # from the first engine's answer
    compared: bool = False


class _FailedError(Exception):
    pass


class Runner:
    """Measures one engine. Its process starts when it is needed, and again after it has died."""

    def __init__(self, engine: str, method: Method) -> None:
        self._engine, self._method = engine, method
        self._process: BaseProcess | None = None

    def measure(self, workload: Workload, expected: pa.Table | None) -> tuple[Measurement, pa.Table | None]:
        """Returns the measurement and the answer. If ours is wrong it gets no figure. A peer's does, with a note."""
        method, result, answer = self._method, Measurement(), None
        warm_up = method.warm_up_seconds if self._process else method.first_warm_up_seconds
        try:
            result.version, answer, result.first_run = self._ask((workload, workload.tables()))
            if answer is None:
                result.stopped, result.figure = True, workload.patience
            elif expected is not None:
                result.compared, result.difference = True, answers.difference(answer, expected)

            if method.runs and not result.stopped and (self._engine != OURS or result.difference is None):
                result.samples = self._sample(warm_up - result.first_run)
                result.figure = statistics.median(result.samples)
                result.peak_megabytes = self._ask(_PEAK)
        except _FailedError as failure:
            result.error = str(failure)

        if not method.one_process:
            self.close()
        return result, answer

    def close(self) -> None:
        """Ends the process."""
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None

    def _sample(self, warm_up: float) -> list[float]:
        while warm_up > 0:
            warm_up -= self._ask(_AGAIN)

        samples, start = [], time.monotonic()
        for _ in range(self._method.runs):
            samples.append(self._ask(_AGAIN))
            if self._engine != OURS and time.monotonic() - start > self._method.peer_seconds:
                break
        return samples

    def _ask(self, request: object) -> Any:
        if self._process is None:
            os.environ.update(ENVIRONMENT)
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end, self._engine), daemon=True)
            self._process.start()
            far_end.close()

        try:
            self._pipe.send(request)
            if not self._pipe.poll(_HUNG_SECONDS):
                self.close()
                raise _FailedError(f"no answer in {_HUNG_SECONDS} s")
            reply = self._pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join(_EXIT_SECONDS)
            status = self._process.exitcode
            self.close()
            raise _FailedError(f"its process died, with the status {status}") from None

        if isinstance(reply, _FailedError):
            raise reply
        return reply


def _serve(pipe: Connection, name: str) -> None:
    """A request is a workload to set up and answer, to run the last one again, or for the peak memory."""
    engine = None
    while True:
        request = pipe.recv()
        try:
            if request == _PEAK:
                pipe.send(_peak_megabytes())
            elif request != _AGAIN:
                workload, tables = request
                engine = engine or workload.start(name)
                work = workload.set_up(engine, tables)
                pipe.send((engine.version, *_first_run(engine, workload, work, patient=name == OURS)))
            else:
                start = time.perf_counter()
                result = work()
                seconds = workload.seconds(time.perf_counter() - start, result)
                del result
                pipe.send(seconds if workload.unit == "s" else _peak_megabytes())
        except Exception as error:
            pipe.send(_FailedError(" ".join(f"{type(error).__name__}: {error}".split())[:500]))
            if engine is not None and not engine.is_alive():
                return


def _first_run(engine: Engine, workload: Workload, work: Work, *, patient: bool) -> tuple[pa.Table | None, float]:
    """Returns the answer, or None if the run had to be stopped, and the seconds that it took."""
    done, stopped = threading.Event(), threading.Event()

    def watch() -> None:
        wait = None if patient else workload.patience
        while not done.wait(wait):
            stopped.set()
            engine.cancel()
            wait = 1  # it may not have been running anything yet

    watcher = threading.Thread(target=watch)
    watcher.start()
    start, answer = time.perf_counter(), None
    try:
        answer = workload.answer(engine, work)
    except Exception:
        if not stopped.is_set():
            raise
    finally:
        done.set()
        watcher.join()
    return answer, time.perf_counter() - start


def _peak_megabytes() -> float:
    """Reads it from /proc, because getrusage counts the peak of the parent too."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024
