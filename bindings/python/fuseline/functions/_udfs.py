"""Python functions as functions of columns. They belong to no connection, and need no name."""

import collections.abc
import functools
import inspect
import typing
from collections.abc import Callable
from typing import Any, overload

import pyarrow as pa

from fuseline._bridge.session import Session
from fuseline._bridge.types import arrow_type
from fuseline._bridge.udf import Udf
from fuseline._column import Column, ColumnOrName, TypeOrText, call, column_of, function
from fuseline._display.wording import wording
from fuseline._errors import ArgumentError
from fuseline._plan import private_name
from fuseline._values.answers import as_text, from_vector
from fuseline._values.literals import literal
from fuseline._values.pandas import from_answer, to_frame, to_series
from fuseline.types import DataType, StringType, _type_of

__all__ = ["UserDefinedFunction", "arrow_udf", "pandas_udf", "udf"]

_Function = Callable[..., Any]
_Decorator = Callable[[_Function], "UserDefinedFunction"]


class UserDefinedFunction:
    """A Python function that takes and gives columns. This class calls it once for each row, with Python's values.

    Attributes:
        func: The function itself.
        returnType: The type of its answers.
        deterministic: It may be asked only once for arguments that repeat.
    """

    _vectorized = False

    def __init__(self, func: _Function, returnType: TypeOrText = "string", name: str | None = None) -> None:
        if not callable(func):
            raise ArgumentError(f"A UDF must be callable, and a {type(func).__name__} is not.")

        functools.update_wrapper(self, func, updated=())
        self.func = func
        self.returnType = _type_of(returnType)
        self.deterministic = True
        self._label = name or getattr(func, "__name__", type(func).__name__)
        self._definitions: dict[tuple[str, ...], _Definition] = {}

    def __call__(self, *cols: ColumnOrName, **named: ColumnOrName) -> Column:
        """Returns the function of some columns, which it gets by position or by keyword."""
        return self._of([column_of(col) for col in (*cols, *named.values())], tuple(named))

    def asNondeterministic(self) -> "UserDefinedFunction":
        """Promises the function one call for each row, in order, and returns it."""
        self.deterministic, self._definitions = False, {}
        return self

    def _of(self, arguments: list[Column], keywords: tuple[str, ...]) -> Column:
        # Equal calls must be of one definition, for a key of groupBy to be found again in agg.
        if keywords not in self._definitions:
            self._definitions[keywords] = _Definition(self, private_name(self._label), keywords)
        definition = self._definitions[keywords]

        result = function(definition.name, *(argument._node for argument in arguments), label=self._label)
        result._node.private = definition
        return result

    def _register(self, session: Session, name: str) -> None:
        _Definition(self, name, ()).register(session)

    def _adapted(self, func: _Function, session: Session) -> _Function:
        """Returns what the engine calls."""
        if isinstance(self.returnType, StringType):
            return lambda *values: answer if type(answer := func(*values)) is str else as_text(answer)
        return func


class _Definition:
    """A function as one connection after another comes to know it."""

    def __init__(self, source: UserDefinedFunction, name: str, keywords: tuple[str, ...]) -> None:
        self.name = name
        self._source = source
        self._keywords = keywords
        self._deterministic = source.deterministic

    def register(self, session: Session) -> None:
        source, keywords = self._source, self._keywords

        def with_keywords(*values: Any) -> Any:
            return source.func(*values[: -len(keywords)], **dict(zip(keywords, values[-len(keywords) :], strict=True)))

        adapted = source._adapted(with_keywords if keywords else source.func, session)
        definition = Udf(adapted, self.name, source.returnType._sql(), vectorized=source._vectorized, annotated=False)
        definition.register(session, deterministic=self._deterministic)


