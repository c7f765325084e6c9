"""The values that the fuzzer draws: those at the edges of each type, and a few plain ones."""

import re


def _suffixed(suffix, numbers):
    return [f"{number}{suffix}" for number in numbers.split()]


def _cast(kind, texts):
    return [f"CAST('{text}' AS {kind})" for text in texts.split("|")]


def _strings(texts):
    return ["'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'" for text in texts.split("¦")]


_DAYS = "1970-01-01|1969-12-31|2024-02-29|2023-01-31|2021-01-03|2024-12-30|1582-10-10|1900-03-01|0001-01-01|9999-12-31"
_MOMENTS = (
    "1970-01-01 00:00:00|1969-12-31 23:59:59.999999|2024-02-29 13:45:07.5|2024-03-10 02:30:00|2024-11-03 01:30:00|"
    "2024-10-06 02:15:00|2023-01-31 23:59:59|1883-11-18 12:00:00|1582-10-04 12:00:00|0001-01-01 00:00:00|"
    "9999-12-31 23:59:59.999999|2040-07-01 00:00:00.000123"
)

# Strings of one sort go together, so that a function that parses them gets past its first check.
STRINGS = {
    "words": _strings("¦ ¦a¦A¦ab¦abc¦aaa¦ a b  c ¦a,b,,c¦a.b.c¦né¦Straße¦İıǅ¦ΟΔΟΣ¦日本語¦😀x😀¦a\tb\n¦it's¦%¦_¦\\¦,¦."),
    "numbers": _strings(
        "0¦1¦-1¦+7¦ 12 ¦007¦1.5¦-.5¦2.¦1e3¦1E-2¦1.5f¦127¦128¦2147483648¦9223372036854775808¦-0.0¦NaN¦-inf¦Infinity¦"
        "1,234¦ff¦0x1F¦1_0¦true¦N¦99999999999999999999999999999999999999.5¦1e400¦-¦"
    ),
    "times": _strings(
        "2024¦2024-2¦2024-02-29¦2023-02-29¦2024-2-9 7:5¦2024-03-10T02:30:00¦2024-11-03 01:30:00.1234567¦13:45:07¦"
        "2024-01-01 00:00:00Z¦2024-01-01 10:00:00+05:30¦2024-01-01 10:00:00 Asia/Tokyo¦ 1969-12-31 ¦2024-01-01T¦"
        "+12345-01-01¦-0001-01-01¦10/02/2024¦2024-01-01 24:00:00¦epoch¦1-2¦1 02:03:04.5¦INTERVAL '3' DAY"
    ),
    "patterns": _strings(
        "yyyy-MM-dd¦dd/MM/yyyy¦y M d¦yy¦yyyy-MM-dd HH:mm:ss¦HH:mm:ss.SSSSSS¦h a¦EEEE MMMM¦D Q¦G¦XXX¦Z¦VV¦"
        "yyyy[-MM]¦'at' k K¦999¦0.00¦9,999.9S¦$99MI¦99PR¦%s¦%5d|%-5s¦%.2f¦hex¦base64¦utf-8¦UTF-16¦US-ASCII"
    ),
    "units": _strings("year¦MM¦quarter¦week¦DAY¦hour¦minute¦second¦millisecond¦Mon¦su¦FRIDAY¦dow¦doy¦decade"),
    "zones": _strings("UTC¦Z¦+01:00¦-8¦GMT+5:30¦America/New_York¦Asia/Kathmandu¦Australia/Lord_Howe¦PST¦Mars/Base"),
    "expressions": _strings(
        r"a¦a*¦a+?¦(a)(b)?¦^¦$¦.¦\s+¦\d+¦\w¦\b¦[^a-c]¦(?i)A¦a|b¦\p{L}¦[,.]¦a{2}¦(¦$1¦$0$0¦\$¦a%¦_b%¦%\%¦%c¦"
    ),
    "documents": _strings(
        '{}¦[]¦null¦{"a":1}¦{"a":"x","b":[1,2.50,null]}¦{"a":{"b":true},"a":2}¦[{"a":1},{"a":2}]¦{"a":1e3}¦[1,2¦'
        "{'a': 1}¦\"a\"¦$¦$.a¦$.b[1]¦$[*].a¦$['a'].b¦a:1,b:2¦http://u@h.org:80/p?a=1&b=%20#f¦a+b%2F¦YWJj¦YQ=="
    ),
}

