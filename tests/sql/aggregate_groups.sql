-- Keys of every kind, DISTINCT and FILTER.

SELECT x, count(*) FROM VALUES (0.0D), (-0.0D), (double('NaN')), (-double('NaN')), (NULL) t(x) GROUP BY x;
----
double | bigint
0.0 | 2
NaN | 2
NULL | 1

SELECT x, count(*) FROM VALUES (array(0.0F)), (array(-0.0F)), (array(NULL)), (array()), (NULL) t(x) GROUP BY x;
----
array<float> | bigint
[0.0] | 2
[null] | 1
[] | 1
NULL | 1

SELECT m, count(*) FROM VALUES (map(2, 1, 1, 2)), (map(1, 2, 2, 1)), (map(1, 1)) t(m) GROUP BY m;
----
map<int,int> | bigint
{1 -> 2, 2 -> 1} | 2
{1 -> 1} | 1

SELECT DISTINCT a, b
FROM VALUES ('', NULL), (NULL, ''), ('seven..', 'eight...'), ('seven..', 'eight...'), ('eight...', 'seven..'),
  ('eight...e', 'ight....'), ('eight...', 'eight....'), (NULL, NULL) t(a, b);
----
string | string
seven.. | eight...
eight... | seven..
eight...e | ight....
eight... | eight....
"" | NULL
NULL | ""
NULL | NULL

SELECT k, count(DISTINCT x), sum(DISTINCT y), avg(DISTINCT x), count(DISTINCT x, y), count(DISTINCT 1), sum(x)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y)
GROUP BY k;
----
string | bigint | decimal(13,2) | double | bigint | bigint | bigint
a | 2 | 3.75 | 2.0 | 3 | 1 | 5
b | 0 | NULL | NULL | 0 | 1 | NULL
NULL | 1 | -3.00 | 7.0 | 2 | 1 | 14

SELECT k, count(*) FILTER (WHERE y > 1), sum(DISTINCT x) FILTER (WHERE y < 2), max(y) FILTER (WHERE false)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y)
GROUP BY k;
----
string | bigint | bigint | decimal(3,2)
a | 3 | 4 | NULL
b | 0 | NULL | NULL
NULL | 0 | 7 | NULL

SELECT k, count(DISTINCT x) FILTER (WHERE y > 2)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y)
GROUP BY k;
----
string | bigint
a | 1
b | 0
NULL | 0

SELECT id % 3, count(*), sum(id), avg(id * 0.5), sum(id / 4) FROM range(5000) WHERE id % 7 > 0 GROUP BY 1;
----
bigint | bigint | bigint | decimal(26,5) | double
1 | 1429 | 3573571 | 1250.37474 | 893392.75
2 | 1428 | 3568572 | 1249.50000 | 892143.0
0 | 1428 | 3568572 | 1249.50000 | 892143.0

SELECT count(*), sum(n), sum(k * n), max(total)
FROM (SELECT id * 7919 % 90001 * 1000 k, count(*) n, sum(id) total FROM range(120000) GROUP BY 1);
----
bigint | bigint | bigint | bigint
90001 | 120000 | 5399942317000 | 149997

SELECT id % 2, count(DISTINCT id * 31 % 70001), count(DISTINCT string(id % 999 * 1000000000)) FROM range(90000) GROUP BY 1;
----
bigint | bigint | bigint
0 | 45000 | 999
1 | 45000 | 999
