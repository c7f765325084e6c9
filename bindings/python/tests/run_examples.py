"""Runs the Python examples of a Markdown page, in order and in one namespace, in the current folder.

A `text` block that comes straight after an example is what it must print. A block that is not meant to run says so
after its language: ```python fragment.
"""

import contextlib
import difflib
import io
import re
import sys
from pathlib import Path

EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)


def lines_of(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def run(page: Path) -> None:
    text = page.read_text()
    examples = list(EXAMPLE.finditer(text))
    if not examples:
        sys.exit(f"{page} has no Python example.")

    namespace = {"__name__": "__main__"}
    for example in examples:
        line = text.count("\n", 0, example.start(1))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile("\n" * line + example[1], page, "exec"), namespace)

        if example[2] is not None and lines_of(example[2]) != lines_of(printed.getvalue()):
            difference = difflib.ndiff(lines_of(example[2]), lines_of(printed.getvalue()))
            sys.exit("\n".join([f"{page}:{line}: the example prints something else.", *difference]))


if __name__ == "__main__":
    run(Path(sys.argv[1]))
