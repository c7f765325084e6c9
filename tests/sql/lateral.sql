SELECT b, c
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
, LATERAL (SELECT c
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a = t.a);
----
int | string
20 | p
10 | p
NULL | q

SELECT b, x
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
LEFT JOIN LATERAL (SELECT a + b AS x WHERE b > 6) ON x < 20;
----
int | int
10 | 11
20 | NULL
5 | NULL
7 | NULL
NULL | NULL

SELECT b, n
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
, LATERAL (SELECT count(*) AS n
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a > t.a);
----
int | bigint
20 | 2
10 | 2
5 | 2
NULL | 1
7 | 0

SELECT b, c
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
LEFT JOIN LATERAL (SELECT c
FROM VALUES (1L, 'p'), (3L, 'q'), (4L, 'r'), (NULL, 's') AS u(a, c)
WHERE u.a >= t.a ORDER BY c DESC LIMIT 2) ON true;
----
int | string
10 | q
10 | r
20 | q
20 | r
5 | q
5 | r
7 | NULL
NULL | q
NULL | r

SELECT b, e
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
LEFT JOIN LATERAL explode(array(a, b)) AS v(e) ON e > 7;
----
int | int
10 | 10
20 | 20
5 | NULL
7 | NULL
NULL | NULL

SELECT b, x
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
, LATERAL (SELECT a AS x UNION SELECT 1);
----
int | int
20 | 1
10 | 1
5 | 2
NULL | 3
5 | 1
NULL | 1
7 | NULL
7 | 1
