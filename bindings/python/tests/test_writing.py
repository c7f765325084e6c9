import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import CHECKOUT, PATIENCE_SECONDS, column, rows

import fuseline

FLAT = """
    SELECT id, id = 1 AS flag, TINYINT(id - 128) AS tiny, CAST(id AS SMALLINT) AS small, FLOAT(id / 3) AS single,
        double, CAST(id / 7 AS DECIMAL(9,2)) AS narrow, CAST(-id * 1e12 AS DECIMAL(18,3)) AS medium,
        -12345678901234567890123456.789BD * id AS wide, text, day, instant, CAST(instant AS TIMESTAMP_NTZ) AS wall
    FROM VALUES
        (1, 1e-300, 'a,"b"\\\\', DATE'0001-01-01', TIMESTAMP'1500-03-01 01:02:03.000004'),
        (2, DOUBLE('-Infinity'), '', DATE'1582-10-10', TIMESTAMP'2024-02-29 23:59:59.999999'),
        (3, 0.1D, ' é\\r\\n😀\\t', DATE'9999-12-31', TIMESTAMP'1969-12-31 23:59:59.5'),
        (NULL, NULL, NULL, NULL, NULL) AS t(id, double, text, day, instant)
"""
NESTED = f"""
    SELECT *, IF(id = 2, array(), IF(id = 3, NULL, array(array(id, NULL), array(), NULL))) AS lists,
        IF(id = 1, NULL, map('k', named_struct('text', text, 'days', array(day)))) AS entries
    FROM ({FLAT})
"""


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "lz4", "brotli", "none"])
def test_others_read_parquet_back_equal(con: fuseline.Connection, tmp_path: Path, compression: str) -> None:
    frame = con.sql(f"SELECT t.*, BINARY(text) AS bytes FROM range(50) AS r, ({NESTED}) AS t ORDER BY r.id, t.id")
    frame.write_parquet(path := tmp_path / "t.parquet", compression=compression)

    assert pq.read_table(path).to_pylist() == frame.to_arrow().to_pylist()
    assert pq.read_schema(path).types[:-3] == frame.schema.types[:-3]
    assert duckdb.read_parquet(str(path)).to_arrow_table().to_pylist() == frame.to_arrow().to_pylist()


@pytest.mark.parametrize("name", ["t.csv", "t.tsv.gz", "t.json", "t.json.zst"])
def test_duckdb_reads_text_back_equal(con: fuseline.Connection, tmp_path: Path, name: str) -> None:
    is_json = "json" in name
    frame = con.sql(NESTED if is_json else FLAT)
    (frame.write_json if is_json else frame.write_csv)(tmp_path / name)

    relation = duckdb.from_arrow(frame.to_arrow())
    columns = dict(zip(relation.columns, map(str, relation.types), strict=True))
    reader = "read_json(?, columns = ?)" if is_json else "read_csv(?, types = ?, allow_quoted_nulls = false)"
    back = duckdb.default_connection().sql(f"FROM {reader}", params=[str(tmp_path / name), columns]).to_arrow_table()
    assert back.to_pylist() == frame.to_arrow().to_pylist()


@pytest.mark.parametrize("name", ["t.csv", "t.tsv.gz", "t.json", "t/"])
@pytest.mark.parametrize("at_end", [1, 3])
def test_rows_of_nulls_are_read_back(con: fuseline.Connection, tmp_path: Path, name: str, at_end: int) -> None:
    written = [(None, None), (1, "a"), (None, None), (2, ""), *[(None, None)] * at_end]
    frame = con.createDataFrame(written, "n long, text string")
    (frame.write_json if "json" in name else frame.write_csv)(path := f"{tmp_path}/{name}")

    assert rows(con.sql(f"SELECT n, text FROM '{path}'")) == written
    if name.endswith("csv"):
        assert duckdb.read_csv(path, allow_quoted_nulls=False).fetchall() == written
        assert con.read.csv(path, header=True).count() == len(written)


def test_a_path_that_ends_in_a_slash_is_a_folder(con: fuseline.Connection, tmp_path: Path) -> None:
    (tmp_path / "empty").mkdir()
    for folder in tmp_path / "new", tmp_path / "empty":
        con.range(2).write_parquet(f"{folder}/")
        with pytest.raises(fuseline.AnalysisError, match="PATH_ALREADY_EXISTS"):
            con.range(5).write_parquet(f"{folder}/")
        con.range(2, 3).write_parquet(f"{folder}/", mode="append")

        assert folder.is_dir()
        assert sorted(column(con.read_parquet(folder))) == [0, 1, 2]


def test_one_file_is_kept_if_the_mode_says_so(con: fuseline.Connection, tmp_path: Path) -> None:
    con.range(1).write_csv(path := tmp_path / "t.csv")
    con.range(2).write_csv(path, mode="ignore")
    for mode, message in ("error", "exists"), ("append", "appended"), ("w", "save mode"):
        with pytest.raises(fuseline.Error, match=message):
            con.range(2).write_csv(path, mode=mode)
    assert path.read_text() == "id\n0\n"


