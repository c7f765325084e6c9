"""The rows of cached dataframes, which are computed by the first query that needs them and then held in memory."""

import operator
from typing import TYPE_CHECKING

from fuseline._bridge.query import Query
from fuseline._creation import held
from fuseline._errors import AnalysisError
from fuseline._plan import Node, flatten
from fuseline.types import _from_engine

if TYPE_CHECKING:
    from fuseline._bridge.session import Session

_kept_rows = operator.attrgetter("rows")


def prepare(session: "Session", root: Node) -> Query:
    """Prepares a plan, having filled its caches from the bottom up."""
    nodes = flatten(root, _kept_rows)
    if empty := [node for node in nodes if node.is_cached and node.rows is None]:
        for node in empty:
            node.rows = keep(session, _prepare_over_rows(session, node))
        return _prepare_over_rows(session, root)

    if all(node is written for node, written in nodes.items()):
        return session.prepare_nodes(nodes)
    return _prepare_over_rows(session, root)


def _prepare_over_rows(session: "Session", root: Node) -> Query:
    try:
        return session.prepare_nodes(flatten(root, _kept_rows))
    except AnalysisError:
        # Kept rows have only their own columns, and the plan may reach for one that lies beneath them.
        return session.prepare_nodes(flatten(root))


def keep(session: "Session", query: Query) -> Node:
    """Runs a query, and returns a relation of its rows."""
    return held(session, query.collect(), _from_engine(query.outline()))
