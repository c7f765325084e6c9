"""Plans: immutable graphs of the nodes that docs/plan-format.md specifies, and their JSON form."""

import itertools
import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from fuseline._bridge.calls import Handle

if TYPE_CHECKING:
    from fuseline._bridge.session import Session

_FORMAT_VERSION = 1

_private_numbers = itertools.count(1)


class Private(Protocol):
    """Something that a plan can refer to only by name: a table, a prepared query or a function.

    It has that name only while a plan over it is being prepared. That is how a dataframe keeps its meaning when the
    names and parameters that it was made from are gone.
    """

    name: str

    def register(self, session: "Session") -> None:
        """Gives it its name."""


def private_name(stem: str) -> str:
    """Returns a name that nothing else has."""
    return f"{stem}#{next(_private_numbers)}"


def public_name(name: str) -> str:
    """Returns what a private name was made from."""
    return name.partition("#")[0]


class Settings(NamedTuple):
    """Those of a connection's settings that a step's meaning depends on, as the fields of a `settings` node."""

    mode: str
    zone: str


class Node:
    """A relation or an expression. Its fields are JSON values, in which a node stands for a reference to it.

    Attributes:
        size: How many nodes it stands for, with all sharing written out.
        sql: The text that the positions of errors in it refer to.
        private: What it calls by a private name.
        is_open: It reads a column of a query that it is not yet inside, and so means nothing alone.
        has_alias: Some relation in it is given a name.
        outline: The columns of a relation as a struct type, once they are known.
        is_cached: The rows of this relation are to be kept.
        rows: A relation that gives the rows that were kept.
        settings: What the relation of a dataframe was made under. Any other node has those of the nodes above it.
    """

    __slots__ = (
        "__weakref__",
        "fields",
        "has_alias",
        "is_cached",
        "is_open",
        "outline",
        "private",
        "references",
        "rows",
        "settings",
        "size",
        "sql",
    )

    def __init__(self, op: str, **fields: Any) -> None:
        self.fields = {"op": op, **fields}
        self.references = _references(fields.values(), [])

        # The relation that a name is of lies below it anyway.
        inside = [] if "of" in fields else self.references
        self.size: int = 1 + sum(node.size for node in inside)
        self.is_open: bool = op not in ("subquery", "lateral") and any(node.is_open for node in inside)
        self.has_alias: bool = "name" in fields if op == "aliased" else any(node.has_alias for node in inside)

        self.sql: str | None = fields["text"] if op in ("sql", "sql_expr") else None
        self.private: Private | None = None
        self.outline: str | None = None
        self.is_cached = False
        self.rows: Node | None = None
        self.settings: Settings | None = None

    @property
    def op(self) -> str:
        """What kind of node it is."""
        op: str = self.fields["op"]
        return op

    def changed(self, **fields: Any) -> "Node":
        """Returns a node like this one, but for some fields."""
        other = Node(**{**self.fields, **fields})
        other.private = self.private
        return other


class Leaf(Node):
    """A table or a prepared query that the library has already."""

    __slots__ = ("handle",)

    def __init__(self, handle: Handle, sql: str | None = None) -> None:
        relation = _Relation(handle)
        super().__init__("table", name=[relation.name])
        self.handle, self.private, self.sql = handle, relation, sql


class _Relation:
    def __init__(self, handle: Handle) -> None:
        self.name = private_name("dataframe")
        self._handle = handle

    def register(self, session: "Session") -> None:
        session.register(self.name, self._handle)


Flattened = dict[Node, Node]


def flatten(root: Node, stand_in: Callable[[Node], Node | None] = lambda _: None) -> Flattened:
    """Returns each node once, after those that it refers to, with the one that is written in its place.

    It does not recurse, because plans get deep.
    """

    def start(node: Node) -> tuple[Node, Node, Iterable[Node]]:
        written = stand_in(node) or node
        return node, written, iter(written.references)

    done: Flattened = {}
    path = [start(root)]
    while path:
        node, written, references = path[-1]
        for other in references:
            if other not in done:
                path.append(start(other))
                break
        else:
            done[node] = written
            path.pop()
    return done


def to_json(nodes: Flattened, now: Settings | None) -> bytes:
    """Returns the document of a flattened plan, for a connection that has some settings now."""
    pinned = _out_of_step(nodes, now)
    entries: list[dict[str, Any]] = []
    indexes = {}
    for node, written in nodes.items():
        entries.append(written.fields)
        if settings := pinned.get(node):
            entries.append({"op": "settings", "input": len(entries) - 1, **settings._asdict()})
        indexes[node] = len(entries) - 1

    document = {"version": _FORMAT_VERSION, "nodes": entries}
    return json.dumps(document, default=indexes.__getitem__, allow_nan=False).encode()


def _out_of_step(nodes: Flattened, now: Settings | None) -> dict[Node, Settings]:
    """Returns the nodes that would be resolved under other settings than they were made under, with their own."""
    if all(node.settings in (None, now) for node in nodes):
        return {}

    found = {}
    above = {next(reversed(nodes)): {now}}
    for node, written in reversed(nodes.items()):
        inherited = above[node]
        if node.settings and inherited != {node.settings}:
            found[node], inherited = node.settings, {node.settings}
        for other in written.references:
            above.setdefault(other, set()).update(inherited)
    return found


def _references(values: Iterable[object], found: list[Node]) -> list[Node]:
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, list):
            _references(value, found)
        elif isinstance(value, dict):
            _references(value.values(), found)
    return found
