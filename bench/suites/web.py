"""Web analytics over one wide table: skewed strings, NULLs, many groups, distinct counts, LIKE and top-N."""

from functools import partial

from bench import data
from bench.suite import FasterInTotal, Method, Suite, Workload


def _top(keys: str, measure: str, where: str = "true", rest: str = "") -> str:
    """The keys break ties, so that there is one right answer."""
    return f"SELECT {keys}, {measure} AS n{rest} FROM views WHERE {where} GROUP BY ALL ORDER BY n DESC, {keys} LIMIT 20"


_USERS = "count(DISTINCT user_id)"
_WEEK = "viewed_at >= TIMESTAMP '2026-01-08 00:00:00' AND viewed_at < TIMESTAMP '2026-01-15 00:00:00'"

_QUERIES = {
    "totals": "SELECT count(*), count(load_ms), avg(load_ms), max(bytes), min(viewed_at) FROM views WHERE NOT is_bot",
    "users": f"SELECT {_USERS} FROM views",
    "pages": "SELECT count(DISTINCT url) FROM views",
    "searches": "SELECT count(DISTINCT search), count(search) FROM views",
    "top-pages": _top("url", "count(*)"),
    "top-titles": _top("title", "count(*)", f"{_WEEK} AND NOT is_bot"),
    "top-referrers": _top("referrer", "count(*)", rest=", avg(load_ms)"),
    "top-searches": _top("search", _USERS, "search IS NOT NULL"),
    "top-users": _top("user_id", "count(*)", rest=", max(bytes)"),
    "user-searches": _top("user_id, search", "count(*)"),
    "user-pages": _top("user_id, url", "count(*)", rest=", avg(bytes)"),
    "countries": _top("country", _USERS, rest=", count(*), avg(load_ms)"),
    "browsers": _top("browser, status", "count(*)", rest=", count(DISTINCT site_id), count(DISTINCT country)"),
    "sites": _top("site_id", _USERS, rest=", avg(length(url)), max(title)"),
    "like": "SELECT count(*) FROM views WHERE url LIKE '%portko%'",
    "like-twice": _top("search", "count(*)", "title LIKE '%sha%lor%' AND url NOT LIKE '%id=1%'", ", min(url)"),
    "any-case": "SELECT count(*) FROM views WHERE title ILIKE '%TENmu%'",
    "hosts": """SELECT regexp_extract(referrer, '^https?://(?:www[.])?([^/]+)/', 1) AS host, count(*) AS n
        FROM views WHERE referrer IS NOT NULL GROUP BY 1 ORDER BY n DESC, host LIMIT 20""",
    "sections": "SELECT split_part(url, '/', 4) AS section, count(*), avg(bytes) FROM views GROUP BY 1",
    "hours": f"""SELECT hour(viewed_at), count(*), {_USERS}, count(*) FILTER (WHERE status >= 400)
        FROM views WHERE {_WEEK} GROUP BY 1""",
    "one-user": "SELECT viewed_at, url FROM views WHERE user_id = (SELECT max(user_id) FROM views)",
    "largest": "SELECT * FROM views ORDER BY bytes DESC, viewed_at, user_id LIMIT 20",
    "latest": "SELECT viewed_at, search FROM views WHERE search LIKE 'ko%' ORDER BY 1 DESC, 2 LIMIT 20",
    "first-titles": "SELECT title, user_id FROM views ORDER BY title, user_id LIMIT 20",
    "sessions": """SELECT count(*) FILTER (WHERE before IS NULL OR viewed_at > before + INTERVAL '30' MINUTE)
        FROM (SELECT viewed_at, lag(viewed_at) OVER (PARTITION BY user_id ORDER BY viewed_at) AS before FROM views)""",
    "returning": f"""SELECT {_USERS} FROM views
        WHERE {_WEEK} AND user_id IN (SELECT user_id FROM views WHERE viewed_at < TIMESTAMP '2026-01-08 00:00:00')""",
    "top-per-site": """SELECT count(*), max(n)
        FROM (SELECT n, rank() OVER (PARTITION BY site_id ORDER BY n DESC) AS place
        FROM (SELECT site_id, url, count(*) AS n FROM views GROUP BY ALL)) WHERE place <= 3""",
}


def suite(scale: float) -> Suite:
    """Ten million views for each unit of the scale."""
    views = partial(data.page_views, round(scale * 10_000_000))
    workloads = [Workload(name, sql, views, peers=("duckdb",)) for name, sql in _QUERIES.items()]
    return Suite(workloads, [FasterInTotal(["duckdb"], 1.2)], Method(runs=3, one_process=True), totaled=True)
