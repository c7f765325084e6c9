SELECT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
INTERSECT SELECT a
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c);
----
bigint
1
3
NULL

SELECT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
EXCEPT SELECT a
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c);
----
bigint
2

SELECT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
INTERSECT ALL SELECT * FROM VALUES (1), (1), (1), (NULL), (9);
----
int
1
1
NULL

SELECT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
EXCEPT ALL SELECT a
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c);
----
bigint
1
2

SELECT a, s
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
EXCEPT ALL SELECT 1, 'x' EXCEPT ALL SELECT 2, 'y';
----
int | string
1 | y
2 | x
3 | y
NULL | NULL

SELECT a, a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
INTERSECT SELECT 1.0, 1L;
----
decimal(11,1) | bigint
1.0 | 1

SELECT a, a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
UNION SELECT 1, 2;
----
int | int
1 | 1
2 | 2
3 | 3
1 | 2
NULL | NULL

SELECT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
UNION SELECT a
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
ORDER BY 1 DESC LIMIT 3;
---- ordered
bigint
4
3
2

SELECT named_struct('a', 1) UNION ALL SELECT named_struct('b', 2);
----
struct<a:int>
{1}
{2}

SELECT array_repeat(v, n) FROM VALUES (1, 2), (NULL, 1), (1, -1), (1, NULL) AS t(v, n);
----
array<int>
[1, 1]
[null]
[]
NULL

SET ansi = false;

SELECT 3 UNION ALL SELECT 4.50 UNION ALL SELECT 'x' UNION ALL SELECT 6;
----
string
3.00
4.50
x
6

SELECT 3 UNION ALL (SELECT 4.50 UNION ALL SELECT 'x');
----
string
3
4.50
x

-- Branches of one shape whose lists are long enough to become sets.
SELECT id FROM range(5) WHERE id IN (1, 2, 11, 12, 13, 14, 15, 16, 17, 18)
UNION ALL SELECT id FROM range(6) WHERE id IN (3, 4, 11, 12, 13, 14, 15, 16, 17, 18);
----
bigint
1
2
3
4
