"""Queries that call one function, on literals and on columns.

No signature is written down here. A call starts as the function's own example, whose arguments are then replaced by
edge values, by other types, and by more or fewer of them. Whether that is valid is for Spark to say.
"""

import re

import edges

ROWS = 10

OPERATORS = ["+", "-", "*", "/", "%", "div", "&", "|", "^", "=", "<=>", "!=", "<", "<=", ">", ">=", "and", "or"]

# Syntax that is no plain call, with the types to start from. "T" is any one type.
FORMS = {
    **{name: (f"{{}} {name} {{}}", "T T") for name in OPERATORS},
    "~": ("~ {}", "int"),
    "not": ("NOT {}", "boolean"),
    "between": ("{} BETWEEN {} AND {}", "T T T"),
    "in": ("{} IN ({}, {}, {})", "T T T T"),
    "case": ("CASE {} WHEN {} THEN {} ELSE {} END", "int int T T"),
    "when": ("CASE WHEN {} THEN {} ELSE {} END", "boolean T T"),
    "like": ("{} LIKE {}", "string string"),
    "ilike": ("{} ILIKE {}", "string string"),
    "rlike": ("{} RLIKE {}", "string string"),
    "trim": ("trim(BOTH {} FROM {})", "string string"),
    "overlay": ("overlay({}, {}, {}, {})", "string string int int"),
    "extract": ("date_part({}, {})", "string timestamp"),
}

# These are calls without parentheses too, so in a select list Spark would take their arguments for aliases.
KEYWORDS = {"current_date", "current_timestamp", "current_user"}

GROWING = {"repeat", "space", "lpad", "rpad", "array_repeat", "sequence", "array_insert", "randstr", "format_number"}
GROWING |= {"round", "bround", "ceil", "floor"}  # Spark computes ten to the power of the scale


class Call:
    """A call under construction: the arguments that are columns, and a way to draw each row's value for them."""

    def __init__(self, random, engine, name=""):
        self.random, self._engine, self._name = random, engine, name
        self._drawers = []

    def of_function(self, function):
        if self._name in FORMS:
            form, kinds = FORMS[self._name]
            same = self.random.choice(edges.NUMBERS if self.random.random() < 0.5 else edges.TYPES)
            return form.format(*(self.argument(same if kind == "T" else kind) for kind in kinds.split()))

        found = re.search(rf"\b{self._name}\((.*)", function["example"], re.DOTALL | re.IGNORECASE)
        arguments = _arguments(found[1]) if found else []
        source = "".join(function["example"].partition(" FROM VALUES")[1:])
        varied = [self._vary(argument, source) for argument in arguments]

        if (chance := self.random.random()) < 0.1:
            varied = varied[:-1]
        elif chance < 0.35:
            varied.append(self.argument(self.random.choice(("int", "string", "string", "boolean"))))
        text = f"{self._name}({', '.join(varied)})"
        return f"({text})" if self._name in KEYWORDS else text

    def _vary(self, argument, source):
        reply = self._engine.ask(f"SELECT {argument}{source}")
        if "error" in reply or (self.random.random() < (0.5 if argument.startswith("'") else 0.1) and not source):
            return argument  # a lambda or a keyword, or kept so that the rest is reached

        kind = reply["types"][0]
        if kind.startswith("decimal") or (kind == "int" and self.random.random() < (0.8 if source else 0.25)):
            kind = self.random.choice(edges.NUMBERS)
        if kind == "array<int>" and self.random.random() < 0.5:
            kind = f"array<{self.random.choice(edges.TYPES)}>"
        return self.argument(kind, like=None if source else argument)

    def argument(self, kind, like=None):
        """Return a literal or a new column, most often of the given type."""
        if kind == "void" or self.random.random() < 0.2:
            kind = self.random.choice([*edges.TYPES, "string", "string", "void"])
        strings = edges.STRINGS[self._sort_of(like)]

        def draw():
            while True:
                is_text = kind == "string" and self.random.random() < 0.9
                value = self.random.choice(strings) if is_text else edges.literal(self.random, kind)
                if self._name not in GROWING or not edges.HUGE.search(value):
                    return value
                if self.random.random() < 0.2:
                    return f"CAST(NULL AS {kind})"

        if self.random.random() < 0.3:
            return draw()
        self._drawers.append(draw)
        return f"c{len(self._drawers)}"

    def _sort_of(self, example):
        """Return a sort of strings, most often the one that has a string most like the example."""
        if example is None or self.random.random() < 0.3:
            return self.random.choice(list(edges.STRINGS))

        def likeness(text):
            return len(set(text) & set(example)) / len(set(text) | set(example))

        return max(edges.STRINGS, key=lambda sort: max(map(likeness, edges.STRINGS[sort])))

    def rows(self):
        return [[str(i), *(draw() for draw in self._drawers)] for i in range(ROWS if self._drawers else 1)]

    def select(self, items, rows, rest=""):
        columns = ["id", *(f"c{i + 1}" for i in range(len(self._drawers)))]
        return f"SELECT {items} FROM {edges.table('t', columns, rows)}{rest}"


