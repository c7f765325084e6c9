"""An expression as text, for a column's `repr`. The name that it has in a result is the engine's to give."""

from fuseline._plan import Node

_DEEPEST = 12


def wording(node: Node, order: dict[str, bool] | None = None) -> str:
    """Describes an expression, and the order that it sorts in."""
    text = _words(node, _DEEPEST)
    if order is None:
        return text
    return f"{text} {'DESC' if order['descending'] else 'ASC'} NULLS {'FIRST' if order['nulls_first'] else 'LAST'}"


def _words(node: Node, depth: int) -> str:
    fields = node.fields
    if depth == 0:
        return "..."
    if node.op == "name":
        return ".".join(fields["parts"])
    if node.op == "star":
        return ".".join([*fields.get("qualifier", []), "*"])
    if node.op == "subquery":
        return "(subquery)"

    parts = [_words(part, depth - 1) for part in node.references]
    name = fields.get("label") or fields.get("name", node.op)
    match node.op, name:
        case "literal", _:
            return "NULL" if fields["value"] is None else str(fields["value"])
        case "sql_expr", _:
            return str(fields["text"])
        case "alias", _:
            return f"{parts[0]} AS {name}"
        case "subscript", _:
            return f"{parts[0]}[{parts[1]}]"
        case "windowed", _:
            return f"{parts[0]} OVER ({', '.join(parts[1:])})"
        case "call", "cast":
            return f"CAST({parts[0]} AS {fields['type']})"
        case "call", _ if len(parts) == 2 and (name in ("and", "or") or not name.isidentifier()):
            return f"({parts[0]} {name.upper()} {parts[1]})"
    return f"{name}({', '.join(parts)})"
