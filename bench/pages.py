"""Where the pages of a Parquet file lie. pyarrow tells only where its column chunks do."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

# The types of Thrift's compact protocol that a page's header can have.
_TRUE, _FALSE, _I32, _I64, _BINARY, _STRUCT = 1, 2, 5, 6, 8, 12

# The fields of a page's header.
_TYPE, _SIZE, _COMPRESSED_SIZE = 1, 2, 3
_DATA_PAGE_V2 = 3


@dataclass(frozen=True)
class Page:
    """The compressed bytes after a header."""

    offset: int  # in its chunk
    length: int
    size: int  # once decompressed


@dataclass(frozen=True)
class Chunk:
    """One column of one row group."""

    offset: int
    length: int
    pages: list[Page]
    size: int  # of all its pages once decompressed, going by the footer


def chunks(path: Path, columns: Collection[str]) -> list[Chunk]:
    """Returns the chunks of some columns, in the file's order."""
    footer = pq.read_metadata(path)
    groups = map(footer.row_group, range(footer.num_row_groups))
    described = (group.column(index) for group in groups for index in range(group.num_columns))
    with path.open("rb") as file:
        return [_chunk(file, column) for column in described if column.path_in_schema in columns]


def _chunk(file: io.BufferedReader, column: pq.ColumnChunkMetaData) -> Chunk:
    offset, length = column.dictionary_page_offset or column.data_page_offset, column.total_compressed_size
    pages = []

    file.seek(offset)
    while file.tell() < offset + length:
        header = _struct(file)
        if header[_TYPE] == _DATA_PAGE_V2:
            raise ValueError(f"{column.path_in_schema} has pages of version 2, which are not compressed whole")
        pages.append(Page(file.tell() - offset, header[_COMPRESSED_SIZE], header[_SIZE]))
        file.seek(header[_COMPRESSED_SIZE], io.SEEK_CUR)

    headers = length - sum(page.length for page in pages)
    return Chunk(offset, length, pages, column.total_uncompressed_size - headers)


def _struct(file: io.BufferedReader) -> dict[int, int]:
    """Reads a struct, and returns those of its own fields that are integers."""
    integers, field = {}, 0
    while start := file.read(1)[0]:
        step, kind = divmod(start, 16)
        field = field + step if step else _signed(file)

        if kind in (_I32, _I64):
            integers[field] = _signed(file)
        elif kind == _BINARY:
            file.seek(_unsigned(file), io.SEEK_CUR)
        elif kind == _STRUCT:
            _struct(file)
        elif kind not in (_TRUE, _FALSE):
            raise ValueError(f"A page's header has a field of the type {kind}, before byte {file.tell()}")
    return integers


def _unsigned(file: io.BufferedReader) -> int:
    byte = file.read(1)[0]
    return byte if byte < 128 else byte - 128 + (_unsigned(file) << 7)


def _signed(file: io.BufferedReader) -> int:
    zigzag = _unsigned(file)
    return zigzag >> 1 ^ -(zigzag & 1)
