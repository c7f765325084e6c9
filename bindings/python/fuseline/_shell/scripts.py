"""SQL text as tokens, and a script as entries. It knows only enough of SQL to tell which semicolons count."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<space>    [\s\ufeff]+ )
    | (?P<comment>  --(?:\\\n|[^\r\n])* | /\* )
    | (?P<string>   [rR]'[^']*' | [rR]"[^"]*" | '[^'\\]*(?:\\.[^'\\]*)*' | "[^"\\]*(?:\\.[^"\\]*)*" )
    | (?P<quoted>   `[^`]*` )
    | (?P<unclosed> [rR]?['"].* | `.* )
    | (?P<number>   (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?i:bd|[dfysl])?(?!\w) )
    | (?P<word>     \w+ )
    | (?P<symbol>   . )
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*(?!\+)|\*/")  # comments nest, but a hint inside one opens nothing
_COMMAND = re.compile(r"\s*\.[a-z]", re.IGNORECASE)


class Token(NamedTuple):
    """A run of text. Its kind is the name of a group of `_TOKEN`."""

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_blank(self) -> bool:
        return self.kind in ("space", "comment")


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    """Gives tokens that cover all the text."""
    while match := _TOKEN.match(text, start):
        token = _block_comment(text, start) if match[0] == "/*" else Token(match.lastgroup or "", match[0], start)
        yield token
        start = token.end


def _block_comment(text: str, start: int) -> Token:
    depth = 1
    for edge in _COMMENT_EDGE.finditer(text, start + 2):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return Token("comment", text[start : edge.end()], start)
    return Token("unclosed", text[start:], start)


@dataclass(frozen=True)
class Entry:
    """A statement without its semicolon, or the line of a dot command."""

    text: str
    line: int  # where it starts, from 1
    before: str = ""  # what is on that line ahead of it
    is_command: bool = False
    is_ended: bool = True  # it is more than what was left at the end of the script


def entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Gives each entry as soon as its last line has come. The lines keep their ends."""
    text, first_line = "", 1  # the lines that are still of use, and the number of the first
    scanned, start = 0, None  # how far they have been read, and where the statement in them starts

    def statement(start: int, end: int, *, is_ended: bool) -> Entry:
        before = text[text.rfind("\n", 0, start) + 1 : start]
        return Entry(text[start:end], first_line + text.count("\n", 0, start), before, is_ended=is_ended)

    for number, line in enumerate(lines, 1):
        if start is None and scanned == len(text):
            text, first_line, scanned = "", number, 0
            if _COMMAND.match(line):
                yield Entry(line.strip(), number, is_command=True)
                continue
        text += line

        for token in tokens(text, scanned):
            if token.kind == "unclosed" or (token.kind == "comment" and token.text.endswith("\n")):
                break  # it goes on in the next line

            scanned = token.end
            if token.text != ";":
                start = token.start if start is None and not token.is_blank else start
            elif start is not None:
                yield statement(start, token.start, is_ended=True)
                start = None

    if start is not None or any(not token.is_blank for token in tokens(text, scanned)):
        yield statement(scanned if start is None else start, len(text.rstrip()), is_ended=False)


def lines_of(text: str) -> list[str]:
    """Cuts text only where the engine counts a new line."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def leading_words(statement: str, count: int) -> list[Token]:
    """Returns the first tokens that are not blank, in lower case."""
    words = (token._replace(text=token.text.lower()) for token in tokens(statement) if not token.is_blank)
    return [word for _, word in zip(range(count), words, strict=False)]
