-- Casts of arrays, maps and structs.

SELECT string(a), string(m), string(s)
FROM VALUES (array('x y', NULL, ''), map(1.50, array(1e10D)), named_struct('n', NULL, 'd', DATE '2019-08-14')),
  (array(), map(), NULL) AS t(a, m, s);
----
string | string | string
[x y, null, ] | {1.50 -> [1.0E10]} | {null, 2019-08-14}
[] | {} | NULL

SELECT try_cast(a AS ARRAY<INT>), try_cast(a AS ARRAY<DECIMAL(3,1)>), CAST(a AS ARRAY<BINARY>) IS NULL
FROM VALUES (array('1', NULL, 'x', '2.55')), (NULL), (array()), (array('300')) AS t(a);
----
array<int> | array<decimal(3,1)> | boolean
[1, null, null, null] | [1.0, null, null, 2.6] | false
NULL | NULL | true
[] | [] | false
[300] | [null] | false

SELECT CAST(m AS MAP<STRING, STRUCT<p: BIGINT, q: ARRAY<DOUBLE>>>)
FROM VALUES (map(1, struct(2, array(3.5, NULL)), 4, NULL)), (map()), (NULL), (map(5, struct(NULL, NULL))) AS t(m);
----
map<string,struct<p:bigint,q:array<double>>>
{1 -> {2, [3.5, null]}, 4 -> null}
{}
NULL
{5 -> {null, null}}

SELECT CAST(NULL AS STRUCT<a: ARRAY<INT>>), CAST(array(NULL) AS ARRAY<MAP<INT, INT>>);
----
struct<a:array<int>> | array<map<int,int>>
NULL | [null]

SELECT CAST(a AS ARRAY<INT>) FROM VALUES (array('1')), (array('2', 'x')) AS t(a);
---- error CAST_INVALID_INPUT

SELECT CAST(a AS ARRAY<INT>) FROM VALUES (1, array('1')), (2, array('2', 'x')), (3, array('3')) AS t(k, a) WHERE k <> 2;
----
array<int>
[1]
[3]

SELECT CAST(struct(1, 2) AS STRUCT<a: INT>);
---- error DATATYPE_MISMATCH

SELECT CAST(array(1) AS INT);
---- error DATATYPE_MISMATCH

SELECT CAST(map('1', 2) AS MAP<INT, INT>);
----
map<int,int>
{1 -> 2}

SET ansi = false;

-- A key might become NULL.
SELECT CAST(map('1', 2) AS MAP<INT, INT>);
---- error DATATYPE_MISMATCH

SELECT CAST(s AS STRUCT<x: TINYINT, y: DATE>) FROM VALUES (1, struct(300, 'x')), (2, struct(1, '2020')) AS t(k, s);
----
struct<x:tinyint,y:date>
{44, null}
{1, 2020-01-01}

-- Wide decimals inside a nested value may be held in 64 bits or in 128, and must still be equal.
SELECT a, count(*), max(a[0]), min(hash(a)) = max(hash(a)) FROM (
  SELECT CAST(array(id % 2) AS ARRAY<DECIMAL(38,2)>) AS a FROM range(4)
  UNION ALL SELECT CAST(array(string(id % 2)) AS ARRAY<DECIMAL(38,2)>) FROM range(4)) GROUP BY a;
----
array<decimal(38,2)> | bigint | decimal(38,2) | boolean
[0.00] | 4 | 0.00 | true
[1.00] | 4 | 1.00 | true
