-- count, sum, avg, min and max.

SELECT count(*), count(x), count(NULL), sum(x), avg(x), min(x), max(x) FROM VALUES (1), (2), (NULL), (10) t(x);
----
bigint | bigint | bigint | bigint | double | int | int
4 | 3 | 0 | 13 | 4.333333333333333 | 1 | 10

SELECT count(*), count(x), sum(x), avg(x), min(x), count(DISTINCT x) FROM VALUES (1), (2), (NULL), (10) t(x) WHERE x > 10;
----
bigint | bigint | bigint | double | int | bigint
0 | 0 | NULL | NULL | NULL | 0

SELECT x, count(*) FROM VALUES (1), (2), (NULL), (10) t(x) WHERE x > 10 GROUP BY x;
----
int | bigint

SELECT k, count(*), count(x, y), sum(x), avg(x), sum(y), avg(y), min(y), max(x)
FROM VALUES ('a', 1, 1.5), ('a', 1, 2.25), ('b', NULL, NULL), (NULL, 7, -3.0), ('a', 3, 1.5), (NULL, 7, 0.0) t(k, x, y)
GROUP BY k;
----
string | bigint | bigint | bigint | double | decimal(13,2) | decimal(7,6) | decimal(3,2) | int
a | 3 | 3 | 5 | 1.6666666666666667 | 5.25 | 1.750000 | 1.50 | 3
b | 1 | 0 | NULL | NULL | NULL | NULL | NULL | NULL
NULL | 2 | 2 | 14 | 7.0 | -3.00 | -1.500000 | -3.00 | 7

SELECT sum(NULL), avg(NULL), min(NULL), sum('1'), avg('1'), sum(1F), avg(1Y), sum(1S), mean(1.0), sum(1.0);
----
double | double | void | double | double | double | double | bigint | decimal(6,5) | decimal(12,1)
NULL | NULL | NULL | 1.0 | 1.0 | 1.0 | 1.0 | 1 | 1.00000 | 1.0

SELECT sum(TIMESTAMP '2020-01-01 00:00:00Z'), avg(TIMESTAMP '2020-01-01 00:00:00Z');
----
double | double
1.5778368E9 | 1.5778368E9

SELECT sum(x), avg(x), min(x) FROM VALUES (INTERVAL 1 MONTH), (INTERVAL 2 MONTH) t(x);
----
interval month | interval year to month | interval month
INTERVAL '3' MONTH | INTERVAL '0-2' YEAR TO MONTH | INTERVAL '1' MONTH

SELECT sum(x), avg(x), max(x) FROM VALUES (INTERVAL -1 DAY), (INTERVAL -2 DAY) t(x);
----
interval day | interval day to second | interval day
INTERVAL '-3' DAY | INTERVAL '-1 12:00:00' DAY TO SECOND | INTERVAL '-1' DAY

SELECT min(x), max(x), sum(x), sum(DISTINCT x), count(DISTINCT x) FROM VALUES (-0.0D), (0.0D) t(x);
----
double | double | double | double | bigint
-0.0 | -0.0 | 0.0 | 0.0 | 1

SELECT min(x), max(x), sum(x) FROM VALUES (double('NaN')), (double('Infinity')), (1D) t(x);
----
double | double | double
1.0 | NaN | NaN

SELECT min(s), max(s), min(a), max(a), min(r), max(b)
FROM VALUES ('é', array(1, NULL), struct(2, 'a'), true), ('', array(1), struct(NULL, 'b'), false),
  ('z', array(1, 0), struct(2, NULL), NULL) t(s, a, r, b);
----
string | string | array<int> | array<int> | struct<col1:int,col2:string> | boolean
"" | é | [1] | [1, 0] | {null, b} | true

-- Spark averages a short decimal in doubles, which round some exact halves down.
SELECT sum(a), sum(b) FROM (
  SELECT avg(CAST(v AS DECIMAL(7, 2))) a, avg(CAST(v AS DECIMAL(17, 2))) b
  FROM (SELECT id DIV 32 k, id * id % 9973 / 100 v FROM range(6400)) GROUP BY k);
----
decimal(21,6) | decimal(31,6)
10022.020990 | 10022.020990

