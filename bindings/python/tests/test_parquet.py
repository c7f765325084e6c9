import random
from collections.abc import Callable
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import CHECKOUT, column, rows

import fuseline

PUBLIC = CHECKOUT.parent / "shared" / "parquet-testing"
needs_public_files = pytest.mark.skipif(not PUBLIC.exists(), reason="the files of apache/parquet-testing are absent")


def assert_same(got: pa.Table, expected: pa.Table) -> None:
    """Compares with pyarrow's reading, in the nearest types that Spark has. As text, NaN equals NaN and 0 is not -0."""
    got.validate(full=True)
    assert got.column_names == expected.column_names
    for name, ours, theirs in zip(got.column_names, got.columns, expected.columns, strict=True):
        nearest = theirs.cast(ours.type, safe=not pa.types.is_timestamp(ours.type))
        if not ours.equals(nearest) or pa.types.is_floating(ours.type):
            assert list(map(repr, ours.to_pylist())) == list(map(repr, nearest.to_pylist())), name


def is_ordinary(path: Path) -> bool:
    return "corrupt-checksum" not in path.name and path.name != "int96_from_spark.parquet"


@needs_public_files
@pytest.mark.parametrize("path", sorted(filter(is_ordinary, PUBLIC.glob("*.parquet"))), ids=lambda path: path.stem)
def test_public_files_read_as_in_pyarrow(path: Path) -> None:
    assert_same(fuseline.connect().read_parquet(path).to_arrow(), pq.ParquetFile(path).read())


@needs_public_files
@pytest.mark.parametrize("name", ["datapage_v1-corrupt-checksum", "rle-dict-uncompressed-corrupt-checksum"])
def test_a_wrong_checksum_is_refused(name: str) -> None:
    with pytest.raises(fuseline.Error, match=f"(?i){name}.*(checksum|CRC)"):
        fuseline.connect().read_parquet(PUBLIC / f"{name}.parquet").to_arrow()


@needs_public_files
def test_int96_reads_as_in_spark() -> None:
    (values,) = fuseline.connect().read_parquet(PUBLIC / "int96_from_spark.parquet").to_arrow().columns
    expected = [1704141296123456, 1704070800000000, 253402225200000000, 1735599600000000, None, 9089380393200000000]
    assert values.cast(pa.int64()).to_pylist() == expected


@pytest.fixture(scope="module")
def varied() -> pa.Table:
    dice = random.Random(1)

    def some(make: Callable[[], Any], kind: pa.DataType) -> pa.Array:
        return pa.array([None if dice.random() < 0.1 else make() for _ in range(5000)], kind)

    def word() -> str:
        return "é" * dice.randrange(3) + str(dice.random())[: dice.randrange(20)]

    def moment() -> datetime:
        return datetime(1960, 1, 1, tzinfo=timezone.utc) + timedelta(microseconds=dice.randrange(2**51))

    return pa.table(
        {
            "id": pa.array(range(5000), pa.int64()),
            "flag": some(lambda: dice.random() < 0.5, pa.bool_()),
            "tiny": some(lambda: dice.randrange(-128, 128), pa.int8()),
            "small": some(lambda: dice.randrange(-50, 50), pa.int32()),
            "big": some(lambda: dice.randrange(-(2**63), 2**63), pa.int64()),
            "unsigned": some(lambda: dice.randrange(2**32), pa.uint32()),
            "single": some(dice.random, pa.float32()),
            "real": some(lambda: dice.gauss(0, 1e9), pa.float64()),
            "price": some(lambda: Decimal(dice.randrange(-(10**8), 10**8)).scaleb(-2), pa.decimal128(9, 2)),
            "vast": some(lambda: Decimal(f"{dice.randrange(-(10**37), 10**37)}E-9"), pa.decimal128(38, 9)),
            "mode": some(lambda: dice.choice(["air", "rail", "ship", ""]), pa.string()),
            "text": some(word, pa.string()),
            "bytes": some(lambda: dice.randbytes(dice.randrange(9)), pa.binary()),
            "day": some(lambda: date(1990, 1, 1) + timedelta(dice.randrange(9999)), pa.date32()),
            "moment": some(moment, pa.timestamp("us", "UTC")),
            "words": some(
                lambda: [dice.choice([None, word()]) for _ in range(dice.randrange(4))], pa.list_(pa.string())
            ),
            "pair": some(
                lambda: {"a": dice.choice([None, 1]), "b": [[1, 2], [], None][: dice.randrange(4)]},
                pa.struct([("a", pa.int32()), ("b", pa.list_(pa.list_(pa.int64())))]),
            ),
            "counts": some(lambda: {word(): 1}, pa.map_(pa.string(), pa.int32())),
        }
    )


def by_pyarrow(**options: Any) -> Callable[[pa.Table, Path], None]:
    return lambda table, path: pq.write_table(table, path, **options)


def by_duckdb(options: str) -> Callable[[pa.Table, Path], object]:
    def write(table: pa.Table, path: Path) -> object:
        return duckdb.connect().register("t", table).execute(f"COPY t TO '{path}' ({options})")

    return write


def by_polars(**options: Any) -> Callable[[pa.Table, Path], None]:
    return lambda table, path: pl.DataFrame(table).write_parquet(path, **options)


ENCODINGS = {
    **dict.fromkeys(["id", "small", "big", "day"], "DELTA_BINARY_PACKED"),
    **dict.fromkeys(["single", "real", "vast", "unsigned"], "BYTE_STREAM_SPLIT"),
    "text": "DELTA_BYTE_ARRAY",
    "price": "DELTA_BYTE_ARRAY",
    "bytes": "DELTA_LENGTH_BYTE_ARRAY",
    "flag": "RLE",
}
SMALL_PAGES = {"data_page_size": 300, "write_batch_size": 37, "row_group_size": 1700}