def _arguments(text):
    """Return the arguments of a call, from the text after its opening parenthesis."""
    depth = 0
    for token in re.finditer(r"'(?:[^'\\]|\\.)*'|[()]", text):
        if (depth := depth + (token[0] == "(") - (token[0] == ")")) < 0:
            return edges.split_list(text[: token.start()])
    return []


def _projection(call, expression, ask):
    """Return a query of an expression. One row that fails hides the others, so such rows are most often left out."""
    rows = call.rows()
    if "error" in ask(call.select(expression, rows)):
        passing = [row for row in rows if "error" not in ask(call.select(expression, [row]))]
        failing = [row for row in rows if row not in passing]
        rows = passing if passing and call.random.random() < 0.7 else failing[:1] or rows
    return call.select(f"id, {expression}", rows)


def scalar(function, random, engine, ask):
    call = Call(random, engine, function["name"])
    return _projection(call, call.of_function(function), ask)


def renamed(make, name, alias, *arguments):
    """Return a query of a function under another of its names."""
    sql = make(*arguments)
    if alias.isidentifier():
        return re.sub(rf"\b{re.escape(name)}\(", f"{alias}(", sql)
    return sql.replace(f" {name} ", f" {alias} ")


def generator(function, random, engine, _):
    call, name = Call(random, engine), function["name"]
    kind = random.choice(edges.TYPES)

    if name == "stack":
        arguments = [str(random.randint(0, 3)), *(call.argument(kind) for _ in range(random.randint(1, 4)))]
    elif name == "json_tuple":
        arguments = [call.argument("string", like='{"a":1}'), "'a'", call.argument("string", like="a")]
    elif name.startswith("inline"):
        arguments = [call.argument("array<struct<a:int,b:string>>")]
    else:
        arguments = [call.argument(random.choice((f"array<{kind}>", "map<string,int>", "map<int,string>")))]

    text = f"{name}({', '.join(arguments)})"
    if random.random() < 0.5:
        return call.select(f"id, {text}", call.rows())
    return call.select("id, g.*", call.rows(), f" LATERAL VIEW {random.choice(('', 'OUTER'))} {text} g")


def time_window(random, engine, _):
    """Groups by window or session_window, which alone make what window_time takes."""
    call = Call(random, engine)
    time, length = call.argument("timestamp"), random.choice(("'1 hour'", "'36 hours'", "'700 days'", "'0 seconds'"))
    name, rest = random.choice((("window", ""), ("window", ", '50 minutes', '1 minute'"), ("session_window", "")))
    if "minutes" in rest:
        length = "'2 hours'"

    grouped = call.select(f"{name}, count(*) AS n", call.rows(), f" GROUP BY {name}({time}, {length}{rest}), id % 2")
    return f"SELECT {name}.start, window_time({name}), n FROM ({grouped})"


