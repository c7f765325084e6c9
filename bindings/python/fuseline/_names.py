"""The text by which PySpark's methods name a column, as an expression."""

import re

from fuseline._errors import AnalysisError
from fuseline._plan import Node

_PART = r"`(?:[^`]|``)*`|[^.`]+"
_NAME = re.compile(rf"(?:{_PART})(?:\.(?:{_PART}))*")


def reference(text: str, of: Node | None = None) -> Node:
    """Returns what `a`, `t.a.b`, `*` or `t.*` stands for. Any part may be in back-quotes, and may then hold dots."""
    origin = {} if of is None else {"of": of}
    if text == "*":
        return Node("star", **origin)
    if text.endswith(".*"):
        return Node("star", qualifier=name_parts(text.removesuffix(".*")))
    return Node("name", parts=name_parts(text), **origin)


def name_parts(text: str) -> list[str]:
    """Cuts a name at its dots."""
    if text and not _NAME.fullmatch(text):
        message = f"{text!r} is not the name of a column. Put a part that holds a dot or a back-quote in back-quotes."
        raise AnalysisError(message, "INVALID_ATTRIBUTE_NAME_SYNTAX", "42601")
    return [part[1:-1].replace("``", "`") if part[0] == "`" else part for part in re.findall(_PART, text)] or [""]
