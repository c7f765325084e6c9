import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bench.chart import main

Row = dict[str, float | None]


def save(folder: Path, suite: str, scale: float, hour: int, *rows: Row) -> str:
    workloads = {f"q{i}": {"engines": {e: {"figure": f} for e, f in row.items()}} for i, row in enumerate(rows)}
    machine = {"threads": 2, "processor": "<A&B>"}
    saved = {"suite": suite, "scale": scale, "time": f"2026-01-01T{hour:02}:00:00", **machine, "workloads": workloads}
    path = folder / f"{suite}-{hour}.json"
    path.write_text(json.dumps(saved))
    return str(path)


def test_the_latest_whole_run_of_each_suite_is_drawn(tmp_path: Path) -> None:
    row: Row = {"duckdb": 4, "polars": None, "tenth": 0.1, "fuseline": 1}
    results = [
        save(tmp_path, "spark-tpch", 1, 1, {"spark": 3, "comet": 1, "fuseline": 2}, {"spark": 9, "fuseline": 9}),
        save(tmp_path, "tpch", 10, 2, row, row),
        save(tmp_path, "tpch", 1, 1, row, row),
        save(tmp_path, "tpch", 2, 3, row),  # narrowed
        save(tmp_path, "tpch", 3, 4, {"fuseline": 1}, {"fuseline": 1}),  # without peers
        save(tmp_path, "web", 1, 1, {"duckdb": None, "fuseline": None}),  # only checked
        save(tmp_path, "scans", 1, 1, row),
    ]
    main([*results, f"--output={tmp_path / 'chart.svg'}"])

    svg = ElementTree.parse(tmp_path / "chart.svg")
    assert [str(text.text).replace("\N{MULTIPLICATION SIGN}", "x") for text in svg.findall(".//{*}text")] == [
        *("TPC-H, scale 10, 2 queries", "Fuseline", "2.00 s", "DuckDB", "8.00 s (4.0x)"),
        "TPC-H in Spark, scale 1, 1 of 2 queries",
        *("Comet", "1.00 s (0.5x)", "Fuseline", "2.00 s", "Spark", "3.00 s (1.5x)"),
        "Total time on 2 threads of <A&B>. Shorter is better.",
    ]

    widths = [int(bar.attrib["width"]) for bar in svg.findall(".//{*}g/{*}rect")]
    assert [width / max(widths) for width in widths] == pytest.approx([1 / 4, 1, 1 / 3, 2 / 3, 1], abs=0.01)


def test_nothing_is_drawn_without_results(tmp_path: Path) -> None:
    with pytest.raises(SystemExit, match="no results"):
        main([save(tmp_path, "tpch", 1, 1, {"fuseline": 1}), f"--output={tmp_path / 'chart.svg'}"])
    assert not (tmp_path / "chart.svg").exists()
