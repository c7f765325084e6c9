"""Rows of a result, and structs."""

from collections.abc import Iterable
from typing import Any

from fuseline._errors import ArgumentError


class Row(tuple[Any, ...]):
    """A tuple whose values also have names, like PySpark's: `row[0]`, `row["price"]` and `row.price` are the same.

    A row of names makes others: with `Order = Row("id", "price")`, `Order(1, 9.5)` is `Row(id=1, price=9.5)`.
    """

    __fields__: list[str]  # absent from a row that was given no names

    def __new__(cls, /, *values: Any, **named: Any) -> "Row":
        if values and named:
            raise ArgumentError("A Row takes values with names or without, not both.")
        return make_row(list(named), named.values()) if named else tuple.__new__(cls, values)

    def __call__(self, *values: Any) -> "Row":
        """Returns a row whose names are the values of this one."""
        if len(values) > len(self):
            raise ArgumentError(f"{self!r} has {len(self)} names, and was given {len(values)} values.")
        return make_row(list(self), values)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        if key not in self._names():
            raise MissingFieldError(key)
        return super().__getitem__(self.__fields__.index(key))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self._names():
            raise AttributeError(f"The row has no field {name!r}.")
        return self[name]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A Row cannot be changed.")

    def __contains__(self, item: object) -> bool:
        return item in self._names() if "__fields__" in vars(self) else super().__contains__(item)

    def __reduce__(self) -> tuple[Any, ...]:
        return (make_row, (self.__fields__, tuple(self))) if "__fields__" in vars(self) else (Row, tuple(self))

    def __repr__(self) -> str:
        if "__fields__" not in vars(self):
            return f"<Row({', '.join(map(repr, self))})>"
        return f"Row({', '.join(f'{name}={value!r}' for name, value in zip(self.__fields__, self, strict=False))})"

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        """Returns the values by name. With `recursive`, the rows inside them become dicts too."""
        if self and not self._names():
            raise ArgumentError(f"{self!r} has no names to make a dict of.")
        return dict(zip(self._names(), map(_without_rows, self) if recursive else self, strict=False))

    def _names(self) -> list[str]:
        names: list[str] = vars(self).get("__fields__", [])
        return names


class MissingFieldError(KeyError, ValueError):
    """A row has no field of that name. It is a ValueError too, because that is what PySpark raises."""


def make_row(names: list[str], values: Iterable[Any]) -> Row:
    """Returns a row whose names may be any text, and may repeat. Many rows may share the list."""
    row = tuple.__new__(Row, values)
    row.__dict__["__fields__"] = names
    return row


def _without_rows(value: Any) -> Any:
    if isinstance(value, Row):
        return value.asDict(recursive=True)
    if isinstance(value, list):
        return [_without_rows(element) for element in value]
    if isinstance(value, dict):
        return {key: _without_rows(element) for key, element in value.items()}
    return value
