WITH c(k) AS (SELECT id FROM range(3)), d AS (SELECT k + 1 AS k FROM c) SELECT * FROM c JOIN d USING (k);
----
bigint
1
2

WITH c AS (SELECT 1 AS x) SELECT * FROM (WITH c AS (SELECT x + 1 AS x FROM c) SELECT * FROM c), c;
----
int | int
2 | 1

WITH c AS (SELECT a, sum(b) AS total
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a) SELECT x.a, y.total FROM c x JOIN c y ON x.a + 1 = y.a;
----
int | bigint
1 | 5
2 | NULL

-- Every use sees the same random numbers.
WITH c AS (SELECT id, rand() AS r FROM range(50)) SELECT count(*) FROM c x JOIN c y ON x.id = y.id AND x.r = y.r;
----
bigint
50
