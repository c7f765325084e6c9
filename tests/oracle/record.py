"""Fill in the answers of SQL test files with those of real Spark: python tests/oracle/record.py FILE..."""

import json
import re
import sys
from pathlib import Path

from spark import Oracle

SETTING = re.compile(r"SET\s+(ansi|timezone)\s*=\s*['`]?([^'`;]*)['`]?;", re.IGNORECASE)
MISREADABLE = re.compile(r'\A\Z|\ANULL\Z|\A[" ]|\A--| \Z|[|\x00-\x1f]')
RECORD = re.compile(r"^(?!--)(?=\S)(.*?;)$(?:\n----([^\n]*)((?:\n[^\n]+)*))?", re.MULTILINE | re.DOTALL)


def quote(text):
    if text is None:
        return "NULL"
    if not MISREADABLE.search(text):
        return text
    return json.dumps(text, ensure_ascii=False).replace(" | ", r" \u007c ")


def record(text, ask):
    """Return a file's text with new answers. ask(sql, ansi, timezone) gives names, types and rows, or an error."""
    settings = {"ansi": "true", "timezone": "UTC"}

    def answer(match):
        statement, dashes = match[1], match[2]
        if setting := SETTING.fullmatch(statement):
            settings[setting[1].lower()] = setting[2]
            return match[0]
        if "ours" in (dashes or "").split():
            return match[0]

        reply = ask(statement, settings["ansi"].lower() == "true", settings["timezone"])
        if "error" in reply:
            return f"{statement}\n---- error {reply['error'].split('.')[0]}"
        if dashes is None:
            return match[0]

        words = [word for word in dashes.split() if word in ("ordered", "named")]
        heading = reply["types"]
        if "named" in words:
            heading = [f"{quote(name)}: {kind}" for name, kind in zip(reply["names"], heading, strict=True)]
        rows = [" | ".join(map(quote, row)) for row in reply["rows"]]
        return "\n".join([statement, " ".join(["----", *words]), " | ".join(heading), *rows])

    return RECORD.sub(answer, text)


def main():
    with Oracle() as oracle:
        for path in map(Path, sys.argv[1:]):
            oracle.reset()
            path.write_text(record(path.read_text(encoding="utf-8"), oracle.ask), encoding="utf-8")


if __name__ == "__main__":
    main()
