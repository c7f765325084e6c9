"""The tables of Spark's SQL tests. The engine stores none, so they are views, which an INSERT makes anew."""

import re

from pyarrow import csv, parquet

from bench.data import BUILD

_CREATE = re.compile(
    r"create\s+table\s+(?P<name>\w+)\s*(?:\((?P<columns>.*?)\))?\s*(?:using\s+(?:parquet|json|orc|csv))?"
    r"\s*(?:\bas\b(?P<query>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_INSERT = re.compile(r"insert\s+into\s+(?:table\s+)?(\w+)\s+(\(?\s*(?:values|select)\b.*)", re.IGNORECASE | re.DOTALL)
_DROP = re.compile(r"drop\s+table\s+(?:if\s+exists\s+)?(\w+)", re.IGNORECASE)
_LASTING_VIEW = re.compile(r"create\s+(?:or\s+replace\s+)?view\b", re.IGNORECASE)

_NUMBERS = "unique1 unique2 two four ten twenty hundred thousand twothousand fivethous tenthous odd even"
_WISCONSIN = dict.fromkeys(_NUMBERS.split(), "int32") | dict.fromkeys(["stringu1", "stringu2", "string4"], "string")


def standing_tables(jar):
    """Return the queries of the tables that Spark's suite makes before any file runs."""

    def loaded(file, columns):
        path = BUILD / "data" / f"spark-{file}.parquet"
        with jar.open(f"test-data/postgresql/{file}.data") as text:
            options = csv.ReadOptions(column_names=list(columns)), csv.ParseOptions(delimiter="\t")
            parquet.write_table(csv.read_csv(text, *options, csv.ConvertOptions(column_types=columns)), path)
        return f"SELECT * FROM parquet.`{path}`"

    return {
        "testdata": "SELECT int(id) AS key, string(id) AS value FROM range(1, 101)",
        "aggtest": loaded("agg", {"a": "int32", "b": "float32"}),
        "onek": loaded("onek", _WISCONSIN),
        "tenk1": loaded("tenk", _WISCONSIN),
    }


def restate(statement, engine):
    """Return a statement about a table as one about a view, or any other as it is."""
    if match := _DROP.fullmatch(statement):
        return f"DROP VIEW IF EXISTS {match[1]}"
    if _LASTING_VIEW.match(statement):
        return _LASTING_VIEW.sub("CREATE OR REPLACE TEMPORARY VIEW", statement, count=1)

    if (match := _CREATE.fullmatch(statement)) and match["query"]:
        return _view(match["name"], match["query"])
    if match and match["columns"] and not re.search(r"\b(var)?char\b", match["columns"], re.IGNORECASE):
        return _view(match["name"], f"SELECT r.* FROM (SELECT CAST(NULL AS STRUCT<{match['columns']}>) AS r) LIMIT 0")

    if (match := _INSERT.fullmatch(statement)) and "types" in (table := engine.run(f"TABLE {match[1]} LIMIT 0")):
        names = ", ".join(f"c{i}" for i in range(len(table["types"])))
        casts = ", ".join(f"CAST(c{i} AS {kind})" for i, kind in enumerate(table["types"]))
        return _view(match[1], f"TABLE {match[1]} UNION ALL SELECT {casts} FROM ({match[2]}) AS inserted({names})")
    return statement


def _view(name, query):
    return f"CREATE OR REPLACE TEMPORARY VIEW {name} AS {query}"
