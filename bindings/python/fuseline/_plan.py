"""Plans: immutable graphs of the nodes that docs/plan-format.md specifies, and their JSON form."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

from fuseline._calls import Handle

_FORMAT_VERSION = 1

_leaf_numbers = itertools.count(1)


class Node:
    """A relation or an expression. Its fields are JSON values, in which a node stands for a reference to it."""

    __slots__ = ("fields",)

    def __init__(self, op: str, **fields: Any) -> None:
        self.fields = {"op": op, **fields}


class Leaf(Node):
    """A table or a prepared query that the library has already.

    A plan can refer to those only by name, so a leaf has a private one while a plan over it is being prepared. That is
    how a dataframe keeps its meaning when the names and parameters that it was made from are gone.
    """

    __slots__ = ("handle", "name", "sql")

    def __init__(self, handle: Handle, sql: str | None = None) -> None:
        self.handle = handle
        self.sql = sql
        self.name = f"__dataframe_{next(_leaf_numbers)}"
        super().__init__("table", name=[self.name])


def flatten(root: Node) -> list[Node]:
    """Returns each node once, after those that it refers to. It does not recurse, because plans get deep."""
    done: dict[Node, None] = {}
    path = [(root, _references(root.fields))]
    while path:
        node, references = path[-1]
        if (waiting := next((other for other in references if other not in done), None)) is not None:
            path.append((waiting, _references(waiting.fields)))
        else:
            done[node] = None
            path.pop()
    return list(done)


def to_json(nodes: list[Node]) -> bytes:
    """Returns the document of a flattened plan."""
    indexes = {node: index for index, node in enumerate(nodes)}
    document = {"version": _FORMAT_VERSION, "nodes": [node.fields for node in nodes]}
    return json.dumps(document, default=indexes.__getitem__, allow_nan=False).encode()


def _references(value: object) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _references(part)
