"""The methods that put rows in files."""

import os

from fuseline._bridge.tables import Path, path_text
from fuseline._errors import expect
from fuseline._frames.base import Frame
from fuseline._writer import DataFrameWriter, Names, write


class Writing(Frame):
    """The writers of a dataframe. Each runs the query, and changes nothing at its path until it has every row."""

    @property
    def write(self) -> DataFrameWriter:
        """PySpark's builder, which writes a folder: `df.write.mode("overwrite").partitionBy("day").parquet(path)`."""
        return DataFrameWriter(self)

    def write_parquet(
        self, path: Path, *, compression: str = "snappy", partition_by: Names | None = None, **options: object
    ) -> None:
        """Writes one Parquet file, in place of any that is there.

        Args:
            path: Local, or with a scheme such as s3://. One that ends in a slash is a new folder of files instead.
            compression: "snappy", "zstd", "gzip", "lz4", "brotli" or "none".
            partition_by: With these columns the path is a folder instead, in which the partitions that get rows are
                replaced.
            options: Others of Spark's, or a save `mode` as in `write`.
        """
        self._write_file(path, "parquet", partition_by, {"compression": compression, **options})

    def write_csv(
        self,
        path: Path,
        *,
        header: bool = True,
        sep: str | None = None,
        compression: str | None = None,
        partition_by: Names | None = None,
        **options: object,
    ) -> None:
        """Writes one CSV file as RFC 4180 has it, in place of any that is there.

        Args:
            path: As for `write_parquet`.
            header: Whether the first line names the columns.
            sep: What separates the values. The default is a comma, or a tab if the name has .tsv.
            compression: "gzip", "zstd" or "none". The default goes by the name: .gz or .zst.
            partition_by: As for `write_parquet`.
            options: Others of Spark's, such as `nullValue` or `dateFormat`.
        """
        if sep is None and "delimiter" not in options and str(path).lower().endswith((".tsv", ".tsv.gz", ".tsv.zst")):
            sep = "\t"

        given = {"header": header, "sep": sep, "compression": compression, "escape": options.get("quote", '"')}
        self._write_file(path, "csv", partition_by, {**given, **options})

    def write_json(
        self, path: Path, *, compression: str | None = None, partition_by: Names | None = None, **options: object
    ) -> None:
        """Writes one file of JSON lines, in place of any that is there. The arguments are as for `write_csv`."""
        given = {"compression": compression, "ignoreNullFields": False}
        self._write_file(path, "json", partition_by, {**given, **options})

    def _write_file(self, path: Path, file_format: str, partition_by: Names | None, options: dict[str, object]) -> None:
        mode = options.pop("mode", None)
        defaults = {"partitionOverwriteMode": "dynamic"} if partition_by else {}
        builder = self.write.options(**defaults).options(**options)
        builder.mode(None if mode is None else expect(mode, str, "mode"))

        if partition_by:
            builder.save(path, file_format, None if mode else "overwrite", partition_by)
        elif (text := path_text(path)).endswith("/"):
            # A folder may hold anything, so nothing in it is replaced unless the mode says so.
            is_empty = os.path.isdir(text) and not os.listdir(text)
            builder.save(path, file_format, "append" if is_empty else None)
        else:
            write(self, path, file_format, options, mode=builder._mode if mode else "overwrite", single_file=True)
