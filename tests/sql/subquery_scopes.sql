-- A subquery that its function uses twice.
SELECT b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
WHERE (SELECT count(*)
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a <= t.a) BETWEEN 1 AND 1;
----
int
10
20
5

SELECT b, nullif((SELECT max(c)
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a = t.a), 'p')
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | string
10 | NULL
20 | NULL
5 | NULL
7 | NULL
NULL | q

SELECT b, CASE EXISTS (SELECT 1
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a = t.a) WHEN true THEN 1 WHEN false THEN 2 END
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | int
10 | 1
20 | 1
5 | 2
7 | 2
NULL | 1

SELECT id FROM range(9) WHERE (SELECT max(id) FROM range(5) WHERE id % 2 = 1) BETWEEN id AND id + 1;
----
bigint
2
3

-- The inner query's column wins.
SELECT b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
WHERE EXISTS (SELECT 1
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE a = 4 AND b > 7);
----
int
10
20

SELECT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a HAVING EXISTS (SELECT 1
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a = t.a AND u.a < sum(b));
----
int
1

SELECT a, sum(b) AS total
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a HAVING a IN (SELECT id FROM range(9) WHERE id + 3 = total);
----
int | bigint
2 | 5

SELECT int(a IN (SELECT a
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
)) + 1, count(*)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
WHERE a > 0 GROUP BY int(a IN (SELECT a
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
));
----
int | bigint
2 | 3
1 | 1

SELECT s, sum((SELECT max(a)
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a = t.a))
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY s;
----
string | bigint
x | 1
y | 4
NULL | NULL

SELECT b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
WHERE (a, s) IN (SELECT 1.0, 'y');
----
int
20

SELECT b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
WHERE EXISTS (WITH v AS (SELECT *
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a = t.a) SELECT 1 FROM v WHERE c = 'q');
----
int
NULL
