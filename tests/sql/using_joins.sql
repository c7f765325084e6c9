SELECT *
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
JOIN VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c) USING (a);
---- named
a: int | b: int | s: string | c: string
1 | 10 | x | p
1 | 20 | y | p
3 | NULL | y | q

SELECT *, u.a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
LEFT JOIN VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c) USING (a);
----
int | int | string | string | bigint
1 | 10 | x | p | 1
1 | 20 | y | p | 1
2 | 5 | x | NULL | NULL
NULL | 7 | NULL | NULL | NULL
3 | NULL | y | q | 3

SELECT *, t.a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
RIGHT JOIN VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c) USING (a);
----
bigint | int | string | string | int
1 | 20 | y | p | 1
1 | 10 | x | p | 1
3 | NULL | y | q | 3
4 | NULL | NULL | r | NULL
NULL | NULL | NULL | s | NULL

SELECT *, t.a, u.a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
NATURAL FULL JOIN VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c);
----
bigint | int | string | string | int | bigint
NULL | 7 | NULL | NULL | NULL | NULL
NULL | NULL | NULL | s | NULL | NULL
1 | 20 | y | p | 1 | 1
1 | 10 | x | p | 1 | 1
2 | 5 | x | NULL | 2 | NULL
3 | NULL | y | q | 3 | 3
4 | NULL | NULL | r | NULL | 4

SELECT u.*
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
FULL JOIN VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c) USING (a) WHERE a > 2;
---- named
a: bigint | c: string
3 | q
4 | r

SELECT *
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
LEFT ANTI JOIN VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s) USING (a);
----
bigint | string
4 | r
NULL | s

SELECT a, t.a, u.a, v.a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
FULL JOIN VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c) USING (a) FULL JOIN VALUES (4), (5) AS v(a)
USING (a);
----
bigint | int | bigint | int
NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL
1 | 1 | 1 | NULL
1 | 1 | 1 | NULL
2 | 2 | NULL | NULL
3 | 3 | 3 | NULL
4 | NULL | 4 | 4
5 | NULL | NULL | 5

SELECT * FROM range(2) NATURAL JOIN VALUES (7) AS v(x);
----
bigint | int
0 | 7
1 | 7
