"""Ctrl-C, and the end of the interpreter, during a call of the library.

Python runs a signal's handler only between bytecodes of the main thread, which may be inside the library for hours. But
it writes the signal's number to the wake-up descriptor at once, so a thread that watches that can cancel the run.

The handler may also come to run inside a callback, where ctypes would swallow its KeyboardInterrupt. So for the length
of the call ours stands in for the program's, which gets its turn afterwards.
"""

import atexit
import contextlib
import functools
import os
import select
import signal
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

_T = TypeVar("_T")

# A cancel that comes just before its call has begun may do nothing, so it is repeated until the call has ended.
_REPEAT_MILLISECONDS = 10


def cancelable(call: Callable[[], object], cancel: Callable[[], bool]) -> None:
    """Makes a call of the library, which `cancel` can end from any thread. That reports whether it could."""
    try:
        _at_work[call] = cancel
        _stop_if_exiting()
        if threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT)):
            _watcher().watch(call, cancel)
        else:
            call()
    finally:
        _at_work.pop(call, None)
        _stop_if_exiting()


def interruptible(work: Callable[..., _T], *arguments: Any) -> _T:
    """Runs a user's code for a caller that catches everything, so that Ctrl-C may raise in the middle of it."""
    return work(*arguments)


class _Watcher:
    def __init__(self) -> None:
        self._read_end, self._write_end = os.pipe()
        os.set_blocking(self._read_end, False)
        os.set_blocking(self._write_end, False)

        # The lock keeps a signal that was meant for one call from canceling the next.
        self._lock = threading.Lock()
        self._cancels: list[Callable[[], object]] = []  # more than one if a UDF is running a query
        self._interrupted = False
        self._is_canceling = False  # the watching thread knows that before the handler has run
        self._program_handler: Any = None
        self._program_descriptor = -1

        threading.Thread(target=self._wait, name="fuseline-interrupts", daemon=True).start()

    def watch(self, call: Callable[[], object], cancel: Callable[[], object]) -> None:
        outermost = not self._cancels
        if outermost:
            self._stand_in()

        try:
            self._cancels.append(cancel)
            if self._interrupted:
                cancel()
            call()
        finally:
            if outermost:
                self._stand_down()
            else:
                self._cancels.pop()

    def _stand_in(self) -> None:
        self._interrupted = False
        self._program_handler = signal.signal(signal.SIGINT, self._handle)
        with self._lock:
            self._program_descriptor = signal.set_wakeup_fd(self._write_end, warn_on_full_buffer=False)

    def _stand_down(self) -> None:
        signal.set_wakeup_fd(self._program_descriptor)
        self._drain()
        with self._lock:
            self._cancels.clear()
            self._is_canceling = False
        signal.signal(signal.SIGINT, self._program_handler)

        if self._interrupted:
            try:
                self._program_handler(signal.SIGINT, None)
            except BaseException as interrupt:
                raise interrupt from None  # that the run was canceled is no news

    def _handle(self, _number: int, frame: FrameType | None) -> None:
        self._interrupted = True
        self._cancel_all()

        while frame is not None and frame.f_code not in (interruptible.__code__, cancelable.__code__):
            frame = frame.f_back
        in_users_code = frame is not None and frame.f_code is interruptible.__code__
        if in_users_code and self._program_handler is signal.default_int_handler:
            raise KeyboardInterrupt

    def _wait(self) -> None:
        poller = select.poll()
        poller.register(self._read_end, select.POLLIN)
        while True:
            poller.poll(_REPEAT_MILLISECONDS if self._is_canceling else None)
            self._drain()

    def _drain(self) -> None:
        with self._lock, contextlib.suppress(BlockingIOError):
            if self._is_canceling:
                self._cancel_all()

            numbers = os.read(self._read_end, 1 << 16)
            if signal.SIGINT in numbers:
                self._is_canceling = True
                self._cancel_all()

            # An event loop learns of its signals this way.
            if self._program_descriptor >= 0:
                os.write(self._program_descriptor, numbers)

    def _cancel_all(self) -> None:
        for cancel in self._cancels.copy():
            cancel()


_watcher = functools.cache(_Watcher)

# A forked child has neither the thread nor a pipe of its own.
os.register_at_fork(after_in_child=_watcher.cache_clear)

# Once Python is shutting down, it ends any other thread that asks for the GIL, wherever that thread is. Inside a
# callback, that would pull the stack from under Go. So daemon threads are brought out of the library first.

_EXIT_PATIENCE_SECONDS = 2.0

_at_work: dict[Callable[[], object], Callable[[], bool]] = {}  # the calls under way, and what cancels each
_exiting = threading.Event()


def _stop_if_exiting() -> None:
    if _exiting.is_set() and threading.current_thread() is not threading.main_thread():
        raise SystemExit


@atexit.register
def _end_calls() -> None:
    _exiting.set()

    deadline = time.monotonic() + _EXIT_PATIENCE_SECONDS
    while sum(cancel() for cancel in _at_work.copy().values()) and time.monotonic() < deadline:
        time.sleep(0.001)
