"""A made-up log of page views, with the skew, the long strings and the NULLs of a real one. It is seeded."""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

Integers = npt.NDArray[np.int64]

_GROUP_ROWS = 250_000
_START_SECONDS, _SPAN_SECONDS = 1_767_225_600, 30 * 86_400  # January 2026

_SYLLABLES = ["ba", "ko", "ri", "ten", "sha", "mu", "lor", "vi", "an", "zé", "qui", "do", "ные", "port", "el", "ja"]
_COUNTRIES = [a + b for a in "ABCDEFGHIJKLM" for b in "NOPQRSTUVWXYZ"]
_BROWSERS = ["Chrome", "Safari", "Firefox", "Edge", "Samsung Internet", "Opera", "Brave", "Vivaldi", "curl"]
_STATUSES = [200, 304, 404, 301, 302, 500, 403, 503]


def write(path: Path, rows: int) -> None:
    """Writes the table, in the order of time, as pyarrow does by default."""
    random = np.random.default_rng(0)
    groups = (_group(random, first, min(_GROUP_ROWS, rows - first), rows) for first in range(0, rows, _GROUP_ROWS))

    first_group = next(groups)
    with pq.ParquetWriter(path, first_group.schema) as writer:
        writer.write_table(first_group)
        for group in groups:
            writer.write_table(group)


def _group(random: np.random.Generator, first: int, count: int, rows: int) -> pa.Table:
    def skewed(values: int) -> Integers:
        """Draws by Zipf's law: the nth value is about n times rarer than the first."""
        return np.asarray(np.exp(random.random(count) * np.log(values + 1)) - 1, np.int64)

    def sometimes(share: float, values: pa.Array) -> pa.Array:
        return pc.if_else(random.random(count) < share, values, None)

    page, user = skewed(rows), (random.random(count) ** 3 * rows / 3).astype(np.int64)
    seconds = _START_SECONDS + (first + np.arange(count)) * _SPAN_SECONDS // rows
    return pa.table(
        {
            "viewed_at": pa.array(seconds * 1_000_000, pa.timestamp("us")),
            "user_id": _scrambled(user),
            "site_id": _site(page).astype(np.int32),
            "url": _url(page),
            "title": _joined(" ", _word(page), _word(page // 7), _word(page // 3 + 11), "|", _word(_site(page))),
            "referrer": sometimes(0.55, _url(skewed(rows))),
            "search": sometimes(0.15, _joined(" ", _word(skewed(50_000)), _word(skewed(300)))),
            "country": pa.array(_COUNTRIES).take(_scrambled(user // 2) % (user % 13 + 1) ** 2),
            "browser": pa.array(_BROWSERS).take(skewed(len(_BROWSERS))),
            "status": pa.array(_STATUSES, pa.int16()).take(skewed(len(_STATUSES)) * (random.random(count) < 0.2)),
            "bytes": random.lognormal(9, 1.5, count).astype(np.int64),
            "load_ms": sometimes(0.8, pa.array(random.lognormal(6, 0.8, count).astype(np.int32))),
            "is_bot": user % 19 == 0,
        }
    )


def _scrambled(numbers: Integers) -> Integers:
    mixed = (numbers + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((mixed ^ mixed >> np.uint64(29)) >> np.uint64(1), np.int64)


def _site(page: Integers) -> Integers:
    return _scrambled(page) % (page % 97 + 1) ** 2


def _word(numbers: Integers) -> pa.Array:
    digits, syllables = _scrambled(numbers), pa.array(_SYLLABLES)
    return _joined("", *(syllables.take(digits >> shift & 15) for shift in (8, 16, 24, 32)))


def _url(page: Integers) -> pa.Array:
    host = _joined("", "https://www.", _word(_site(page)), ".example")
    query = _joined("", _word(page), "?id=", pa.array(page).cast(pa.string()))
    return _joined("/", host, _word(page % 40), _word(page // 50), query)


def _joined(separator: str, *parts: Any) -> pa.Array:
    return pc.binary_join_element_wise(*parts, separator)
