-- Casts between booleans, integers, floats and decimals.

SELECT n, try_cast(n AS TINYINT), try_cast(n AS SMALLINT), try_cast(n AS INT), float(n), double(n), boolean(n),
  try_cast(n AS DECIMAL(5,2)), try_cast(n AS DECIMAL(18,9)), try_cast(n AS DECIMAL(38,20))
FROM VALUES (0L), (127L), (-129L), (16777217L), (-2147483648L), (9223372036854775807L), (NULL) AS t(n);
----
bigint | tinyint | smallint | int | float | double | boolean | decimal(5,2) | decimal(18,9) | decimal(38,20)
0 | 0 | 0 | 0 | 0.0 | 0.0 | false | 0.00 | 0.000000000 | 0.00000000000000000000
127 | 127 | 127 | 127 | 127.0 | 127.0 | true | 127.00 | 127.000000000 | 127.00000000000000000000
-129 | NULL | -129 | -129 | -129.0 | -129.0 | true | -129.00 | -129.000000000 | -129.00000000000000000000
16777217 | NULL | NULL | 16777217 | 1.6777216E7 | 1.6777217E7 | true | NULL | 16777217.000000000 | 16777217.00000000000000000000
-2147483648 | NULL | NULL | -2147483648 | -2.14748365E9 | -2.147483648E9 | true | NULL | NULL | -2147483648.00000000000000000000
9223372036854775807 | NULL | NULL | NULL | 9.223372E18 | 9.223372036854776E18 | true | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT d, try_cast(d AS TINYINT), try_cast(d AS INT), try_cast(d AS BIGINT), try_cast(d AS DECIMAL(8,2)),
  try_cast(d AS DECIMAL(38,0)), string(d), string(float(d)), boolean(d)
FROM VALUES (127.9D), (-128.9D), (0.285D), (-0.0D), (2147483648D), (9223372036854775808D), (2e23D),
  (2.82879384806159E17D), (1e-7D), (double('NaN')), (double('-inf')) AS t(d);
----
double | tinyint | int | bigint | decimal(8,2) | decimal(38,0) | string | string | boolean
127.9 | 127 | 127 | 127 | 127.90 | 128 | 127.9 | 127.9 | true
-128.9 | -128 | -128 | -128 | -128.90 | -129 | -128.9 | -128.9 | true
0.285 | 0 | 0 | 0 | 0.29 | 0 | 0.285 | 0.285 | true
-0.0 | 0 | 0 | 0 | 0.00 | 0 | -0.0 | -0.0 | false
2.147483648E9 | NULL | NULL | 2147483648 | NULL | 2147483648 | 2.147483648E9 | 2.14748365E9 | true
9.223372036854776E18 | NULL | NULL | 9223372036854775807 | NULL | 9223372036854776000 | 9.223372036854776E18 | 9.223372E18 | true
1.9999999999999998E23 | NULL | NULL | NULL | NULL | 199999999999999980000000 | 1.9999999999999998E23 | 2.0E23 | true
2.82879384806159008E17 | NULL | NULL | 282879384806159008 | NULL | 282879384806159008 | 2.82879384806159008E17 | 2.82879379E17 | true
1.0E-7 | 0 | 0 | 0 | 0.00 | 0 | 1.0E-7 | 1.0E-7 | true
NaN | NULL | NULL | NULL | NULL | NULL | NaN | NaN | true
-Infinity | NULL | NULL | NULL | NULL | NULL | -Infinity | -Infinity | true

SELECT x, try_cast(x AS TINYINT), try_cast(x AS BIGINT), try_cast(x AS DECIMAL(4,2)), try_cast(x AS DECIMAL(18,0)),
  try_cast(x AS DECIMAL(38,30)), string(double(x)), string(float(x)), string(x)