SELECT sum(true);
---- error DATATYPE_MISMATCH

SELECT avg(DATE '2020-01-01');
---- error DATATYPE_MISMATCH

SELECT min(map(1, 2));
---- error DATATYPE_MISMATCH

SELECT sum(1, 2);
---- error WRONG_NUM_ARGS

SELECT sum(x) IGNORE NULLS FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_SQL_SYNTAX

SELECT sum(x) WITHIN GROUP (ORDER BY x) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error INVALID_SQL_SYNTAX

SELECT sum(x) FROM VALUES (9223372036854775807), (1) t(x);
---- error ARITHMETIC_OVERFLOW

SELECT try_sum(x), avg(x), try_avg(x) FROM VALUES (9223372036854775807), (1) t(x);
----
bigint | double | double
NULL | 4.6116860184273879E18 | 4.6116860184273879E18

SELECT sum(x) FROM VALUES (99999999999999999999999999999999999999), (1) t(x);
---- error ARITHMETIC_OVERFLOW

SELECT avg(x) FROM VALUES (99999999999999999999999999999999999999), (1) t(x);
---- error ARITHMETIC_OVERFLOW

SELECT try_sum(x), try_avg(x) FROM VALUES (99999999999999999999999999999999999999), (1) t(x);
----
decimal(38,0) | decimal(38,4)
NULL | NULL

SELECT sum(x)
FROM VALUES (99999999999999999999999999999999999999), (99999999999999999999999999999999999999),
  (-99999999999999999999999999999999999999) t(x);
----
decimal(38,0)
99999999999999999999999999999999999999

SELECT avg(CAST(1 AS DECIMAL(38, 37)));
---- error NUMERIC_VALUE_OUT_OF_RANGE

SELECT sum(x) FROM VALUES (INTERVAL 106751991 DAY), (INTERVAL 106751991 DAY) t(x);
---- error INTERVAL_ARITHMETIC_OVERFLOW

SELECT avg(x) FROM VALUES (INTERVAL 178956970 YEAR), (INTERVAL 1 YEAR) t(x);
---- error INTERVAL_ARITHMETIC_OVERFLOW

SELECT try_sum(x), try_avg(x) FROM VALUES (INTERVAL 178956970 YEAR), (INTERVAL 1 YEAR) t(x);
----
interval year | interval year to month
NULL | NULL

SET ansi = false;

SELECT sum(x) FROM VALUES (9223372036854775807), (1) t(x);
----
bigint
-9223372036854775808

SELECT try_sum(x), avg(x), try_avg(x) FROM VALUES (9223372036854775807), (1) t(x);
----
bigint | double | double
NULL | 4.6116860184273879E18 | 4.6116860184273879E18

SELECT sum(x) FROM VALUES (99999999999999999999999999999999999999), (1) t(x);
----
decimal(38,0)
NULL

SELECT avg(x) FROM VALUES (99999999999999999999999999999999999999), (1) t(x);
----
decimal(38,4)
NULL

SELECT try_sum(x), try_avg(x) FROM VALUES (99999999999999999999999999999999999999), (1) t(x);
----
decimal(38,0) | decimal(38,4)
NULL | NULL

SELECT sum(x)
FROM VALUES (99999999999999999999999999999999999999), (99999999999999999999999999999999999999),
  (-99999999999999999999999999999999999999) t(x);
----
decimal(38,0)
99999999999999999999999999999999999999

SELECT avg(CAST(1 AS DECIMAL(38, 37)));
----
decimal(38,38)
NULL

SELECT sum(x) FROM VALUES (INTERVAL 106751991 DAY), (INTERVAL 106751991 DAY) t(x);
---- error INTERVAL_ARITHMETIC_OVERFLOW

SELECT avg(x) FROM VALUES (INTERVAL 178956970 YEAR), (INTERVAL 1 YEAR) t(x);
---- error INTERVAL_ARITHMETIC_OVERFLOW

SELECT try_sum(x), try_avg(x) FROM VALUES (INTERVAL 178956970 YEAR), (INTERVAL 1 YEAR) t(x);
----
interval year | interval year to month
NULL | NULL

SELECT count() FROM range(3);
---- error WRONG_NUM_ARGS
