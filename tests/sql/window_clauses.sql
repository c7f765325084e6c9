SELECT b, sum(b) OVER (ORDER BY b DESC RANGE BETWEEN 5 PRECEDING AND 2 FOLLOWING)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | bigint
20 | 20
10 | 10
7 | 22
5 | 22
NULL | NULL

SELECT b, sum(b) OVER (ORDER BY b RANGE BETWEEN -2 PRECEDING AND 10.9 FOLLOWING)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | bigint
NULL | NULL
5 | 17
7 | 10
10 | 20
20 | NULL

SELECT b, sum(b) OVER (ORDER BY b ROWS BETWEEN -1 PRECEDING AND 2 FOLLOWING)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | bigint
NULL | 12
5 | 17
7 | 30
10 | 20
20 | NULL

SELECT k, count(*) OVER (ORDER BY k RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM VALUES (9.9), (9.5), (-9.9) AS t(k);
----
decimal(2,1) | bigint
-9.9 | 1
9.5 | 2
9.9 | 2

SELECT d, count(*) OVER (ORDER BY d RANGE INTERVAL 1 MONTH PRECEDING) FROM VALUES (DATE '2024-02-29'), (DATE
'2024-03-31') AS t(d);
----
date | bigint
2024-02-29 | 1
2024-03-31 | 2

SELECT a, sum(sum(b)) OVER (ORDER BY a)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a HAVING a > 1;
----
int | bigint
2 | 5
3 | 5

SELECT b, sum(rank() OVER (ORDER BY b)) OVER (PARTITION BY s)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s);
----
int | bigint
7 | 3
5 | 6
10 | 6
NULL | 6
20 | 6

-- QUALIFY is an extension.
SELECT b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
QUALIFY row_number() OVER (PARTITION BY a ORDER BY b DESC) = 1 AND b > 0;
---- ours
int
20
5
7

SELECT s, rank() OVER (ORDER BY sum(b) DESC) AS place
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY s QUALIFY place = 1;
---- ours
string | int
y | 1
