"""The programs in parity/ give on Fuseline what they gave on PySpark, or just the difference that is written down."""

import time
from collections.abc import Iterator
from typing import Any

import programs
import pytest

import fuseline

PROGRAMS = [program for path in sorted(programs.FOLDER.glob("*.txt")) for program in programs.read(path)]


@pytest.fixture(scope="module")
def names() -> Iterator[dict[str, Any]]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", programs.PROCESS_ZONE)
        time.tzset()
        yield programs.names_for(fuseline.connect(), fuseline)
    time.tzset()


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.place)
def test_program(program: programs.Program, names: dict[str, Any]) -> None:
    assert program.answer, "run record_programs.py"
    found = programs.run(program.text, names)

    assert bool(program.difference) == program.place.startswith("differences.txt:")
    if program.difference:
        assert found == program.difference != program.answer, program.text
        return

    if program.answer[-1].endswith(": any") and found and found[-1].startswith("error "):
        found[-1] = found[-1].partition(":")[0] + ": any"
    assert found == program.answer, program.text
