"""Remote paths. Those on S3 need the server that tests/s3/serve.sh starts, as `make test-python` does."""

import os
import uuid
from pathlib import Path
from typing import Any

import fsspec
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
from conftest import column, rows

import fuseline


def s3_filesystem(secret: str | None = None) -> Any:
    if "FUSELINE_TEST_S3" not in os.environ:
        pytest.skip("there is no S3 server; run this under tests/s3/serve.sh")
    return pyarrow.fs.S3FileSystem(
        endpoint_override=os.environ["FUSELINE_TEST_S3"],
        region=os.environ["AWS_REGION"],
        access_key=os.environ["AWS_ACCESS_KEY_ID"],
        secret_key=secret or os.environ["AWS_SECRET_ACCESS_KEY"],
    )


@pytest.fixture(params=["s3", "pyarrow", "fsspec"])
def root(request: pytest.FixtureRequest, con: fuseline.Connection, tmp_path: Path) -> str:
    """An empty remote folder."""
    if request.param == "s3":
        con.register_filesystem("s3", s3_filesystem())
        return f"s3://fuseline/{uuid.uuid4()}"
    if request.param == "pyarrow":
        con.register_filesystem("lake", pyarrow.fs.SubTreeFileSystem(str(tmp_path), pyarrow.fs.LocalFileSystem()))
        return "lake://bucket"
    return f"memory://{uuid.uuid4()}"


def test_a_file_is_written_replaced_and_read(con: fuseline.Connection, root: str) -> None:
    for count in (3, 300_000):
        con.sql("SELECT id, md5(STRING(id)) AS text FROM range(?)", [count]).write_parquet(f"{root}/a b.parquet")

        for frame in (con.read_parquet(f"{root}/a b.parquet"), con.sql(f"FROM '{root}/*.parquet'")):
            found = frame.selectExpr("count(*)", "max(id)", "bool_and(text = md5(STRING(id)))")
            assert rows(found) == [(count, count - 1, True)]


@pytest.mark.parametrize("name", ["t.csv", "t.json.gz"])
def test_text_is_written_and_read(con: fuseline.Connection, root: str, name: str) -> None:
    frame = con.sql("VALUES (1, 'a,b'), (2, ''), (3, NULL) AS t(n, text)")
    (frame.write_csv if "csv" in name else frame.write_json)(f"{root}/{name}")
    assert rows(con.sql(f"FROM '{root}/{name}'")) == rows(frame)


def test_a_folder_has_the_save_modes(con: fuseline.Connection, root: str) -> None:
    def stored() -> list[tuple[Any, ...]]:
        return rows(con.sql(f"SELECT * FROM parquet.`{root}/t` ORDER BY n"))

    old = con.sql("VALUES (1, 'a/b'), (2, 'é%') AS t(n, k)")
    old.write.partitionBy("k").parquet(f"{root}/t")
    with pytest.raises(fuseline.AnalysisError, match="PATH_ALREADY_EXISTS"):
        old.write.parquet(f"{root}/t")

    con.sql("SELECT 3 AS n, 'é%' AS k").write.mode("append").partitionBy("k").parquet(f"{root}/t")
    assert stored() == [(1, "a/b"), (2, "é%"), (3, "é%")]

    con.sql("SELECT 4 AS n, 'é%' AS k").write_parquet(f"{root}/t", partition_by="k")
    assert stored() == [(1, "a/b"), (4, "é%")]

    with pytest.raises(fuseline.DataError):
        con.sql("SELECT 1 / (id - 200000) AS n FROM range(300000)").write.mode("overwrite").parquet(f"{root}/t")
    assert stored() == [(1, "a/b"), (4, "é%")]

    con.sql(f"INSERT OVERWRITE DIRECTORY '{root}/t' USING parquet SELECT -n AS n FROM parquet.`{root}/t`")
    assert stored() == [(-4,), (-1,)]


def test_a_missing_path_is_named(con: fuseline.Connection, root: str) -> None:
    with pytest.raises(fuseline.Error, match=f"PATH_NOT_FOUND.*{root}/absent"):
        con.read_parquet(f"{root}/absent")


def test_s3_is_found_by_the_environment() -> None:
    filesystem, folder = s3_filesystem(), f"fuseline/{uuid.uuid4()}"
    assert os.environ["AWS_ENDPOINT_URL"] == os.environ["FUSELINE_TEST_S3"]

    con = fuseline.connect()
    con.sql("SELECT 7 AS n").write.parquet(f"s3://{folder}")
    assert column(con.sql(f"FROM 's3a://{folder}'")) == [7]

    stored = filesystem.get_file_info(pyarrow.fs.FileSelector(folder, recursive=True))
    assert sorted(info.base_name[:8] for info in stored) == ["_SUCCESS", "part-000"]
    assert pq.read_table(folder, filesystem=filesystem).to_pylist() == [{"n": 7}]


def test_wrong_keys_are_an_error_that_names_the_path(con: fuseline.Connection) -> None:
    con.register_filesystem("s3", s3_filesystem(secret="mistyped"))
    with pytest.raises(fuseline.Error, match=r"Cannot list the files at s3://fuseline/t.*ACCESS_DENIED"):
        con.sql("FROM 's3://fuseline/t'")
    with pytest.raises(fuseline.Error, match=r"Cannot write s3://fuseline/t.*ACCESS_DENIED"):
        con.sql("SELECT 1").write_csv("s3://fuseline/t")


def test_a_dataframe_outlives_its_connection() -> None:
    with fuseline.connect() as con:
        con.register_filesystem("scratch", fsspec.filesystem("memory"))
        con.sql("SELECT 1").write_parquet(path := f"scratch://{uuid.uuid4()}/t.parquet")
        frame = con.read_parquet(path)
    del con
    assert column(frame) == [1]


def test_mistakes_are_named(con: fuseline.Connection) -> None:
    with pytest.raises(fuseline.Error, match="no filesystem serves nonesuch://"):
        con.sql("FROM 'nonesuch://a/b.parquet'")
    with pytest.raises(fuseline.ArgumentError, match="both local and remote"):
        con.read_parquet(["a.parquet", "memory://b.parquet"])
    with pytest.raises(fuseline.ArgumentError, match="not a str"):
        con.register_filesystem("s3", "bucket")
    with pytest.raises(fuseline.ArgumentError, match="scheme"):
        con.register_filesystem("file", fsspec.filesystem("memory"))