WRITERS: dict[str, Callable[[pa.Table, Path], object]] = {
    **{f"pyarrow {c}": by_pyarrow(compression=c) for c in ("none", "snappy", "gzip", "brotli", "lz4", "zstd")},
    "pyarrow plain": by_pyarrow(use_dictionary=False, write_statistics=False, store_schema=False),
    "pyarrow encodings": by_pyarrow(use_dictionary=False, column_encoding=ENCODINGS, **SMALL_PAGES),
    "pyarrow v2 pages": by_pyarrow(data_page_version="2.0", write_page_checksum=True, **SMALL_PAGES),
    "pyarrow page index": by_pyarrow(write_page_index=True, **SMALL_PAGES),
    "pyarrow full dictionary": by_pyarrow(dictionary_pagesize_limit=500, **SMALL_PAGES),
    "pyarrow old": by_pyarrow(version="1.0", use_deprecated_int96_timestamps=True, use_compliant_nested_type=False),
    "pyarrow integer decimals": by_pyarrow(store_decimal_as_integer=True),
    "duckdb": by_duckdb("FORMAT parquet"),
    "duckdb v2": by_duckdb("FORMAT parquet, PARQUET_VERSION v2, COMPRESSION zstd, ROW_GROUP_SIZE 2048"),
    "duckdb lz4": by_duckdb("FORMAT parquet, COMPRESSION lz4_raw"),
    "polars": by_polars(),
    "polars small": by_polars(compression="snappy", statistics="full", row_group_size=999, data_page_size=400),
}

FILTERS = [
    "id BETWEEN 1690 AND 1710",
    "mode = 'rail' AND small < -45",
    "mode IN ('none', '') AND id > 4900",
    "text >= 'éé0.9'",
    "price > 990000.5 OR vast IS NULL AND flag",
    "unsigned > 4200000000",
    "day = DATE '1995-01-01' OR moment < TIMESTAMP '1960-06-01 00:00:00'",
    "id < 0",
]


@pytest.mark.parametrize("writer", WRITERS)
def test_files_of_other_writers(varied: pa.Table, writer: str, tmp_path: Path) -> None:
    WRITERS[writer](varied, tmp_path / "t.parquet")
    con = fuseline.connect()
    con.register("file", con.read_parquet(tmp_path / "t.parquet"))
    con.register("memory", varied)

    assert_same(con.table("file").to_arrow(), varied)
    for condition in FILTERS:
        from_file, from_memory = (con.sql(f"SELECT * FROM {t} WHERE {condition}") for t in ("file", "memory"))
        assert_same(from_file.to_arrow(), from_memory.to_arrow())


def test_every_way_to_name_files(con: fuseline.Connection, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    paths = [tmp_path / "é b" / f"{n}.parquet" for n in range(3)]
    paths[0].parent.mkdir()
    for n, path in enumerate(paths):
        pq.write_table(pa.table({"n": [n]}), path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))

    ways: list[Any] = [paths, iter(paths), paths[0].parent, "é b", "~/é b/", "*/*.parquet", [paths[0], "é b/[12].*"]]
    frames = [con.read_parquet(way) for way in ways] + [con.sql("SELECT * FROM parquet.`é b`")]
    monkeypatch.chdir("/")
    assert [column(frame) for frame in frames] == [[0, 1, 2]] * len(frames)


def test_partition_folders_and_options(con: fuseline.Connection, tmp_path: Path) -> None:
    pq.write_to_dataset(pa.table({"x": [1, 2], "year": [2020, 2021]}), tmp_path, ["year"])
    assert rows(con.read_parquet(tmp_path)) == [(1, 2020), (2, 2021)]
    assert rows(con.read_parquet(tmp_path, recursiveFileLookup=True)) == [(1,), (2,)]


@pytest.mark.parametrize(
    ("paths", "options", "complaint"),
    [
        ("absent", {}, "absent"),
        ("*.absent", {}, "absent"),
        ([], {}, "no"),
        (3, {}, "path"),
        (".", {"mergeSchema": 2}, "mergeSchema"),
    ],
)
def test_bad_paths_and_options_are_named(paths: Any, options: dict[str, Any], complaint: str) -> None:
    with pytest.raises(fuseline.Error, match=complaint):
        fuseline.connect().read_parquet(paths, **options)


def test_a_damaged_file_gives_rows_or_an_error_that_names_it(varied: pa.Table, tmp_path: Path) -> None:
    path = tmp_path / "damaged.parquet"
    pq.write_table(varied.slice(0, 200), path, compression="none")
    whole, dice, con = path.read_bytes(), random.Random(2), fuseline.connect()

    def complaint_about(content: bytes | bytearray) -> str | None:
        path.write_bytes(content)
        try:
            con.read_parquet(path).to_arrow().validate()
        except fuseline.Error as error:
            return error.condition if error.condition == "INTERNAL_ERROR" else str(error)
        return None

    for length in 0, 4, 11, len(whole) // 2, len(whole) - 1:
        assert "damaged.parquet" in str(complaint_about(whole[:length]))

    for _ in range(200):
        content = bytearray(whole)
        for _ in range(4):
            content[dice.randrange(len(whole))] = dice.randrange(256)
        assert complaint_about(content) != "INTERNAL_ERROR"