VALUES = {
    "boolean": ["true", "false"],
    "tinyint": _suffixed("Y", "0 1 -1 2 7 100 127 -128"),
    "smallint": _suffixed("S", "0 1 -1 3 255 -300 32767 -32768"),
    "int": _suffixed("", "0 1 1 -1 2 2 -2 3 4 5 -7 10 12 16 31 32 60 64 255 2024 2147483647 -2147483648"),
    "bigint": _suffixed("L", "0 1 -1 2 5 -15 86400 4294967296 9007199254740993 9223372036854775807")
    + _suffixed("L", "-9223372036854775808"),
    "float": _cast("FLOAT", "0|-0.0|1|-1.5|2.5|0.1|16777217|3.4028235E38|1.4E-45|NaN|Infinity|-Infinity"),
    "double": _suffixed("D", "0 1 -1 0.5 -2.5 0.1 2.675 1e7 1e-4 123456.789 2147483648 9.3e18 1e300 4.9e-324")
    + _cast("DOUBLE", "-0.0|NaN|Infinity|-Infinity"),
    "decimal(5,2)": _cast("DECIMAL(5,2)", "0|1|-1|0.5|-2.5|0.05|59.99|999.99|-999.99"),
    "decimal(18,0)": _cast("DECIMAL(18,0)", "0|1|-3|15|2147483648|999999999999999999|-999999999999999999"),
    "decimal(20,10)": _cast("DECIMAL(20,10)", "0|1|-0.0000000001|3.1415926535|-7.5|9999999999.9999999999"),
    "decimal(38,0)": _cast("DECIMAL(38,0)", f"0|2|-7|9223372036854775808|{'9' * 38}|-{'9' * 38}"),
    "decimal(38,18)": _cast("DECIMAL(38,18)", f"0|1|-0.5|1e-18|12345.678901234567890123|{'9' * 20}.{'9' * 18}"),
    "string": [text for sort in STRINGS.values() for text in sort],
    "binary": ["x''", "x'00'", "x'61'", "x'616263'", "x'C3A9'", "x'20612C'", "x'7F01'"],
    "date": _cast("DATE", _DAYS),
    "timestamp": _cast("TIMESTAMP", _MOMENTS),
    "timestamp_ntz": _cast("TIMESTAMP_NTZ", _MOMENTS),
    "interval year to month": [f"INTERVAL '{n}' YEAR TO MONTH" for n in ("0-0", "0-1", "-1-2", "178956970-7")],
    "interval month": [f"INTERVAL '{n}' MONTH" for n in (0, 1, -13, 1200)],
    "interval day": [f"INTERVAL '{n}' DAY" for n in (0, 1, -1, 365, 106751991)],
    "interval day to second": [
        f"INTERVAL '{n}' DAY TO SECOND" for n in ("0 0:0:0", "1 2:3:4.5", "-0 0:0:0.000001", "0 23:59:59", "-400 1:0:0")
    ],
}

NUMBERS = [kind for kind in VALUES if re.match(r"\w*int$|float|double|decimal", kind)]
NESTED = ["array<int>", "array<string>", "array<double>", "array<array<int>>", "map<string,int>", "map<int,string>"]
TYPES = [*VALUES, *NESTED, "array<struct<a:int,b:string>>", "struct<a:int,b:string>"]

# A function may build as many elements or characters as an integer says.
HUGE = re.compile(r"\d{4}|\de|Infinity")


def split_list(text, brackets="()"):
    """Return the parts of a text between the commas that are outside brackets and quotes."""
    parts, depth = [""], 0
    for token in re.findall(r"'(?:[^'\\]|\\.)*'|.", text, re.DOTALL):
        depth += (token in brackets[0::2]) - (token in brackets[1::2])
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def literal(random, kind, nulls=0.12):
    """Return a value of a type, or of one like it."""
    if random.random() < nulls:
        return f"CAST(NULL AS {kind})"

    family, _, inside = kind.partition("<")
    members, size = split_list(inside[:-1], "()<>"), random.choice((0, 1, 2, 3, 3, 5))
    match family:
        case "array":
            few = [literal(random, members[0]) for _ in range(3)]
            return f"CAST(array({', '.join(random.choices(few, k=size))}) AS {kind})"
        case "map":
            keys = dict.fromkeys(literal(random, members[0], nulls=0) for _ in range(size))
            return f"CAST(map({', '.join(f'{key}, {literal(random, members[1])}' for key in keys)}) AS {kind})"
        case "struct":
            fields = (member.split(":", 1) for member in members)
            return "named_struct(" + ", ".join(f"'{name}', {literal(random, of)}" for name, of in fields) + ")"
        case "string":
            return random.choice(STRINGS["words"] if random.random() < 0.7 else VALUES["string"])
        case _:
            return random.choice(VALUES.get(kind, ["NULL"]))


def table(name, columns, rows):
    return f"VALUES {', '.join('(' + ', '.join(row) + ')' for row in rows)} AS {name}({', '.join(columns)})"
