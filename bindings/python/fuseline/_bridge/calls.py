"""Calls into the library: the handles that they pass, and the errors and text that they give."""

import ctypes
import weakref
from collections.abc import Mapping
from typing import Any, Literal

from fuseline._bridge import library
from fuseline._bridge.interrupts import cancelable
from fuseline._errors import ArgumentError, classify


class Handle:
    """A handle of the library's, which is closed when it is collected. ctypes passes it as its token."""

    def __init__(self, kind: Literal["connection", "table", "query", "run"]) -> None:
        self.kind = kind
        self._as_parameter_ = ctypes.c_void_p()

        # This is arranged before there is a token, so that no KeyboardInterrupt can leak one. Nothing is closed at
        # exit, when the Python that a release would call is being taken apart.
        self.close = weakref.finalize(self, getattr(library.load(), f"fuseline_{kind}_close"), self._as_parameter_)
        self.close.atexit = False

    def open(self, name: str, *arguments: Any, sql: str | None = None) -> "Handle":
        """Takes the token that fuseline_NAME gives."""
        call(name, *arguments, ctypes.byref(self._as_parameter_), sql=sql)
        return self

    def open_cancelably(self, name: str, *arguments: Any, sql: str | None = None) -> "Handle":
        """Is `open` for a call that may take long, and that Ctrl-C ends."""
        loaded = library.load()
        thread = loaded.fuseline_this_thread()
        cancelable(lambda: self.open(name, *arguments, sql=sql), lambda: not loaded.fuseline_thread_cancel(thread))
        return self


def call(
    name: str, *arguments: Any, sql: str | None = None, exceptions: Mapping[int, BaseException] | None = None
) -> None:
    """Calls fuseline_NAME, and raises its error: one of `exceptions`, if a callback reported it by its number."""
    loaded = library.load()
    error = ctypes.c_void_p()
    if not getattr(loaded, f"fuseline_{name}")(*arguments, ctypes.byref(error)):
        return

    try:
        if exceptions and (number := loaded.fuseline_error_exception(error)) in exceptions:
            raise exceptions[number]

        failure = classify(
            loaded.fuseline_error_message(error).decode(errors="replace"),
            loaded.fuseline_error_condition(error).decode(),
            loaded.fuseline_error_sqlstate(error).decode(),
        )
        if line := loaded.fuseline_error_line(error):
            failure.line, failure.column, failure.sql = line, loaded.fuseline_error_column(error), sql
        raise failure
    finally:
        loaded.fuseline_error_close(error)

        # An exception that its own frame refers to is a cycle, and would hold the query's inputs until a collection.
        failure = exceptions = None  # type: ignore[assignment]


def call_for_text(name: str, *arguments: Any) -> str:
    """Calls a function whose output is text."""
    out = ctypes.c_void_p()
    try:
        call(name, *arguments, ctypes.byref(out))
        return ctypes.string_at(out).decode(errors="replace")
    finally:
        library.load().fuseline_free(out)


def encode(text: object, what: str, *, counted: bool = False) -> bytes:
    """Returns text for the library. Unless its length goes with it, a NUL would cut it short."""
    if not isinstance(text, str):
        raise ArgumentError(f"The {what} must be a str, not {type(text).__name__}.")
    if not counted and "\0" in text:
        raise ArgumentError(f"The {what} {text!r} holds a NUL character.")

    try:
        return text.encode()
    except UnicodeEncodeError as cause:
        raise ArgumentError(f"The {what} is not valid Unicode: {cause}.") from None
