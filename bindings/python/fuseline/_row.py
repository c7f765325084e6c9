"""Structs, as a row UDF receives them."""

from collections.abc import Iterable
from typing import Any


class Row(tuple[Any, ...]):
    """A tuple whose values also have names, like PySpark's: `row[0]`, `row["price"]` and `row.price` are the same."""

    __fields__: tuple[str, ...]

    def __new__(cls, **values: Any) -> "Row":
        return make_row(tuple(values), values.values())

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        if key not in self.__fields__:
            raise KeyError(key)
        return super().__getitem__(self.__fields__.index(key))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self.__fields__:
            raise AttributeError(f"The row has no field {name!r}.")
        return self[name]

    def __contains__(self, name: object) -> bool:
        return name in self.__fields__

    def __reduce__(self) -> tuple[Any, ...]:
        return make_row, (self.__fields__, tuple(self))

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={value!r}' for name, value in zip(self.__fields__, self, strict=True))})"

    def asDict(self, recursive: bool = False) -> dict[str, Any]:  # noqa: N802 - PySpark's name
        """Returns the values by name. With `recursive`, the rows inside them become dicts too."""
        return dict(zip(self.__fields__, map(_without_rows, self) if recursive else self, strict=True))


def make_row(names: tuple[str, ...], values: Iterable[Any]) -> Row:
    """Returns a row whose names may be any text, and may repeat."""
    row = tuple.__new__(Row, values)
    row.__fields__ = names
    return row


def _without_rows(value: Any) -> Any:
    if isinstance(value, Row):
        return value.asDict(recursive=True)
    if isinstance(value, list):
        return [_without_rows(element) for element in value]
    if isinstance(value, dict):
        return {key: _without_rows(element) for key, element in value.items()}
    return value
