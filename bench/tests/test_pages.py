from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench import pages


def test_the_pages_of_a_column_hold_its_values(tmp_path: Path) -> None:
    path, numbers = tmp_path / "t.parquet", np.arange(10_000)
    schema = pa.schema([("s", pa.string()), pa.field("n", pa.int64(), nullable=False)])
    table = pa.table([numbers.astype(str), numbers], schema)
    options = {"row_group_size": 4000, "data_page_size": 1000, "use_dictionary": ["s"], "write_page_checksum": True}
    pq.write_table(table, path, data_page_version="1.0", **options)

    def decompressed(chunk: pages.Chunk) -> bytes:
        stored = path.read_bytes()[chunk.offset :]
        return b"".join(pa.decompress(stored[p.offset :][: p.length], p.size, "snappy") for p in chunk.pages)

    assert b"".join(map(decompressed, pages.chunks(path, ["n"]))) == numbers.tobytes()

    chunks = pages.chunks(path, ["s", "n"])
    assert [len(chunk.pages) > 1 for chunk in chunks] == [True] * 6
    assert [len(decompressed(chunk)) for chunk in chunks] == [chunk.size for chunk in chunks]

    pq.write_table(table, path, data_page_version="2.0")
    with pytest.raises(ValueError, match="version 2"):
        pages.chunks(path, ["s"])
