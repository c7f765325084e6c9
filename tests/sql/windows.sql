CREATE OR REPLACE TEMP VIEW window_rows AS
SELECT * FROM VALUES
  (1, 'a', 1, 10), (2, 'a', 2, NULL), (3, 'a', 2, 30), (4, 'a', 5, 40), (5, 'a', NULL, 50),
  (6, NULL, 3, NULL), (7, NULL, 4, 70), (8, '', 1, 80) AS t(id, p, k, v);

-- Ranks.
SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w
FROM window_rows WINDOW w AS (PARTITION BY p ORDER BY k);
----
int | int | int | double | double
6 | 1 | 1 | 0.0 | 0.5
7 | 2 | 2 | 1.0 | 1.0
8 | 1 | 1 | 0.0 | 1.0
5 | 1 | 1 | 0.0 | 0.2
1 | 2 | 2 | 0.25 | 0.4
2 | 3 | 3 | 0.5 | 0.8
3 | 3 | 3 | 0.5 | 0.8
4 | 5 | 4 | 1.0 | 1.0

SELECT id, row_number() OVER w, ntile(3) OVER w, ntile(9) OVER w, ntile() OVER w
FROM window_rows WINDOW w AS (ORDER BY k DESC, id);
----
int | int | int | int | int
4 | 1 | 1 | 1 | 1
7 | 2 | 1 | 2 | 1
6 | 3 | 1 | 3 | 1
2 | 4 | 2 | 4 | 1
3 | 5 | 2 | 5 | 1
1 | 6 | 2 | 6 | 1
8 | 7 | 3 | 7 | 1
5 | 8 | 3 | 8 | 1

SELECT id, rank() OVER (PARTITION BY 1 ORDER BY 2), dense_rank() OVER (ORDER BY array(p), k > 2) FROM window_rows;
----
int | int | int
6 | 1 | 1
7 | 1 | 1
8 | 1 | 2
5 | 1 | 3
1 | 1 | 4
2 | 1 | 4
3 | 1 | 4
4 | 1 | 5

-- Offsets.
SELECT id, lag(v) OVER w, lead(v, 2) OVER w, lag(v, -1, '7') OVER w, lead(v, 0) OVER w, lag(1, 1, id) OVER w
FROM window_rows WINDOW w AS (PARTITION BY p ORDER BY id);
----
int | int | int | int | int | int
6 | NULL | NULL | 70 | NULL | 6
7 | NULL | NULL | 7 | 70 | 1
8 | NULL | NULL | 7 | 80 | 8
1 | NULL | 30 | NULL | 10 | 1
2 | 10 | 40 | 30 | NULL | 1
3 | NULL | 50 | 40 | 30 | 1
4 | 30 | NULL | 50 | 40 | 1
5 | 40 | NULL | 7 | 50 | 1

SELECT id, lag(v) IGNORE NULLS OVER w, lead(v, 2, -id) IGNORE NULLS OVER w, lag(v, 0, 9) IGNORE NULLS OVER w
FROM window_rows WINDOW w AS (PARTITION BY p ORDER BY id);
----
int | int | int | int
6 | NULL | -6 | NULL
7 | NULL | -7 | 70
8 | NULL | -8 | 80
1 | NULL | 40 | 10
2 | 10 | 40 | NULL
3 | 10 | 50 | 30
4 | 30 | -4 | 40
5 | 40 | -5 | 50

SELECT id, lag(map(id, array(p)), 1, map(0, array('none'))) OVER (ORDER BY id) FROM window_rows;
----
int | map<int,array<string>>
1 | {0 -> [none]}
2 | {1 -> [a]}
3 | {2 -> [a]}
4 | {3 -> [a]}
5 | {4 -> [a]}
6 | {5 -> [a]}
7 | {6 -> [null]}
8 | {7 -> [null]}

