-- The aggregates that keep all their values.

SELECT k, collect_list(y), collect_set(x), array_agg(struct(x)), collect_list(DISTINCT k)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y)
GROUP BY k;
----
string | array<decimal(3,2)> | array<int> | array<struct<x:int>> | array<string>
a | [1.50, 2.25, 1.50] | [1, 3] | [{1}, {1}, {3}] | [a]
b | [] | [] | [{null}] | [b]
NULL | [-3.00, 0.00] | [7] | [{7}, {7}] | []

SELECT collect_list(id), collect_set(id), listagg(id), mode(id), median(id) FROM range(0);
----
array<bigint> | array<bigint> | string | bigint | double
[] | [] | NULL | NULL | NULL

SELECT collect_list(x), collect_list(NULL), collect_list(map(1, x)) FROM VALUES (-0.0D), (double('NaN')) t(x);
----
array<double> | array<void> | array<map<int,double>>
[-0.0, NaN] | [] | [{1 -> -0.0}, {1 -> NaN}]

SELECT collect_set(map(1, 2));
---- error DATATYPE_MISMATCH

SELECT listagg(x), string_agg(x, ', '), listagg(x, NULL), listagg(X'41', X'42'), listagg(NULL)
FROM VALUES (1), (2), (NULL), (10) t(x);
----
string | string | string | binary | string
1210 | 1, 2, 10 | 1210 | 41424142414241 | NULL

SELECT listagg(y, '/') WITHIN GROUP (ORDER BY k, x DESC, y), listagg(y, '/') WITHIN GROUP (ORDER BY k DESC NULLS FIRST, y),
  listagg(DISTINCT k, '') WITHIN GROUP (ORDER BY k DESC)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y);
----
string | string | string
-3.00/0.00/1.50/1.50/2.25 | -3.00/0.00/1.50/1.50/2.25 | ba

SELECT listagg(X'41', ',');
---- error DATATYPE_MISMATCH

SELECT listagg(x, x) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT listagg(array(1));
---- error DATATYPE_MISMATCH

SELECT listagg(DISTINCT x) WITHIN GROUP (ORDER BY x + 1) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_WITHIN_GROUP_EXPRESSION

SELECT mode(k), mode(y), mode(x, true), mode() WITHIN GROUP (ORDER BY x), mode() WITHIN GROUP (ORDER BY x DESC)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y);
----
string | decimal(3,2) | int | int | int
a | 1.50 | 1 | 1 | 7

SELECT mode() FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_WITHIN_GROUP_EXPRESSION

SELECT mode(x) WITHIN GROUP (ORDER BY x) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_WITHIN_GROUP_EXPRESSION

SELECT median(x), median(x * 1.5), median(NULL), percentile(x, array(0, 0.1, 0.5, 0.7, 1)), percentile('3', '0.5'),
  percentile(x, array())
FROM VALUES (1), (2), (NULL), (10) t(x);
----
double | double | double | array<double> | double | array<double>
2.0 | 3.0 | NULL | [1.0, 1.2000000000000002, 2.0, 5.199999999999999, 10.0] | 3.0 | NULL

SELECT percentile(x, 0.3, x), percentile(x, 0.5, x - 1), percentile(x, 0.5, 0), percentile(x, 0.5, NULL)
FROM VALUES (1), (2), (NULL), (10) t(x);
----
double | double | double | double
10.0 | 10.0 | NULL | NULL

SELECT median(x), percentile_cont(0.55) WITHIN GROUP (ORDER BY x), median(INTERVAL 1 DAY)
FROM VALUES (INTERVAL -1 MONTH), (INTERVAL -4 MONTH) t(x);
----
interval year to month | interval year to month | interval day to second
INTERVAL '-0-2' YEAR TO MONTH | INTERVAL '-0-2' YEAR TO MONTH | INTERVAL '1 00:00:00' DAY TO SECOND

SELECT median(x), percentile(x, 1) FROM VALUES (0.1F), (0.2F), (float('NaN')), (float('-Infinity')) t(x);
----
double | double
0.15000000223517418 | NaN

SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC),
  percentile_disc(array(0, 0.33, 0.34, 1)) WITHIN GROUP (ORDER BY x),
  percentile_disc(0.25) WITHIN GROUP (ORDER BY x DESC)
FROM VALUES (1), (2), (NULL), (10) t(x);
----
double | array<double> | double
6.0 | [1.0, 1.0, 2.0, 10.0] | 10.0

