"""The shell in a terminal: editing, history and highlighting."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from fuseline._bridge.library import VERSION
from fuseline._shell import scripts
from fuseline._shell.completion import KEYWORDS, Names
from fuseline._shell.interpreter import Interpreter, ReportedError

_PROMPT = "fuseline> "
_INDENT = "  "

# The terminal's own colours suit its background, whichever that is.
_STYLE = {
    "prompt": "bold ansigreen",
    "continuation": "ansibrightblack",
    "keyword": "bold ansiblue",
    "function": "ansicyan",
    "string": "ansiyellow",
    "unclosed": "ansiyellow",
    "number": "ansimagenta",
    "comment": "italic ansibrightblack",
}


def converse(shell: Interpreter) -> None:
    """Reads entries and carries them out, until the user leaves."""
    names = Names(shell)
    session: PromptSession[str] = PromptSession(
        [("class:prompt", _PROMPT)],
        multiline=True,
        prompt_continuation=[("class:continuation", "...> ".rjust(len(_PROMPT)))],
        history=_history(),
        lexer=_Highlighter(),
        completer=names,
        complete_while_typing=False,
        key_bindings=_keys(),
        enable_open_in_editor=True,
        enable_suspend=True,
        tempfile_suffix=".sql",
        style=Style.from_dict(_STYLE),
        color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
    )

    shell.screen.text(f"Fuseline {VERSION}. End a statement with a semicolon, or type .help.", "dim")
    while True:
        try:
            text = session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return

        try:
            with contextlib.suppress(ReportedError):
                names.forget()
                shell.run(scripts.lines_of(text))
        except KeyboardInterrupt:
            shell.screen.text("\nCanceled.", "yellow", aside=True)


def _is_complete(text: str) -> bool:
    return text.strip().lower() in ("quit", "exit") or all(e.is_ended for e in scripts.entries(scripts.lines_of(text)))


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("tab", filter=~is_searching)
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state:
            buffer.complete_next()
        elif buffer.document.cursor_position_row and not buffer.document.current_line_before_cursor.strip():
            buffer.insert_text(_INDENT)
        elif len(offers := list(buffer.completer.get_completions(buffer.document, CompleteEvent()))) == 1:
            buffer.apply_completion(offers[0])
        else:
            buffer.start_completion(insert_common_part=True)

    @keys.add("enter", filter=~is_searching)
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif _is_complete(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.newline(copy_margin=False)

    return keys


def _history() -> History:
    """Returns one that only its owner can read, since queries may hold secrets."""
    try:
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        (state / "fuseline").mkdir(parents=True, exist_ok=True)
        (path := state / "fuseline" / "history").touch(mode=0o600)
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return FileHistory(path) if os.access(path, os.R_OK | os.W_OK) else InMemoryHistory()


class _Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        def kind(token: scripts.Token) -> str:
            if token.kind == "word" and document.text.startswith("(", token.end):
                return "function"
            return "keyword" if token.kind == "word" and token.text.upper() in KEYWORDS else token.kind

        lines = list(split_lines([(f"class:{kind(token)}", token.text) for token in scripts.tokens(document.text)]))
        return lambda number: lines[number] if number < len(lines) else []
