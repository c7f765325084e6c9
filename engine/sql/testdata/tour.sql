-- Every rule of the grammar, in statements that parse. They seed the fuzz targets, and need not make sense.

SELECT 1Y, 2S, 3L, -4, 5.0, .6e1, 7F, 8BD, 9223372036854775808, 'a' "b" r'\c', X'ff', NULL, TRUE, ?, ?;
SELECT DATE '2024-02-29', TIMESTAMP_NTZ 'now', INTERVAL '1-2' YEAR TO MONTH, INTERVAL 1 DAY -2 HOURS, INTERVAL '3 weeks';
SELECT /*+ BROADCAST(t) */ DISTINCT t.*, * EXCEPT (a, s.b), `x y` z, explode(m) AS (k, v), :name FROM IDENTIFIER('t');
SELECT -a + ~b * c DIV d || e << 1 & 2 ^ 3 | 4 <=> f, NOT g AND h OR ! i, j[0].k::array<struct<l: map<int, string>>>;
SELECT a IS NOT NULL, b IS TRUE, c IS NOT DISTINCT FROM d, e NOT BETWEEN 1 AND 2, f IN (1, 2), (g, h) NOT IN (TABLE t);
SELECT a LIKE 'x' ESCAPE '!', b NOT ILIKE ALL ('y', 'z'), c RLIKE 'w', EXISTS (SELECT 1), ((SELECT 1) UNION (SELECT 2));
SELECT CASE a WHEN 1 THEN 2 END, CASE WHEN b THEN 3 ELSE 4 END, TRY_CAST(c AS DECIMAL(9, 2)), (d AS e, f), struct(*);
SELECT extract(YEAR FROM a), position(b IN c), substring(d FROM 1 FOR 2), overlay(e PLACING f FROM 1);
SELECT trim(LEADING 'x' FROM a), dateadd(DAY, 1, b), zip_with(c, d, (x, y) -> x + y), mask(e, upperChar => 'Q');
SELECT count(DISTINCT a) FILTER (WHERE b), first(c IGNORE NULLS), mode() WITHIN GROUP (ORDER BY d DESC NULLS FIRST);
SELECT sum(a) OVER (PARTITION BY b ORDER BY c ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING), rank() OVER w
FROM t WINDOW v AS (ORDER BY d RANGE CURRENT ROW), w AS v QUALIFY rank() OVER (v) = 1;
SELECT a FROM t WHERE b GROUP BY a, ROLLUP(b, (c, d)), GROUPING SETS ((), CUBE(e)) HAVING f ORDER BY ALL LIMIT 1 OFFSET 2;
SELECT a FROM t GROUP BY a WITH CUBE DISTRIBUTE BY a SORT BY b;
FROM a, b LEFT JOIN c ON d NATURAL FULL JOIN e ANTI JOIN (f CROSS JOIN g) h USING (i), LATERAL (SELECT j) SELECT k;
SELECT * FROM range(3) r(n), parquet.`a/*.parquet`, 'b.csv' WITH (header = true, 'sep' ';'), VALUES (1, 2), (3, 4) v;
SELECT * FROM t TABLESAMPLE (10 PERCENT) REPEATABLE (7), u TABLESAMPLE (5 ROWS) LATERAL VIEW OUTER explode(a) e AS b;
SELECT * FROM t PIVOT (sum(a) s, max(b) FOR (c, d) IN ((1, 2) AS x)) UNPIVOT INCLUDE NULLS (v FOR n IN (e, f AS g)) u;
WITH RECURSIVE r(n) MAX RECURSION LEVEL 9 AS (VALUES 1 UNION ALL SELECT n + 1 FROM r), s (TABLE r)
TABLE r EXCEPT ALL TABLE s INTERSECT (SELECT 1) CLUSTER BY n;

CREATE OR REPLACE TEMPORARY VIEW v (a COMMENT 'first', b) COMMENT 'a view' AS SELECT 1, 2;
CREATE TEMP VIEW v (a INT NOT NULL) USING csv OPTIONS (path 'a.csv');
DROP VIEW IF EXISTS v;
DESCRIBE TABLE EXTENDED t;
DESC QUERY SELECT 1;
EXPLAIN FORMATTED SELECT 1;
SHOW VIEWS LIKE 'a*';
SET spark.sql.ansi.enabled = false;
SET TIME ZONE INTERVAL '-8' HOUR;
SET;
RESET a.b;
