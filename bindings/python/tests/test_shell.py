"""The command, as scripts and pipes use it."""

import io
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
from conftest import CHECKOUT, PATIENCE_SECONDS

import fuseline
from fuseline._shell import scripts, table
from fuseline._shell.command import main

# It takes the arguments, and gives the exit status, the output and the errors.
Command = Callable[..., tuple[int, str, str]]


@pytest.fixture
def command(capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> Command:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(*arguments: str, given: bytes = b"") -> tuple[int, str, str]:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        try:
            status = main(arguments)
        except SystemExit as ending:
            status = int(ending.code or 0)
        printed = capsys.readouterr()
        return status, printed.out, printed.err

    return run


def test_a_table(command: Command) -> None:
    query = "VALUES (1.5, '東京', INTERVAL 2 YEAR, X'0A'), (NULL, 'a\\u001b[2J\\n', NULL, NULL) AS t(n, text, span, b)"
    assert command("-c", query) == (
        0,
        "╭──────────────┬────────────┬───────────────────┬────────╮\n"
        "│            n │ text       │ span              │ b      │\n"
        "│ decimal(2,1) │ string     │ interval year     │ binary │\n"
        "├──────────────┼────────────┼───────────────────┼────────┤\n"
        "│          1.5 │ 東京       │ INTERVAL '2' YEAR │ [0A]   │\n"
        "│         NULL │ a\\x1b[2J\\n │ NULL              │ NULL   │\n"
        "╰──────────────┴────────────┴───────────────────┴────────╯\n"
        "2 rows\n",
        "",
    )


@pytest.mark.parametrize(("count", "most"), [(0, 4), (4, 4), (5, 4), (9, 1), (300_000, 5)])
def test_a_long_table_shows_its_ends(count: int, most: int) -> None:
    result = table.fetch(fuseline.connect().sql(f"FROM range(0, {count}, 1, 7)"), most)

    every = [str(number) for number in range(count)]
    assert result.columns[0].cells == (
        every if count <= most else every[: (most + 1) // 2] + every[count - most // 2 :]
    )
    assert (result.count, result.gap is None) == (count, count <= most)


@pytest.mark.parametrize("width", [20, 50, 80, 200])
def test_a_wide_table_fits(width: int) -> None:
    frame = fuseline.connect().sql(f"SELECT {', '.join(f'repeat({n}, {n * 3}) AS c{n}' for n in range(30))}")
    lines, size = table.draw(table.fetch(frame, None), width, is_ascii=True)

    texts = ["".join(text for text, _ in line) for line in lines]
    assert len({len(text) for text in texts}) == 1
    assert len(texts[0]) <= width
    assert texts[1].startswith("| c0")
    assert "30 columns" in size


def test_csv_and_json(command: Command) -> None:
    query = """SET timezone = UTC; SELECT 1 AS a, 'x,"y"' AS A, '' AS `b,`, NULL AS c, array(1) AS d, 0.10 AS e"""
    assert command("-c", query, "--format", "csv") == (0, 'a,A,"b,",c,d,e\n1,"x,""y""","",,[1],0.10\n', "")

    status, out, _ = command("-c", query, "--format", "json")
    assert (status, json.loads(out)) == (0, {"a": 1, "A_2": 'x,"y"', "b,": "", "c": None, "d": [1], "e": 0.1})
    assert command("-f", "csv", "-c", "FROM range(0)") == (0, "id\n", "")


@pytest.mark.parametrize(
    ("script", "statements"),
    [
        ("a; b;;\n c", ["a", "b", "c"]),
        ("-- a;\n/* b; /* c; */ ; */ d -- e;\n; -- f", ["d -- e;\n"]),
        ("a ';\\';\n.x;'; b \";\" `;`; r'\\'; c", ["a ';\\';\n.x;'", 'b ";" `;`', "r'\\'", "c"]),
        ("-- a \\\n b;\n.help\nc\n.5;", [".help", "c\n.5"]),
        ("a; 'b;", ["a", "'b;"]),
        ("/* a\n.b\n*/", []),
    ],
)
def test_only_some_semicolons_end_a_statement(script: str, statements: list[str]) -> None:
    assert [entry.text for entry in scripts.entries(scripts.lines_of(script))] == statements


def test_a_script_stops_at_its_first_error_and_points_at_it(command: Command) -> None:
    Path("job.sql").write_text(
        "\ufeff-- A job.\r\n.format csv\r\nSELECT 1 AS n;\r\n\r\nRESET; SELECT\t1 / 0;\r\nSELECT 2;"
    )
    status, out, errors = command("job.sql")

    assert (status, out) == (1, "n\n1\n")
    assert errors.splitlines()[1:] == [
        "    RESET; SELECT 1 / 0",
        "                    ^",
        "(DIVIDE_BY_ZERO, SQLSTATE 22012, at job.sql line 5, column 17)",
    ]


def test_standard_input(command: Command) -> None:
    script = b"CREATE TEMP VIEW v AS\nSELECT 7 AS n;\n.describe v\n.tables\nFROM v;\n.quit\nnonsense"
    assert command("-f", "csv", given=script) == (0, "col_name,data_type\nn,int\ntableName\nv\nn\n7\n", "")


def test_files_become_views(command: Command) -> None:
    fuseline.connect().sql("FROM range(4)").write_parquet("numbers.v2.parquet")
    query = "SELECT (SELECT count(*) FROM numbers) + sum(id) AS n FROM other"
    assert command("numbers.v2.parquet", "-f", "csv", "other=*.parquet", "-c", query) == (0, "n\n10\n", "")


def test_functions_of_a_file(command: Command) -> None:
    Path("rules.py").write_text(
        "from os.path import basename\n"
        "def share(parts: int) -> float:\n    return 6 / parts\n"
        "def bare(x):\n    return x\n"
    )
    Path("own.py").write_text("@con.udf(name='twice', returns='int')\ndef double(x):\n    return 2 * x\n")
    options = ["--udf", "rules.py", "--udf", "own.py", "-f", "csv", "-c"]

    status, out, errors = command(*options, "SELECT share(twice(2)) AS n; SHOW USER FUNCTIONS")
    assert (status, out) == (0, "n\n1.5\nfunction\nshare\ntwice\n")
    assert errors.startswith("Left out bare of rules.py")

    status, out, errors = command(*options, "SELECT share(id) FROM range(1)")
    assert (status, out, errors.count("File ")) == (1, "", 1)
    assert 'rules.py", line 3, in share' in errors
    assert errors.endswith("ZeroDivisionError: division by zero\n")


def test_explain_and_profile(command: Command) -> None:
    status, out, _ = command("-c", "EXPLAIN FROM range(3); EXPLAIN ANALYZE FROM range(3)")
    assert status == 0
    assert out.startswith("Stage 0: result\n")
    assert "scan range of 3 from 0 by 1 [id]  (3 rows)" in out

    assert command("-c", "FROM range(3)", "--profile", "p.html")[0] == 0
    assert "range of 3" in Path("p.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["-c", "SELEC 1"], 1, "PARSE_SYNTAX_ERROR"),
        (["-c", "SELECT int('\\u001b]0;x\\u0007')"], 1, r"\x1b]0;x\x07"),
        (["-c", ".nonsense"], 1, "Try .help"),
        (["-c", ".format"], 1, ".format NAME"),
        (["-c", ".profile"], 1, "no query"),
        (["absent.sql"], 1, "Cannot read absent.sql"),
        (["absent.parquet"], 1, "PATH_NOT_FOUND"),
        (["loop.sql"], 1, "read each other"),
        (["--udf", "absent.py"], 1, "no file absent.py"),
        (["--udf", "loop.sql"], 1, "SyntaxError"),
        (["-"], 1, "not UTF-8"),
        (["--format", "xml"], 2, "invalid choice"),
        (["--timezone", "Mars"], 2, "timezone"),
    ],
)
def test_mistakes(command: Command, arguments: list[str], status: int, complaint: str) -> None:
    Path("loop.sql").write_text(".read loop.sql")
    ended, out, errors = command(*arguments, given=b"\xff")

    assert (ended, out) == (status, "")
    assert complaint in errors
    assert "fuseline/_" not in errors


@pytest.mark.parametrize(("output_format", "rows"), [("csv", 10**12), ("table", 20_000)])
def test_a_closed_pipe_is_quiet(output_format: str, rows: int) -> None:
    with subprocess.Popen(
        [sys.executable, "-m", "fuseline", "-f", output_format, "-c", f"FROM range({rows}); SELECT 1 / 0"],
        env={**os.environ, "PYTHONPATH": str(CHECKOUT / "bindings" / "python")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stdout is not None
        assert process.stderr is not None
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(PATIENCE_SECONDS), process.stderr.read()) == (141, b"")
