"""What a notebook shows: tables, progress and profiles."""

import json
import sys
import threading
import types
from html.parser import HTMLParser
from typing import Any

import pyarrow as pa
import pytest
from conftest import PATIENCE_SECONDS

import fuseline
from fuseline._display import progress

MARKUP = "<script>\"&'"


class Page(HTMLParser):
    """The parts of some HTML, whose tags must all be closed in order."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict[str, Any]]] = []
        self.texts: list[str] = []
        self._open: list[str] = []
        self.feed(html)
        assert self._open == []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))
        self._open += [] if tag in ("br", "meta") else [tag]

    def handle_endtag(self, tag: str) -> None:
        assert self._open.pop() == tag

    def handle_data(self, data: str) -> None:
        self.texts.append(data)

    def count(self, name: str) -> int:
        return sum(name in (tag, attributes.get("class")) for tag, attributes in self.tags)


def test_a_table_is_escaped_and_short(con: fuseline.Connection) -> None:
    frame = con.sql(f"SELECT ? AS `{MARKUP}`, nullif(id, 0) AS n FROM range(1000000000000)", [MARKUP])
    page = Page(frame._repr_html_() or "")

    assert page.texts[:8] == [MARKUP, "string", "n", "bigint", MARKUP, "NULL", MARKUP, "1"]
    assert (page.count("script"), page.count("tr"), page.texts[-1]) == (0, 21, "the first 20 rows")
    assert con.sql("RESET")._repr_html_() is None


def test_the_picture_of_a_profile_is_escaped_and_stands_alone(con: fuseline.Connection) -> None:
    con.udf(abs, name=MARKUP, returns="bigint")
    con.register(MARKUP, pa.table({"id": [1, 2, 3]}))
    branches = [f"SELECT `{MARKUP}`(id) AS n FROM `{MARKUP}`", "FROM range(5)", "FROM range(6)"]
    profile = con.sql(f"SELECT n, count(*) FROM ({' UNION ALL '.join(branches)}) GROUP BY n").profile()
    page = Page(profile.to_html())

    assert [page.count(name) for name in ("stage", "branch", "row detour", "script", "link")] == [2, 3, 1, 0, 0]
    assert any(MARKUP in text for text in page.texts)
    anchors = {f"#{attributes['id']}" for _, attributes in page.tags if "id" in attributes}
    assert {attributes["href"] for _, attributes in page.tags if "href" in attributes} <= anchors
    assert json.loads(json.dumps(profile)) == profile


@pytest.mark.parametrize(("branches", "squares", "listed"), [(100, 100, 100), (250, 84, 100)])
def test_many_branches_get_a_map(monkeypatch: pytest.MonkeyPatch, branches: int, squares: int, listed: int) -> None:
    monkeypatch.setattr("fuseline._display.profile._MOST_CELLS", 100)
    monkeypatch.setattr("fuseline._display.profile._MOST_BRANCHES", 100)
    union = " UNION ALL ".join(f"SELECT id FROM range({n + 1}) WHERE id = 0" for n in range(branches))
    page = Page(fuseline.connect().sql(union).profile().to_html())

    assert sum("--w" in attributes.get("style", "") for _, attributes in page.tags) == squares
    assert page.count("branch") == listed
    assert f"{branches:,}" in page.texts


@pytest.mark.parametrize("is_wanted", [True, False])
def test_a_notebook_gets_a_bar_and_then_loses_it(monkeypatch: pytest.MonkeyPatch, is_wanted: bool) -> None:
    shown, is_halfway = [], threading.Event()

    def display(bundle: dict[str, str], **_: object) -> object:
        shown.append(bundle["text/html"])
        if "50%" in shown[-1]:
            is_halfway.set()
        return types.SimpleNamespace(update=display)

    kernel = types.SimpleNamespace(kernel=None)
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: kernel))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)

    con = fuseline.connect(threads=1, progress=is_wanted)

    @con.udf
    def linger(n: int) -> bool:
        return n != 5 or not is_wanted or is_halfway.wait(PATIENCE_SECONDS)

    assert (
        con.sql("SELECT linger(id) AS waited FROM range(0, 10, 1, 2)").to_arrow()["waited"].to_pylist() == [True] * 10
    )
    if is_wanted:
        assert any('<progress value="0.500"' in html and "5 rows read" in html for html in shown)
    assert shown[-1:] == ([""] if is_wanted else [])
