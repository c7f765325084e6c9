"""Files behind a scheme, such as s3://, which the library reads and writes through a pyarrow or fsspec filesystem."""

import contextlib
import ctypes
import functools
import itertools
import os
import re
import threading
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from fuseline._bridge import library
from fuseline._bridge.interrupts import interruptible
from fuseline._errors import ArgumentError

_REMOTE = re.compile(r"(?!file://)(?P<root>(?P<scheme>[^/]*)://[^/]*)(?P<rest>.*)", re.DOTALL)

# Opening a file costs a request, so the last few stay open.
_KEPT_READERS = 16


def is_remote(path: str) -> bool:
    """Reports whether a path is one that the library leaves to Python."""
    return _REMOTE.match(path) is not None


class Store(Protocol):
    """The calls of a fuseline_file_system, for the paths of one scheme."""

    def list(self, path: str) -> Iterable[tuple[str, int]]: ...
    def read(self, path: str, offset: int, length: int) -> bytes: ...
    def write(self, path: str, offset: int, data: bytes, *, last: bool) -> None: ...
    def move(self, source: str, target: str) -> None: ...
    def remove(self, path: str) -> None: ...


class Stores:
    """Which store serves each scheme of a connection."""

    def __init__(self) -> None:
        self.by_scheme: dict[str, Store] = {}

    def register(self, scheme: str, filesystem: Any) -> None:
        """Has a pyarrow or fsspec filesystem serve a scheme."""
        scheme = scheme.removesuffix("://").lower()
        if not re.fullmatch(r"[a-z][a-z0-9+.-]*", scheme) or scheme == "file":
            raise ArgumentError(f"A filesystem serves a scheme such as 's3', and {scheme!r} cannot be one.")

        locate = _locator(filesystem)
        self.by_scheme[scheme] = _ArrowStore(lambda _root: locate)

    def serving(self, path: str) -> Store:
        """Returns the store of a path's scheme."""
        scheme = path.partition("://")[0].lower()
        return self.by_scheme.get(scheme) or self.by_scheme.setdefault(scheme, _ArrowStore(functools.cache(_discover)))

    def lend(self) -> library.FileSystem:
        """Returns the struct by which the library calls these stores, until it releases it."""
        number = next(_numbers)
        _lent[number] = self
        return library.FileSystem(ctypes.sizeof(library.FileSystem), *_CALLBACKS, number, _release)


# A locator gives the pyarrow filesystem that a path is in, and what that calls it.
_Locator = Callable[[str], tuple[Any, str]]


def _locator(filesystem: Any) -> _Locator:
    import pyarrow.fs

    if isinstance(filesystem, pyarrow.fs.FileSystem):
        if filesystem.type_name == "hdfs":  # it is of one host already
            return lambda path: (filesystem, _parts(path)["rest"] or "/")
        return lambda path: (filesystem, path.partition("://")[2])

    if not hasattr(filesystem, "_strip_protocol"):
        raise ArgumentError(f"A filesystem is one of pyarrow.fs or of fsspec, not a {type(filesystem).__name__}.")

    wrapped = pyarrow.fs.PyFileSystem(pyarrow.fs.FSSpecHandler(filesystem))
    own = (filesystem.protocol,) if isinstance(filesystem.protocol, str) else tuple(filesystem.protocol)

    def locate(path: str) -> tuple[Any, str]:
        scheme, _, rest = path.partition("://")
        return wrapped, filesystem._strip_protocol(path if scheme in own else f"{own[0]}://{rest}")

    return locate


def _discover(root: str) -> _Locator:
    """Finds a filesystem for a bucket or a host, with the settings of the environment."""
    import pyarrow.fs

    scheme, _, name = root.partition("://")
    if scheme in ("s3", "s3a", "s3n"):
        # Told neither of these, pyarrow asks Amazon where the bucket is.
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        if endpoint:
            region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or "us-east-1"
            return _locator(pyarrow.fs.S3FileSystem(endpoint_override=endpoint, region=region))
        return _locator(pyarrow.fs.FileSystem.from_uri(f"s3://{name}")[0])

    if scheme in ("gs", "gcs", "hdfs", "viewfs", "abfs", "abfss"):
        filesystem, base = pyarrow.fs.FileSystem.from_uri(f"{root}/")
        return lambda path: (filesystem, base.rstrip("/") + _parts(path)["rest"])

    try:
        import fsspec

        return _locator(fsspec.core.url_to_fs(f"{root}/")[0])
    except (ImportError, ValueError) as cause:
        advice = "install fsspec with a package for it, or call register_filesystem"
        raise LookupError(f"no filesystem serves {scheme}:// ({cause}); {advice}") from None


