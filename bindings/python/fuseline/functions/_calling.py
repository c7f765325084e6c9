"""How the arguments of a function become expressions. The generated functions are written in these terms."""

import inspect
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from fuseline._column import Column, constant, function, operand, spread
from fuseline._errors import ArgumentError
from fuseline._plan import Node
from fuseline._values.answers import as_text
from fuseline._values.literals import literal, seed_of
from fuseline.types import DataType

__all__ = ["call", "constant", "each", "lambda_of", "operand", "optional", "options_of", "schema_of", "seed"]

_variable_numbers = itertools.count(1)


def call(name: str, *arguments: Node | None, distinct: bool = False) -> Column:
    """Returns a call, without the arguments that were left out."""
    if not name.isidentifier():
        return Column(Node("call", name=name, args=list(arguments)))
    return function(name, *(argument for argument in arguments if argument is not None), distinct=distinct)


def optional(convert: Callable[[Any], Node], value: object, otherwise: object = None) -> Node | None:
    """Converts an argument for which None means that it is left out, or that it is a constant."""
    if value is None:
        return None if otherwise is None else literal(otherwise)
    return convert(value)


def each(convert: Callable[[Any], Node], values: Iterable[object]) -> list[Node]:
    """Converts any number of arguments, which may come as one list."""
    return list(map(convert, spread(values)))


def seed(value: Column | int | None) -> Node:
    """Converts a seed, and draws one if there is none."""
    return value._node if isinstance(value, Column) else seed_of(value)


def schema_of(schema: Column | DataType | str) -> Node:
    """Converts a type, for a function that takes one as text."""
    return constant(schema._sql() if isinstance(schema, DataType) else schema)


def options_of(options: Mapping[str, object]) -> Node:
    """Converts options to a map of strings."""
    return literal({name: as_text(value) for name, value in options.items()}) if options else _NO_OPTIONS


_NO_OPTIONS = Node("literal", type="map<string,string>", value=[])


def lambda_of(body: Callable[..., Column]) -> Node:
    """Converts a function of columns, by calling it once."""
    if not callable(body) or isinstance(body, Column):
        raise ArgumentError(f"A Python function of columns is needed, such as `lambda x: x + 1`, not {body!r}.")

    parameters = inspect.signature(body).parameters.values()
    needed = [p for p in parameters if p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    if not needed:
        raise ArgumentError("The function must have a parameter for each column that it takes.")

    # A name of its own cannot hide a column, or the parameter of a lambda around it.
    names = [f"{parameter.name}#{next(_variable_numbers)}" for parameter in needed]
    if not isinstance(result := body(*(Column(Node("name", parts=[name])) for name in names)), Column):
        raise ArgumentError(f"The function must return a column, not {type(result).__name__}.")
    return Node("lambda", params=[{"name": name} for name in names], body=result._node)
