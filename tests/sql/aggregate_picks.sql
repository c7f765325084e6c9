-- The aggregates that pick one value, and those of booleans and bits.

SELECT first(x), first(x, true), first_value(x) IGNORE NULLS, last(x), last_value(x, true), any_value(x, true)
FROM VALUES (NULL), ('a'), ('b'), (NULL) t(x);
----
string | string | string | string | string | string
NULL | a | a | NULL | b | a

SELECT k, first(y), last(array(x, y)), max_by(y, x), min_by(y, x)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y)
GROUP BY k;
----
string | decimal(3,2) | array<decimal(12,2)> | decimal(3,2) | decimal(3,2)
NULL | -3.00 | [7.00, 0.00] | 0.00 | 0.00
a | 1.50 | [3.00, 1.50] | 1.50 | 2.25
b | NULL | [null, null] | NULL | NULL

SELECT first(id), last(id), max_by(id, id % 10), min_by(id, id % 10) FROM range(0, 5000, 1, 1);
----
bigint | bigint | bigint | bigint
0 | 4999 | 4999 | 4990

SELECT first(id), max_by(id, id) FROM range(0);
----
bigint | bigint
NULL | NULL

SELECT max_by(x, y), min_by(x, y), max_by(x, NULL) FROM VALUES (1, 1), (2, 1), (NULL, 0), (5, NULL) t(x, y);
----
int | int | int
2 | NULL | NULL

SELECT max_by(1, map(1, 2));
---- error DATATYPE_MISMATCH

SELECT count_if(x > 1), count_if(NULL), count_if(DISTINCT x > 1), every(x > 1), any(x > 1), some(NULL), bool_and('true')
FROM VALUES (1), (2), (NULL), (10) t(x);
----
bigint | bigint | bigint | boolean | boolean | boolean | boolean
2 | 0 | 1 | false | true | NULL | true

SELECT count_if(1);
---- error DATATYPE_MISMATCH

SELECT bool_or(1);
---- error DATATYPE_MISMATCH

SELECT bit_and(x + 2), bit_or(x), bit_xor(x), bit_and(-1Y), bit_or(NULL), bit_xor(DISTINCT 3L) FROM VALUES (1), (2), (NULL), (10) t(x);
----
int | int | int | tinyint | int | bigint
0 | 11 | 9 | -1 | NULL | 3

SELECT bit_and('1');
---- error DATATYPE_MISMATCH
