"""Fuseline, in a process of its own, answering queries as spark.Oracle does."""

import json
import subprocess
from contextlib import AbstractContextManager

from bench.data import BUILD

COMMAND = BUILD / "answer"  # make builds it from the folder of that name


def functions():
    """Return the name, aliases, kind and example of each function."""
    return json.loads(subprocess.run([COMMAND, "-functions"], check=True, capture_output=True).stdout)


class Engine(AbstractContextManager):
    def __init__(self, hive=False):
        """With hive, values are written as Spark's shell writes them."""
        self._hive, self._settings = hive, None
        self._process = subprocess.Popen([COMMAND], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def __exit__(self, *_):
        self._process.communicate()

    def reset(self):
        """Forget the views and settings of earlier statements."""
        self._settings = None
        self._send(sql="RESET", reset=True)

    def ask(self, sql, ansi=True, timezone="UTC"):
        if self._settings != (ansi, timezone):
            self._settings = (ansi, timezone)
            self.run(f"SET ansi = {ansi}")
            self.run(f"SET timezone = {timezone}")
        return self.run(sql)

    def run(self, sql):
        """Answer under the settings that earlier statements left."""
        return self._send(sql=sql, hive=self._hive)

    def _send(self, **question):
        print(json.dumps(question), file=self._process.stdin, flush=True)
        if reply := self._process.stdout.readline():
            return json.loads(reply)
        raise RuntimeError(f"The engine ended on {question['sql']}")
