"""The methods that keep a dataframe for later: under a name, or as its rows."""

import enum
from typing import TYPE_CHECKING

from fuseline import _caching
from fuseline._bridge.calls import encode
from fuseline._bridge.session import Session
from fuseline._frames.base import Frame
from fuseline._plan import Leaf, Node

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame


class StorageLevel(enum.Enum):
    """PySpark's usual levels, for `persist`, which keeps rows in memory whichever it is given."""

    DISK_ONLY = enum.auto()
    MEMORY_ONLY = enum.auto()
    MEMORY_AND_DISK = enum.auto()
    MEMORY_AND_DISK_DESER = enum.auto()
    OFF_HEAP = enum.auto()


class Keeping(Frame):
    """The views and caches of a dataframe."""

    def createOrReplaceTempView(self, name: str) -> None:
        """Gives the dataframe a name in SQL, in place of whatever had it."""
        encode(name, "name")
        self._register(self._session, name)

    registerTempTable = createOrReplaceTempView

    def createTempView(self, name: str) -> None:
        """Gives the dataframe a name in SQL that nothing has yet."""
        encode(name, "name")
        self._session.prepare_plan(Node("create_view", name=name, query=Leaf(self._query().handle)))

    def _register(self, session: Session, name: str) -> None:
        if session is not self._session:
            session.loans.borrowed.add(self._session.loans)

        plan = self._plan
        session.register(name, plan.handle if isinstance(plan, Leaf) and not plan.is_cached else self._query().handle)

    @property
    def is_cached(self) -> bool:
        """Whether `cache` has been called, and `unpersist` has not."""
        return self._plan.is_cached

    def cache(self) -> "DataFrame":
        """Has the first query that uses the rows keep them all in memory, for later ones. Returns this dataframe."""
        if not self._plan.is_cached:
            self._plan.is_cached, self._prepared = True, None
            self._session.cached.add(self._plan)
        return self._frame

    def persist(self, storageLevel: object = None) -> "DataFrame":
        """Is `cache`, whatever the level."""
        return self.cache()

    def unpersist(self, blocking: bool = False) -> "DataFrame":
        """Undoes `cache`. The rows are freed when the dataframes that have run over them are gone."""
        self._plan.is_cached, self._plan.rows, self._prepared = False, None, None
        return self._frame

    def localCheckpoint(self, eager: bool = True, storageLevel: object = None) -> "DataFrame":
        """Runs the query now, and returns its rows as a dataframe that holds them in memory and has no history."""
        return self._derive(_caching.keep(self._session, self._query()))

    def checkpoint(self, eager: bool = True) -> "DataFrame":
        """Is `localCheckpoint`."""
        return self.localCheckpoint()
