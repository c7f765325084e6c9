import re
from pathlib import Path

import pytest
from conftest import CHECKOUT, run_python
from run_examples import EXAMPLE

import fuseline

PAGES = [
    page for page in sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]) if EXAMPLE.search(page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_print_what_they_show(page: Path, tmp_path: Path) -> None:
    run_python(Path(__file__).with_name("run_examples.py"), page, folder=tmp_path)


def test_every_public_name_is_in_the_guide() -> None:
    guide = "".join((CHECKOUT / "docs" / page).read_text() for page in ("python.md", "dataframes.md"))
    methods = [name for kind in (fuseline.Connection, fuseline.DataFrame) for name in dir(kind) if name[0] != "_"]
    assert [name for name in (*fuseline.__all__, *methods) if not re.search(rf"\b{name}\b", guide)] == []


def test_the_version_is_the_headers() -> None:
    assert f'#define FUSELINE_VERSION "{fuseline.__version__}"' in (CHECKOUT / "include" / "fuseline.h").read_text()
