"""The two processes that are soaked. Both have PySpark's API, so only what differs is here."""

import contextlib
import math
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from executor import Executor

THREADS = 4

_MEMORY_LIMIT_MEGABYTES = 48


class Host(ABC):
    """A process that holds the library, under a memory limit that all its queries share."""

    session: Any
    process: int

    @abstractmethod
    def collect(self, frame: Any) -> pa.Table:
        """Runs a dataframe."""

    @abstractmethod
    def cancel(self, sql: str, seconds: float) -> None:
        """Starts an endless query, and ends it after a while."""

    @abstractmethod
    def spills(self, sql: str) -> bool:
        """Runs a query while no other does, and reports whether it spilled."""

    @abstractmethod
    def check_alive(self) -> None:
        """Raises an error if the process has died."""


class Python(Host):
    """This very process, with one connection."""

    def __init__(self, folder: Path) -> None:
        import fuseline

        self.process = os.getpid()
        self.session = fuseline.connect(memory_limit=f"{_MEMORY_LIMIT_MEGABYTES}MB", temp_dir=folder, progress=False)

        self.session.udf(lambda x: math.sqrt(x), name="root", returns="double")
        self.session.udf(lambda text: pc.utf8_reverse(text), name="backwards", returns="string", vectorized=True)
        self.session.udf(_refuse, name="refuse")

    def collect(self, frame: Any) -> pa.Table:
        return frame.to_arrow()

    def cancel(self, sql: str, seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            self._interrupt(sql, seconds)
        else:
            self._abandon(seconds)

    def _interrupt(self, sql: str, seconds: float) -> None:
        import fuseline

        frame = self.session.sql(sql)
        before = signal.signal(signal.SIGINT, lambda *_: None)
        with contextlib.suppress(fuseline.CanceledError), _every(seconds, lambda: signal.raise_signal(signal.SIGINT)):
            frame.to_arrow()
            raise AssertionError("An endless query ended.")
        signal.signal(signal.SIGINT, before)

    def _abandon(self, seconds: float) -> None:
        """Ctrl-C is for the main thread. Another ends a query by closing its stream."""
        sql = "(SELECT o_comment FROM orders ORDER BY 1) UNION ALL SELECT string(root(id)) FROM range(100000000000000)"
        with pa.RecordBatchReader.from_stream(self.session.sql(sql)) as reader:
            for _ in range(math.ceil(seconds * 20)):
                assert reader.read_next_batch().num_rows > 0

    def spills(self, sql: str) -> bool:
        return bool(self.session.sql(sql).profile()["spilled"])

    def check_alive(self) -> None:
        """Its death would be ours."""


class Spark(Host):
    """An executor whose heap is small and resident from the start, so that what grows is native memory."""

    def __init__(self, folder: Path) -> None:
        settings = {
            "spark.fuseline.memory": f"{_MEMORY_LIMIT_MEGABYTES}m",
            "spark.fuseline.detour.force": "reverse",
            "spark.executor.extraJavaOptions": "-Xms512m -XX:+AlwaysPreTouch",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.autoBroadcastJoinThreshold": "1m",
            "spark.cleaner.periodicGC.interval": "1min",  # or else an executor keeps every broadcast for half an hour
        }
        self._executor = Executor(folder, cores=THREADS, heap_megabytes=512, settings=settings)
        self.session, self.process = self._executor.session, self._executor.process

        self.session.sql("CREATE TEMPORARY FUNCTION backwards(s STRING) RETURNS STRING RETURN reverse(s)")
        self.session.sql(
            "CREATE TEMPORARY FUNCTION refuse(s STRING) RETURNS STRING RETURN raise_error('Refused ' || s)"
        )

    def collect(self, frame: Any) -> pa.Table:
        return self._executor.collect(frame)

    def cancel(self, sql: str, seconds: float) -> None:
        context, tag = self.session.sparkContext, f"thread-{threading.get_ident()}"

        # Spark takes about a second to start a task.
        context.addJobTag(tag)
        try:
            with _every(1 + 2 * seconds, lambda: context.cancelJobsWithTag(tag)):
                self.session.sql(sql).collect()
            raise AssertionError("An endless query ended.")
        except Exception as error:
            if "SPARK_JOB_CANCELLED" not in str(error):
                raise
        finally:
            context.removeJobTag(tag)

    def spills(self, sql: str) -> bool:
        before = self._spilled()
        self.session.sql(sql).collect()
        return self._spilled() > before

    def _spilled(self) -> int:
        context = self.session.sparkContext._jsc.sc()
        context.listenerBus().waitUntilEmpty(600_000)

        store, tracker = context.statusStore(), self.session.sparkContext.statusTracker()
        stages = {stage for job in tracker.getJobIdsForGroup() for stage in tracker.getJobInfo(job).stageIds}
        return sum(store.lastStageAttempt(stage).diskBytesSpilled() for stage in stages)

    def check_alive(self) -> None:
        self._executor.check_alive()


HOSTS: dict[str, Callable[[Path], Host]] = {"python": Python, "spark": Spark}


def _refuse(text: str) -> str:
    raise ValueError(f"Refused {text}")


@contextlib.contextmanager
def _every(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    """Repeats an action on another thread, since a cancel that comes before its query has started does nothing."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
