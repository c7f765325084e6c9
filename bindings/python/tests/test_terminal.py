"""The shell in a pseudo-terminal, whose screen pyte keeps as a real one would."""

import contextlib
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pexpect
import pyte
from conftest import CHECKOUT, PATIENCE_SECONDS

import fuseline

ENDLESS = "SELECT sum(hash(id)) FROM range(1000000000000000);"
UP, CTRL_C, CTRL_D, CTRL_R = "\x1b[A", "\x03", "\x04", "\x12"


class Terminal:
    def __init__(self, folder: Path, *arguments: str) -> None:
        environment = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS")}
        environment |= {"PYTHONPATH": str(CHECKOUT / "bindings" / "python"), "PYTHONUTF8": "1", "TERM": "xterm"}
        environment |= {"XDG_STATE_HOME": str(folder / "state")}

        self.process = pexpect.spawn(
            sys.executable, ["-m", "fuseline", *arguments], cwd=folder, env=environment, dimensions=(70, 160)
        )
        self.screen = pyte.Screen(160, 70)
        self.screen.write_process_input = self.process.send  # type: ignore[method-assign]
        self.received = b""
        self._stream = pyte.ByteStream(self.screen)

    @property
    def text(self) -> str:
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def type(self, keys: str, until: str) -> None:
        """Types, and waits until the screen has a pattern."""
        self.process.send(keys)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not re.search(until, self.text):
            assert time.monotonic() < deadline, self.text
            with contextlib.suppress(pexpect.TIMEOUT):
                self._take(self.process.read_nonblocking(1 << 16, 1))

    def leave(self, keys: str) -> int:
        self.process.send(keys)
        self.process.expect(pexpect.EOF, PATIENCE_SECONDS)
        self._take(self.process.before)
        status: int = self.process.wait()
        return status

    def color_of(self, word: str) -> str:
        row, line = next((row, line) for row, line in enumerate(self.screen.display) if word in line)
        return self.screen.buffer[row][line.index(word)].fg

    def _take(self, data: bytes) -> None:
        self.received += data
        self._stream.feed(data)


@contextlib.contextmanager
def terminal(folder: Path, *arguments: str) -> Iterator[Terminal]:
    opened = Terminal(folder, *arguments)
    try:
        yield opened
    finally:
        opened.process.close(force=True)


def then_prompt(pattern: str) -> str:
    return rf"(?s){pattern}.*fuseline>$"


def test_editing_highlighting_and_history(tmp_path: Path) -> None:
    with terminal(tmp_path) as shell:
        shell.type("", until="fuseline>$")
        shell.type("SELECT 'a;\r", until=r"\.\.\.>$")
        shell.type("b' AS text, 6 * 7 AS answer\r;\r", until=then_prompt(r"│ a;\\nb +│ +42 │.*1 row in \d"))
        assert [shell.color_of(word) for word in ("SELECT", "'a;", "6 *")] == ["blue", "brown", "magenta"]

        shell.type("SELECT nonesuch;\r", until=then_prompt(r"    SELECT nonesuch\n {11}\^\n\(UNRESOLVED_COLUMN"))
        shell.type("FROM range(1000);\r", until=then_prompt(r" 19 │\n│ +… │\n│ +980 .*1,000 rows \(40 shown\)"))
        assert shell.leave(CTRL_D) == 0

    assert (tmp_path / "state" / "fuseline" / "history").stat().st_mode & 0o777 == 0o600
    with terminal(tmp_path) as shell:
        shell.type("", until="fuseline>$")
        shell.type(UP, until=r"fuseline> FROM range\(1000\);$")
        shell.type(CTRL_C, until=then_prompt("1000"))
        shell.type(CTRL_R + "answer", until="6 \\* 7 AS answer")
        shell.type("\r\r", until=then_prompt(" 42 │"))
        assert shell.leave("exit\r") == 0


def test_completion(tmp_path: Path) -> None:
    frame = fuseline.connect().sql("SELECT 1 AS quantity, 2 AS `unit price`")
    frame.write_parquet(tmp_path / "orders.parquet")
    frame.selectExpr("quantity AS weight").write_parquet(tmp_path / "lake" / "parcels.parquet")

    with terminal(tmp_path, "orders.parquet") as shell:
        shell.type("", until="fuseline>$")
        for keys, line in [
            ("SELE\t", "SELECT"),
            (" quan\t", "SELECT quantity"),
            (", monotonically\t", "monotonically_increasing_id\\("),
            ("), unit\t", "`unit price`"),
            (" FROM o\t", "FROM orders"),
            (" JOIN 'la\t", "JOIN 'lake/"),
            ("\t", "parcels.parquet"),
            ("' p WHERE p.\t", "p.weight"),
        ]:
            shell.type(keys, until=f"{line}$".replace(" ", r"\s*"))
        shell.type(" = 1;\r", until=then_prompt("1 row in"))
        shell.type(".desc\t", until=r"\.describe$")


def test_ctrl_c_cancels_the_query_and_not_the_shell(tmp_path: Path) -> None:
    with terminal(tmp_path, "--threads", "1") as shell:
        shell.type("", until="fuseline>$")
        shell.type(f"{ENDLESS}\r", until=r"─ +0%  [\d.]+[KMB]? rows read, \d+ s")
        shell.type(CTRL_C, until=then_prompt("Canceled"))
        assert "rows read" not in shell.text
        shell.type("SELECT 6 * 7;\r", until=then_prompt(" 42 │"))

    with terminal(tmp_path, "--threads", "1", "-c", ENDLESS) as script:
        script.type("", until="rows read")
        assert (script.leave(CTRL_C), script.text) == (130, "")


def test_control_characters_do_not_reach_the_terminal(tmp_path: Path) -> None:
    query = r"SELECT '\u001b]0;title\u0007\u009b2J\r\u202e' AS " + "`\x1b]0;name\x07`;"
    script = f"{query}\n.format csv\n{query}\n.format json\n{query}\nEXPLAIN {query} SELECT `\x1b]0;wrong\x07`"

    with terminal(tmp_path, "-c", script) as shell:
        assert shell.leave("") == 1
        assert shell.text.count(r"\x1b]0;title\x07\x9b2J\r\u202e") == 2
        assert r"\u001B]0;title\u0007\u009b2J\r\u202e" in shell.text
        assert not re.search(
            r"[\x00-\x09\x0b-\x1f\x80-\x9f\u202e]", re.sub(r"\x1b\[[\d;]*m|\r\n", "", shell.received.decode())
        )
