"""Python functions as detours."""

import ctypes
import inspect
import itertools
from collections.abc import Callable
from typing import Any

import pyarrow as pa

from fuseline._bridge import callbacks, library
from fuseline._bridge.calls import call, encode
from fuseline._bridge.session import Session
from fuseline._bridge.types import arrow_type
from fuseline._errors import ArgumentError, Error
from fuseline._plan import public_name
from fuseline._values.answers import MismatchError, from_rows, from_vector
from fuseline._values.objects import to_values
from fuseline._values.signatures import Signature, result_type, signature_of
from fuseline.types import DataType


class Udf:
    """A function, with the name and the types that queries know it by."""

    def __init__(
        self,
        function: Callable[..., Any],
        name: str | None,
        returns: object,
        *,
        vectorized: bool,
        annotated: bool = True,
    ) -> None:
        if not callable(function):
            raise ArgumentError(f"A UDF must be callable, and a {type(function).__name__} is not.")
        if name is None:
            name = str(getattr(function, "__name__", ""))
            if not name.isidentifier():
                raise ArgumentError("This function has no name of its own. Give it one with name=.")
        encode(name, "name of a function")

        self._function = function
        self._name = name
        self._vectorized = vectorized
        self._signature = signature_of(function) if annotated else Signature()
        self._schemas: dict[int, pa.Schema] = {}

        if inspect.iscoroutinefunction(function):
            raise ArgumentError(f"The function {name} is async, and a query cannot await it.")
        if (keyword := self._signature.needs_keyword) is not None:
            raise ArgumentError(f"The function {name} needs the keyword {keyword}, which SQL cannot give it.")

        self._returns = self._declared_type(returns)
        self._arrow_returns = arrow_type(self._returns)

    def _declared_type(self, returns: object) -> str:
        if isinstance(returns, str):
            return returns
        if isinstance(returns, DataType):
            return returns._sql()

        declared = self._signature.returns if returns is None else result_type(returns)
        if declared is None:
            raise ArgumentError(
                f"The SQL type that {self._name} returns is not known. "
                'Annotate it, as in `-> list[float]`, or pass one, as in returns="array<double>".'
            )
        return declared

    def register(self, session: Session, *, deterministic: bool) -> None:
        """Makes the function known to a session."""
        described = library.Function(
            size=ctypes.sizeof(library.Function),
            name=self._name.encode(),
            returns=self._returns.encode(),
            flags=0 if deterministic else library.NONDETERMINISTIC,
            call=callbacks.serve,
            release=callbacks.release,
        )
        if self._signature.fixed:
            parameters = [None if text is None else text.encode() for text in self._signature.parameters]
            described.parameters = (ctypes.c_char_p * (len(parameters) + 1))(*parameters)  # never a NULL array
            described.parameter_count = len(parameters)

        described.user_data = session.loans.lend(self._answer)
        call("register_function", session.handle, described)

    def _answer(self, request_address: int) -> None:
        request = library.Call.from_address(request_address)
        if (schema := self._schemas.get(request.signature)) is None:
            schema = self._schemas[request.signature] = pa.Schema._import_from_c(request.argument_schema)
        arguments = pa.RecordBatch._import_from_c(request.arguments, schema)

        if self._vectorized:
            self._answer_at_once(arguments, request.result)
        else:
            self._answer_by_row(arguments, request.result)

    def _answer_at_once(self, arguments: pa.RecordBatch, result: int) -> None:
        answer = self._function(*arguments.columns)
        try:
            array = from_vector(answer, self._arrow_returns)
        except MismatchError as mismatch:
            raise self._wrong_answer(mismatch) from None
        array._export_to_c(result)  # the library checks the length

    def _answer_by_row(self, arguments: pa.RecordBatch, result: int) -> None:
        columns = [self._values(index, column) for index, column in enumerate(arguments.columns)]
        answers: list[Any] = []
        try:
            _apply(self._function, columns, arguments.num_rows, answers)
        finally:
            # The rows before a failure are delivered, and a wrong answer among them is the earlier failure.
            array, mismatch = from_rows(answers, self._arrow_returns)
            array._export_to_c(result)
            if mismatch is not None:
                raise self._wrong_answer(mismatch) from None

    def _values(self, index: int, column: pa.Array) -> list[Any]:
        values = to_values(column)

        # The library casts only for a fixed number of parameters, and a Decimal does not mix with floats.
        if pa.types.is_decimal(column.type) and self._signature.parameters[index : index + 1] == ["double"]:
            return [None if value is None else float(value) for value in values]
        return values

    def _wrong_answer(self, mismatch: MismatchError) -> Error:
        message = f"The function {public_name(self._name)} returned {mismatch}"
        return Error(f"{message} where {self._returns.upper()} was declared.", "HOST_FUNCTION_WRONG_ANSWER", "39000")


def _apply(function: Callable[..., Any], columns: list[list[Any]], rows: int, answers: list[Any]) -> None:
    """Calls a function for each row. `map` is slower than these loops, and would take a StopIteration for the end."""
    if len(columns) == 1:
        for only in columns[0]:
            answers.append(function(only))
    elif len(columns) == 2:
        for first, second in zip(*columns, strict=True):
            answers.append(function(first, second))
    else:
        for row in zip(*columns, strict=True) if columns else itertools.repeat((), rows):
            answers.append(function(*row))