def test_the_builder_has_sparks_modes(con: fuseline.Connection, tmp_path: Path) -> None:
    def frame(number: int) -> fuseline.DataFrame:
        return con.sql("SELECT :n AS n, :n % 2 AS odd", {"n": number})

    def stored() -> list[int]:
        return sorted(n for n, _ in rows(con.read_parquet(path)))

    frame(1).write.partitionBy("odd").parquet(path := tmp_path / "t")
    with pytest.raises(fuseline.AnalysisError, match="PATH_ALREADY_EXISTS"):
        frame(2).write.parquet(path)
    frame(3).write.mode("ignore").save(path)
    frame(4).write.format("PARQUET").option("path", path).save(mode="append", partitionBy=["odd"])
    assert stored() == [1, 4]

    frame(5).write_parquet(path, partition_by="odd")
    assert stored() == [4, 5]
    assert duckdb.default_connection().sql(f"SELECT n, odd FROM '{path}/*/*.parquet' ORDER BY n").fetchall() == [
        (4, 0),
        (5, 1),
    ]

    con.read_parquet(path).selectExpr("n * 10", "odd").write.mode("overwrite").parquet(path)
    assert stored() == [40, 50]

    frame(7).write_parquet(path, partition_by="odd", partitionOverwriteMode="static")
    assert stored() == [7]


def test_the_builder_has_sparks_defaults_for_text(con: fuseline.Connection, tmp_path: Path) -> None:
    frame = con.sql("""SELECT 'a"b' AS text, NULL AS nothing""")
    frame.write.csv(tmp_path / "csv")
    frame.write.option("header", True).csv(tmp_path / "headed", sep=";", nullValue="?")
    frame.write.json(tmp_path / "json")

    texts = [next((tmp_path / name).glob("part-*")).read_text() for name in ("csv", "headed", "json")]
    assert texts == ['"a\\"b",\n', 'text;nothing\n"a\\"b";?\n', '{"text":"a\\"b"}\n']
    assert (tmp_path / "json" / "_SUCCESS").exists()


def test_insert_writes_at_once_and_only_once(con: fuseline.Connection, tmp_path: Path) -> None:
    con.register("once", pa.table({"n": [1, 2]}).to_reader())
    result = con.sql(f"INSERT OVERWRITE DIRECTORY '{tmp_path}/t' USING parquet SELECT n + ? AS n FROM once", [10])

    assert column(con.read_parquet(tmp_path / "t")) == [11, 12]
    assert (result.columns, result.collect()) == ([], [])


def test_a_udfs_exception_leaves_the_old_file(con: fuseline.Connection, tmp_path: Path) -> None:
    @con.udf
    def share(parts: int) -> float:
        return 1 / parts

    (path := tmp_path / "t.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        con.sql("SELECT share(id - 9) FROM range(10)").write_csv(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("t.csv", "old")]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_the_old_folder(tmp_path: Path, ending: signal.Signals) -> None:
    con = fuseline.connect()
    con.sql("SELECT 7 AS id").write.parquet(path := tmp_path / "t")

    script = f"""if True:
        import glob, os, sys, threading, time
        sys.path.insert(0, {str(CHECKOUT / "bindings" / "python")!r})
        import fuseline

        def end_it_once_it_writes():
            while not glob.glob(".fuseline-*/part-*"):
                time.sleep(0.001)
            os.kill(os.getpid(), {ending:d})

        threading.Thread(target=end_it_once_it_writes, daemon=True).start()
        fuseline.connect().sql("SELECT 1 AS id FROM range(1000000000000)").write.mode("overwrite").parquet("t")
    """
    ended = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=PATIENCE_SECONDS, check=False
    )

    assert ended.returncode == -ending, ended.stderr
    assert column(con.read_parquet(path)) == column(con.read_parquet(tmp_path)) == [7]
    assert len(list(tmp_path.iterdir())) == (1 if ending == signal.SIGINT else 2)


def test_mistakes_are_named(con: fuseline.Connection, tmp_path: Path) -> None:
    frame = con.sql("SELECT 1 AS n")
    with pytest.raises(fuseline.ArgumentError, match="save mode"):
        frame.write.mode("replace")
    with pytest.raises(fuseline.ArgumentError, match="one path"):
        frame.write.save()
    with pytest.raises(fuseline.UnsupportedError, match="orc"):
        frame.write.format("orc").save(tmp_path / "t")
    with pytest.raises(fuseline.UnsupportedError, match="stored tables"):
        frame.write.saveAsTable("t")
    with pytest.raises(fuseline.Error, match="is a folder"):
        frame.write_parquet(tmp_path)
