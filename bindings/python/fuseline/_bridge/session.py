"""The library's side of a connection."""

import contextlib
import ctypes
import threading
import weakref
from collections.abc import Mapping

import pyarrow as pa

from fuseline import _caching, _plan
from fuseline._bridge import library
from fuseline._bridge.callbacks import Loans
from fuseline._bridge.calls import Handle, call, encode
from fuseline._bridge.query import Query
from fuseline._bridge.remote import Stores
from fuseline._bridge.types import export


class Session:
    """What a connection and its dataframes share. It ends with the last of them."""

    def __init__(self, options: Mapping[str, str], *, shows_progress: bool) -> None:
        texts = [encode(text, "option") for pair in options.items() for text in pair]
        self.handle = Handle("connection").open("connect", (ctypes.c_char_p * (len(texts) + 1))(*texts))
        self.loans = Loans()
        self.shows_progress = shows_progress
        self.write_settings: dict[str, str] = {}
        self.cached: weakref.WeakSet[_plan.Node] = weakref.WeakSet()
        self._settings: list[_plan.Settings] = []
        self._naming = threading.RLock()

        self.stores = Stores()
        call("register_file_system", self.handle, self.stores.lend())

    def register(self, name: str, relation: Handle) -> None:
        """Names a table or a query."""
        how = "register_table" if relation.kind == "table" else "register_view"
        call(how, self.handle, encode(name, "name"), relation)

    def setting(self, key: str) -> str:
        """Returns the value that a setting has now."""
        shown = self.prepare_plan(_plan.Node("show_settings", key=encode(key, "key").decode())).collect()
        value: str = shown["value"][0].as_py()
        return value

    def settings(self) -> _plan.Settings:
        """Returns the settings that a step is made under now."""
        # A change replaces the list, so what another thread was reading meanwhile is not kept.
        if not (known := self._settings):
            mode = "ansi" if self.setting("ansi") == "true" else "legacy"
            known.append(_plan.Settings(mode, self.setting("timezone")))
        return known[0]

    def change_setting(self, statement: _plan.Node) -> None:
        """Carries out a `set` or a `reset`."""
        self.prepare_plan(statement)
        self._settings = []

    def prepare_sql(self, sql: str, parameters: pa.RecordBatch | None) -> Query:
        """Prepares a statement, which takes effect now if it changes the session."""
        text = encode(sql, "SQL", counted=True)
        schema = None if parameters is None else export(parameters.schema, library.ArrowSchema)
        values = None if parameters is None else export(parameters, library.ArrowArray)

        handle = Handle("query").open_cancelably("prepare_sql", self.handle, text, len(text), schema, values, sql=sql)
        self._settings = []
        return Query(handle, self.loans, sql, shows_progress=self.shows_progress)

    def prepare_plan(self, root: _plan.Node) -> Query:
        """Prepares a plan to run, over the rows of the cached dataframes in it."""
        return _caching.prepare(self, root)

    def prepare_nodes(self, nodes: _plan.Flattened) -> Query:
        """Prepares a plan just as it is written."""
        is_of_dataframe = any(node.settings for node in nodes)
        text = _plan.to_json(nodes, self.settings() if is_of_dataframe else None)
        privates = dict.fromkeys(node.private for node in nodes.values() if node.private is not None)

        # An error's position does not say which text it is in.
        texts = {node.sql for node in nodes.values() if node.sql is not None}
        sql = texts.pop() if len(texts) == 1 else None

        with self._naming, contextlib.ExitStack() as names:
            for private in privates:
                names.callback(call, "drop", self.handle, private.name.encode())
                private.register(self)
            handle = Handle("query").open_cancelably("prepare_plan", self.handle, text, len(text), None, None, sql=sql)
        return Query(handle, self.loans, sql, shows_progress=self.shows_progress)
