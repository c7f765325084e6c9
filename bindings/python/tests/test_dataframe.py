import textwrap
from typing import Any

import pyarrow as pa
import pytest
from conftest import column, rows, steps

import fuseline


def test_nothing_runs_until_rows_are_asked_for(con: fuseline.Connection) -> None:
    frame = con.sql("SELECT 1 / id AS x, 'a' AS x FROM range(1)")

    assert frame.schema == pa.schema([("x", pa.float64()), ("x", pa.string())])
    assert frame.columns == ["x", "x"]
    assert repr(frame) == "DataFrame[x: double, x: string]"
    assert repr(frame.explain()).startswith("Stage")
    with pytest.raises(fuseline.DataError):
        frame.to_arrow()


def test_a_dataframe_keeps_its_meaning(con: fuseline.Connection, capsys: pytest.CaptureFixture[str]) -> None:
    con.register("t", pa.table({"x": [1]}))
    by_name, by_sql = con.table("t"), con.sql("SELECT x + ? AS x FROM t", [10])
    con.register("t", by_sql)

    assert (column(by_name), column(by_sql), column(con.table("t"))) == ([1], [11], [11])
    by_name.show()
    by_sql.show()
    assert [line for line in capsys.readouterr().out.splitlines() if "1" in line] == ["|  1|", "| 11|"]
    assert [name for _, name, _ in rows(con.sql("SHOW TABLES"))] == ["t"]


def test_pandas_and_polars(con: fuseline.Connection) -> None:
    frame = con.sql("SELECT id, CAST(id AS STRING) AS s FROM range(2)")
    assert frame.to_pandas().to_dict("list") == {"id": [0, 1], "s": ["0", "1"]}
    assert frame.to_polars().to_dict(as_series=False) == {"id": [0, 1], "s": ["0", "1"]}


def test_an_empty_result_has_its_schema(con: fuseline.Connection) -> None:
    frame = con.sql("SELECT id FROM range(0)")
    assert frame.to_arrow() == pa.table(frame) == pa.schema([("id", pa.int64())]).empty_table()
    assert frame.to_polars().shape == frame.to_pandas().shape == (0, 1)


def test_a_stream_runs_only_as_far_as_it_is_read(con: fuseline.Connection) -> None:
    with pa.RecordBatchReader.from_stream(con.sql("SELECT id FROM range(1000000000000000)")) as reader:
        ids = [value for _ in range(3) for value in reader.read_next_batch()["id"].to_pylist()]
    assert ids == list(range(len(ids)))


def test_a_stream_gives_the_schema_that_is_asked_for(con: fuseline.Connection) -> None:
    wanted = pa.schema([("s", pa.large_string())])
    assert pa.RecordBatchReader.from_stream(con.sql("SELECT 'a' AS s"), wanted).read_all().schema == wanted


def test_a_stream_gives_the_rows_before_an_error(con: fuseline.Connection) -> None:
    reader = pa.RecordBatchReader.from_stream(con.sql("SELECT id, 1 / (id - 5) FROM range(10)"))
    assert reader.read_next_batch()["id"].to_pylist() == [0, 1, 2, 3, 4]
    with pytest.raises((pa.ArrowException, OSError), match="DIVIDE_BY_ZERO"):
        reader.read_next_batch()


def test_a_profile_has_rows_and_times(con: fuseline.Connection) -> None:
    frame = con.sql("SELECT id FROM range(100000) WHERE id % 4 = 0")
    (scan,), (program,) = steps(frame, "scan"), steps(frame, "program")

    assert (scan["rows"], program["rows"]) == (100000, 25000)
    assert program["seconds"] > 0
    assert "25000 rows" in frame.explain(analyze=True)
    assert "25000" not in frame.explain()


SHOWN = """
    SELECT * FROM VALUES
        (2, '日本', X'0AFF', 1e10D), (1, 'a line\\nand one that is too long', NULL, NULL), (0, '', X'', 0D)
    AS t(n, text, bytes, x) ORDER BY n DESC
"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            {"n": 2},
            """
            +---+--------------------+-------+------+
            |  n|                text|  bytes|     x|
            +---+--------------------+-------+------+
            |  2|                日本|[0A FF]|1.0E10|
            |  1|a line\\nand one t...|   NULL|  NULL|
            +---+--------------------+-------+------+
            only showing top 2 rows
            """,
        ),
        (
            {"n": 3, "truncate": False},
            """
            +---+--------------------------------+-------+------+
            |n  |text                            |bytes  |x     |
            +---+--------------------------------+-------+------+
            |2  |日本                            |[0A FF]|1.0E10|
            |1  |a line\\nand one that is too long|NULL   |NULL  |
            |0  |                                |[]     |0.0   |
            +---+--------------------------------+-------+------+
            """,
        ),
        (
            {"n": 1, "vertical": True},
            """
            -RECORD 0--------
             n     | 2
             text  | 日本
             bytes | [0A FF]
             x     | 1.0E10
            only showing top 1 row
            """,
        ),
    ],
    ids=["cut", "whole", "vertical"],
)
def test_show(options: dict[str, Any], expected: str, capsys: pytest.CaptureFixture[str]) -> None:
    fuseline.connect().sql(SHOWN).show(**options)
    printed = [line.rstrip() for line in capsys.readouterr().out.splitlines()]
    assert printed == textwrap.dedent(expected).strip().splitlines()


def test_show_reads_no_more_than_it_needs(con: fuseline.Connection, capsys: pytest.CaptureFixture[str]) -> None:
    con.sql("SELECT 1 / (id - 100), CAST(X'FF' AS STRING) FROM range(1000000000000000)").show(2)
    assert capsys.readouterr().out.count("\ufffd|") >= 2
