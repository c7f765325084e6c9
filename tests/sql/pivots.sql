SELECT *
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
PIVOT (sum(b) FOR s IN ('x', 'y' AS why, NULL));
---- named
a: int | x: bigint | why: bigint | null: bigint
1 | 10 | 20 | NULL
2 | 5 | NULL | NULL
3 | NULL | NULL | NULL
NULL | NULL | NULL | 7

-- Among numbers a value without rows gives NULL; beside a string, count gives 0.
SELECT *
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
PIVOT (count(b), sum(b) + 1 FOR s IN ('x'));
----
int | bigint | bigint
1 | 1 | 11
2 | 1 | 6
3 | NULL | NULL
NULL | NULL | NULL

SELECT *
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
PIVOT (count(b), max(string(b)) FOR s IN ('x'));
----
int | bigint | string
NULL | 0 | NULL
1 | 1 | 10
2 | 1 | 5
3 | 0 | NULL

SELECT *
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
PIVOT (sum(b) FOR (a, s) IN ((1, 'x'), (2, 'y') AS none));
---- named
{1, x}: bigint | none: bigint
10 | NULL

SELECT *
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
UNPIVOT (v FOR k IN (a, b AS second));
---- named
s: string | k: string | v: int
x | a | 1
x | second | 10
y | a | 1
y | second | 20
x | a | 2
x | second | 5
NULL | second | 7
y | a | 3

SELECT *
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
UNPIVOT INCLUDE NULLS (v FOR k IN (a, b));
----
string | string | int
x | a | 1
x | b | 10
y | a | 1
y | b | 20
x | a | 2
x | b | 5
NULL | a | NULL
NULL | b | 7
y | a | 3
y | b | NULL

SELECT * FROM VALUES (1, 2.5, 'p', NULL) AS t(a, b, c, d) UNPIVOT ((n, s) FOR k IN ((a, c), (b, d) AS other));
---- named
k: string | n: decimal(11,1) | s: string
a_c | 1.0 | p
other | 2.5 | NULL
