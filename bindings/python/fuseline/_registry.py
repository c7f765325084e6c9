"""The ways to give a Python function a name in SQL."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from fuseline._bridge.session import Session
from fuseline._bridge.udf import Udf
from fuseline._column import TypeOrText
from fuseline._errors import ArgumentError
from fuseline.functions._udfs import UserDefinedFunction

_Function = TypeVar("_Function", bound=Callable[..., Any])


class UdfRegistry:
    """What `Connection.udf` is."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @overload
    def __call__(
        self,
        function: _Function,
        *,
        name: str | None = None,
        returns: "TypeOrText | None" = None,
        vectorized: bool = False,
        deterministic: bool = True,
    ) -> _Function: ...

    @overload
    def __call__(
        self,
        *,
        name: str | None = None,
        returns: "TypeOrText | None" = None,
        vectorized: bool = False,
        deterministic: bool = True,
    ) -> Callable[[_Function], _Function]: ...

    def __call__(
        self,
        function: Callable[..., Any] | None = None,
        *,
        name: str | None = None,
        returns: "TypeOrText | None" = None,
        vectorized: bool = False,
        deterministic: bool = True,
    ) -> Callable[..., Any]:
        """Lets queries call a Python function, and returns it unchanged. It also works as a decorator.

        Args:
            function: Arguments are cast to the types that it is annotated with.
            name: What queries call it. The default is its own name.
            returns: A SQL type such as "decimal(9,2)", a pyarrow type or a Python one. The default is its annotation.
            vectorized: True calls it with a pyarrow array for each argument, and False with the values of one row.
            deterministic: False promises it one call for each row, in order. Otherwise it may be asked only once for
                arguments that repeat.
        """

        def define(function: _Function) -> _Function:
            definition = Udf(function, name, returns, vectorized=vectorized)
            definition.register(self._session, deterministic=deterministic)
            return function

        return define if function is None else define(function)

    def register(self, name: str, f: Callable[..., Any], returnType: "TypeOrText | None" = None) -> UserDefinedFunction:
        """Lets queries call a function as `functions.udf` would call it, and returns it as a function of columns.

        Args:
            name: What queries call it.
            f: A function of values, or what `udf`, `pandas_udf` or `arrow_udf` has made of one.
            returnType: For a function of values, the type of its answers. The default is string.
        """
        if not isinstance(f, UserDefinedFunction):
            f = UserDefinedFunction(f, "string" if returnType is None else returnType, name)
        elif returnType is not None:
            raise ArgumentError(f"The function {name} has a returnType already.")

        f._register(self._session, name)
        return f
