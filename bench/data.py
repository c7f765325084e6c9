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
import pyarrow.parquet as pq

from bench import pageviews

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
