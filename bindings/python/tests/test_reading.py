"""CSV, JSON and Arrow files, from Python and from SQL."""

import gzip
import json
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.feather
import pytest
from conftest import column, rows

import fuseline
from fuseline.types import IntegerType, StringType, StructField, StructType

SPREADSHEET = "Umsätze;;\r\n;;\r\nPLZ;Betrag;Tag\r\n01067;1.234,50;31.01.2024\r\n80331;-7,25;01.02.2024\r\n"
SPREADSHEET_ROWS = [("01067", 1234.5, date(2024, 1, 31)), ("80331", -7.25, date(2024, 2, 1))]


def saved(path: Path, contents: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheet_needs_no_options(con: fuseline.Connection, tmp_path: Path, encoding: str) -> None:
    path = saved(tmp_path / "Export [1].CSV", SPREADSHEET.encode(encoding))

    assert rows(con.read_csv(path)) == SPREADSHEET_ROWS
    assert rows(con.sql(f"SELECT plz, betrag, tag FROM '{path}'")) == SPREADSHEET_ROWS
    assert rows(con.read_csv(path, columnTypes={"Betrag": "decimal(6,2)"}))[0][1] == Decimal("1234.50")


def test_the_builder_has_the_defaults_of_spark(con: fuseline.Connection, tmp_path: Path) -> None:
    path = saved(tmp_path / "a.csv", "n,s\n1,a\nx,b\n")
    schema = StructType([StructField("n", IntegerType()), StructField("the s", StringType())])

    assert (
        rows(con.read.csv(path)) == rows(con.sql(f"SELECT * FROM csv.`{path}`")) == [("n", "s"), ("1", "a"), ("x", "b")]
    )
    assert rows(con.read.csv([path], schema, header=True)) == [(1, "a"), (None, "b")]

    reader = con.read.format("csv").schema("n INT, s STRING").option("header", False).options(Header=True)
    assert rows(reader.load(path, mode="DROPMALFORMED")) == [(1, "a")]
    with pytest.raises(fuseline.Error, match=r'Line 3 of .*a\.csv has "x" in the column n'):
        rows(reader.load(path, mode="FAILFAST"))
    with pytest.raises(fuseline.Error, match="no option headr"):
        con.read.csv(path, headr=True)


def test_timestamps_are_in_the_zone_of_the_connection(con: fuseline.Connection, tmp_path: Path) -> None:
    path = saved(tmp_path / "a.csv", "2024-01-01 09:00:00\n")
    con.sql("SET TIME ZONE 'Asia/Tokyo'")

    midnight = [datetime(2024, 1, 1, tzinfo=timezone.utc)]
    assert column(con.read.csv(path, inferSchema=True)) == midnight
    assert column(con.sql(f"SELECT * FROM csv.`{path}` WITH (inferSchema = true)")) == midnight


def test_partitions_that_a_filter_rules_out_are_not_read(con: fuseline.Connection, tmp_path: Path) -> None:
    for year in (2023, 2024):
        path = saved(tmp_path / f"year={year}" / "a.json.gz", gzip.compress(json.dumps({"n": [year]}).encode()))
    assert rows(con.sql(f"SELECT * FROM '{tmp_path}'")) == [([2023], 2023), ([2024], 2024)]

    frame = con.read_json(tmp_path)
    path.unlink()
    assert rows(frame.filter("year = 2023")) == [([2023], 2023)]


def test_a_query_sees_a_file_as_it_is_now(con: fuseline.Connection, tmp_path: Path) -> None:
    for text, value in [("a\n1\n", 1), ("a\n1\n", 1), ("a\nx\n", "x")]:
        path = saved(tmp_path / "a.csv", text)
        assert column(con.sql(f"SELECT * FROM '{path}'")) == column(con.sql(f"SELECT a FROM '{path}'")) == [value]


def test_many_blocks_keep_their_order(con: fuseline.Connection, tmp_path: Path) -> None:
    count = 200_000
    frame = con.sql(f"SELECT id, concat('line\\n\"', id) AS s FROM range({count})")
    frame.write_csv(tmp_path / "a.csv")
    frame.write_json(tmp_path / "a.json")

    assert con.read_csv(tmp_path / "a.csv").to_arrow().equals(frame.to_arrow())
    assert con.read_json(tmp_path / "a.json").to_arrow().equals(frame.to_arrow())


def test_arrow_files_and_streams(con: fuseline.Connection, tmp_path: Path) -> None:
    table = pa.table({"n": [1, None], "s": pa.array(["a", "b"]).dictionary_encode(), "l": [[1.5], []]})
    pyarrow.feather.write_feather(table, tmp_path / "a.feather")
    with pa.ipc.new_stream(tmp_path / "b", table.schema) as writer:
        writer.write(table)

    expected = [(1, "a", [1.5]), (None, "b", [])]
    assert rows(con.read_arrow(tmp_path)) == expected * 2
    assert rows(con.sql(f"SELECT * FROM '{tmp_path / 'b'}'")) == expected


def test_the_folder_of_a_delta_table_is_refused(con: fuseline.Connection, tmp_path: Path) -> None:
    saved(tmp_path / "_delta_log" / "0.json", "{}")
    with pytest.raises(fuseline.UnsupportedError, match="Delta Lake"):
        con.read_json(tmp_path)


def test_types_may_be_objects_and_a_list_is_refused(con: fuseline.Connection, tmp_path: Path) -> None:
    (path := tmp_path / "t.csv").write_text("a,b\n1,2\n")
    frame = con.read_csv(path, columnTypes={"a": fuseline.types.StringType(), "b": pa.int8()})
    assert frame.dtypes == [("a", "string"), ("b", "tinyint")]

    with pytest.raises(fuseline.ArgumentError, match="takes one value"):
        con.read_csv(path, nullValue=["NA", "-"])


@pytest.mark.parametrize("kind", ["parquet", "csv", "json"])
def test_a_column_holds_the_path_of_each_row(con: fuseline.Connection, tmp_path: Path, kind: str) -> None:
    for n in 1, 2:
        getattr(con.range(n, n + 1), f"write_{kind}")(tmp_path / f"{n}.{kind}")

    frame = con.sql(f"FROM '{tmp_path}' WITH (pathColumn = 'file')").filter(f"file NOT LIKE '%1.{kind}'")
    assert rows(frame) == [(2, f"{tmp_path}/2.{kind}")]
