"""The bar that a long query shows, in a terminal or a notebook."""

import contextlib
import contextvars
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, Protocol, TextIO

from fuseline._display.text import count_text
from fuseline._errors import Error

DELAY_SECONDS = 1.0
_TICK_SECONDS = 0.1
_BAR_WIDTH = 30

# It gives the rows read, and the part of the work that is done, which is negative if unknown.
Measure = Callable[[], tuple[int, float]]


class _Display(Protocol):
    def draw(self, fraction: float | None, text: str) -> None: ...
    def step_aside(self) -> None: ...
    def erase(self) -> None: ...


class Bar:
    """Shows how far a run is, from a thread of its own, because the run's thread is inside the library."""

    def __init__(self, display: _Display, measure: Measure) -> None:
        self._display, self._measure = display, measure
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._is_paused = False

        # A notebook knows by the context which cell some output belongs to.
        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=(self._tick,), name="fuseline-progress", daemon=True).start()

    def pause(self) -> None:
        """Leaves the terminal to the program, which is being handed some rows."""
        with self._lock:
            self._is_paused = True
            self._display.step_aside()

    def resume(self) -> None:
        """Undoes `pause`."""
        self._is_paused = False

    def end(self) -> None:
        """Takes the bar away."""
        self._ended.set()
        if not sys.is_finalizing():  # by then the thread may have been stopped with the lock in its hand
            with self._lock:
                self._display.erase()

    def _tick(self) -> None:
        start, furthest = time.monotonic(), 0.0
        self._ended.wait(DELAY_SECONDS)

        while not self._ended.is_set():
            with self._lock, contextlib.suppress(Error):
                if not self._is_paused and not self._ended.is_set():
                    rows, fraction = self._measure()
                    furthest = min(max(furthest, fraction), 0.99)
                    text = f"{count_text(rows)} rows read, {time.monotonic() - start:.0f} s"
                    self._display.draw(None if fraction < 0 else furthest, text)
            self._ended.wait(_TICK_SECONDS)


def start(measure: Measure) -> Bar | None:
    """Returns a bar, if there is anywhere to show one. Only the main thread's queries get one, so that none overlap."""
    if threading.current_thread() is not threading.main_thread():
        return None

    if (ipython := sys.modules.get("IPython")) and hasattr(ipython.get_ipython(), "kernel"):
        return Bar(_Notebook(), measure)

    with contextlib.suppress(AttributeError, ValueError, OSError):  # a program may have put anything there
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            return Bar(_Terminal(sys.stderr), measure)
    return None


class _Terminal:
    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._is_shown = False
        self._frames = 0

    def draw(self, fraction: float | None, text: str) -> None:
        full, empty = "━─" if "utf" in (self._out.encoding or "").lower() else "#-"
        self._frames += 1

        if fraction is None:
            cells = "".join(full if (i - self._frames) % _BAR_WIDTH < 6 else empty for i in range(_BAR_WIDTH))
            line = f"{cells}  {text}"
        else:
            line = f"{(full * int(fraction * _BAR_WIDTH)).ljust(_BAR_WIDTH, empty)} {fraction:4.0%}  {text}"

        with contextlib.suppress(OSError, ValueError):
            width = os.get_terminal_size(self._out.fileno()).columns or 80
            self._is_shown = True
            print(f"\r{line[: width - 1]}\x1b[K", end="", file=self._out, flush=True)

    def erase(self) -> None:
        if self._is_shown:
            self._is_shown = False
            with contextlib.suppress(OSError, ValueError):
                print("\r\x1b[K", end="", file=self._out, flush=True)

    step_aside = erase


class _Notebook:
    """It uses plain HTML, which needs no widgets in the front end."""

    def __init__(self) -> None:
        self._handle: Any = None

    def draw(self, fraction: float | None, text: str) -> None:
        value, percent = ("", "") if fraction is None else (f' value="{fraction:.3f}"', f"{fraction:.0%}, ")
        self._show(f'<progress{value} style="width:16em;vertical-align:middle"></progress> {percent}{text}')

    def step_aside(self) -> None:
        pass

    def erase(self) -> None:
        if self._handle is not None:
            self._show("")

    def _show(self, html: str) -> None:
        bundle = {"text/html": html, "text/plain": ""}
        if self._handle is None:
            self._handle = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)