class _ArrowFunction(UserDefinedFunction):
    """One that is called with pyarrow arrays. Its annotations say whether it takes an iterator, or is an aggregate."""

    _vectorized = True

    def __init__(self, func: _Function, returnType: TypeOrText) -> None:
        super().__init__(func, returnType)

        returns = inspect.signature(func).return_annotation
        text = returns if isinstance(returns, str) else repr(returns)
        self._iterates = typing.get_origin(returns) is collections.abc.Iterator or "Iterator[" in text
        is_column = any(word in text for word in ("Series", "DataFrame", "Array", "ndarray"))
        self._aggregates = returns is not inspect.Signature.empty and not is_column

    def _of(self, arguments: list[Column], keywords: tuple[str, ...]) -> Column:
        if not self._aggregates:
            return super()._of(arguments, keywords)

        # Inside a struct, a NULL is collected too.
        fields = [part for index, one in enumerate(arguments) for part in (literal(str(index)), one._node)]
        rows = function("collect_list", call("named_struct", *fields)._node)
        return (
            super()._of([rows], keywords).alias(f"{self._label}({', '.join(wording(one._node) for one in arguments)})")
        )

    def _register(self, session: Session, name: str) -> None:
        if self._aggregates:
            raise ArgumentError(f"The function {name} is an aggregate, which only a dataframe's agg can call.")
        super()._register(session, name)

    def _adapted(self, func: _Function, session: Session) -> _Function:
        given, taken = self._conversions(session)

        def of_groups(groups: pa.ListArray) -> list[Any]:
            answers = [func(*map(given, group.values.flatten())) for group in groups]
            return [answer.as_py() if isinstance(answer, pa.Scalar) else answer for answer in answers]

        def of_batch(*arrays: pa.Array) -> Any:
            columns = tuple(map(given, arrays))
            if not self._iterates:
                return taken(func(*columns))
            parts = map(taken, func(iter([columns[0] if len(columns) == 1 else columns])))
            return pa.chunked_array([from_vector(part, want) for part in parts], want)

        want = arrow_type(self.returnType._sql())
        return of_groups if self._aggregates else of_batch

    def _conversions(self, session: Session) -> tuple[_Function, _Function]:
        """Returns what is done to each argument, and to the answer."""
        return (lambda array: array), (lambda answer: answer)


class _PandasFunction(_ArrowFunction):
    """One that is called with pandas series, or for a struct a dataframe."""

    def _conversions(self, session: Session) -> tuple[_Function, _Function]:
        zone, want = session.settings().zone, arrow_type(self.returnType._sql())

        def given(array: pa.Array) -> Any:
            if pa.types.is_struct(array.type):
                return to_frame(pa.Table.from_struct_array(array), zone)
            return to_series(array, zone)

        return given, lambda answer: from_answer(answer, want, zone)


def _define(kind: type[UserDefinedFunction], f: object, returnType: "TypeOrText | None") -> Any:
    if callable(f):
        if returnType is None:
            raise ArgumentError("The function needs a returnType.")
        return kind(f, returnType)
    return lambda func: _define(kind, func, returnType if f is None else typing.cast("TypeOrText", f))


@overload
def udf(f: _Function, returnType: TypeOrText = ..., *, useArrow: bool | None = ...) -> UserDefinedFunction: ...


@overload
def udf(f: str | DataType | None = ..., returnType: TypeOrText = ..., *, useArrow: bool | None = ...) -> _Decorator: ...


def udf(f: object = None, returnType: TypeOrText = "string", *, useArrow: bool | None = None) -> Any:
    """Makes a function of columns from one of values, which is called for each row. It also works as a decorator.

    As in PySpark, annotations are ignored, and the answer is a string unless `returnType` says otherwise.
    """
    return _define(UserDefinedFunction, f, returnType)


@overload
def pandas_udf(f: _Function, returnType: TypeOrText) -> UserDefinedFunction: ...


@overload
def pandas_udf(f: str | DataType | None = ..., returnType: "TypeOrText | None" = ...) -> _Decorator: ...


def pandas_udf(f: object = None, returnType: "TypeOrText | None" = None) -> Any:
    """Makes a function of columns from one of pandas series, which is called for each batch.

    If it is annotated to return an iterator, it gets one. If it is annotated to return a single value, it is an
    aggregate, and is called for each group.
    """
    return _define(_PandasFunction, f, returnType)


@overload
def arrow_udf(f: _Function, returnType: TypeOrText) -> UserDefinedFunction: ...


@overload
def arrow_udf(f: str | DataType | None = ..., returnType: "TypeOrText | None" = ...) -> _Decorator: ...


def arrow_udf(f: object = None, returnType: "TypeOrText | None" = None) -> Any:
    """Is `pandas_udf` with pyarrow arrays, which are not copied."""
    return _define(_ArrowFunction, f, returnType)
