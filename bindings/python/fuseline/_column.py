"""Columns: the expressions that dataframes are built from."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import pyarrow as pa

from fuseline._bridge.types import arrow_type, sql_type
from fuseline._display.wording import wording
from fuseline._errors import AnalysisError, ArgumentError, expect
from fuseline._names import name_parts, reference
from fuseline._plan import Node
from fuseline._values.literals import is_numpy_number, literal
from fuseline.types import DataType

if TYPE_CHECKING:
    from fuseline.window import WindowSpec

ColumnOrName: TypeAlias = "Column | str"
TypeOrText: TypeAlias = "DataType | str | pa.DataType"


# The library has the same limit, but writing out a longer list for it to refuse would take over a gigabyte.
_MOST_TERMS = 1_000_000


def _check_terms(count: int) -> None:
    if count > _MOST_TERMS:
        raise AnalysisError(f"A list may have {_MOST_TERMS} terms, arguments or rows.", "LIMIT_EXCEEDED", "54000")


def _connective(name: str) -> Callable[["Column", Any], "Column"]:
    def connect(self: "Column", other: Any) -> "Column":
        chain = call(name, self._node, constant(other))
        chain._terms = self._terms + 1 if self._node.fields.get("name") == name else 2
        _check_terms(chain._terms)
        return chain

    return connect


def _operator(name: str) -> Callable[["Column", Any], "Column"]:
    return lambda self, other: call(name, self._node, constant(other))


def _reflected(name: str) -> Callable[["Column", Any], "Column"]:
    return lambda self, other: call(name, constant(other), self._node)


class Column:
    """An expression. It is checked, and gets its type, when a dataframe is given it.

    Python's operators work on it, with `&`, `|` and `~` for AND, OR and NOT. Any other value beside it is a constant.
    """

    __slots__ = ("_expression", "_order", "_terms")

    def __init__(self, node: Node, order: dict[str, bool] | None = None) -> None:
        self._expression = node
        self._order = order  # the other fields of a sort key
        self._terms = 1  # in the chain of AND or of OR that ends here

    @property
    def _node(self) -> Node:
        if self._order is not None:
            raise ArgumentError(f"{self!r} says how to sort, and can stand only in orderBy.")
        return self._expression

    def __repr__(self) -> str:
        return f"Column<'{wording(self._expression, self._order)}'>"

    __add__, __radd__ = _operator("+"), _reflected("+")
    __sub__, __rsub__ = _operator("-"), _reflected("-")
    __mul__, __rmul__ = _operator("*"), _reflected("*")
    __truediv__, __rtruediv__ = _operator("/"), _reflected("/")
    __mod__, __rmod__ = _operator("%"), _reflected("%")
    __pow__, __rpow__ = _operator("power"), _reflected("power")
    __and__ = __rand__ = _connective("and")
    __or__ = __ror__ = _connective("or")
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")

    def __eq__(self, other: object) -> "Column":  # type: ignore[override]
        return call("=", self._node, constant(other))

    def __ne__(self, other: object) -> "Column":  # type: ignore[override]
        return call("!=", self._node, constant(other))

    def __neg__(self) -> "Column":
        return function("negative", self._node)

    def __invert__(self) -> "Column":
        return call("not", self._node)

    # NumPy would otherwise take `numpy.int64(1) + column` for work of its own.
    __array_ufunc__ = None

    def __bool__(self) -> NoReturn:
        raise ArgumentError(
            "A column is neither true nor false until a query runs. Write & for and, | for or and ~ for not, "
            "with parentheses around each comparison."
        )

    def __contains__(self, _: object) -> NoReturn:
        raise ArgumentError("`in` does not work on a column. Use contains, isin or functions.array_contains.")

    def __iter__(self) -> NoReturn:
        raise ArgumentError("A column cannot be iterated over.")

    def __getattr__(self, name: str) -> "Column":
        if name.startswith("_"):
            raise AttributeError(f"A column has no attribute {name!r}.")
        return self.getField(name)

    def __getitem__(self, key: Any) -> "Column":
        """Is `getItem`, except that `column[start:length]` is `substr`, as in PySpark."""
        if not isinstance(key, slice):
            return self.getItem(key)
        if key.step is not None:
            raise ArgumentError("A slice of a column cannot have a step.")
        return self.substr(key.start, key.stop)

    # ---- Parts ----

    def getItem(self, key: Any) -> "Column":
        """Returns the element of an array at an index from 0, or the value of a map at a key."""
        return Column(Node("subscript", base=self._node, index=constant(key)))

    def getField(self, name: "str | Column") -> "Column":
        """Returns a field of a struct."""
        return self.getItem(name)

    def withField(self, fieldName: str, col: "Column") -> "Column":
        """Returns a struct with a field replaced, or added at the end. A name with dots reaches into inner structs."""
        path = name_parts(expect(fieldName, str, "fieldName"))
        return Column(Node("with_field", base=self._node, path=path, value=expect(col, Column, "col")._node))

    def dropFields(self, *fieldNames: str) -> "Column":
        """Returns a struct without some fields. Any that it lacks are ignored."""
        node = self._node
        for name in fieldNames:
            node = Node("with_field", base=node, path=name_parts(expect(name, str, "fieldNames")))
        return Column(node)

    def substr(self, startPos: "int | Column", length: "int | Column") -> "Column":
        """Returns a part of a string, whose first character is at 1."""
        return function("substr", self._node, constant(startPos), constant(length))

    # ---- Tests ----

    def isNull(self) -> "Column":
        """Tests for NULL."""
        return call("isnull", self._node)

    def isNotNull(self) -> "Column":
        """Tests for any value but NULL."""
        return call("isnotnull", self._node)

    def isNaN(self) -> "Column":
        """Tests for NaN."""
        return call("isnan", self._node)

    def eqNullSafe(self, other: Any) -> "Column":
        """Is `==`, except that NULL equals NULL and nothing else."""
        return call("<=>", self._node, constant(other))

    def between(self, lowerBound: Any, upperBound: Any) -> "Column":
        """Tests for a value from one bound to the other, both included."""
        within: Column = (self >= lowerBound) & (self <= upperBound)
        return within

    def isin(self, *cols: Any) -> "Column":
        """Tests for one of some values, which may come as a list, a set, or the rows of a dataframe."""
        if len(cols) == 1 and isinstance(rows := getattr(cols[0], "_plan", None), Node):
            is_row = self._node.op == "function" and self._node.fields["name"] == "struct"
            args = self._node.fields["args"] if is_row else [self._node]
            return Column(Node("subquery", kind="in", query=rows, args=args))

        values = spread(cols)
        _check_terms(len(values))
        return call("in", self._node, *map(constant, values))

    def contains(self, other: Any) -> "Column":
        """Tests for a string that holds another."""
        return call("contains", self._node, constant(other))

    def startswith(self, other: Any) -> "Column":
        """Tests for a string that starts with another."""
        return call("startswith", self._node, constant(other))

    def endswith(self, other: Any) -> "Column":
        """Tests for a string that ends with another."""
        return call("endswith", self._node, constant(other))

    def like(self, other: "str | Column") -> "Column":
        """Tests for a string that matches a pattern of SQL's, with `%` and `_`."""
        return call("like", self._node, constant(other))

    def ilike(self, other: "str | Column") -> "Column":
        """Is `like`, whatever the case."""
        return call("ilike", self._node, constant(other))

    def rlike(self, other: "str | Column") -> "Column":
        """Tests for a string in which a regular expression of Java's finds a match."""
        return call("rlike", self._node, constant(other))

    # ---- Bits ----

    def bitwiseAND(self, other: Any) -> "Column":
        """Returns the bits that are set in both."""
        return call("&", self._node, constant(other))

    def bitwiseOR(self, other: Any) -> "Column":
        """Returns the bits that are set in either."""
        return call("|", self._node, constant(other))

    def bitwiseXOR(self, other: Any) -> "Column":
        """Returns the bits that are set in just one."""
        return call("^", self._node, constant(other))

    # ---- Choices ----

    def when(self, condition: "Column", value: Any) -> "Column":
        """Adds a case to `functions.when`."""
        return call("case", *self._cases("when"), expect(condition, Column, "condition")._node, constant(value))

    def otherwise(self, value: Any) -> "Column":
        """Ends `functions.when` with the value where no case holds, which is NULL without it."""
        return call("case", *self._cases("otherwise"), constant(value))

    def _cases(self, method: str) -> list[Node]:
        fields = self._node.fields
        if (fields["op"], fields.get("name")) != ("call", "case") or len(fields["args"]) % 2:
            raise ArgumentError(f"{method}() can follow only when().")
        return list(fields["args"])

    # ---- Names, types and windows ----

    def alias(self, *alias: str, metadata: dict[str, Any] | None = None) -> "Column":
        """Names the column, or each column of a generator such as `explode`. Metadata is not kept."""
        names = [expect(name, str, "alias") for name in alias]
        inner = self._node.fields["expr"] if self._node.op == "alias" else self._node
        if len(names) == 1:
            return Column(Node("alias", expr=inner, name=names[0]))
        return Column(Node("multi_alias", expr=inner, names=names))

    name = alias

    def cast(self, dataType: TypeOrText) -> "Column":
        """Converts to another type."""
        return Column(Node("call", name="cast", type=type_text(dataType), args=[self._node]))

    astype = cast

    def try_cast(self, dataType: TypeOrText) -> "Column":
        """Converts to another type, and gives NULL for a value that does not fit."""
        return Column(self.cast(dataType)._node.changed(mode="try"))

    def over(self, window: "WindowSpec") -> "Column":
        """Computes an aggregate or a window function over a window."""
        if not isinstance(getattr(window, "_over", None), dict):
            raise ArgumentError(f"over() takes a window such as Window.partitionBy(...), not {window!r}.")
        return Column(Node("windowed", function=self._node, over=window._over))

    def outer(self) -> "Column":
        """Marks a column of the query around a subquery, or of the left side of a lateral join."""
        node = self._node.changed()
        node.is_open = True
        return Column(node)

    def transform(self, f: Callable[["Column"], "Column"]) -> "Column":
        """Returns `f(self)`, so that calls can be chained."""
        return f(self)

    # ---- Orders ----

    def asc(self) -> "Column":
        """Sorts from the least, with NULL first."""
        return self.asc_nulls_first()

    def asc_nulls_first(self) -> "Column":
        """Sorts from the least, with NULL first."""
        return Column(self._expression, {"descending": False, "nulls_first": True})

    def asc_nulls_last(self) -> "Column":
        """Sorts from the least, with NULL last."""
        return Column(self._expression, {"descending": False, "nulls_first": False})

    def desc(self) -> "Column":
        """Sorts from the greatest, with NULL last."""
        return self.desc_nulls_last()

    def desc_nulls_first(self) -> "Column":
        """Sorts from the greatest, with NULL first."""
        return Column(self._expression, {"descending": True, "nulls_first": True})

    def desc_nulls_last(self) -> "Column":
        """Sorts from the greatest, with NULL last."""
        return Column(self._expression, {"descending": True, "nulls_first": False})


