"""The command line. It fails if Fuseline fails or gives a different answer; a missed target is only reported."""

import argparse
import dataclasses
import re
import sys
from pathlib import Path
from typing import Any

from bench import data
from bench.engines import ENGINES, OURS
from bench.measure import Runner
from bench.report import Report
from bench.sparks import SETUPS
from bench.suite import Suite
from bench.suites import SUITES, VARIANTS

_PEERS = [engine for engine in (*ENGINES, *SETUPS, *VARIANTS) if engine != OURS]


def main(arguments: list[str]) -> int:
    """Runs the suites that the arguments ask for, and returns the exit status."""
    options = _parser().parse_args(arguments)
    peers = [peer for peer in _PEERS if peer in options.peers]

    reports = []
    for name in options.suite:
        suite = SUITES[name](options.scale)
        suite = dataclasses.replace(suite, workloads=[w for w in suite.workloads if re.search(options.only, w.name)])
        if not suite.workloads:
            continue

        if options.check or options.runs:
            suite = dataclasses.replace(suite, method=dataclasses.replace(suite.method, runs=options.runs))

        report = Report(name, suite, options.scale, peers, options.output)
        _run(suite, peers, report)
        report.finish()
        reports.append(report)

    if not reports:
        sys.exit(f"No workload has a name that matches {options.only}.")
    return 0 if all(report.we_were_right() for report in reports) else 1


def _run(suite: Suite, peers: list[str], report: Report) -> None:
    """The engines take turns at each workload, so that a machine whose speed drifts treats them alike.

    Ours comes last, when there is an answer to compare with.
    """
    runners = {engine: Runner(engine, suite.method) for engine in (*peers, OURS)}
    turns = [(e, workload, done) for workload in suite.workloads for e in runners if (done := workload.done_by(e))]
    if suite.method.one_by_one:
        turns.sort(key=lambda turn: list(runners).index(turn[0]))

    expected = {workload.name: workload.expected() for workload in suite.workloads if workload.expected}
    try:
        for engine, workload, done in turns:
            for other in runners.keys() - {engine} if suite.method.one_by_one else ():
                runners[other].close()

            if done is not workload and done.expected:
                result, _ = runners[engine].measure(done, done.expected())
            else:
                result, answer = runners[engine].measure(done, expected.get(workload.name))
                if answer is not None:
                    expected.setdefault(workload.name, answer)
            report.add(workload, engine, result)
    finally:
        for runner in runners.values():
            runner.close()


def _parser() -> argparse.ArgumentParser:
    def names(choices: list[str]) -> dict[str, Any]:
        def split(text: str) -> list[str]:
            if unknown := [name for name in text.split(",") if name not in choices]:
                raise argparse.ArgumentTypeError(f"{unknown[0]} is not one of {', '.join(choices)}")
            return text.split(",")

        return {"type": split, "default": choices, "help": f"some of {','.join(choices)}"}

    parser = argparse.ArgumentParser(prog="python -m bench", description="Measures Fuseline beside its peers.")
    parser.add_argument("--suite", **names(list(SUITES)))
    parser.add_argument("--peers", **names([*_PEERS, "none"]))
    parser.add_argument("--scale", type=float, default=1, help="TPC's scale factor; other data grows with it")
    parser.add_argument("--only", type=re.compile, default="", help="a regular expression for workloads' names")
    timing = parser.add_mutually_exclusive_group()
    timing.add_argument("--runs", type=int, default=0, help="how many timed runs, in place of the suite's number")
    timing.add_argument("--check", action="store_true", help="compare the answers, and time nothing")
    parser.add_argument("--output", type=Path, default=data.BUILD / "bench", help="the folder for the results")
    return parser


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
