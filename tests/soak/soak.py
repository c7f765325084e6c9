"""Keep a host busy on several threads with mixed queries, detours, errors and cancels.

It fails on a crash, a hang, a wrong answer or an unexpected error, and unless the host's peak resident memory in the
last third of the time is within 10% of that in the third before.
"""

import argparse
import faulthandler
import itertools
import multiprocessing
import random
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import questions
import resident
from hosts import HOSTS, THREADS, Host
from questions import Question

from bench import answers, data

_TOLERANCE = 0.1
_HUNG_SECONDS = 600


class _Soak:
    def __init__(self, host: Host, asked: dict[str, list[Question]], folder: Path) -> None:
        self._host, self._asked, self._folder = host, asked, folder
        self._serials = itertools.count(1)
        self._over = threading.Event()

    def run(self, seconds: float) -> tuple[Counter[str], list[float]]:
        """Returns how many trials of each kind passed, and the peak of each third of the time."""
        with ThreadPoolExecutor(THREADS) as pool:
            peaks = pool.submit(self._watch, seconds)
            others = [pool.submit(self._work, seed) for seed in range(1, THREADS)]
            passed = self._work(0)  # only the main thread hears Ctrl-C
            return sum((other.result() for other in others), passed), peaks.result()

    def _watch(self, seconds: float) -> list[float]:
        peaks: list[float] = []
        try:
            while len(peaks) < 3 and not self._over.wait(seconds / 3):
                self._host.check_alive()
                peaks.append(resident.take_peak(self._host.process))
                print(f"The peak of third {len(peaks)} is {peaks[-1]:,.0f} MB.", flush=True)
            return peaks
        finally:
            self._over.set()

    def _work(self, seed: int) -> Counter[str]:
        chance, passed = random.Random(seed), Counter[str]()
        try:
            while not self._over.is_set():
                kind = chance.choice([*self._asked, "errors", "cancels"])
                self._try(kind, chance)
                passed[kind] += 1
            return passed
        finally:
            self._over.set()

    def _try(self, kind: str, chance: random.Random) -> None:
        serial = next(self._serials)

        if kind == "cancels":
            self._host.cancel(chance.choice(questions.ENDLESS).format(serial=serial), chance.uniform(0.005, 0.5))
        elif kind == "errors":
            expected, sql = chance.choice(questions.FAILURES)
            self._fail(sql.format(serial=serial), expected)
        else:
            question = chance.choice(self._asked[kind])
            sql = question.sql.format(serial=serial)
            got = self._through_files(sql, self._folder / str(serial), chance) if kind == "files" else self._ask(sql)

            difference = answers.difference(got, question.answer)
            assert difference is None, f"{difference} in {sql}"

    def _ask(self, sql: str) -> pa.Table:
        try:
            return self._host.collect(self._host.session.sql(sql))
        except Exception as error:
            raise AssertionError(f"It failed: {sql}") from error

    def _fail(self, sql: str, expected: str) -> None:
        try:
            self._host.session.sql(sql).collect()
        except Exception as error:
            if expected not in str(error):
                raise
        else:
            raise AssertionError(f"It did not fail: {sql}")

    def _through_files(self, sql: str, path: Path, chance: random.Random) -> pa.Table:
        """Writes the rows of a query as a partitioned folder, and reads them back."""
        session, form = self._host.session, chance.choice(["parquet", "csv", "json"])
        options = {"ignoreLeadingWhiteSpace": False, "ignoreTrailingWhiteSpace": False}

        frame = session.sql(sql)
        frame.write.format(form).options(**options).partitionBy(frame.columns[-1]).save(str(path))
        schema = ", ".join(f"{name} {kind}" for name, kind in frame.dtypes)
        rows = self._host.collect(session.read.format(form).schema(schema).load(str(path)).distinct())

        shutil.rmtree(path)
        return rows


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", choices=HOSTS)
    parser.add_argument("--minutes", type=float, default=30)
    options = parser.parse_args()

    # DuckDB's memory is not to be counted.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        asked = apart.submit(questions.answered).result()

    with tempfile.TemporaryDirectory(prefix="soak-", dir=data.BUILD) as folder:
        host = HOSTS[options.host](Path(folder))
        for name, path in data.tpch(questions.SCALE).items():
            host.session.read.parquet(str(path)).createTempView(name)

        spilling = (host.spills(question.sql.format(serial=1)) for question in asked["spills"])
        assert any(spilling), "The limit makes no query spill."

        print(f"Soaking {options.host} from {time.strftime('%X')}, for {options.minutes:g} minutes.", flush=True)
        faulthandler.dump_traceback_later(options.minutes * 60 + _HUNG_SECONDS, exit=True)
        passed, (_, before, last) = _Soak(host, asked, Path(folder)).run(options.minutes * 60)

        host.check_alive()
        host.session.stop()

    print(f"{passed.total():,} passed:", ", ".join(f"{count:,} {kind}" for kind, count in sorted(passed.items())))
    print(f"The peak went from {before:,.0f} MB to {last:,.0f} MB, by {last / before - 1:+.1%}.")
    if abs(last / before - 1) > _TOLERANCE:
        sys.exit(f"That is more than {_TOLERANCE:.0%}.")


if __name__ == "__main__":
    _main()
