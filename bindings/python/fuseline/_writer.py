"""PySpark's builder of writes."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from fuseline._bridge.tables import Path, path_text
from fuseline._errors import ArgumentError, UnsupportedError, expect
from fuseline._plan import Node

if TYPE_CHECKING:
    from fuseline._frames.base import Frame

Names = str | Iterable[str]

_MODES = {
    "overwrite": "overwrite",
    "append": "append",
    "ignore": "ignore",
    "error": "error",
    "errorifexists": "error",
    "default": "error",
}


class WriteSetting(NamedTuple):
    """One of Spark's settings that stands for an option of every write."""

    option: str
    default: str
    only_for: str | None = None  # a format


WRITE_SETTINGS = {
    "spark.sql.sources.partitionOverwriteMode": WriteSetting("partitionoverwritemode", "STATIC"),
    "spark.sql.files.maxRecordsPerFile": WriteSetting("maxrecordsperfile", "0"),
    "spark.sql.parquet.compression.codec": WriteSetting("compression", "snappy", "parquet"),
}


class DataFrameWriter:
    """Says how to write a dataframe as a folder of files, as in PySpark. `DataFrame.write` makes one."""

    def __init__(self, frame: "Frame") -> None:
        self._frame = frame
        self._format = "parquet"
        self._mode = "error"
        self._partition_by: list[str] = []
        self._options: dict[str, object] = {}

    def format(self, source: str) -> "DataFrameWriter":
        """Chooses "parquet" (the default), "csv", "json" or "text"."""
        self._format = expect(source, str, "source").lower()
        return self

    def mode(self, saveMode: str | None) -> "DataFrameWriter":
        """Chooses what to do if the path exists: "error" (the default), "overwrite", "append" or "ignore"."""
        if saveMode is not None:
            if (mode := _MODES.get(expect(saveMode, str, "saveMode").lower())) is None:
                raise ArgumentError(f"The save mode is error, overwrite, append or ignore, not {saveMode!r}.")
            self._mode = mode
        return self

    def partitionBy(self, *cols: Names) -> "DataFrameWriter":
        """Puts the rows in a name=value folder for each value of some columns, which the files then leave out."""
        names = [name for col in cols for name in (col if isinstance(col, list | tuple) else [col])]
        self._partition_by = [expect(name, str, "cols") for name in names]
        return self

    def option(self, key: str, value: object) -> "DataFrameWriter":
        """Sets one of Spark's options, such as `compression` or `header`."""
        self._options[expect(key, str, "key").lower()] = value
        return self

    def options(self, **options: object) -> "DataFrameWriter":
        """Sets several."""
        for key, value in options.items():
            self.option(key, value)
        return self

    def save(
        self,
        path: Path | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: Names | None = None,
        **options: object,
    ) -> None:
        """Runs the query, and writes its rows."""
        self.mode(mode).options(**{key: value for key, value in options.items() if value is not None})
        if format is not None:
            self.format(format)
        if partitionBy is not None:
            self.partitionBy(partitionBy)

        rest = dict(self._options)
        paths = [given for given in (path, rest.pop("path", None)) if given is not None]
        if len(paths) != 1:
            raise ArgumentError("A write needs one path, either as an argument or as the option path.")

        for key, value in self._frame._session.write_settings.copy().items():
            option, _, only_for = WRITE_SETTINGS[key]
            if only_for in (None, self._format) and rest.get(option) is None:
                rest[option] = value
        write(self._frame, paths[0], self._format, rest, mode=self._mode, partition_by=self._partition_by)

    def parquet(
        self,
        path: Path,
        mode: str | None = None,
        partitionBy: Names | None = None,
        compression: str | None = None,
    ) -> None:
        """Is `save`, as Parquet."""
        self.save(path, "parquet", mode, partitionBy, compression=compression)

    def csv(
        self,
        path: Path,
        mode: str | None = None,
        compression: str | None = None,
        sep: str | None = None,
        *,
        partitionBy: Names | None = None,
        **options: object,
    ) -> None:
        """Is `save`, as CSV. As in Spark, there is no header without `header=True`."""
        self.save(path, "csv", mode, partitionBy, compression=compression, sep=sep, **options)

    def json(
        self,
        path: Path,
        mode: str | None = None,
        compression: str | None = None,
        *,
        partitionBy: Names | None = None,
        **options: object,
    ) -> None:
        """Is `save`, as JSON lines."""
        self.save(path, "json", mode, partitionBy, compression=compression, **options)

    def text(self, path: Path, compression: str | None = None, lineSep: str | None = None) -> None:
        """Is `save`, for one column of strings, with a line for each."""
        self.save(path, "text", compression=compression, lineSep=lineSep)

    def orc(self, path: Path, mode: str | None = None, **options: Any) -> None:
        """Is refused, with the names of the formats that can be written."""
        self.save(path, "orc", mode, **options)

    def saveAsTable(self, *_args: object, **_options: object) -> NoReturn:
        """Is refused, as are `insertInto`, `bucketBy` and `sortBy`: there is no catalog of stored tables."""
        raise UnsupportedError(
            "There are no stored tables or buckets. Write to a path with save, and register what you read from it.",
            "UNSUPPORTED_FEATURE",
            "0A000",
        )

    insertInto = bucketBy = sortBy = saveAsTable


def write(frame: "Frame", path: object, file_format: str, options: Mapping[str, object], **fields: object) -> None:
    """Runs a write, whose other fields are those of the plan format."""
    texts = {name.lower(): str(value) for name, value in options.items() if value is not None}
    plan = Node("write", query=frame._plan, path=path_text(path), format=file_format, options=texts, **fields)
    frame._session.prepare_plan(plan).collect()