FROM VALUES (99.995), (-0.005), (0.0000001), (127.9), (9223372036854775807.5), (12345678901234567890123.45) AS t(x);
----
decimal(30,7) | tinyint | bigint | decimal(4,2) | decimal(18,0) | decimal(38,30) | string | string | string
99.9950000 | 99 | 99 | NULL | 100 | 99.995000000000000000000000000000 | 99.995 | 99.995 | 99.9950000
-0.0050000 | 0 | 0 | -0.01 | 0 | -0.005000000000000000000000000000 | -0.005 | -0.005 | -0.0050000
0.0000001 | 0 | 0 | 0.00 | 0 | 0.000000100000000000000000000000 | 1.0E-7 | 1.0E-7 | 0.0000001
127.9000000 | 127 | 127 | NULL | 128 | 127.900000000000000000000000000000 | 127.9 | 127.9 | 127.9000000
9223372036854775807.5000000 | NULL | 9223372036854775807 | NULL | NULL | NULL | 9.223372036854776E18 | 9.223372E18 | 9223372036854775807.5000000
12345678901234567890123.4500000 | NULL | NULL | NULL | NULL | NULL | 1.2345678901234568E22 | 1.2345679E22 | 12345678901234567890123.4500000

SELECT try_cast(x AS SMALLINT), try_cast(x AS DECIMAL(3,0)), CAST(x AS DECIMAL(38,25)), CAST(x AS DECIMAL(8,1)), double(x)
FROM VALUES (999.5), (-999.49), (32768.01), (NULL) AS t(x);
----
smallint | decimal(3,0) | decimal(38,25) | decimal(8,1) | double
999 | NULL | 999.5000000000000000000000000 | 999.5 | 999.5
-999 | -999 | -999.4900000000000000000000000 | -999.5 | -999.49
NULL | NULL | 32768.0100000000000000000000000 | 32768.0 | 32768.01
NULL | NULL | NULL | NULL | NULL

SELECT int(b), double(b), CAST(b AS DECIMAL(3,2)), try_cast(b AS DECIMAL(2,2)), string(b)
FROM VALUES (true), (false), (NULL) AS t(b);
----
int | double | decimal(3,2) | decimal(2,2) | string
1 | 1.0 | 1.00 | NULL | true
0 | 0.0 | 0.00 | 0.00 | false
NULL | NULL | NULL | NULL | NULL

SELECT CAST(id * 100 AS TINYINT) FROM range(3);
---- error CAST_OVERFLOW

SELECT CAST(id * 100 AS TINYINT) FROM range(3) WHERE id < 2;
----
tinyint
0
100

SELECT CAST(d AS INT) FROM VALUES (1D), (double('NaN')) AS t(d);
---- error CAST_OVERFLOW

SELECT CAST(x AS DECIMAL(3,1)) FROM VALUES (99.94), (99.95) AS t(x);
---- error NUMERIC_VALUE_OUT_OF_RANGE

SELECT CAST(d AS DECIMAL(3,1)) FROM VALUES (double('NaN')), (double('inf')) AS t(d);
----
decimal(3,1)
NULL
NULL

SELECT CAST(1 AS BINARY);
---- error DATATYPE_MISMATCH

SELECT CAST(1 AS DATE);
---- error DATATYPE_MISMATCH

SELECT typeof(1Y), typeof(decimal(1.5)), typeof(NULL), typeof(named_struct('a b', array(INTERVAL 1 DAY)));
----
string | string | string | string
tinyint | decimal(10,0) | void | struct<a b:array<interval day>>

SET ansi = false;

SELECT tinyint(n), smallint(n), int(n), CAST(n AS DECIMAL(3,0)), binary(n), binary(smallint(n))
FROM VALUES (200L), (-70000L), (-9223372036854775807L) AS t(n);
----
tinyint | smallint | int | decimal(3,0) | binary | binary
-56 | 200 | 200 | 200 | 00000000000000C8 | 00C8
-112 | -4464 | -70000 | NULL | FFFFFFFFFFFEEE90 | EE90
1 | 1 | 1 | NULL | 8000000000000001 | 0001

SELECT tinyint(d), smallint(d), int(d), bigint(d)
FROM VALUES (-6.99D), (300.5D), (5e9D), (-1e30D), (double('NaN')) AS t(d);
----
tinyint | smallint | int | bigint
-6 | -6 | -6 | -6
44 | 300 | 300 | 300
-1 | -1 | 2147483647 | 5000000000
0 | 0 | -2147483648 | -9223372036854775808
0 | 0 | 0 | 0

SELECT tinyint(x), bigint(x), string(x) FROM VALUES (300.9), (-18446744073709551617.5), (0.00000012) AS t(x);
----
tinyint | bigint | string
44 | 300 | 300.90000000
-1 | -1 | -18446744073709551617.50000000
0 | 0 | 1.2E-7
