// Package sql runs the .sql files beside it, each under every setting that must not change a result.
//
// A file is statements, each ending in a semicolon at the end of a line, with blank lines between them. One that has an
// answer is followed by a line of four dashes, its types, and its rows:
//
//	-- A comment.
//	SET ansi = false;
//
//	SELECT id, 'a|' || id FROM range(2);
//	----
//	bigint | string
//	0 | "a|0"
//	1 | "a|1"
//
//	SELECT CAST(map() AS INT);
//	---- error DATATYPE_MISMATCH
//
// Rows may come in any order, unless the dashes are followed by "ordered". With "named", each type comes after its
// column's name. An error's sub-condition is checked only if it is given. SET ansi and SET timezone last to the end of
// the file.
//
// A value is written as a cast to string gives it, a binary in hex, and in JSON's quotes if it could be misread.
// Doubles may differ in their last digits.
//
// The answers are real Spark's. Write the statements and the dashes, and tests/oracle/record.py fills in the rest.
// Spark cannot answer a statement whose dashes are followed by "ours", so that one is left alone.
package sql