def cast(random, engine, ask):
    call = Call(random, engine)
    source, target = random.choice([*edges.TYPES, *["string"] * 8]), random.choice(edges.TYPES)
    return _projection(call, f"{random.choice(('CAST', 'CAST', 'TRY_CAST'))}({call.argument(source)} AS {target})", ask)


def tree(random, engine, ask):
    """Operators and conditions inside one another, which meet each other's types, NULLs and guards."""
    call = Call(random, engine)

    def number(depth):
        if depth == 0:
            return call.argument(random.choice(edges.NUMBERS))
        forms = ["({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} / {1})", "({0} % {1})", "coalesce({0}, {1})"]
        forms += ["if({2}, {0}, {1})", "greatest({0}, {1})", "try_add({0}, {1})", "nullif({0}, {1})", "abs({0})"]
        return random.choice(forms).format(number(depth - 1), number(random.randrange(depth)), condition(depth - 1))

    def condition(depth):
        if depth and random.random() < 0.5:
            return f"({condition(depth - 1)} {random.choice(('AND', 'OR'))} {condition(depth - 1)})"
        return f"({number(depth)} {random.choice(('=', '<', '>=', '<=>'))} {number(0)})"

    return _projection(call, random.choice((number, condition))(2), ask)


def aggregate(function, random, engine, _):
    call, name = Call(random, engine, function["name"]), function["name"]
    text = call.of_function(function)
    if "WITHIN GROUP" in function["example"]:
        order = "id" if name == "listagg" else call.argument("double")
        text += f" WITHIN GROUP (ORDER BY {order} {random.choice(('ASC', 'DESC'))})"
    if name == "mode":
        text = f"mode({call.argument(random.choice(edges.TYPES))}, true)"

    settled = "sort_array({})" if name == "collect_set" else "{}"
    match random.randrange(4):
        case 0:
            return call.select(settled.format(text), call.rows(), random.choice(("", "", " WHERE id < 0")))
        case 1:
            return call.select(f"id, {settled.format(f'{text} OVER ({_frame(random)})')}", call.rows())
        case _:
            condition = random.choice(("", " FILTER (WHERE id > 2)"))
            return call.select(f"id % 3, {settled.format(text + condition)}", call.rows(), " GROUP BY id % 3")


def window(function, random, engine, _):
    call, name = Call(random, engine), function["name"]
    kind, count = random.choice(edges.TYPES), random.choice((0, 1, 1, 2, 3, -1, 20))
    key = f"{call.argument(random.choice(edges.TYPES))} {random.choice(('', 'DESC', 'NULLS LAST'))}"
    nulls = random.choice(("", " IGNORE NULLS"))

    if name in ("lag", "lead"):
        text = f"{name}({call.argument(kind)}, {count}, {edges.literal(random, kind, nulls=0.5)}){nulls}"
        over = f"ORDER BY {key}, id"
    elif name == "nth_value":
        text, over = f"{name}({call.argument(kind)}, {count}){nulls}", _frame(random)
    else:
        text = f"{name}({count if name == 'ntile' else ''})"
        over = f"PARTITION BY id % 2 ORDER BY {key}{', id' if name in ('ntile', 'row_number') else ''}"
    return call.select(f"id, {text} OVER ({over})", call.rows())


def _frame(random):
    start = random.choice(("UNBOUNDED PRECEDING", "3 PRECEDING", "1 PRECEDING", "CURRENT ROW", "1 FOLLOWING"))
    end = random.choice(("1 PRECEDING", "CURRENT ROW", "2 FOLLOWING", "UNBOUNDED FOLLOWING"))
    order = f"{random.choice(('', 'PARTITION BY id % 2 '))}ORDER BY id {random.choice(('ASC', 'DESC'))}"
    return f"{order} {random.choice(('ROWS', 'RANGE'))} BETWEEN {start} AND {end}"