SELECT id % 2, median(id * id % 1009), percentile(id * id % 1009, 0.123) FROM range(5001) GROUP BY 1;
----
bigint | double | double
0 | 505.0 | 113.0
1 | 505.0 | 113.0

SELECT percentile_cont(0.25) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_WITHIN_GROUP_EXPRESSION

SELECT percentile_cont(DISTINCT 0.25) WITHIN GROUP (ORDER BY x) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_WITHIN_GROUP_EXPRESSION

SELECT percentile_disc(0.25) WITHIN GROUP (ORDER BY x, x) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_WITHIN_GROUP_EXPRESSION

SELECT percentile(x, 1.5) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT percentile(x, NULL) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT percentile(x, x) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT percentile(x, array(0.5, NULL)) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT percentile(x, 0.5, -1) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION

SELECT percentile(x, 0.5, 1.5) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT median(DATE '2020-01-01') FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT approx_percentile(x, 0.5), percentile_approx(x, array(0, 0.34, 0.9), 100), approx_percentile(x * 1.5, 0.5),
  approx_percentile(DATE '2020-01-01' + x, 0.5), approx_percentile(1234567890123456789, 0.5), approx_percentile('1', 1)
FROM VALUES (1), (2), (NULL), (10) t(x);
----
int | array<int> | decimal(13,1) | date | bigint | double
2 | [1, 2, 10] | 3.0 | 2020-01-03 | 1234567890123456768 | 1.0

SELECT approx_percentile(v, array(0.1, 0.5, 0.77), 1), approx_percentile(v, array(0.1, 0.5, 0.77), 7),
  approx_percentile(v, array(0.001, 0.1, 0.5, 0.77), 100), approx_percentile(v, array(0.001, 0.1, 0.5, 0.77))
FROM (SELECT id * id % 100003 v FROM range(0, 20, 1, 1));
----
array<bigint> | array<bigint> | array<bigint> | array<bigint>
[0, 0, 0] | [0, 64, 169] | [0, 1, 81, 225] | [0, 1, 81, 225]

SELECT approx_percentile(v, array(0.1, 0.5, 0.77), 1), approx_percentile(v, array(0.1, 0.5, 0.77), 7),
  approx_percentile(v, array(0.001, 0.1, 0.5, 0.77), 100), approx_percentile(v, array(0.001, 0.1, 0.5, 0.77))
FROM (SELECT id * id % 100003 v FROM range(0, 1000, 1, 1));
----
array<bigint> | array<bigint> | array<bigint> | array<bigint>
[0, 0, 0] | [0, 30418, 56082] | [0, 3969, 41075, 70756] | [0, 4374, 41300, 71957]

SELECT approx_percentile(x, 0.5, 0) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT approx_percentile(true, 0.5) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DATATYPE_MISMATCH

SELECT approx_percentile(v, array(0.001, 0.1, 0.5, 0.77), 100), approx_percentile(v, array(0.001, 0.1, 0.5, 0.77))
FROM (SELECT id * id % 100003 v FROM range(0, 120000, 1, 1));
----
array<bigint> | array<bigint>
[0, 9282, 49779, 76368] | [93, 9955, 49855, 77018]

-- The constant arguments stay constant under grouping sets, in a union and in a window.
SELECT id % 2, percentile(id, 0.25), listagg(id, '-') WITHIN GROUP (ORDER BY id DESC), approx_percentile(id, 0.75)
FROM (SELECT id FROM range(4) UNION ALL SELECT id + 10 FROM range(3)) GROUP BY ROLLUP (id % 2);
----
bigint | double | string | bigint
0 | 1.5 | 12-10-2-0 | 10
NULL | 1.5 | 12-11-10-3-2-1-0 | 11
1 | 2.0 | 11-3-1 | 11

SELECT id, percentile(id, 0.25) OVER (ORDER BY id), collect_set(id % 2) OVER (ORDER BY id ROWS 2 PRECEDING),
  last(nullif(id, 2), true) OVER (ORDER BY id), median(id) OVER ()
FROM range(4);
----
bigint | double | array<bigint> | bigint | double
0 | 0.0 | [0] | 0 | 1.5
1 | 0.25 | [0, 1] | 1 | 1.5
2 | 0.5 | [0, 1] | 1 | 1.5
3 | 0.75 | [0, 1] | 3 | 1.5