SELECT id, nth_value(v, 2) OVER w, nth_value(v, 2) IGNORE NULLS OVER w, nth_value(v, 1, true) OVER w
FROM window_rows WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING);
----
int | int | int | int
1 | NULL | NULL | 10
2 | NULL | 30 | 10
3 | 30 | 40 | 30
4 | 40 | 40 | 30
5 | 50 | 50 | 40
6 | NULL | 70 | 50
7 | 70 | 80 | 70
8 | 80 | 80 | 70

-- Frames.
SELECT id, sum(v) OVER (),
  sum(v) OVER (PARTITION BY p),
  sum(v) OVER (PARTITION BY p ORDER BY k),
  sum(v) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING),
  sum(v) OVER (ORDER BY k RANGE CURRENT ROW)
FROM window_rows;
----
int | bigint | bigint | bigint | bigint | bigint
6 | 280 | 70 | NULL | 110 | NULL
7 | 280 | 70 | 70 | 110 | 70
8 | 280 | 80 | 80 | 230 | 90
5 | 280 | 130 | 50 | 280 | 50
1 | 280 | 130 | 60 | 230 | 90
2 | 280 | 130 | 90 | 140 | 30
3 | 280 | 130 | 90 | 140 | 30
4 | 280 | 130 | 130 | 40 | 40

SELECT id, sum(v) OVER (ORDER BY id ROWS 2 PRECEDING),
  sum(v) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING),
  sum(v) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING),
  sum(v) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING),
  sum(v) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
  sum(v) OVER (ORDER BY id ROWS BETWEEN 2147483647 PRECEDING AND 100 FOLLOWING)
FROM window_rows;
----
int | bigint | bigint | bigint | bigint | bigint | bigint
1 | 10 | 30 | NULL | 270 | NULL | 280
2 | 10 | 70 | NULL | 270 | 10 | 280
3 | 40 | 90 | 10 | 240 | 10 | 280
4 | 70 | 50 | 10 | 200 | 40 | 280
5 | 120 | 70 | 30 | 150 | 80 | 280
6 | 90 | 150 | 70 | 150 | 130 | 280
7 | 120 | 80 | 90 | 80 | 130 | 280
8 | 150 | NULL | 50 | NULL | 200 | 280

SELECT id, count(*) OVER (ORDER BY k RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING),
  count(*) OVER (ORDER BY k DESC RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING),
  count(*) OVER (ORDER BY k NULLS LAST RANGE BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING),
  count(*) OVER (PARTITION BY p ORDER BY k DESC NULLS FIRST RANGE BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING),
  count(*) OVER (ORDER BY k / 2 RANGE 0.5 PRECEDING),
  count(*) OVER (ORDER BY date_add(DATE '2024-02-27', k) RANGE 2 PRECEDING)
FROM window_rows;
----
int | bigint | bigint | bigint | bigint | bigint | bigint
7 | 3 | 3 | 4 | 0 | 2 | 4
6 | 4 | 4 | 2 | 0 | 3 | 5
8 | 4 | 0 | 0 | 0 | 2 | 2
5 | 1 | 1 | 8 | 5 | 1 | 1
4 | 2 | 2 | 5 | 3 | 2 | 3
2 | 5 | 2 | 0 | 0 | 4 | 4
3 | 5 | 2 | 0 | 0 | 4 | 4
1 | 4 | 0 | 0 | 0 | 2 | 2

-- The end of a frame may overflow, as long as no row is compared with it.
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING)
FROM VALUES (2147483647), (1), (2147483646) AS t(x);
----
int | bigint
1 | 1
2147483646 | 2
2147483647 | 2

