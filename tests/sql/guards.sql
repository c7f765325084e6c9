-- A term that can fail still guards what can fail below it.
SELECT * FROM (SELECT id x, sum(10/id) s FROM range(3) GROUP BY id) a JOIN range(3) b ON a.x=b.id WHERE abs(a.x) > 0;
----
bigint | double | bigint
1 | 10.0 | 1
2 | 5.0 | 2

SELECT * FROM range(3) a JOIN range(20) b ON 10 div a.id = b.id WHERE a.id + 1 > 1;
----
bigint | bigint
2 | 5
1 | 10

SELECT id, sum(10/id) FROM range(3) GROUP BY id HAVING count(*) > 0 AND id + 1 > 1;
----
bigint | double
1 | 10.0
2 | 5.0

SELECT * FROM range(3) LATERAL VIEW explode(array(10/id)) v AS e WHERE id + 1 > 1;
----
bigint | double
1 | 10.0
2 | 5.0

SELECT * FROM (SELECT id, 10/id q FROM range(3)) a LEFT JOIN range(2) b ON a.q=b.id WHERE a.id + 1 > 1;
----
bigint | double | bigint
1 | 10.0 | NULL
2 | 5.0 | NULL

SELECT * FROM range(1,3) b LEFT JOIN (SELECT id, 10/id q FROM range(3)) a ON a.id=b.id AND a.id + 1 > 1;
----
bigint | bigint | double
1 | 1 | 10.0
2 | 2 | 5.0

-- A filter goes below a NOT IN.
SELECT * FROM (SELECT * FROM range(3) WHERE 10 div id NOT IN (SELECT id FROM range(6))) WHERE id <> 0;
----
bigint
1

-- A projection waits for its first use, past limits, renames and shared plans.
SELECT * FROM (SELECT id, 10/id q FROM range(3) LIMIT 3) WHERE id > 0;
----
bigint | double
1 | 10.0
2 | 5.0

SELECT q FROM (SELECT id, 10/id q FROM range(3)) t WHERE (SELECT count(*) FROM range(3) r WHERE r.id<t.id) > 0;
----
double
10.0
5.0

SELECT r FROM (SELECT k, q AS r FROM (SELECT id k, 10/id q FROM range(3)) a JOIN range(3) b ON k = b.id) c
JOIN range(1, 3) d ON k + 0 = d.id;
----
double
10.0
5.0

WITH c AS (SELECT id x, 10/sum(id) q FROM range(3) GROUP BY id) SELECT q FROM c WHERE x <> 0 UNION ALL SELECT x FROM c;
----
double
10.0
5.0
0.0
1.0
2.0

-- A filter on a floating-point key goes below the grouping, where it tells the two zeros apart.
SELECT * FROM (SELECT CAST(id AS DOUBLE) k, sum(10/id) FROM range(3) GROUP BY 1) WHERE k > 0;
----
double | double
1.0 | 10.0
2.0 | 5.0

SELECT k, count(*) FROM VALUES (0.0D), (-0.0D) t(k) GROUP BY k HAVING CAST(k AS STRING) = '0.0';
----
double | bigint
0.0 | 1

SELECT * FROM (SELECT k, count(*) OVER (PARTITION BY k) FROM VALUES (0.0D), (-0.0D) t(k)) WHERE CAST(k AS STRING) = '0.0';
----
double | bigint
0.0 | 1

-- Only the chosen argument is evaluated.
SELECT elt(CAST(least(id, 1) + 1 AS INT), "zero", CAST(6 div id AS STRING)) FROM range(3);
----
string
zero
6
3

-- A projection above a union guards what its branches compute.
SELECT if(id > 0, q, -1) FROM (SELECT id, 10 div id q FROM range(3) UNION ALL SELECT 7, 1);
----
bigint
-1
10
5
1

SELECT transform(a, x -> x + q) FROM (SELECT 10 div id q, array_repeat(1, int(id)) a FROM range(3) UNION ALL SELECT 1, array(1));
----
array<bigint>
[]
[11]
[6, 6]
[2]

SELECT n + q FROM (SELECT nullif(id, 0) n, 10 div id q FROM range(3) UNION ALL SELECT 7, 1);
----
bigint
NULL
11
7
8

-- A group is not computed if a join or a filter drops it for its NULL key.
SELECT k, s FROM (SELECT nullif(id, 0) k, sum(10 div id) s FROM range(3) GROUP BY 1) JOIN range(5) ON k = id;
----
bigint | bigint
1 | 10
2 | 5

SELECT id, s FROM range(4) LEFT JOIN (SELECT nullif(id, 0) k, sum(10 div id) s FROM range(3) GROUP BY 1) ON k < id;
----
bigint | bigint
0 | NULL
1 | NULL
2 | 10
3 | 10
3 | 5

SELECT k, s FROM (SELECT nullif(id, 0) k, sum(10 div id) s FROM range(3) GROUP BY 1) WHERE k + s > 0;
----
bigint | bigint
1 | 10
2 | 5

SELECT k, s FROM (SELECT nullif(id, 0) k, sum(10 div (id + 1)) s FROM range(3) GROUP BY 1) LEFT JOIN range(2) ON k = id;
----
bigint | bigint
1 | 5
2 | 3
NULL | 10

SELECT k, s FROM (SELECT nullif(id, 0) k, sum(10 div (id + 1)) s FROM range(3) GROUP BY 1) ANTI JOIN range(2) ON k = id;
----
bigint | bigint
2 | 3
NULL | 10

SELECT id FROM range(5) WHERE id NOT IN
(SELECT k FROM (SELECT nullif(id, 0) k, sum(10 div (id + 1)) s FROM range(3) GROUP BY 1) WHERE s > 0);
----
bigint

-- Nor for a reader of a WITH table that drops it, or reads only its key.
WITH g AS (SELECT id k, sum(10 div id) s FROM range(3) GROUP BY 1) SELECT s FROM g WHERE k > 0 UNION ALL SELECT k FROM g;
----
bigint
10
5
0
1
2

WITH g AS (SELECT id k, sum(10 div id) s FROM range(3) GROUP BY 1)
SELECT s FROM g WHERE k + 1 > 1 UNION ALL SELECT s FROM g WHERE k * 2 > 2;
----
bigint
10
5
5

-- Some try_ forms forgive whatever fails in their arguments, and others do not.
SELECT id, try_to_binary(substr('abc', 1, int(2 div (id % 3))), 'utf-8') FROM range(8);
----
bigint | binary
0 | NULL
1 | 6162
2 | 61
3 | NULL
4 | 6162
5 | 61
6 | NULL
7 | 6162

SELECT id, try_add(element_at(array(DATE '2024-01-01'), int(id)), 1), try_add(string(element_at(array(5), int(id))), 1) FROM range(3);
----
bigint | date | bigint
0 | NULL | NULL
1 | 2024-01-02 | 6
2 | NULL | NULL

SELECT try_aes_decrypt(string(1 div id), '0123456789abcdef') FROM range(1);
----
binary
NULL

SELECT try_url_decode(string(1 div id)) FROM range(1);
---- error DIVIDE_BY_ZERO
