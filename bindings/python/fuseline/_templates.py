"""The fields in braces that PySpark's `sql` fills with its keyword arguments."""

import contextlib
import string
from collections.abc import Iterator, Mapping
from typing import Any

from fuseline._bridge.calls import call
from fuseline._bridge.session import Session
from fuseline._bridge.types import quote
from fuseline._column import Column
from fuseline._dataframe import DataFrame
from fuseline._errors import ArgumentError
from fuseline._plan import private_name


@contextlib.contextmanager
def filled(session: Session, template: str, values: Mapping[str, Any]) -> Iterator[str]:
    """Gives the SQL of a template. The dataframes in it have names until the block ends."""
    if not values:
        yield template
        return

    with contextlib.ExitStack() as views:
        try:
            text = _Formatter(session, views).vformat(template, (), values)
        except ArgumentError:
            raise
        except (LookupError, ValueError) as cause:
            raise ArgumentError(f"A field in braces has no value: {cause}. Write {{{{ for a brace itself.") from None
        yield text


class _Formatter(string.Formatter):
    def __init__(self, session: Session, views: contextlib.ExitStack) -> None:
        self._session = session
        self._views = views
        self._names: dict[DataFrame, str] = {}

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, DataFrame):
            return quote(self._names.get(value) or self._name(value))
        if isinstance(value, Column):
            if value._node.op != "name":
                raise ArgumentError(f"A column in braces must be a plain name, and not {value!r}.")
            return ".".join(map(quote, value._node.fields["parts"]))
        if isinstance(value, str):
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return format(value, format_spec)

    def _name(self, frame: DataFrame) -> str:
        name = self._names[frame] = private_name("dataframe")
        frame._register(self._session, name)
        self._views.callback(call, "drop", self._session.handle, name.encode())
        return name