def call(name: str, *arguments: Node) -> Column:
    """Returns an operator, or a built-in function that no registered one can hide."""
    return Column(Node("call", name=name, args=list(arguments)))


def function(name: str, *arguments: Node, **fields: Any) -> Column:
    """Returns a call as SQL would write it."""
    return Column(Node("function", name=name, args=list(arguments), **fields))


def constant(value: Any) -> Node:
    """Returns the expression for an argument where a str is a value."""
    if isinstance(value, Column):
        return value._node

    # In PySpark only `lit` keeps the width of a number of NumPy's.
    return literal(value.item() if is_numpy_number(value) else value)


def operand(value: Any) -> Node:
    """Returns the expression for an argument where a str is the name of a column, and anything else a value."""
    return reference(value) if isinstance(value, str) else constant(value)


def column_of(value: object) -> Column:
    """Returns a column, or the one of that name."""
    if isinstance(value, str):
        return Column(reference(value))
    if not isinstance(value, Column):
        raise ArgumentError(f"A column or its name is needed, not {value!r}. For a constant, use functions.lit.")
    return value


def expressions(cols: Iterable[object]) -> list[Node]:
    """Returns the expressions for columns and names, which may come as one list."""
    return [column_of(col)._node for col in spread(cols)]


def sort_key(value: object) -> dict[str, Any]:
    """Returns a column or a name as a key to sort by."""
    col = column_of(value)
    return {"expr": col._expression, **(col._order or {})}


def is_cast(node: Node) -> bool:
    """Reports whether an expression is what `cast` or `try_cast` makes."""
    return node.op == "call" and node.fields["name"] == "cast"


def spread(arguments: Iterable[Any]) -> list[Any]:
    """Lets `f([a, b])` mean `f(a, b)`."""
    given = list(arguments)
    if (
        len(given) == 1
        and isinstance(given[0], Iterable)
        and not isinstance(given[0], str | bytes | bytearray | Column)
    ):
        return list(given[0])
    return given


def type_text(kind: object) -> str:
    """Returns a type in SQL's syntax."""
    if isinstance(kind, pa.DataType):
        return sql_type(kind)
    if isinstance(kind, str):
        arrow_type(kind)  # whose error points into the text
        return kind
    return expect(kind, DataType, "dataType")._sql()
