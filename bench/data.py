"""The data and the query texts, which are generated or fetched on first use and kept under .build/."""

import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from bench import pageviews
from bench.engines import DuckDB

BUILD = Path(__file__).resolve().parents[1] / ".build"
FOLDER = BUILD / "data"

_QUERY_ARTIFACT = "org.apache.spark:spark-sql_2.13:4.1.4:jar:tests"
_QUERY_JAR = "spark-sql_2.13-4.1.4-tests.jar"


def _cached(path: Path, make: Callable[[Path], object]) -> Path:
    """Returns a file or a folder, which `make` writes elsewhere first so that an interrupted run leaves no half."""
    if not path.exists():
        print(f"Making {path.relative_to(BUILD.parent)} ...", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            make(Path(scratch, path.name))
            Path(scratch, path.name).rename(path)
    return path


def _generate(benchmark: str, scale: float, folder: Path, *options: str, form: str = "parquet") -> None:
    generator = Path(sys.executable).with_name("tpcgen-cli")
    options = (*options, f"--scale-factor={scale:g}", f"--output-dir={folder}", "--quiet")
    subprocess.run([generator, benchmark, form, *options], check=True)


def tpch(scale: float, *names: str) -> dict[str, Path]:
    """Returns some tables of TPC-H, or all."""

    def make(path: Path) -> None:
        _generate("tpch", scale, path.parent, f"--tables={path.stem}")

    names = names or ("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier")
    return {name: _cached(FOLDER / f"tpch-{scale:g}" / f"{name}.parquet", make) for name in names}


def tpch_answer(scale: float, query: str) -> pa.Table:
    """Returns DuckDB's answer to a query of TPC-H."""

    def make(path: Path) -> None:
        duckdb = DuckDB()
        for name, table in tpch(scale).items():
            duckdb.add_table(name, table, in_memory=False)
        pq.write_table(duckdb.collect(queries("tpch")[query]), path)

    return pq.read_table(_cached(FOLDER / f"answers-tpch-{scale:g}" / f"{query}.parquet", make))


def tpcds(scale: float) -> dict[str, Path]:
    """Returns the tables of TPC-DS."""
    folder = _cached(FOLDER / f"tpcds-{scale:g}", lambda path: _generate("tpcds", scale, path))
    return {path.stem: path for path in sorted(folder.glob("*.parquet"))}


def lineitem_pieces(scale: float, count: int) -> dict[str, Path]:
    """Returns lineitem cut into files, as the tables piece_0, piece_1 and so on."""

    def make(folder: Path) -> None:
        _generate("tpch", scale, folder.parent / "parts", "--tables=lineitem", f"--parts={count}")
        (folder.parent / "parts" / "lineitem").rename(folder)

    folder = _cached(FOLDER / f"lineitem-{scale:g}-in-{count}", make)
    return {f"piece_{i}": folder / f"lineitem.{i + 1}.parquet" for i in range(count)}


def orders_csv(scale: float) -> dict[str, Path]:
    """Returns TPC-H's orders as a CSV file with a header."""

    def make(path: Path) -> None:
        _generate("tpch", scale, path.parent, "--tables=orders", form="csv")

    return {"orders_csv": _cached(FOLDER / f"tpch-{scale:g}" / "orders.csv", make)}


def orders_as_text(scale: float, extension: str) -> dict[str, Path]:
    """Returns TPC-H's orders as "csv" or as "jsonl", as DuckDB writes them."""

    def make(path: Path) -> None:
        import duckdb

        duckdb.sql(f"COPY (FROM '{tpch(scale, 'orders')['orders']}') TO '{path}'")

    return {"orders": _cached(FOLDER / f"orders-{scale:g}.{extension}", make)}


def numbers(rows: int) -> dict[str, Path]:
    """Returns the table of Comet's detour benchmark: id, the same as the double x, and its remainders a to f."""

    def make(path: Path) -> None:
        ids = np.arange(rows)
        divisors = {"a": 1000, "b": 997, "c": 991, "d": 977, "e": 100, "f": 7}
        remainders = {name: (ids % divisor).astype(float) for name, divisor in divisors.items()}
        pq.write_table(pa.table({"id": ids, "x": ids.astype(float), **remainders}), path)

    return {"numbers": _cached(FOLDER / f"numbers-{rows}.parquet", make)}


def page_views(rows: int) -> dict[str, Path]:
    """Returns a made-up log of a web site."""
    return {"views": _cached(FOLDER / f"views-{rows}.parquet", lambda path: pageviews.write(path, rows))}


def wide(columns: int, rows: int, extension: str) -> Path:
    """Returns a file of "parquet" or "csv" whose column ci counts up from i."""

    def make(path: Path) -> None:
        _write(pa.table({f"c{i}": np.arange(i, i + rows) for i in range(columns)}), path)

    return _cached(FOLDER / f"wide-{columns}-by-{rows}.{extension}", make)


def many_files(count: int, rows: int, extension: str, *, partitioned: bool) -> Path:
    """Returns a folder in whose file i the column c counts up from i. Each may be a partition, as Hive has them."""

    def make(folder: Path) -> None:
        for i in range(count):
            parent = folder / f"p={i}" if partitioned else folder
            parent.mkdir(parents=True, exist_ok=True)
            _write(pa.table({"c": np.arange(i, i + rows)}), parent / f"{i}.{extension}")

    return _cached(FOLDER / f"{'partitions' if partitioned else 'files'}-{count}-by-{rows}.{extension}", make)


def _write(table: pa.Table, path: Path) -> None:
    (pyarrow.csv.write_csv if path.suffix == ".csv" else pq.write_table)(table, path)


def spark_tests() -> zipfile.ZipFile:
    """Returns the jar of Spark's own tests."""
    return zipfile.ZipFile(maven_jar(_QUERY_ARTIFACT, _QUERY_JAR))


def queries(benchmark: str) -> dict[str, str]:
    """Returns the queries of "tpch" or "tpcds", in order, as Spark's own tests have them."""
    with spark_tests() as jar:
        found = [match for name in jar.namelist() if (match := re.fullmatch(rf"{benchmark}/(q(\d+)\w?)\.sql", name))]
        found.sort(key=lambda match: (int(match[2]), match[1]))
        return {match[1]: jar.read(match[0]).decode() for match in found}


def maven_jar(artifact: str, name: str) -> Path:
    """Returns an artifact from Maven's repository, whose file has that name."""

    def fetch(path: Path) -> None:
        if shutil.which("mvn") is None:
            sys.exit(f"Fetching {artifact} needs Maven, which was not found.")

        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
        options = ["--batch-mode", "--quiet", f"-Dartifact={artifact}", f"-DoutputDirectory={path.parent}"]
        subprocess.run(["mvn", *options, goal], cwd=path.parent, check=True)

    return _cached(FOLDER / name, fetch)


def pyspark(version: str) -> Path:
    """Returns a folder to import one version of PySpark from."""
    install = [sys.executable, "-m", "pip", "install", "--quiet", f"pyspark=={version}", "--target"]
    return _cached(FOLDER / f"pyspark-{version}", lambda path: subprocess.run([*install, str(path)], check=True))
