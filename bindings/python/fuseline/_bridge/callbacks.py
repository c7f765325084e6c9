"""Calls from the library into Python.

They all arrive on the thread that is asking a run for a batch, which is why none can deadlock on the GIL. None may
raise, because ctypes would print the exception and carry on: it is put aside for the run to raise instead.
"""

import itertools
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from fuseline._bridge import library
from fuseline._bridge.interrupts import interruptible

_numbers = itertools.count(1)


class Loans:
    """The callbacks that were lent to the library through one connection, until it releases them.

    They belong to the connection and its queries, and the library knows them only by number. So the collector can see
    the whole cycle when a UDF refers to its own connection.
    """

    def __init__(self) -> None:
        self.callbacks: dict[int, Callable[[int], None]] = {}
        self.borrowed: set[Loans] = set()  # of the connections whose dataframes were registered with this one

    def lend(self, callback: Callable[[int], None]) -> int:
        """Returns the user_data by which `serve` and `release` find a callback."""
        number = next(_numbers)
        self.callbacks[number], _lenders[number] = callback, self
        return number


_lenders: weakref.WeakValueDictionary[int, Loans] = weakref.WeakValueDictionary()


@dataclass
class Failures:
    """The exceptions of one run's callbacks. The run may reach one much later, or never."""

    numbered: dict[int, BaseException] = field(default_factory=dict)
    of_input: BaseException | None = None  # an Arrow stream has no way to pass on a number

    def clear(self) -> None:
        """Lets go of the exceptions, and of the frames that they hold."""
        self.numbered.clear()
        self.of_input = None


class _Thread(threading.local):
    failures: Failures | None = None


_thread = _Thread()


@contextmanager
def collecting(failures: Failures) -> Iterator[None]:
    """Says where this thread's callbacks put their exceptions. A UDF may run a query of its own, so this nests."""
    outer, _thread.failures = _thread.failures, failures
    try:
        yield
    finally:
        _thread.failures = outer


def note_input_failure(exception: BaseException) -> None:
    """Keeps the exception that ended an input stream."""
    if _thread.failures is not None and _thread.failures.of_input is None:
        _thread.failures.of_input = exception


def _serve(number: int, request: int, outcome_address: int) -> None:
    outcome = library.Outcome.from_address(outcome_address)
    try:
        interruptible(_lenders[number].callbacks[number], request)
    except BaseException as exception:
        outcome.message = type(exception).__name__.encode()[: library.MESSAGE_SIZE]
        if _thread.failures is not None:
            outcome.exception = next(_numbers)
            _thread.failures.numbered[outcome.exception] = exception
    else:
        outcome.succeeded = 1


def _release(number: int) -> None:
    if (lender := _lenders.pop(number, None)) is not None:
        del lender.callbacks[number]


serve = library.Serve(_serve)
release = library.Release(_release)