SELECT count(*) OVER (ORDER BY x RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM VALUES (2147483647) AS t(x);
---- error ARITHMETIC_OVERFLOW

-- Aggregates that care for order, keep text, or collect.
SELECT id, first(v) OVER w, last(v) IGNORE NULLS OVER w, max(p) OVER w, min_by(id, v) OVER w, stddev(v) OVER w,
  collect_list(v) OVER w
FROM window_rows WINDOW w AS (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING);
----
int | int | int | string | int | double | array<int>
1 | 10 | 10 | a | 1 | NULL | [10]
2 | 10 | 30 | a | 1 | 14.142135623730951 | [10, 30]
3 | 10 | 40 | a | 1 | 15.275252316519467 | [10, 30, 40]
4 | NULL | 50 | a | 3 | 10.0 | [30, 40, 50]
5 | 30 | 50 | a | 3 | 10.0 | [30, 40, 50]
6 | 40 | 70 | a | 4 | 15.275252316519467 | [40, 50, 70]
7 | 50 | 80 | a | 5 | 15.275252316519467 | [50, 70, 80]
8 | NULL | 80 | "" | 7 | 7.0710678118654755 | [70, 80]

SELECT id, collect_list(k) OVER (ORDER BY id), median(v) OVER (PARTITION BY p),
  avg(v * 0.01) OVER (PARTITION BY p ORDER BY id)
FROM window_rows;
----
int | array<int> | double | decimal(17,6)
6 | [1, 2, 2, 5, 3] | 70.0 | NULL
7 | [1, 2, 2, 5, 3, 4] | 70.0 | 0.700000
8 | [1, 2, 2, 5, 3, 4, 1] | 80.0 | 0.800000
1 | [1] | 35.0 | 0.100000
2 | [1, 2] | 35.0 | 0.100000
3 | [1, 2, 2] | 35.0 | 0.200000
4 | [1, 2, 2, 5] | 35.0 | 0.266667
5 | [1, 2, 2, 5] | 35.0 | 0.325000

-- A value that no frame holds cannot overflow a sum.
SELECT sum(x) OVER (ORDER BY k ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING)
FROM VALUES (1, 9223372036854775807), (2, 1), (3, 1) AS t(k, x);
----
bigint
2
1
NULL

SELECT sum(x) OVER () FROM VALUES (9223372036854775807), (1) AS t(x);
---- error ARITHMETIC_OVERFLOW

SELECT sum(v) OVER (), rank() OVER (ORDER BY k) FROM window_rows WHERE id > 99;
----
bigint | int

-- Several sections, and frames that span tiles.
SELECT sum(a), sum(b), sum(c), sum(d), sum(e) FROM (
  SELECT max(id * 7919 % 10007) OVER (PARTITION BY id % 3 ORDER BY id ROWS BETWEEN 30 PRECEDING AND 9 FOLLOWING) AS a,
    sum(id) OVER (PARTITION BY id % 3 ORDER BY id) AS b,
    dense_rank() OVER (PARTITION BY id % 5000 ORDER BY id % 7) AS c,
    lag(nullif(id % 4, 0), 1500) IGNORE NULLS OVER (PARTITION BY id % 3 ORDER BY id) AS d,
    median(id) OVER (PARTITION BY id % 3 ORDER BY id ROWS 2 PRECEDING) AS e
  FROM range(70000));
---- error INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC

-- Calls that make no sense.
SELECT ntile(0) OVER (ORDER BY id) FROM window_rows;
---- error DATATYPE_MISMATCH

SELECT ntile(2L) OVER (ORDER BY id) FROM window_rows;
---- error DATATYPE_MISMATCH

SELECT ntile(k) OVER (ORDER BY id) FROM window_rows;
---- error DATATYPE_MISMATCH

SELECT lag(v, k) OVER (ORDER BY id) FROM window_rows;
---- error DATATYPE_MISMATCH

SELECT lag(v, 1, array(1)) OVER (ORDER BY id) FROM window_rows;
---- error DATATYPE_MISMATCH

SELECT lag(v, 1, 2, 3) OVER (ORDER BY id) FROM window_rows;
---- error INVALID_PARAMETER_VALUE

SELECT nth_value(v, 0) OVER (ORDER BY id) FROM window_rows;
---- error DATATYPE_MISMATCH

SELECT nth_value(v) OVER (ORDER BY id) FROM window_rows;
---- error WRONG_NUM_ARGS

SELECT row_number(v) OVER (ORDER BY id) FROM window_rows;
---- error WRONG_NUM_ARGS

SELECT rank() IGNORE NULLS OVER (ORDER BY id) FROM window_rows;
---- error INVALID_SQL_SYNTAX
