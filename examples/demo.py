"""What `make demo` runs: one query over Parquet, with a fused union and a Python function in the middle of it."""

import datetime
import subprocess
import sys
import time
from pathlib import Path

import fuseline

QUERY = """
WITH money AS (
  SELECT 'kept' AS flow, l_shipmode, l_extendedprice * (1 - l_discount) AS amount
  FROM lineitem WHERE l_returnflag <> 'R' AND l_shipdate >= :since
  UNION ALL
  SELECT 'returned', l_shipmode, l_extendedprice * (1 - l_discount)
  FROM lineitem WHERE l_returnflag = 'R' AND l_shipdate >= :since
  UNION ALL
  SELECT 'still open', NULL, o_totalprice
  FROM orders WHERE o_orderstatus = 'O' AND o_orderdate >= :since
)
SELECT flow, carrier(l_shipmode) AS carrier, count(*) AS items, sum(amount) AS amount
FROM money
GROUP BY ALL
ORDER BY ALL
"""


def carrier(mode: str | None) -> str:
    """Plain Python, which the engine knows nothing about."""
    if mode is None:
        return "none yet"
    return "air" if "AIR" in mode else "sea" if mode in ("SHIP", "FOB") else "land"


def generate(folder: Path) -> None:
    """Writes two tables of TPC-H at scale 1, unless they are there."""
    if not folder.exists():
        print(f"Generating TPC-H data in {folder} ...", flush=True)
        partial = folder.with_suffix(".partial")
        generator = Path(sys.executable).with_name("tpcgen-cli")
        options = ["--tables=lineitem,orders", "--overwrite", "--quiet", f"--output-dir={partial}"]
        subprocess.run([generator, "tpch", "parquet", *options], check=True)
        partial.rename(folder)


def main(folder: Path) -> None:
    """Runs the query, and prints its result and its profile."""
    generate(folder)

    with fuseline.connect() as con:
        con.register("lineitem", con.read_parquet(folder / "lineitem.parquet"))
        con.register("orders", con.read_parquet(folder / "orders.parquet"))
        con.udf(carrier)

        print(QUERY)
        start = time.perf_counter()
        result = con.sql(QUERY, {"since": datetime.date(1994, 1, 1)})
        result.show()
        print(f"{(time.perf_counter() - start) * 1000:.0f} ms\n")

        print("The union and the steps above it are one stage, and the detour is the only call to Python:\n")
        print(result.explain(analyze=True))


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else ".build/data/demo"))
