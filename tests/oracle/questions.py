"""Write the fuzzer's queries as JSON lines, for the Spark plugin's suite to run with the plugin off and on."""

import argparse
import itertools
import json
from random import Random

from fuzz import BY_CHANCE, INVALID, generate, subjects

from engine import Engine


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, required=True, help="how many to write")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    makers = list(subjects().items())
    Random(options.seed).shuffle(makers)

    with Engine() as engine:
        drawn = (
            (f"{name}:{number}", *generate(make, Random(f"{options.seed} {name} {number}"), engine))
            for number in itertools.count()
            for name, make in makers
        )
        useful = (
            q for q in drawn if not BY_CHANCE.search(q[1]) and not INVALID.match(engine.ask(*q[1:]).get("error", ""))
        )
        for name, sql, ansi, zone in itertools.islice(useful, options.queries):
            print(json.dumps({"id": name, "sql": sql, "ansi": ansi, "timezone": zone, "ordered": False}))


if __name__ == "__main__":
    main()