def _parts(path: str) -> re.Match[str]:
    if (parts := _REMOTE.match(path)) is None:
        raise ValueError(f"{path} has no scheme")
    return parts


class _ArrowStore:
    """A store whose work is done by pyarrow's filesystems. Queries on several threads may share it."""

    def __init__(self, locator_of_root: Callable[[str], _Locator]) -> None:
        self._locator_of_root = locator_of_root
        self._writers: dict[str, Any] = {}

        # pyarrow reads a file of fsspec's by a seek and then a read, so each thread opens its own.
        self._reader = functools.lru_cache(_KEPT_READERS)(functools.partial(_open_reader, locator_of_root))

    def _locate(self, path: str) -> tuple[Any, str]:
        return self._locator_of_root(_parts(path)["root"])(path)

    def list(self, path: str) -> Iterable[tuple[str, int]]:
        from pyarrow.fs import FileSelector, FileType

        self._reader.cache_clear()  # a table is being opened, and should see the files as they are now
        filesystem, inner = self._locate(path)
        if (info := filesystem.get_file_info(inner)).type != FileType.Directory:
            return [(path, info.size)] if info.is_file else []

        below = filesystem.get_file_info(FileSelector(inner, allow_not_found=True, recursive=True))
        return [(path + info.path[len(inner.rstrip("/")) :], info.size) for info in below if info.is_file]

    def read(self, path: str, offset: int, length: int) -> bytes:
        data: bytes = self._reader(path, threading.get_ident()).read_at(length, offset)
        return data

    def write(self, path: str, offset: int, data: bytes, *, last: bool) -> None:
        if offset == 0:
            filesystem, inner = self._make_room(path)
            self._writers[path] = filesystem.open_output_stream(inner, compression=None)

        self._writers[path].write(data)
        if last:
            self._writers.pop(path).close()

    def move(self, source: str, target: str) -> None:
        self._reader.cache_clear()
        filesystem, inner = self._make_room(target)
        filesystem.move(self._locate(source)[1], inner)

    def remove(self, path: str) -> None:
        from pyarrow.fs import FileType

        # pyarrow cannot give an upload up, so it is ended and then deleted.
        for unfinished in [name for name in self._writers.copy() if f"{name}/".startswith(f"{path}/")]:
            with contextlib.suppress(OSError):
                self._writers.pop(unfinished).close()

        self._reader.cache_clear()
        filesystem, inner = self._locate(path)
        kind = filesystem.get_file_info(inner).type
        if kind == FileType.Directory:
            filesystem.delete_dir(inner)
        elif kind == FileType.File:
            filesystem.delete_file(inner)

    def _make_room(self, path: str) -> tuple[Any, str]:
        filesystem, inner = self._locate(path)
        if filesystem.type_name not in ("s3", "gcs") and (folder := inner.rpartition("/")[0]):  # those have no folders
            filesystem.create_dir(folder)
        return filesystem, inner


def _open_reader(locator_of_root: Callable[[str], _Locator], path: str, _thread: int) -> Any:
    filesystem, inner = locator_of_root(_parts(path)["root"])(path)
    return filesystem.open_input_file(inner)


_numbers = itertools.count(1)
_lent: dict[int, Stores] = {}


def _callback(kind: Any, work: Callable[..., None]) -> Any:
    """Returns a C function that gives `work` the store and the path, and makes a message of any exception."""

    def call(number: int, path: bytes, *rest: Any) -> None:
        outcome = library.Outcome.from_address(rest[-1])
        try:
            interruptible(lambda: work(_lent[number].serving(path.decode()), path.decode(), *rest[:-1]))
        except BaseException as exception:
            message = str(exception).rstrip(". \n") or type(exception).__name__
            outcome.message = message.encode(errors="replace")[: library.MESSAGE_SIZE]
        else:
            outcome.succeeded = 1

    return kind(call)


def _list(store: Store, path: str, found: Any, listing: int) -> None:
    for name, size in store.list(path):
        found(listing, name.encode(), size)


def _read(store: Store, path: str, offset: int, buffer: int, length: int) -> None:
    if len(data := store.read(path, offset, length)) != length:
        raise EOFError("the file is shorter than it was when its table was opened")
    ctypes.memmove(buffer, data, length)


def _write(store: Store, path: str, offset: int, data: int, length: int, last: int) -> None:
    store.write(path, offset, ctypes.string_at(data, length) if length else b"", last=bool(last))


_CALLBACKS = (
    _callback(library.ListFiles, _list),
    _callback(library.ReadFile, _read),
    _callback(library.WriteFile, _write),
    _callback(library.MoveFile, lambda store, source, target: store.move(source, target.decode())),
    _callback(library.RemoveFiles, lambda store, path: store.remove(path)),
)
_release = library.Release(_lent.pop)
