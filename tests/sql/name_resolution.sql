-- A column wins over an alias in the select list and GROUP BY; the alias wins in ORDER BY.
SELECT b AS a, a + 1
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | int
10 | 2
20 | 2
5 | 3
7 | NULL
NULL | 4

SELECT a % 2 AS a, count(*)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a;
----
int | bigint
1 | 2
0 | 1
1 | 1
NULL | 1

SELECT -b AS b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY b;
---- ordered
int
NULL
-20
-10
-7
-5

SELECT -b AS b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY t.b;
---- ordered
int
NULL
-5
-7
-10
-20

SELECT s
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY a DESC, b;
---- ordered
string
y
x
x
y
NULL

SELECT b AS x
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY x * a, x;
---- ordered
int
NULL
7
5
10
20

SELECT b, -b AS b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY b;
---- ordered
int | int
NULL | NULL
5 | -5
7 | -7
10 | -10
20 | -20

SELECT s, b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY ALL DESC NULLS FIRST;
---- ordered
string | int
NULL | 7
y | NULL
y | 20
x | 10
x | 5

SELECT s, b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY 2 LIMIT 2 OFFSET 1;
---- ordered
string | int
x | 5
NULL | 7

SELECT DISTINCT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
ORDER BY t.a DESC;
---- ordered
int
3
2
1
NULL

-- Lateral column aliases.
SELECT b + 1 AS x, x * 2 AS y, x + y
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | int | int
11 | 22 | 33
21 | 42 | 63
6 | 12 | 18
8 | 16 | 24
NULL | NULL | NULL

SELECT a, sum(b) AS total, total * a AS scaled, scaled + total
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a;
----
int | bigint | bigint | bigint
1 | 30 | 30 | 60
2 | 5 | 10 | 15
3 | NULL | NULL | NULL
NULL | 7 | NULL | NULL

SELECT r = again FROM (SELECT rand() AS r, r AS again FROM range(3));
----
boolean
true
true
true

SELECT rank() OVER (ORDER BY b) AS r, r + 1
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | int
1 | 2
2 | 3
3 | 4
4 | 5
5 | 6

-- Stars.
SELECT a, t.*, a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
---- named
a: int | a: int | b: int | s: string | a: int
1 | 1 | 10 | x | 1
1 | 1 | 20 | y | 1
2 | 2 | 5 | x | 2
NULL | NULL | 7 | NULL | NULL
3 | 3 | NULL | y | 3

SELECT * EXCEPT (b)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
---- named
a: int | s: string
1 | x
1 | y
2 | x
NULL | NULL
3 | y

SELECT * EXCEPT (r.x), r.* FROM (SELECT named_struct('x', 1, 'y', 'two') AS r);
---- named
r: struct<y:string> | x: int | y: string
{two} | 1 | two

SELECT struct(*), struct(a AS k, b + 1)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
struct<a:int,b:int,s:string> | struct<k:int,col2:int>
{1, 10, x} | {1, 11}
{1, 20, y} | {1, 21}
{2, 5, x} | {2, 6}
{null, 7, null} | {null, 8}
{3, null, y} | {3, null}

-- A qualifier comes before a struct of the same name.
SELECT 'text' AS r FROM (SELECT named_struct('x', 1) AS r) ORDER BY r.x;
----
string
text

SELECT r.x, r.r.x FROM (SELECT 1 AS x, named_struct('x', 2) AS r) AS r;
----
int | int
1 | 2

SELECT l.x, l[1].x, m.k, m['z'] FROM (SELECT array(named_struct('x', 1), named_struct('x', 2)) AS l, map('k', 3) AS m);
----
array<int> | int | int | int
[1, 2] | 2 | 3 | NULL

SET ansi = true;

SET timezone = UTC;

-- Generated names.
SELECT concat_ws(' ', id % 2, 'x') FROM range(4) GROUP BY `concat_ws( , (id % 2), x)`;
----
string
0 x
1 x

SELECT 1 GROUP BY `1`;
----
int
1

SELECT count(*) FROM range(3) GROUP BY GROUPING SETS ((id % 2), ()) ORDER BY `(id % 2)`;
---- ordered
bigint
3
2
1

SELECT 'a' AS c, c[1] FROM VALUES (array(2, 5)), (array(1, 6)) t(c) GROUP BY c ORDER BY c[0];
---- ordered
string | int
a | 6
a | 5

-- Arguments by name.
SELECT mask('AbC1-', otherChar => '*', LOWERCHAR => 'q'), mask(digitChar => '0', str => 'a1');
---- named
mask(AbC1-, X, q, n, *): string | mask(a1, X, x, 0, NULL): string
XqXn* | x0

SELECT * FROM explode(Collection => array(1));
----
int
1

SELECT mask(lowerChar => 'q', 'a');
---- error UNEXPECTED_POSITIONAL_ARGUMENT

SELECT mask('a', str => 'b');
---- error DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT

SELECT mask('a', lowerChar => 'q', lowerChar => 'r');
---- error DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT

SELECT mask(lowerChar => 'q');
---- error REQUIRED_PARAMETER_NOT_FOUND

SELECT mask('a', lowerChars => 'q');
---- error UNRECOGNIZED_PARAMETER_NAME

-- A view keeps the settings that it was made under.
SET ansi = false;

SET timezone = Asia/Tokyo;

CREATE OR REPLACE TEMP VIEW lenient AS SELECT 1 / 0 AS q, hour(timestamp_seconds(0)) AS h;

SET ansi = true;

SET timezone = UTC;

SELECT *, hour(timestamp_seconds(0)) FROM lenient;
----
double | int | int
NULL | 9 | 0
