"""Spark's answers, kept under .build/ so that Spark starts only for a query that it has not seen."""

import json
from contextlib import ExitStack

from spark import Oracle

from bench.data import BUILD


class RememberedSpark(ExitStack):
    """Answers as spark.Oracle does. The topic names the file, and must tell apart whatever the setup does."""

    def __init__(self, topic, setup=()):
        super().__init__()
        self._setup, self._oracle = setup, None

        path = BUILD / "spark-answers" / f"{topic}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.enter_context(path.open("a+", encoding="utf-8"))
        self._file.seek(0)
        self._replies = {tuple(question): reply for question, reply in map(json.loads, self._file)}

    def ask(self, sql, ansi=True, timezone="UTC", without=None):
        question = (sql, ansi, timezone, without) if without else (sql, ansi, timezone)
        if question not in self._replies:
            self._replies[question] = self._started().ask(*question)
            print(json.dumps([question, self._replies[question]]), file=self._file, flush=True)
        return self._replies[question]

    def _started(self):
        if self._oracle is None:
            self._oracle = self.enter_context(Oracle())
            for statement in self._setup:
                reply = self._oracle.ask(statement)
                assert "error" not in reply, reply
        return self._oracle
