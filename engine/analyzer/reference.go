package analyzer

import "fuseline/engine/function"

// The lists of this file describe, for the reference page, what Spark counts as functions but the parser and the
// analyzer see to themselves. An example is what follows SELECT. Its result has a bar between columns, and a semicolon
// between rows.

// RowFunctions describes the functions that give rows.
var RowFunctions = []function.Function{
	described("explode", "A row for each element of an array, or each entry of a map.",
		"explode(array(7, 8))", "7; 8"),
	described("explode_outer", "As `explode`, but one row of NULL where there would be none.",
		"explode_outer(array())", "NULL"),
	described("posexplode", "As `explode`, with the index from 0 first.",
		"posexplode(array(7, 8))", "0 | 7; 1 | 8"),
	described("posexplode_outer", "As `posexplode`, but one row of NULLs where there would be none.",
		"posexplode_outer(array())", "NULL | NULL"),
	described("inline", "A row for each struct in an array, with a column for each field.",
		"inline(array((1, 2), (3, 4)))", "1 | 2; 3 | 4"),
	described("inline_outer", "As `inline`, but one row of NULLs where there would be none.",
		"inline_outer(slice(array((1, 2)), 1, 0))", "NULL | NULL"),
	described("stack", "So many rows, filled with the other arguments in order.",
		"stack(2, 1, 2, 3)", "1 | 2; 3 | NULL"),
	described("json_tuple", "One row, with the named members of a JSON object as strings.",
		`json_tuple('{"a": 1, "b": 2}', 'b', 'c')`, "2 | NULL"),
	described("window", "A row for each window of a length that a time is in, with its `start` and `end`. A slide and an "+
		"offset may follow.", "window(TIMESTAMP '2024-02-10 13:45:07', '1 hour').start", "2024-02-10 13:00:00"),
	described("session_window", "In GROUP BY, the `start` and `end` of a run of times with at most a gap between them.",
		"session_window.end FROM range(3) GROUP BY session_window(timestamp_seconds(id), '1 minute')", "1970-01-01 00:01:02"),
	described("range", "A table of bigints, `id`, from a start up to an end by a step. It stands only after FROM.",
		"id FROM range(1, 6, 3)", "1; 4"),
}

// SyntaxFunctions describes the special syntax, and the operators that are another way to write a function.
var SyntaxFunctions = []function.Function{
	described("struct", "A struct of the arguments, whose fields take their names.",
		"struct(1 AS a, 2 AS b).b", "2"),
	described("grouping", "1 if a grouping set leaves out a key, or else 0.",
		"grouping(id) FROM range(1) GROUP BY ROLLUP (id) ORDER BY 1", "0; 1"),
	described("grouping_id", "The `grouping` of each key, as the bits of a number.",
		"grouping_id() FROM VALUES (7, 8) t(a, b) GROUP BY ROLLUP (a, b) ORDER BY 1", "0; 1; 3"),
	described("case", "The value after the first condition that is true, or that after ELSE.",
		"CASE WHEN 1 > 2 THEN 7 ELSE 8 END", "8", "when"),
	described("between", "Whether a value is from one bound to another, both included.", "2 BETWEEN 1 AND 2", "true"),
	described("<>", "Whether two values differ.", "1 <> 2", "true"),
	described("||", "The same as `concat`.", "'a' || 'b'", "ab"),
	described("<<", "The same as `shiftleft`.", "1 << 3", "8"),
	described(">>", "The same as `shiftright`.", "-8 >> 1", "-4"),
	described(">>>", "The same as `shiftrightunsigned`.", "-8 >>> 28", "15"),
}

func described(name, doc, example, result string, aliases ...string) function.Function {
	return function.Function{
		Name: name, Aliases: aliases, Doc: doc,
		Example: function.Example{SQL: example, Result: result},
	}
}
