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
