"""Finds a dataframe's columns, and its mistakes, without the cost of its whole history.

Preparing the whole plan at each call would make a loop of calls quadratic. So a step is prepared as a *sketch*, in
which each input whose columns are known is only a table of those columns. A sketch that passes gives the columns of the
step. One that fails proves nothing, since the step may name an alias or a column further down: then the whole plan
decides.
"""

from collections.abc import Iterable

from fuseline._bridge.session import Session
from fuseline._errors import Error
from fuseline._plan import Node, flatten

# Every step of a plan of up to this many nodes is checked.
_SMALL_PLAN = 500

# In a larger one, a step is checked if its inputs were, and their outlines have up to this many characters.
_SHORT_OUTLINE = 2000


def is_cheap(plan: Node) -> bool:
    """Reports whether a step over a plan can be checked in a time that does not grow with the plan."""
    return plan.size <= _SMALL_PLAN or (_can_be_replaced(plan) and len(plan.outline or "") <= _SHORT_OUTLINE)


def check(session: Session, plan: Node, inputs: Iterable[Node]) -> None:
    """Raises the error of a plan's last step, if that is cheap to find. Otherwise it comes with the first action."""
    if plan.is_open or not all(map(is_cheap, inputs)):
        return

    try:
        found, needed_whole = _outline(session, plan)
    except Error as error:
        # A column that the engine cannot read does no harm if a later step leaves it out.
        if error.condition != "UNSUPPORTED_DATATYPE":
            raise
    else:
        # The steps after one that needed all of a large plan are likely to need it too, so they are left unchecked.
        if not needed_whole or plan.size <= _SMALL_PLAN:
            plan.outline = found


def outline(session: Session, plan: Node) -> str:
    """Returns the columns of a plan as a struct type, whatever that costs."""
    if plan.outline is None:
        plan.outline, _ = _outline(session, plan)
    return plan.outline


def _outline(session: Session, plan: Node) -> tuple[str, bool]:
    """Returns the columns of a plan, and whether it took the whole plan to find them."""
    sketch, doubt = flatten(_without_rows(plan), _table_of_outline), None

    # A drop ignores a column that it cannot find, so its sketch would pass and be wrong.
    if not any(written.op == "drop" and written.fields["columns"] for written in sketch.values()):
        try:
            return session.prepare_nodes(sketch).outline(), False
        except Error as error:
            doubt = error.with_traceback(None)

    try:
        return session.prepare_nodes(flatten(_without_rows(plan))).outline(), True
    except Error as error:
        # The sketch has fewer texts, so it may know which of them the position is in.
        if doubt and (doubt.condition, doubt.line, doubt.column) == (error.condition, error.line, error.column):
            error.sql = doubt.sql
        raise


def _without_rows(plan: Node) -> Node:
    """Leaves the optimizer nothing to do."""
    return Node("limit", input=plan, count=Node("literal", type="int", value=0))


def _table_of_outline(node: Node) -> Node | None:
    if not _can_be_replaced(node):
        return None
    return Node("table_function", name="inline", args=[Node("literal", type=f"array<{node.outline}>", value=None)])


def _can_be_replaced(node: Node) -> bool:
    """An outline has no aliases, so in a sketch `a.b` could reach into a column where it should mean an alias."""
    return node.outline is not None and not (node.has_alias and node.outline.count("<") > 1)
