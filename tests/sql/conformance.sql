-- Points on which other Spark-compatible engines have given wrong answers.

SET ansi = false;

-- cast-string-int-forms
SELECT s, CAST(s AS INT) FROM VALUES ('64'), ('+64'), ('-0'), ('00064'), ('64.9'), ('-64.9'), ('64.'), ('.9'), ('.'), ('6e1'), ('6 4'), ('0x40'), ('64L'), ('1,064'), (''), ('-'), ('64.9x'), (NULL) AS t(s);
----
string | int
64 | 64
+64 | 64
-0 | 0
00064 | 64
64.9 | 64
-64.9 | -64
64. | 64
.9 | 0
. | 0
6e1 | NULL
6 4 | NULL
0x40 | NULL
64L | NULL
1,064 | NULL
"" | NULL
- | NULL
64.9x | NULL
NULL | NULL

SET ansi = true;

-- cast-string-int-too-big-fails
SELECT CAST(s AS INT) FROM VALUES ('31'), ('3100000000') AS t(s);
---- error CAST_INVALID_INPUT

SET ansi = false;

-- cast-string-padding
SELECT k, CAST(s AS INT), CAST(s AS BIGINT), CAST(s AS DOUBLE), CAST(s AS DECIMAL(5,1)) FROM VALUES (1, '  58 '), (2, '\t58\r\n'), (3, '\u000258\u001B'), (4, '58\u007F'), (5, '\u00A058'), (6, '58\u2003'), (7, '58\u0000'), (8, '5\t8') AS t(k, s);
----
int | int | bigint | double | decimal(5,1)
1 | 58 | 58 | 58.0 | 58.0
2 | 58 | 58 | 58.0 | 58.0
3 | 58 | 58 | 58.0 | 58.0
4 | 58 | 58 | NULL | NULL
5 | NULL | NULL | NULL | NULL
6 | NULL | NULL | NULL | NULL
7 | 58 | 58 | 58.0 | 58.0
8 | NULL | NULL | NULL | NULL

-- cast-string-padding-dates
SELECT k, CAST(s AS DATE), CAST(s AS TIMESTAMP) FROM VALUES (1, ' 2019-08-14 '), (2, '\n2019-08-14\t'), (3, '\u00022019-08-14'), (4, '2019-08-14\u007F'), (5, '\u00A02019-08-14'), (6, '2019-08-14\u2003') AS t(k, s);
----
int | date | timestamp
1 | 2019-08-14 | 2019-08-14 00:00:00
2 | 2019-08-14 | 2019-08-14 00:00:00
3 | 2019-08-14 | 2019-08-14 00:00:00
4 | 2019-08-14 | 2019-08-14 00:00:00
5 | NULL | NULL
6 | NULL | NULL

-- cast-string-double-forms
SELECT s, CAST(s AS DOUBLE), CAST(s AS FLOAT) FROM VALUES ('2.5e2'), ('2.5D'), ('2.5f'), ('.25'), ('25.'), ('-0'), ('1e39'), ('1e999'), ('-1e-999'), ('0x1.8p1'), ('0x18'), ('2_5'), ('2,5'), ('e2'), ('2e'), ('') AS t(s);
----
string | double | float
2.5e2 | 250.0 | 250.0
2.5D | 2.5 | 2.5
2.5f | 2.5 | 2.5
.25 | 0.25 | 0.25
25. | 25.0 | 25.0
-0 | -0.0 | -0.0
1e39 | 1.0E39 | Infinity
1e999 | Infinity | Infinity
-1e-999 | -0.0 | -0.0
0x1.8p1 | 3.0 | 3.0
0x18 | NULL | NULL
2_5 | NULL | NULL
2,5 | NULL | NULL
e2 | NULL | NULL
2e | NULL | NULL
"" | NULL | NULL

-- cast-string-double-specials
SELECT s, CAST(s AS DOUBLE) FROM VALUES ('NaN'), ('nan'), ('-NaN'), ('-nan'), ('inf'), ('+INF'), ('-Inf'), (' Infinity '), ('-infinity'), ('infin') AS t(s);
----
string | double
NaN | NaN
nan | NaN
-NaN | NaN
-nan | NULL
inf | Infinity
+INF | Infinity
-Inf | -Infinity
" Infinity " | Infinity
-infinity | -Infinity
infin | NULL

-- cast-string-decimal-forms
SELECT s, CAST(s AS DECIMAL(6,2)) FROM VALUES ('7.125'), ('-7.125'), ('7.12499'), ('7.1e2'), ('71E-3'), ('.5'), ('5.'), ('+5'), ('9999.994'), ('9999.995'), ('-0.004'), ('７.５'), ('NaN'), ('7.5d'), ('7..5'), ('') AS t(s);
----
string | decimal(6,2)
7.125 | 7.13
-7.125 | -7.13
7.12499 | 7.12
7.1e2 | 710.00
71E-3 | 0.07
.5 | 0.50
5. | 5.00
+5 | 5.00
9999.994 | 9999.99
9999.995 | NULL
-0.004 | 0.00
７.５ | 7.50
NaN | NULL
7.5d | NULL
7..5 | NULL
"" | NULL

-- cast-string-date-forms
SELECT s, CAST(s AS DATE) FROM VALUES ('2019'), ('2019-8'), ('2019-8-4'), ('2019-08-14 anything'), ('2019-08-14Tzz'), ('2019-08-14x'), ('+2019-08-14'), ('19-08-14'), ('20190814'), ('2019/08/14'), ('2019-02-29'), ('2020-02-29'), ('2019-13-01'), ('2019-08-00'), ('2019-08-'), ('1582-10-09'), ('7'), ('99999999999') AS t(s);
----
string | date
2019 | 2019-01-01
2019-8 | 2019-08-01
2019-8-4 | 2019-08-04
2019-08-14 anything | 2019-08-14
2019-08-14Tzz | 2019-08-14
2019-08-14x | NULL
+2019-08-14 | 2019-08-14
19-08-14 | NULL
20190814 | NULL
2019/08/14 | NULL
2019-02-29 | NULL
2020-02-29 | 2020-02-29
2019-13-01 | NULL
2019-08-00 | NULL
2019-08- | NULL
1582-10-09 | 1582-10-09
7 | NULL
99999999999 | NULL

SET ansi = true;

-- cast-string-date-impossible-fails
SELECT CAST(s AS DATE) FROM VALUES ('2019-04-30'), ('2019-04-31') AS t(s);
---- error CAST_INVALID_INPUT

SET timezone = Asia/Tokyo;

-- cast-string-timestamp-zones
SELECT s, CAST(s AS TIMESTAMP), CAST(s AS TIMESTAMP_NTZ), CAST(s AS DATE) FROM VALUES ('2019-08-14 22:10:00'), ('2019-08-14T22:10:00Z'), ('2019-08-14 22:10:00+05:45'), ('2019-08-14 22:10:00-0330'), ('2019-08-14 22:10:00 UTC'), ('2019-08-14 22:10:00 Europe/Lisbon') AS t(s);
----
string | timestamp | timestamp_ntz | date
2019-08-14 22:10:00 | 2019-08-14 22:10:00 | 2019-08-14 22:10:00 | 2019-08-14
2019-08-14T22:10:00Z | 2019-08-15 07:10:00 | 2019-08-14 22:10:00 | 2019-08-14
2019-08-14 22:10:00+05:45 | 2019-08-15 01:25:00 | 2019-08-14 22:10:00 | 2019-08-14
2019-08-14 22:10:00-0330 | 2019-08-15 10:40:00 | 2019-08-14 22:10:00 | 2019-08-14
2019-08-14 22:10:00 UTC | 2019-08-15 07:10:00 | 2019-08-14 22:10:00 | 2019-08-14
2019-08-14 22:10:00 Europe/Lisbon | 2019-08-15 06:10:00 | 2019-08-14 22:10:00 | 2019-08-14

SET timezone = UTC;

-- cast-double-string
SELECT d, CAST(d AS STRING) FROM VALUES (48D), (0.001D), (0.00099D), (9999999D), (1e7D), (12345678.9D), (-3.25e-9D), (1e100D), (0.30000000000000004D), (1.7976931348623157e308D), (4.9e-324D), (CAST('-0.0' AS DOUBLE)), (CAST('NaN' AS DOUBLE)), (CAST('-Infinity' AS DOUBLE)) AS t(d);
----
double | string
48.0 | 48.0
0.001 | 0.001
9.9E-4 | 9.9E-4
9999999.0 | 9999999.0
1.0E7 | 1.0E7
1.23456789E7 | 1.23456789E7
-3.25E-9 | -3.25E-9
1.0E100 | 1.0E100
0.30000000000000004 | 0.30000000000000004
1.7976931348623157E308 | 1.7976931348623157E308
4.9E-324 | 4.9E-324
-0.0 | -0.0
NaN | NaN
-Infinity | -Infinity

-- cast-float-string-and-widen
SELECT CAST(f AS STRING), CAST(f AS DOUBLE), CAST(CAST(f AS DOUBLE) AS STRING), CAST(f AS DECIMAL(20,10)) FROM VALUES (0.7F), (48F), (1.5e7F), (0.00025F), (-6.1F) AS t(f);
----
string | double | string | decimal(20,10)
0.7 | 0.699999988079071 | 0.699999988079071 | 0.6999999881
48.0 | 48.0 | 48.0 | 48.0000000000
1.5E7 | 1.5E7 | 1.5E7 | 15000000.0000000000
2.5E-4 | 2.500000118743628E-4 | 2.500000118743628E-4 | 0.0002500000
-6.1 | -6.099999904632568 | -6.099999904632568 | -6.0999999046

SET ansi = false;

-- cast-double-integers-saturate
SELECT d, CAST(d AS TINYINT), CAST(d AS SMALLINT), CAST(d AS INT), CAST(d AS BIGINT) FROM VALUES (6.99D), (-6.99D), (300.5D), (5e9D), (-5e9D), (1e30D), (CAST('NaN' AS DOUBLE)), (CAST('Infinity' AS DOUBLE)), (CAST('-Infinity' AS DOUBLE)) AS t(d);
----
double | tinyint | smallint | int | bigint
6.99 | 6 | 6 | 6 | 6
-6.99 | -6 | -6 | -6 | -6
300.5 | 44 | 300 | 300 | 300
5.0E9 | -1 | -1 | 2147483647 | 5000000000
-5.0E9 | 0 | 0 | -2147483648 | -5000000000
1.0E30 | -1 | -1 | 2147483647 | 9223372036854775807
NaN | 0 | 0 | 0 | 0
Infinity | -1 | -1 | 2147483647 | 9223372036854775807
-Infinity | 0 | 0 | -2147483648 | -9223372036854775808

SET ansi = true;

-- cast-nan-int-fails
SELECT CAST(d AS INT) FROM VALUES (6.5D), (CAST('NaN' AS DOUBLE)) AS t(d);
---- error CAST_OVERFLOW

SET ansi = false;

-- cast-narrowing-wraps
SELECT n, CAST(n AS TINYINT), CAST(n AS SMALLINT), CAST(n AS INT), CAST(CAST(n AS DECIMAL(20,0)) + 0.75 AS INT), try_cast(n AS INT) FROM VALUES (200L), (-200L), (70000L), (5000000000L), (-9223372036854775807L) AS t(n);
----
bigint | tinyint | smallint | int | int | int
200 | -56 | 200 | 200 | 200 | 200
-200 | 56 | -200 | -200 | -199 | -200
70000 | 112 | 4464 | 70000 | 70000 | 70000
5000000000 | 0 | -3584 | 705032704 | 705032704 | NULL
-9223372036854775807 | 1 | 1 | 1 | 2 | NULL

-- cast-double-decimal
SELECT d, CAST(d AS DECIMAL(8,2)), CAST(d AS DECIMAL(38,20)) FROM VALUES (4.015D), (-4.015D), (0.285D), (17.35D), (999999.995D), (1e-30D), (1e18D), (CAST('NaN' AS DOUBLE)), (CAST('Infinity' AS DOUBLE)) AS t(d);
----
double | decimal(8,2) | decimal(38,20)
4.015 | 4.02 | 4.01500000000000000000
-4.015 | -4.02 | -4.01500000000000000000
0.285 | 0.29 | 0.28500000000000000000
17.35 | 17.35 | 17.35000000000000000000
999999.995 | NULL | 999999.99500000000000000000
1.0E-30 | 0.00 | 0E-20
1.0E18 | NULL | NULL
NaN | NULL | NULL
Infinity | NULL | NULL

-- cast-boolean-numbers
SELECT b, CAST(b AS INT), CAST(b AS DOUBLE), CAST(b AS DECIMAL(3,2)), CAST(b AS DECIMAL(2,2)), CAST(b AS STRING), CAST(d AS BOOLEAN) FROM VALUES (true, 0.25D), (false, CAST('-0.0' AS DOUBLE)), (NULL, CAST('NaN' AS DOUBLE)) AS t(b, d);
----
boolean | int | double | decimal(3,2) | decimal(2,2) | string | boolean
true | 1 | 1.0 | 1.00 | NULL | true | true
false | 0 | 0.0 | 0.00 | 0.00 | false | false
NULL | NULL | NULL | NULL | NULL | NULL | true

SET ansi = true;

-- cast-timestamp-string-and-seconds
SELECT CAST(ts AS STRING), CAST(ts AS BIGINT), CAST(ts AS DOUBLE), CAST(ts AS DATE), CAST(n AS TIMESTAMP) FROM VALUES (TIMESTAMP '2019-08-14 07:05:03.250', 90.5D), (TIMESTAMP '2019-08-14 00:00:00', -0.25D), (TIMESTAMP '1969-12-31 23:59:58.5', 1.5e9D), (TIMESTAMP '0875-03-02 01:00:00', 0D) AS t(ts, n);
----
string | bigint | double | date | timestamp
2019-08-14 07:05:03.25 | 1565766303 | 1.56576630325E9 | 2019-08-14 | 1970-01-01 00:01:30.5
2019-08-14 00:00:00 | 1565740800 | 1.5657408E9 | 2019-08-14 | 1969-12-31 23:59:59.75
1969-12-31 23:59:58.5 | -2 | -1.5 | 1969-12-31 | 2017-07-14 02:40:00
0875-03-02 01:00:00 | -34549628400 | -3.45496284E10 | 0875-03-02 | 1970-01-01 00:00:00

-- cast-nested-string
SELECT CAST(a AS STRING), CAST(m AS STRING), CAST(r AS STRING) FROM VALUES (array('x y', NULL, ''), map('p', 1.5D, 'q', NULL), named_struct('n', 3, 'l', array(DATE '2019-08-14'))), (array(), map(), named_struct('n', NULL, 'l', NULL)) AS t(a, m, r);
----
string | string | string
[x y, null, ] | {p -> 1.5, q -> null} | {3, [2019-08-14]}
[] | {} | {null, null}

-- decimal-result-types
SELECT a + b, a - b, a * b, a / b, a % b, a div b, -a FROM (SELECT CAST(x AS DECIMAL(9,2)) AS a, CAST(y AS DECIMAL(6,4)) AS b FROM VALUES ('812.37', '3.0007'), ('-0.05', '0.0003'), ('9999999.99', '-99.9999'), (NULL, '1') AS t(x, y));
----
decimal(12,4) | decimal(12,4) | decimal(16,6) | decimal(20,9) | decimal(6,4) | bigint | decimal(9,2)
815.3707 | 809.3693 | 2437.678659 | 270.726830406 | 2.1810 | 270 | -812.37
-0.0497 | -0.0503 | -0.000015 | -166.666666667 | -0.0002 | -166 | 0.05
9999899.9901 | 10000099.9899 | -999998999.000001 | -100000.099900100 | 9.9900 | -100000 | -9999999.99
NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- decimal-integer-literal-versus-column
SELECT a * 3, a * i, a * l, a / 3, a / i, a + 1000, a * 0.5, a * 0.5D FROM VALUES (CAST(20.50 AS DECIMAL(7,2)), 3, 3L), (CAST(-0.25 AS DECIMAL(7,2)), 3, 3L) AS t(a, i, l);
----
decimal(9,2) | decimal(18,2) | decimal(28,2) | decimal(11,6) | decimal(18,13) | decimal(8,2) | decimal(9,3) | double
61.50 | 61.50 | 61.50 | 6.833333 | 6.8333333333333 | 1020.50 | 10.250 | 10.25
-0.75 | -0.75 | -0.75 | -0.083333 | -0.0833333333333 | 999.75 | -0.125 | -0.125

-- decimal-wide-scale-loss
SELECT a + b, a * b, a / b FROM (SELECT CAST(x AS DECIMAL(38,18)) AS a, CAST(y AS DECIMAL(38,18)) AS b FROM VALUES ('2.000000000000000005', '3'), ('0.0005', '0.001'), ('-0.0005', '0.001'), ('0.0000004', '1'), ('12345678901234567890.5', '7.25') AS t(x, y));
----
decimal(38,17) | decimal(38,6) | decimal(38,6)
5.00000000000000001 | 6.000000 | 0.666667
0.00150000000000000 | 0.000001 | 0.500000
0.00050000000000000 | -0.000001 | -0.500000
1.00000040000000000 | 0.000000 | 0.000000
12345678901234567897.75000000000000000 | 89506172033950617206.125000 | 1702852262239250743.517241

SET ansi = false;

-- decimal-overflow-null
SELECT a + b, a - b, a * b, a / b FROM (SELECT CAST(x AS DECIMAL(38,0)) AS a, CAST(y AS DECIMAL(38,0)) AS b FROM VALUES ('99999999999999999999999999999999999999', '1'), ('-60000000000000000000000000000000000000', '60000000000000000000000000000000000000'), ('10000000000000000000', '10000000000000000000'), ('8', '0') AS t(x, y));
----
decimal(38,0) | decimal(38,0) | decimal(38,0) | decimal(38,6)
NULL | 99999999999999999999999999999999999998 | 99999999999999999999999999999999999999 | NULL
0 | NULL | NULL | -1.000000
20000000000000000000 | 0 | NULL | 1.000000
8 | 8 | 0 | NULL

SET ansi = true;

-- decimal-multiply-overflow-fails
SELECT a * a FROM VALUES (CAST(4 AS DECIMAL(25,0))), (CAST(20000000000000000000 AS DECIMAL(25,0))) AS t(a);
---- error NUMERIC_VALUE_OUT_OF_RANGE

-- decimal-divide-zero-fails
SELECT a / b FROM VALUES (6.50, 2.0), (6.50, 0.0) AS t(a, b);
---- error DIVIDE_BY_ZERO

SET ansi = false;

-- decimal-sum-overflow-null
SELECT g, sum(a) FROM (SELECT g, CAST(s AS DECIMAL(38,0)) AS a FROM VALUES (1, '70000000000000000000000000000000000000'), (1, '70000000000000000000000000000000000000'), (1, '70000000000000000000000000000000000000'), (1, '70000000000000000000000000000000000000'), (1, '70000000000000000000000000000000000000'), (2, '70000000000000000000000000000000000000'), (2, '5') AS t(g, s)) GROUP BY g;
----
int | decimal(38,0)
1 | NULL
2 | 70000000000000000000000000000000000005

SET ansi = true;

-- decimal-sum-overflow-fails
SELECT g, sum(CAST(s AS DECIMAL(38,0))) FROM VALUES (1, '70000000000000000000000000000000000000'), (1, '70000000000000000000000000000000000000') AS t(g, s) GROUP BY g;
---- error ARITHMETIC_OVERFLOW

-- decimal-sum-past-64-bits
SELECT sum(a), avg(a) FROM (SELECT CAST(999999999999999999 - id AS DECIMAL(18,0)) AS a FROM range(5000));
----
decimal(28,0) | decimal(22,4)
4999999999999987497500 | 999999999999997499.5000

-- decimal-round-types
SELECT a, round(a), round(a, 2), bround(a, 2), round(a, -1), bround(a, -1), round(a, 6), ceil(a), floor(a) FROM VALUES (99.995), (-0.125), (0.135), (25.000), (-2.500), (-0.001) AS t(a);
----
decimal(5,3) | decimal(3,0) | decimal(5,2) | decimal(5,2) | decimal(3,0) | decimal(3,0) | decimal(6,3) | decimal(3,0) | decimal(3,0)
99.995 | 100 | 100.00 | 100.00 | 100 | 100 | 99.995 | 100 | 99
-0.125 | 0 | -0.13 | -0.12 | 0 | 0 | -0.125 | 0 | -1
0.135 | 0 | 0.14 | 0.14 | 0 | 0 | 0.135 | 1 | 0
25.000 | 25 | 25.00 | 25.00 | 30 | 20 | 25.000 | 25 | 25
-2.500 | -3 | -2.50 | -2.50 | 0 | 0 | -2.500 | -2 | -3
-0.001 | 0 | 0.00 | 0.00 | 0 | 0 | -0.001 | 0 | -1

SET ansi = false;

-- decimal-remainder-and-div
SELECT a % b, pmod(a, b), a div b FROM (SELECT CAST(x AS DECIMAL(30,3)) AS a, CAST(y AS DECIMAL(5,1)) AS b FROM VALUES ('-17.255', '5'), ('17.255', '-5'), ('-17.255', '-5'), ('17.255', '0'), ('80000000000000000000000', '0.3') AS t(x, y));
----
decimal(7,3) | decimal(7,3) | bigint
-2.255 | 2.745 | -3
2.255 | 2.255 | -3
-2.255 | -2.255 | 3
NULL | NULL | NULL
0.200 | 0.200 | 534337121388505770

SET ansi = true;

-- ansi-int-add-fails
SELECT a + b FROM VALUES (5, 6), (2147483600, 48) AS t(a, b);
---- error ARITHMETIC_OVERFLOW

-- ansi-tinyint-add-fails
SELECT a + b FROM VALUES (5Y, 6Y), (100Y, 28Y) AS t(a, b);
---- error BINARY_ARITHMETIC_OVERFLOW

-- ansi-div-min-fails
SELECT a div b FROM VALUES (9L, -1L), (-9223372036854775808L, -1L) AS t(a, b);
---- error ARITHMETIC_OVERFLOW

-- ansi-double-divide-zero-fails
SELECT a / b FROM VALUES (9D, 2D), (9D, CAST('-0.0' AS DOUBLE)) AS t(a, b);
---- error DIVIDE_BY_ZERO

-- ansi-sum-long-fails
SELECT sum(a) FROM VALUES (5000000000000000000L), (5000000000000000000L) AS t(a);
---- error ARITHMETIC_OVERFLOW

SET ansi = false;

-- ansi-off-wraps
SELECT a + b, a - b, a * b, -a, abs(a), y + y, y * y FROM VALUES (2147483600, 48, 100Y), (-2147483648, 1, -128Y), (65536, 65536, 12Y) AS t(a, b, y);
----
int | int | int | int | int | tinyint | tinyint
-2147483648 | 2147483552 | -2304 | -2147483600 | 2147483600 | -56 | 16
-2147483647 | 2147483647 | -2147483648 | -2147483648 | -2147483648 | 0 | 0
131072 | 0 | 0 | -65536 | 65536 | 24 | -112

-- ansi-off-zero-divisor
SELECT a / b, a div b, a % b, pmod(a, b), x / y, x % y FROM VALUES (9L, 0L, 9D, 0D), (0L, 0L, CAST('NaN' AS DOUBLE), CAST('-0.0' AS DOUBLE)), (-9223372036854775808L, -1L, 9D, CAST('Infinity' AS DOUBLE)) AS t(a, b, x, y);
----
double | bigint | bigint | bigint | double | double
NULL | NULL | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL | NULL
9.223372036854776E18 | -9223372036854775808 | 0 | 0 | 0.0 | 9.0

SET ansi = true;

-- ansi-try-arithmetic
SELECT try_add(a, b), try_subtract(a, b), try_multiply(a, b), try_divide(a, b), try_mod(a, b) FROM VALUES (2147483600, 48), (-2147483648, 1), (-2147483648, -1), (9, 0), (9, 2), (NULL, 2) AS t(a, b);
----
int | int | int | double | int
NULL | 2147483552 | NULL | 4.4739241666666664E7 | 32
-2147483647 | NULL | -2147483648 | -2.147483648E9 | 0
NULL | -2147483647 | NULL | 2.147483648E9 | 0
9 | 9 | 0 | NULL | NULL
11 | 7 | 18 | 4.5 | 1
NULL | NULL | NULL | NULL | NULL

-- ansi-null-over-zero
SELECT a / b, a % b, a div b, pmod(a, b), a + c FROM VALUES (CAST(NULL AS INT), 0, 2147483647), (9, NULL, NULL), (9, 2, 1) AS t(a, b, c);
----
double | int | bigint | int | int
NULL | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL
4.5 | 1 | 4 | 1 | 10

-- ansi-case-guards-rows
SELECT k, CASE WHEN d = 0 THEN -1 WHEN n div d > 3 THEN 1 ELSE n % d END, IF(n < 1000, n * n, 0), CASE d WHEN 0 THEN NULL ELSE n / d END FROM VALUES (1, 20, 0), (2, 20, 4), (3, 20, 8), (4, 2000000000, 1), (5, 20, NULL) AS t(k, n, d);
----
int | int | int | double
1 | -1 | 400 | NULL
2 | 1 | 400 | 5.0
3 | 4 | 400 | 2.5
4 | 1 | 0 | 2.0E9
5 | NULL | 400 | NULL

-- ansi-and-or-guard-rows
SELECT k, d <> 0 AND n / d > 2, d = 0 OR n % d = 0, NOT (n > 1000 OR n * n > 500) FROM VALUES (1, 20, 0), (2, 20, 4), (3, 30, 16), (4, 2000000000, 1), (5, 20, NULL) AS t(k, n, d);
----
int | boolean | boolean | boolean
1 | false | true | true
2 | true | true | true
3 | false | false | false
4 | true | true | false
5 | NULL | NULL | true

-- ansi-guard-inside-aggregate
SELECT sum(CASE WHEN id % 4 <> 0 THEN 12 div (id % 4) END), sum(12 div (id % 4)) FILTER (WHERE id % 4 <> 0), sum(12 div nullif(id % 4, 0)) FROM range(10000);
----
bigint | bigint | bigint
55000 | 55000 | 55000

-- ansi-unused-column-is-not-evaluated
SELECT id FROM (SELECT id, 12 div id AS q FROM range(4));
----
bigint
0
1
2
3

-- ansi-long-or-chain
SELECT count(*), sum(id) FROM range(400) WHERE id = 0 OR 400 div id = 1 OR (id = 0 AND id % 2 = 0) OR (id = 3 AND id % 2 = 1) OR (id = 6 AND id % 2 = 2) OR (id = 9 AND id % 2 = 0) OR (id = 12 AND id % 2 = 1) OR (id = 15 AND id % 2 = 2) OR (id = 18 AND id % 2 = 0) OR (id = 21 AND id % 2 = 1) OR (id = 24 AND id % 2 = 2) OR (id = 27 AND id % 2 = 0) OR (id = 30 AND id % 2 = 1) OR (id = 33 AND id % 2 = 2) OR (id = 36 AND id % 2 = 0) OR (id = 39 AND id % 2 = 1) OR (id = 42 AND id % 2 = 2) OR (id = 45 AND id % 2 = 0) OR (id = 48 AND id % 2 = 1) OR (id = 51 AND id % 2 = 2) OR (id = 54 AND id % 2 = 0) OR (id = 57 AND id % 2 = 1) OR (id = 60 AND id % 2 = 2) OR (id = 63 AND id % 2 = 0) OR (id = 66 AND id % 2 = 1) OR (id = 69 AND id % 2 = 2) OR (id = 72 AND id % 2 = 0) OR (id = 75 AND id % 2 = 1) OR (id = 78 AND id % 2 = 2) OR (id = 81 AND id % 2 = 0) OR (id = 84 AND id % 2 = 1) OR (id = 87 AND id % 2 = 2) OR (id = 90 AND id % 2 = 0) OR (id = 93 AND id % 2 = 1) OR (id = 96 AND id % 2 = 2) OR (id = 99 AND id % 2 = 0) OR (id = 102 AND id % 2 = 1) OR (id = 105 AND id % 2 = 2) OR (id = 108 AND id % 2 = 0) OR (id = 111 AND id % 2 = 1) OR (id = 114 AND id % 2 = 2) OR (id = 117 AND id % 2 = 0) OR (id = 120 AND id % 2 = 1) OR (id = 123 AND id % 2 = 2) OR (id = 126 AND id % 2 = 0) OR (id = 129 AND id % 2 = 1) OR (id = 132 AND id % 2 = 2) OR (id = 135 AND id % 2 = 0) OR (id = 138 AND id % 2 = 1) OR (id = 141 AND id % 2 = 2) OR (id = 144 AND id % 2 = 0) OR (id = 147 AND id % 2 = 1) OR (id = 150 AND id % 2 = 2) OR (id = 153 AND id % 2 = 0) OR (id = 156 AND id % 2 = 1) OR (id = 159 AND id % 2 = 2) OR (id = 162 AND id % 2 = 0) OR (id = 165 AND id % 2 = 1) OR (id = 168 AND id % 2 = 2) OR (id = 171 AND id % 2 = 0) OR (id = 174 AND id % 2 = 1) OR (id = 177 AND id % 2 = 2) OR (id = 180 AND id % 2 = 0) OR (id = 183 AND id % 2 = 1) OR (id = 186 AND id % 2 = 2) OR (id = 189 AND id % 2 = 0) OR (id = 192 AND id % 2 = 1) OR (id = 195 AND id % 2 = 2) OR (id = 198 AND id % 2 = 0) OR (id = 201 AND id % 2 = 1) OR (id = 204 AND id % 2 = 2) OR (id = 207 AND id % 2 = 0) OR (id = 210 AND id % 2 = 1) OR (id = 213 AND id % 2 = 2) OR (id = 216 AND id % 2 = 0) OR (id = 219 AND id % 2 = 1) OR (id = 222 AND id % 2 = 2) OR (id = 225 AND id % 2 = 0) OR (id = 228 AND id % 2 = 1) OR (id = 231 AND id % 2 = 2) OR (id = 234 AND id % 2 = 0) OR (id = 237 AND id % 2 = 1) OR (id = 240 AND id % 2 = 2) OR (id = 243 AND id % 2 = 0) OR (id = 246 AND id % 2 = 1) OR (id = 249 AND id % 2 = 2) OR (id = 252 AND id % 2 = 0) OR (id = 255 AND id % 2 = 1) OR (id = 258 AND id % 2 = 2) OR (id = 261 AND id % 2 = 0) OR (id = 264 AND id % 2 = 1) OR (id = 267 AND id % 2 = 2) OR (id = 270 AND id % 2 = 0) OR (id = 273 AND id % 2 = 1) OR (id = 276 AND id % 2 = 2) OR (id = 279 AND id % 2 = 0) OR (id = 282 AND id % 2 = 1) OR (id = 285 AND id % 2 = 2) OR (id = 288 AND id % 2 = 0) OR (id = 291 AND id % 2 = 1) OR (id = 294 AND id % 2 = 2) OR (id = 297 AND id % 2 = 0) OR (id = 300 AND id % 2 = 1) OR (id = 303 AND id % 2 = 2) OR (id = 306 AND id % 2 = 0) OR (id = 309 AND id % 2 = 1) OR (id = 312 AND id % 2 = 2) OR (id = 315 AND id % 2 = 0) OR (id = 318 AND id % 2 = 1) OR (id = 321 AND id % 2 = 2) OR (id = 324 AND id % 2 = 0) OR (id = 327 AND id % 2 = 1) OR (id = 330 AND id % 2 = 2) OR (id = 333 AND id % 2 = 0) OR (id = 336 AND id % 2 = 1) OR (id = 339 AND id % 2 = 2) OR (id = 342 AND id % 2 = 0) OR (id = 345 AND id % 2 = 1) OR (id = 348 AND id % 2 = 2) OR (id = 351 AND id % 2 = 0) OR (id = 354 AND id % 2 = 1) OR (id = 357 AND id % 2 = 2);
----
bigint | bigint
222 | 61911

-- float-group-keys
SELECT d, count(*) FROM VALUES (CAST('-0.0' AS DOUBLE)), (0D), (CAST('NaN' AS DOUBLE)), (CAST('Infinity' AS DOUBLE) - CAST('Infinity' AS DOUBLE)), (CAST('Infinity' AS DOUBLE)), (NULL), (NULL) AS t(d) GROUP BY d;
----
double | bigint
0.0 | 2
NaN | 2
Infinity | 1
NULL | 2

-- float-join-keys
SELECT l.k, r.k, l.d, r.d FROM (VALUES (1, CAST('NaN' AS DOUBLE)), (2, CAST('-0.0' AS DOUBLE)), (3, 0D), (4, NULL)) AS l(k, d) JOIN (VALUES (10, CAST('Infinity' AS DOUBLE) - CAST('Infinity' AS DOUBLE)), (20, 0D), (30, NULL)) AS r(k, d) ON l.d = r.d;
----
int | int | double | double
1 | 10 | NaN | NaN
2 | 20 | -0.0 | 0.0
3 | 20 | 0.0 | 0.0

-- float-sort-ascending
SELECT k, d FROM VALUES (1, CAST('NaN' AS DOUBLE)), (2, 0D), (3, CAST('Infinity' AS DOUBLE)), (4, NULL), (5, CAST('-Infinity' AS DOUBLE)), (6, -CAST('NaN' AS DOUBLE)), (7, -4.9e-324D), (8, 2D) AS t(k, d) ORDER BY d, k;
---- ordered
int | double
4 | NULL
5 | -Infinity
7 | -4.9E-324
2 | 0.0
8 | 2.0
3 | Infinity
1 | NaN
6 | NaN

-- float-top-descending
SELECT k, d FROM VALUES (1, 5D), (2, NULL), (3, CAST('Infinity' AS DOUBLE)), (4, CAST('NaN' AS DOUBLE)), (5, -5D) AS t(k, d) ORDER BY d DESC, k LIMIT 3;
---- ordered
int | double
4 | NaN
3 | Infinity
1 | 5.0

-- float-min-max-sum
SELECT g, min(d), max(d), sum(d), avg(d) FROM VALUES (1, CAST('NaN' AS DOUBLE)), (1, 4D), (1, CAST('Infinity' AS DOUBLE)), (2, CAST('NaN' AS DOUBLE)), (3, CAST('Infinity' AS DOUBLE)), (3, CAST('-Infinity' AS DOUBLE)), (4, CAST('-0.0' AS DOUBLE)), (5, 1.5e308D), (5, 1.5e308D) AS t(g, d) GROUP BY g;
----
int | double | double | double | double
1 | 4.0 | NaN | NaN | NaN
2 | NaN | NaN | NaN | NaN
3 | -Infinity | Infinity | NaN | NaN
4 | -0.0 | -0.0 | 0.0 | 0.0
5 | 1.5E308 | 1.5E308 | Infinity | Infinity

-- float-greatest-nanvl
SELECT k, greatest(a, b), least(a, b), nanvl(a, b), isnan(a), nullif(a, b) FROM VALUES (1, CAST('NaN' AS DOUBLE), CAST('Infinity' AS DOUBLE)), (2, 4D, CAST('NaN' AS DOUBLE)), (3, NULL, CAST('NaN' AS DOUBLE)), (4, CAST('NaN' AS DOUBLE), NULL), (5, CAST('NaN' AS DOUBLE), CAST('NaN' AS DOUBLE)) AS t(k, a, b);
----
int | double | double | double | boolean | double
1 | NaN | Infinity | Infinity | true | NaN
2 | NaN | 4.0 | 4.0 | false | 4.0
3 | NaN | NaN | NULL | false | NULL
4 | NaN | NaN | NULL | true | NaN
5 | NaN | NaN | NaN | true | NULL

-- float-arrays-with-nan
SELECT array_distinct(a), sort_array(a), array_max(a), array_min(a), array_contains(a, x), array_position(a, x), array_remove(a, x), array_except(a, array(x)) FROM VALUES (array(CAST('NaN' AS DOUBLE), 6D, CAST('NaN' AS DOUBLE), CAST('Infinity' AS DOUBLE)), CAST('NaN' AS DOUBLE)), (array(6D, CAST('-Infinity' AS DOUBLE)), CAST('NaN' AS DOUBLE)) AS t(a, x);
----
array<double> | array<double> | double | double | boolean | bigint | array<double> | array<double>
[NaN, 6.0, Infinity] | [6.0, Infinity, NaN, NaN] | NaN | 6.0 | true | 1 | [6.0, Infinity] | [6.0, Infinity]
[6.0, -Infinity] | [-Infinity, 6.0] | 6.0 | -Infinity | false | 0 | [6.0, -Infinity] | [6.0, -Infinity]

-- float-single-precision
SELECT f + f, f * n, f / f, f = 0.3, f = 0.3D, f = 0.3F, f > 0.3D FROM VALUES (0.3F, 3), (16777216F, 1) AS t(f, n);
----
float | double | double | boolean | boolean | boolean | boolean
0.6 | 0.9000000357627869 | 1.0 | false | false | true | true
3.3554432E7 | 1.6777216E7 | 1.0 | false | false | false | true

-- null-in-list
SELECT n, n IN (4, NULL), n NOT IN (4, NULL), n NOT IN (4, 5), n IN (m, 6), n IN (10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 4, NULL) FROM VALUES (4, NULL), (6, NULL), (8, NULL), (8, 9), (NULL, NULL) AS t(n, m);
----
int | boolean | boolean | boolean | boolean | boolean
4 | true | false | false | NULL | true
6 | NULL | NULL | true | true | NULL
8 | NULL | NULL | true | NULL | NULL
8 | NULL | NULL | true | false | NULL
NULL | NULL | NULL | NULL | NULL | NULL

-- null-not-in-empty-subquery
SELECT n FROM VALUES (4), (NULL) AS l(n) WHERE n NOT IN (SELECT id FROM range(5) WHERE id * id = 7);
----
int
4
NULL

-- null-not-in-two-columns
SELECT a, b FROM VALUES (1, 10), (1, 11), (2, 20), (3, NULL), (NULL, 10), (NULL, 99), (NULL, NULL), (2, NULL) AS l(a, b) WHERE (a, b) NOT IN (SELECT x, y FROM VALUES (1, 10), (2, NULL) AS r(x, y));
----
int | int
1 | 11
3 | NULL

-- null-not-in-correlated
SELECT g, n FROM VALUES (1, 4), (1, 6), (1, NULL), (2, 6), (3, 6), (3, NULL) AS l(g, n) WHERE n NOT IN (SELECT m FROM VALUES (1, 4), (2, NULL) AS r(h, m) WHERE h = g);
----
int | int
1 | 6
3 | 6
3 | NULL

-- null-sort-defaults
SELECT a, b FROM VALUES (1, 'x'), (NULL, 'x'), (1, NULL), (NULL, NULL), (0, 'y'), (1, '') AS t(a, b) ORDER BY a DESC, b;
---- ordered
int | string
1 | NULL
1 | ""
1 | x
0 | y
NULL | NULL
NULL | x

-- null-case-between-greatest
SELECT k, CASE a WHEN b THEN 'same' ELSE 'other' END, IF(a > b, 'yes', 'no'), 5 BETWEEN a AND b, nullif(a, b), greatest(a, b), least(a, b) FROM VALUES (1, NULL, NULL), (2, 9, NULL), (3, 2, NULL), (4, NULL, 2), (5, 5, 5) AS t(k, a, b);
----
int | string | string | boolean | int | int | int
1 | other | no | NULL | NULL | NULL | NULL
2 | other | no | false | 9 | 9 | 9
3 | other | no | NULL | 2 | 2 | 2
4 | other | no | false | NULL | 2 | 2
5 | same | no | true | NULL | 5 | 5

-- string-multibyte-slices
SELECT s, length(s), octet_length(s), substring(s, 2, 2), substr(s, -2), left(s, 2), right(s, 3), reverse(s) FROM VALUES ('żółw'), ('山と川'), ('a🌵b🚲'), ('ne\u0301e'), ('') AS t(s);
----
string | int | int | string | string | string | string | string
żółw | 4 | 7 | ół | łw | żó | ółw | włóż
山と川 | 3 | 9 | と川 | と川 | 山と | 山と川 | 川と山
a🌵b🚲 | 4 | 10 | 🌵b | b🚲 | a🌵 | 🌵b🚲 | 🚲b🌵a
née | 4 | 5 | é | ́e | ne | ée | éen
"" | 0 | 0 | "" | "" | "" | "" | ""

-- string-left-right-repeat-counts
SELECT n, left(s, n), right(s, n), repeat(s, n), space(n) FROM VALUES ('ñu', -1), ('ñu', 0), ('ñu', 1), ('ñu', 3), ('ñu', NULL), (NULL, 0) AS t(s, n);
----
int | string | string | string | string
-1 | "" | "" | "" | ""
0 | "" | "" | "" | ""
1 | ñ | u | ñu | " "
3 | ñu | ñu | ñuñuñu | "   "
NULL | NULL | NULL | NULL | NULL
0 | NULL | NULL | NULL | ""

-- string-search-positions
SELECT s, w, p, instr(s, w), locate(w, s, p), contains(s, w), startswith(s, w), endswith(s, w) FROM VALUES ('🌵ab🌵ab', 'ab', 3), ('banana', 'an', 0), ('banana', 'an', -1), ('banana', '', 4), ('', '', 1), ('banana', 'na', 99), ('banana', 'na', NULL), ('banana', NULL, 1) AS t(s, w, p);
----
string | string | int | int | int | boolean | boolean | boolean
🌵ab🌵ab | ab | 3 | 2 | 5 | true | false | true
banana | an | 0 | 2 | 0 | true | false | false
banana | an | -1 | 2 | 0 | true | false | false
banana | "" | 4 | 1 | 1 | true | true | true
"" | "" | 1 | 1 | 1 | true | true | true
banana | na | 99 | 3 | 0 | true | false | true
banana | na | NULL | 3 | 0 | true | false | true
banana | NULL | 1 | NULL | NULL | NULL | NULL | NULL

-- string-case-mapping
SELECT s, upper(s), lower(s) FROM VALUES ('Fußweg'), ('ΟΔΟΣ ΣΤΟ'), ('İz ılık'), ('ﬁn'), ('Éclair') AS t(s);
----
string | string | string
Fußweg | FUSSWEG | fußweg
ΟΔΟΣ ΣΤΟ | ΟΔΟΣ ΣΤΟ | οδος στο
İz ılık | İZ ILIK | i̇z ılık
ﬁn | FIN | ﬁn
Éclair | ÉCLAIR | éclair

-- string-like-wildcards
SELECT s, p, s LIKE p, s ILIKE p FROM VALUES ('a🌵z', 'a_z'), ('a\nz', 'a_z'), ('a\n\nz', 'a%z'), ('az\n', 'az'), ('abz', 'a.z'), ('a[b]', 'a[b]'), ('', '%'), ('', '_'), ('aba', 'ab%ba'), ('ÉTÉ', 'ét_'), ('az ', 'az') AS t(s, p);
----
string | string | boolean | boolean
a🌵z | a_z | true | true
"a\nz" | a_z | true | true
"a\n\nz" | a%z | true | true
"az\n" | az | false | false
abz | a.z | false | false
a[b] | a[b] | true | true
"" | % | true | true
"" | _ | false | false
aba | ab%ba | false | false
ÉTÉ | ét_ | false | true
"az " | az | false | false

-- string-split-part-and-index
SELECT d, n, split_part(s, d, n), substring_index(s, d, n) FROM VALUES ('eu.fr.75', '.', 2), ('eu.fr.75', '.', -1), ('eu.fr.75', '.', 7), ('eu.fr.75', '.', -7), ('eu.fr.75', '', 1), ('a→b→c', '→', -2), ('xooooy', 'oo', 2) AS t(s, d, n);
----
string | int | string | string
. | 2 | fr | eu.fr
. | -1 | 75 | 75
. | 7 | "" | eu.fr.75
. | -7 | "" | eu.fr.75
"" | 1 | eu.fr.75 | ""
→ | -2 | b | b→c
oo | 2 | "" | xo

-- string-replace-translate
SELECT s, f, r, replace(s, f, r), translate(s, f, r) FROM VALUES ('cocoa', '', '-'), ('cocoa', 'co', ''), ('ooo', 'oo', 'x'), ('cocoa', 'cca', '123'), ('山🌵川', '🌵川', 'é'), ('cocoa', 'c', NULL) AS t(s, f, r);
----
string | string | string | string | string
cocoa | "" | - | cocoa | cocoa
cocoa | co | "" | a | a
ooo | oo | x | xo | xxx
cocoa | cca | 123 | cocoa | 1o1o3
山🌵川 | 🌵川 | é | 山é | 山é
cocoa | c | NULL | NULL | NULL

-- string-regexp-replace
SELECT s, regexp_replace(s, '([a-z]+)=([0-9]+)', '$2:$1'), regexp_replace(s, '[0-9]*', '#'), regexp_replace(s, '=', '\\$'), regexp_replace(s, '([0-9])', '$1x') FROM VALUES ('w=12 h=3'), ('é5'), ('') AS t(s);
----
string | string | string | string | string
w=12 h=3 | 12:w 3:h | #w#=## #h#=## | w$12 h$3 | w=1x2x h=3x
é5 | é5 | #é## | é5 | é5x
"" | "" | # | "" | ""

-- string-byte-order
SELECT s FROM VALUES ('b'), ('B'), ('a '), ('a'), (''), ('é'), ('z'), ('\uFF5E'), ('🌵'), ('10'), ('9'), ('a\u0000') AS t(s) ORDER BY s;
---- ordered
string
""
10
9
B
a
"a\u0000"
"a "
b
z
é
～
🌵

-- string-chr-ascii
SELECT n, chr(n), ascii(s) FROM VALUES (0, ''), (75, 'Kite'), (233, 'é'), (331, '山'), (256, '🌵'), (-3, NULL) AS t(n, s);
----
int | string | int
0 | "\u0000" | 0
75 | K | 75
233 | é | 233
331 | K | 23665
256 | "\u0000" | 127797
-3 | "" | NULL

-- string-hex-base64-digests
SELECT s, hex(s), unhex(s), base64(CAST(s AS BINARY)), md5(s), crc32(s), length(base64(CAST(repeat(s, 30) AS BINARY))) FROM VALUES ('c0de'), ('abc'), ('né'), ('') AS t(s);
----
string | string | binary | string | string | bigint | int
c0de | 63306465 | C0DE | YzBkZQ== | 84e3fbdf4986585d06d4e7aa2c2e2be7 | 284514581 | 164
abc | 616263 | 0ABC | YWJj | 900150983cd24fb0d6963f7d28e17f72 | 891568578 | 122
né | 6EC3A9 | NULL | bsOp | 4b412f217a89113f3e321f48d3273a0a | 4074086649 | 122
"" | "" | "" | "" | d41d8cd98f00b204e9800998ecf8427e | 0 | 0

-- string-format-number
SELECT d, format_number(d, 2), format_number(d, 0), format_string('%.2f|%05d', d, n) FROM VALUES (1234567.891D, 42), (0.125D, -42), (2.5D, 123456), (-0.004D, 0) AS t(d, n);
----
double | string | string | string
1234567.891 | 1,234,567.89 | 1,234,568 | "1234567.89|00042"
0.125 | 0.12 | 0 | "0.13|-0042"
2.5 | 2.50 | 2 | "2.50|123456"
-0.004 | -0.00 | -0 | "-0.00|00000"

-- string-json-path
SELECT k, get_json_object(j, '$.a'), get_json_object(j, '$.b[1]'), get_json_object(j, '$.b[*].c') FROM VALUES (1, '{"a": 2.50, "b": [{"c": 1}, {"c": "x"}]}'), (2, '{"a": null, "b": [{"c": 1}]}'), (3, '{"a": "tab\\there"}'), (4, '{"a": {"z" : [ true ]}}'), (5, '{"a": ') AS t(k, j);
----
int | string | string | string
1 | 2.5 | {"c":"x"} | [1,"x"]
2 | NULL | NULL | 1
3 | "tab\there" | NULL | NULL
4 | {"z":[true]} | NULL | NULL
5 | NULL | NULL | NULL

SET timezone = Asia/Kathmandu;

-- datetime-quarter-hour-zone
SELECT hour(ts), minute(ts), CAST(ts AS DATE), date_trunc('HOUR', ts), from_unixtime(unix_seconds(ts)), date_format(ts, 'yyyy-MM-dd HH:mm XXX') FROM VALUES (TIMESTAMP '2022-12-31 18:14:59Z'), (TIMESTAMP '2022-12-31 18:15:00Z') AS t(ts);
----
int | int | date | timestamp | string | string
23 | 59 | 2022-12-31 | 2022-12-31 23:00:00 | 2022-12-31 23:59:59 | 2022-12-31 23:59 +05:45
0 | 0 | 2023-01-01 | 2023-01-01 00:00:00 | 2023-01-01 00:00:00 | 2023-01-01 00:00 +05:45

SET timezone = America/Sao_Paulo;

-- datetime-missing-midnight
SELECT d, CAST(d AS TIMESTAMP), hour(CAST(d AS TIMESTAMP)), unix_timestamp(d), d = CAST(d AS TIMESTAMP) FROM VALUES (DATE '2016-10-15'), (DATE '2016-10-16'), (DATE '2016-10-17') AS t(d);
----
date | timestamp | int | bigint | boolean
2016-10-15 | 2016-10-15 00:00:00 | 0 | 1476500400 | true
2016-10-16 | 2016-10-16 01:00:00 | 1 | 1476586800 | true
2016-10-17 | 2016-10-17 00:00:00 | 0 | 1476669600 | true

SET timezone = UTC;

-- datetime-trunc-units
SELECT u, trunc(d, u), date_trunc(u, ts) FROM (VALUES ('year'), ('YY'), ('mm'), ('Mon'), ('week'), ('quarter'), ('day'), ('minute'), ('millisecond'), ('fortnight'), (NULL)) AS f(u) CROSS JOIN (VALUES (DATE '2023-01-01', TIMESTAMP '1968-11-17 13:45:27.654321')) AS t(d, ts);
----
string | date | timestamp
year | 2023-01-01 | 1968-01-01 00:00:00
YY | 2023-01-01 | 1968-01-01 00:00:00
mm | 2023-01-01 | 1968-11-01 00:00:00
Mon | 2023-01-01 | 1968-11-01 00:00:00
week | 2022-12-26 | 1968-11-11 00:00:00
quarter | 2023-01-01 | 1968-10-01 00:00:00
day | NULL | 1968-11-17 00:00:00
minute | NULL | 1968-11-17 13:45:00
millisecond | NULL | 1968-11-17 13:45:27.654
fortnight | NULL | NULL
NULL | NULL | NULL

-- datetime-add-months-ends
SELECT d, n, add_months(d, n), last_day(d), d + INTERVAL 1 MONTH, d - INTERVAL 1 YEAR, date_add(d, n) FROM VALUES (DATE '2024-01-31', 1), (DATE '2024-02-29', 1), (DATE '2023-04-30', -14), (DATE '2099-12-31', 2) AS t(d, n);
----
date | int | date | date | date | date | date
2024-01-31 | 1 | 2024-02-29 | 2024-01-31 | 2024-02-29 | 2023-01-31 | 2024-02-01
2024-02-29 | 1 | 2024-03-29 | 2024-02-29 | 2024-03-29 | 2023-02-28 | 2024-03-01
2023-04-30 | -14 | 2022-02-28 | 2023-04-30 | 2023-05-30 | 2022-04-30 | 2023-04-16
2099-12-31 | 2 | 2100-02-28 | 2099-12-31 | 2100-01-31 | 2098-12-31 | 2100-01-02

-- datetime-week-numbers
SELECT d, weekofyear(d), extract(YEAROFWEEK FROM d), dayofweek(d), weekday(d), dayofyear(d), quarter(d) FROM VALUES (DATE '2027-01-03'), (DATE '2024-12-30'), (DATE '2011-01-01'), (DATE '2032-12-31'), (DATE '1965-01-02') AS t(d);
----
date | int | int | int | int | int | int
2027-01-03 | 53 | 2026 | 1 | 6 | 3 | 1
2024-12-30 | 1 | 2025 | 2 | 0 | 365 | 4
2011-01-01 | 52 | 2010 | 7 | 5 | 1 | 1
2032-12-31 | 53 | 2032 | 6 | 4 | 366 | 4
1965-01-02 | 53 | 1964 | 7 | 5 | 2 | 1

-- datetime-proleptic-calendar
SELECT d, date_add(d, 1), datediff(d, DATE '1970-01-01'), dayofweek(d), CAST(d AS STRING) FROM VALUES (DATE '1582-10-04'), (DATE '1500-02-28'), (DATE '0001-01-01'), (DATE '9999-12-30') AS t(d);
----
date | date | int | int | string
1582-10-04 | 1582-10-05 | -141438 | 2 | 1582-10-04
1500-02-28 | 1500-03-01 | -171606 | 4 | 1500-02-28
0001-01-01 | 0001-01-02 | -719162 | 2 | 0001-01-01
9999-12-30 | 9999-12-31 | 2932895 | 5 | 9999-12-30

-- datetime-format-patterns
SELECT date_format(ts, 'yy/M/d h:mm a'), date_format(ts, 'EEE, dd MMM yyyy'), date_format(ts, 'EEEE MMMM D Q'), date_format(ts, "yyyy-MM-dd'T'HH:mm:ss.SSS"), date_format(ts, 'kk KK hh') FROM VALUES (TIMESTAMP '2005-09-04 00:07:09.9996'), (TIMESTAMP '1999-12-31 12:00:00') AS t(ts);
----
string | string | string | string | string
05/9/4 12:07 AM | Sun, 04 Sep 2005 | Sunday September 247 3 | 2005-09-04T00:07:09.999 | 24 00 12
99/12/31 12:00 PM | Fri, 31 Dec 1999 | Friday December 365 4 | 1999-12-31T12:00:00.000 | 12 00 12

SET ansi = false;

-- datetime-parse-is-stricter-than-cast
SELECT s, to_date(s, 'yyyy-MM-dd'), to_date(s) FROM VALUES ('2019-08-14'), ('2019-08-14 07:05:03'), ('2019-8-4'), (' 2019-08-14') AS t(s);
----
string | date | date
2019-08-14 | 2019-08-14 | 2019-08-14
2019-08-14 07:05:03 | NULL | 2019-08-14
2019-8-4 | NULL | 2019-08-04
" 2019-08-14" | NULL | 2019-08-14

SET ansi = true;

-- datetime-parse-garbage-fails
SELECT to_timestamp(s, 'dd/MM/yyyy') FROM VALUES ('14/08/2019'), ('soon') AS t(s);
---- error CANNOT_PARSE_TIMESTAMP

SET ansi = false;

-- datetime-make-date-next-day
SELECT make_date(y, m, d), next_day(make_date(y, 1, 1), w) FROM VALUES (2024, 2, 29, 'Mon'), (2023, 2, 29, 'tu'), (2023, 13, 1, 'FRIDAY'), (2023, 6, 0, ' Sat'), (2023, 6, 1, 'someday') AS t(y, m, d, w);
----
date | date
2024-02-29 | 2024-01-08
NULL | 2023-01-03
NULL | 2023-01-06
NULL | NULL
2023-06-01 | NULL

SET ansi = true;

-- datetime-make-date-fails
SELECT make_date(y, m, d) FROM VALUES (2024, 2, 29), (2023, 2, 29) AS t(y, m, d);
---- error DATETIME_FIELD_OUT_OF_BOUNDS

-- math-round-double-ties
SELECT d, round(d, 2), bround(d, 2), round(d), bround(d) FROM VALUES (4.015D), (0.285D), (-8.345D), (6.5D), (-6.5D), (7.5D), (0.49999999999999994D), (-0.002D), (1e300D), (CAST('NaN' AS DOUBLE)), (CAST('-Infinity' AS DOUBLE)) AS t(d);
----
double | double | double | double | double
4.015 | 4.02 | 4.02 | 4.0 | 4.0
0.285 | 0.29 | 0.28 | 0.0 | 0.0
-8.345 | -8.35 | -8.34 | -8.0 | -8.0
6.5 | 6.5 | 6.5 | 7.0 | 6.0
-6.5 | -6.5 | -6.5 | -7.0 | -6.0
7.5 | 7.5 | 7.5 | 8.0 | 8.0
0.49999999999999994 | 0.5 | 0.5 | 0.0 | 0.0
-0.002 | 0.0 | 0.0 | 0.0 | 0.0
1.0E300 | 1.0E300 | 1.0E300 | 1.0E300 | 1.0E300
NaN | NaN | NaN | NaN | NaN
-Infinity | -Infinity | -Infinity | -Infinity | -Infinity

-- math-round-float
SELECT f, round(f, 2), bround(f, 2), round(f, -1) FROM VALUES (4.015F), (0.285F), (8.345F), (0.125F), (-45F) AS t(f);
----
float | float | float | float
4.015 | 4.01 | 4.01 | 0.0
0.285 | 0.28 | 0.28 | 0.0
8.345 | 8.35 | 8.35 | 10.0
0.125 | 0.13 | 0.12 | 0.0
-45.0 | -45.0 | -45.0 | -50.0

SET ansi = false;

-- math-round-integers
SELECT n, round(n, -1), bround(n, -1), round(n, -3), round(n, 2), round(n, -12), round(y, -1) FROM VALUES (45, 45Y), (-45, -45Y), (2500, 126Y), (2147483647, -128Y) AS t(n, y);
----
int | int | int | int | int | int | tinyint
45 | 50 | 40 | 0 | 45 | 0 | 50
-45 | -50 | -40 | 0 | -45 | 0 | -50
2500 | 2500 | 2500 | 3000 | 2500 | 0 | -126
2147483647 | -2147483646 | -2147483646 | -2147483296 | 2147483647 | 0 | 126

SET ansi = true;

-- math-round-integer-fails
SELECT round(n, -1) FROM VALUES (45), (2147483646) AS t(n);
---- error ARITHMETIC_OVERFLOW

-- math-remainder-signs
SELECT a, b, a % b, pmod(a, b), a div b, a / b FROM VALUES (17, 5), (-17, 5), (17, -5), (-17, -5), (-15, 5), (-2147483648, -1), (-9, -2147483648), (-9, 2147483647) AS t(a, b);
----
int | int | int | int | bigint | double
17 | 5 | 2 | 2 | 3 | 3.4
-17 | 5 | -2 | 3 | -3 | -3.4
17 | -5 | 2 | 2 | -3 | -3.4
-17 | -5 | -2 | -2 | 3 | 3.4
-15 | 5 | 0 | 0 | -3 | -3.0
-2147483648 | -1 | 0 | 0 | 2147483648 | 2.147483648E9
-9 | -2147483648 | -9 | 2147483639 | 0 | 4.190951585769653E-9
-9 | 2147483647 | -9 | 2147483638 | 0 | -4.190951587721217E-9

-- math-remainder-double
SELECT a, b, a % b, pmod(a, b) FROM VALUES (7.5D, 2D), (-7.5D, 2D), (7.5D, -2D), (-6D, 2D), (7.5D, CAST('Infinity' AS DOUBLE)), (-7.5D, CAST('Infinity' AS DOUBLE)), (CAST('Infinity' AS DOUBLE), 2D), (1e20D, 7D) AS t(a, b);
----
double | double | double | double
7.5 | 2.0 | 1.5 | 1.5
-7.5 | 2.0 | -1.5 | 0.5
7.5 | -2.0 | 1.5 | 1.5
-6.0 | 2.0 | -0.0 | -0.0
7.5 | Infinity | 7.5 | 7.5
-7.5 | Infinity | -7.5 | NaN
Infinity | 2.0 | NaN | NaN
1.0E20 | 7.0 | 2.0 | 2.0

-- hash-string-tails
SELECT s, hash(s), xxhash64(s), hash(CAST(s AS BINARY)) FROM VALUES (''), ('k'), ('kel'), ('kelp'), ('kelps'), ('kelpé'), ('🌵山'), ('exactly thirty-two bytes of text'), ('a little more than thirty-two bytes of text ñ'), (NULL) AS t(s);
----
string | int | bigint | int
"" | 142593372 | -7444071767201028348 | 142593372
k | -473204544 | -3898340214155060326 | -473204544
kel | 572974882 | 6323244601750897942 | 572974882
kelp | 846349275 | -5563624555540368053 | 846349275
kelps | 429504911 | 2919633912469268915 | 429504911
kelpé | -1075356354 | -4210211243475259640 | -1075356354
🌵山 | 1478570712 | 5882214915919549147 | 1478570712
exactly thirty-two bytes of text | 1647061243 | 6548567339832981653 | 1647061243
a little more than thirty-two bytes of text ñ | 2074601815 | 3205976195542463849 | 2074601815
NULL | 42 | 42 | 42

-- hash-decimal-precisions
SELECT s, hash(CAST(s AS DECIMAL(7,2))), hash(CAST(s AS DECIMAL(18,2))), hash(CAST(s AS DECIMAL(19,2))), xxhash64(CAST(s AS DECIMAL(18,2))), xxhash64(CAST(s AS DECIMAL(38,2))) FROM VALUES ('0'), ('1.28'), ('-1.28'), ('-1.29'), ('54321.07'), (NULL) AS t(s);
----
string | int | int | int | bigint | bigint
0 | -1670924195 | -1670924195 | -783713497 | -5252525462095825812 | -8959994473701255385
1.28 | -1794377518 | -1794377518 | -544401882 | -4045576785621496215 | 6715097930120473301
-1.28 | 684229342 | 684229342 | 775851899 | -7035553742189352530 | -7898411661632158123
-1.29 | -1627571634 | -1627571634 | -771458971 | -1087258766029903377 | -6459515886037897956
54321.07 | 1964424036 | 1964424036 | 1339694641 | 1092167198875105395 | -9112048462089838610
NULL | 42 | 42 | 42 | 42 | 42

-- hash-chained-columns
SELECT hash(a, s), hash(s, a), hash(a, s, d, ts), xxhash64(a, s, d, ts), pmod(hash(a, s), 200) FROM VALUES (8, 'fir', DATE '2019-08-14', TIMESTAMP '2019-08-14 07:05:03.25'), (NULL, 'fir', DATE '1950-01-01', NULL), (8, NULL, NULL, TIMESTAMP '1950-01-01 00:00:00'), (NULL, NULL, NULL, NULL) AS t(a, s, d, ts);
----
int | int | int | bigint | int
222977017 | -790488231 | -1859480344 | 6278835522785040833 | 17
-435252593 | -435252593 | 1989490295 | 2936924163652856735 | 7
-132918897 | -132918897 | -1323916556 | 5069768310513629552 | 103
42 | 42 | 42 | 42 | 42

-- hash-nested
SELECT k, hash(a), xxhash64(a), hash(IF(k = 2, NULL, named_struct('k', k, 'a', a))), xxhash64(IF(k = 2, NULL, named_struct('k', k, 'a', a))) FROM VALUES (1, array(3, 4)), (2, array(3, NULL, 4)), (3, array()), (4, NULL) AS t(k, a);
----
int | int | bigint | int | bigint
1 | -1530663635 | -3186425882222028574 | -520873582 | 1751632797810916227
2 | -1530663635 | -3186425882222028574 | 42 | 42
3 | 42 | 42 | -1823081949 | 6258084186791473711
4 | 42 | 42 | -397064898 | -8344648708406692296

-- window-default-frame-includes-peers
SELECT k, sum(v) OVER (ORDER BY o), count(*) OVER (ORDER BY o), sum(v) OVER (ORDER BY o, k ROWS UNBOUNDED PRECEDING), last_value(o) OVER (ORDER BY o), sum(v) OVER () FROM VALUES (1, 10, 1), (2, 20, 2), (3, 20, 4), (4, 30, 8), (5, NULL, 16), (6, NULL, 32) AS t(k, o, v);
----
int | bigint | bigint | bigint | int | bigint
5 | 48 | 2 | 16 | NULL | 63
6 | 48 | 2 | 48 | NULL | 63
1 | 49 | 3 | 49 | 10 | 63
2 | 55 | 5 | 51 | 20 | 63
3 | 55 | 5 | 55 | 20 | 63
4 | 63 | 6 | 63 | 30 | 63

-- window-ntile-uneven
SELECT id, ntile(3) OVER (ORDER BY id), ntile(20) OVER (ORDER BY id), row_number() OVER (PARTITION BY id % 2 ORDER BY id DESC) FROM range(8);
----
bigint | int | int | int
6 | 3 | 7 | 1
4 | 2 | 5 | 2
2 | 1 | 3 | 3
0 | 1 | 1 | 4
7 | 3 | 8 | 1
5 | 2 | 6 | 2
3 | 2 | 4 | 3
1 | 1 | 2 | 4

-- window-empty-frames
SELECT k, sum(v) OVER w, count(v) OVER w, max(v) OVER w, first_value(v) OVER w, collect_list(v) OVER w, min(v) OVER (ORDER BY k ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING) FROM VALUES (1, 7), (2, NULL), (3, NULL), (4, 9), (5, 2) AS t(k, v) WINDOW w AS (ORDER BY k ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING);
----
int | bigint | bigint | int | int | array<int> | int
1 | NULL | 0 | NULL | NULL | [] | NULL
2 | 9 | 1 | 9 | NULL | [9] | NULL
3 | 11 | 2 | 9 | 9 | [9, 2] | 7
4 | 2 | 1 | 2 | 2 | [2] | 7
5 | NULL | 0 | NULL | NULL | [] | NULL

-- window-range-dates-decimals
SELECT k, sum(v) OVER (ORDER BY d RANGE BETWEEN 2 PRECEDING AND CURRENT ROW), sum(v) OVER (ORDER BY CAST(d AS TIMESTAMP) RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND CURRENT ROW), sum(v) OVER (ORDER BY m RANGE BETWEEN 0.5 PRECEDING AND 0.5 FOLLOWING) FROM VALUES (1, DATE '2024-02-27', 1.0, 1), (2, DATE '2024-02-28', 1.5, 2), (3, DATE '2024-03-01', 2.1, 4), (4, DATE '2024-03-02', 2.6, 8) AS t(k, d, m, v);
----
int | bigint | bigint | bigint
1 | 1 | 1 | 3
2 | 3 | 3 | 3
3 | 6 | 4 | 12
4 | 12 | 12 | 12

-- window-lag-lead-defaults
SELECT k, lag(v, 1, -1) OVER w, lead(v, 2, k * 100) OVER w, lag(v, -1) OVER w, lead(v, 0) OVER w, lag(v, 50) OVER w FROM VALUES (1, 7), (2, NULL), (3, 9), (4, NULL), (5, 2) AS t(k, v) WINDOW w AS (ORDER BY k);
----
int | int | int | int | int | int
1 | -1 | 9 | NULL | 7 | NULL
2 | 7 | NULL | 9 | NULL | NULL
3 | NULL | 2 | NULL | 9 | NULL
4 | 9 | 400 | 2 | NULL | NULL
5 | NULL | 500 | NULL | 2 | NULL

-- window-sliding-recovers-from-infinity
SELECT k, sum(d) OVER w, avg(d) OVER w, max(d) OVER w FROM VALUES (1, 1D), (2, CAST('Infinity' AS DOUBLE)), (3, 2D), (4, 3D), (5, CAST('NaN' AS DOUBLE)), (6, 1e20D), (7, 4D), (8, 5D) AS t(k, d) WINDOW w AS (ORDER BY k ROWS 1 PRECEDING);
----
int | double | double | double
1 | 1.0 | 1.0 | 1.0
2 | Infinity | Infinity | Infinity
3 | Infinity | Infinity | Infinity
4 | 5.0 | 2.5 | 3.0
5 | NaN | NaN | NaN
6 | NaN | NaN | NaN
7 | 1.0E20 | 5.0E19 | 1.0E20
8 | 9.0 | 4.5 | 5.0

-- window-over-aggregate
SELECT id % 4 AS g, sum(id), sum(sum(id)) OVER (ORDER BY id % 4), round(100 * sum(id) / sum(sum(id)) OVER (), 1) FROM range(21) GROUP BY id % 4;
----
bigint | bigint | bigint | double
0 | 60 | 60 | 28.6
1 | 45 | 105 | 21.4
2 | 50 | 155 | 23.8
3 | 55 | 210 | 26.2

-- window-across-batches
SELECT id, s, p FROM (SELECT id, sum(id) OVER (PARTITION BY id % 2 ORDER BY id ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING) AS s, lag(id, 2500) OVER (PARTITION BY id % 2 ORDER BY id) AS p FROM range(20000)) WHERE id % 4096 IN (0, 4095) OR id = 19999;
----
bigint | bigint | bigint
0 | 12 | NULL
4096 | 28672 | NULL
8192 | 57344 | 3192
12288 | 86016 | 7288
16384 | 114688 | 11384
4095 | 28665 | NULL
8191 | 57337 | 3191
12287 | 86009 | 7287
16383 | 114681 | 11383
19999 | 79984 | 14999

-- union-widen-numbers
SELECT a, b, c FROM VALUES (1Y, 2, 0.7F) AS t(a, b, c) UNION ALL SELECT a, b, c FROM VALUES (300S, 5000000000L, 0.7D) AS t(a, b, c) UNION ALL SELECT a, b, c FROM VALUES (70000, 3Y, 1.25) AS t(a, b, c);
----
int | bigint | double
1 | 2 | 0.699999988079071
300 | 5000000000 | 0.7
70000 | 3 | 1.25

SET ansi = false;

-- union-widen-legacy
SELECT a, b, c FROM VALUES (16777219, 5, DATE '2019-08-14') AS t(a, b, c) UNION ALL SELECT a, b, c FROM VALUES (0.5F, '007', '2020-1-2') AS t(a, b, c);
----
float | string | string
1.677722E7 | 5 | 2019-08-14
0.5 | 007 | 2020-1-2

SET ansi = true;

-- union-widen-string-fails
SELECT a FROM VALUES (5), (6) AS t(a) UNION ALL SELECT a FROM VALUES ('7'), ('total') AS t(a);
---- error CAST_INVALID_INPUT

SET ansi = false;

-- union-widen-pairwise
SELECT a FROM VALUES (3) AS t(a) UNION ALL SELECT a FROM VALUES (4.50) AS t(a) UNION ALL SELECT a FROM VALUES ('x') AS t(a) UNION ALL SELECT a FROM VALUES (6) AS t(a);
----
string
3.00
4.50
x
6

SET ansi = true;

SET timezone = America/Chicago;

-- union-widen-date-timestamp
SELECT a, b FROM VALUES (DATE '2022-07-04', DATE '2022-07-04') AS t(a, b) UNION ALL SELECT a, b FROM VALUES (TIMESTAMP '2022-01-04 06:30:00', TIMESTAMP_NTZ '2022-01-04 06:30:00') AS t(a, b);
----
timestamp | timestamp_ntz
2022-07-04 00:00:00 | 2022-07-04 00:00:00
2022-01-04 06:30:00 | 2022-01-04 06:30:00

SET ansi = false;

SET timezone = UTC;

-- union-widen-after-branch-arithmetic
SELECT v, v + 1 FROM (SELECT a + 1 AS v FROM VALUES (2147483646), (2147483647) AS t(a) UNION ALL SELECT a + 1 FROM VALUES (2147483647L) AS t(a));
----
bigint | bigint
2147483647 | 2147483648
-2147483648 | -2147483647
2147483648 | 2147483649

SET ansi = true;

-- union-widen-nested-types
SELECT array(a) AS l, named_struct('n', a, 's', 'p') AS r, map('k', a) AS m FROM VALUES (1), (2) AS t(a) UNION ALL SELECT array(b, NULL), named_struct('n', b, 's', NULL), map('k', b) FROM VALUES (5000000000L), (NULL) AS t(b);
----
array<bigint> | struct<n:bigint,s:string> | map<string,bigint>
[1] | {1, p} | {k -> 1}
[2] | {2, p} | {k -> 2}
[5000000000, null] | {5000000000, null} | {k -> 5000000000}
[null, null] | {null, null} | {k -> null}

-- union-incompatible-types-fails
SELECT a FROM VALUES (true) AS t(a) UNION ALL SELECT a FROM VALUES (DATE '2019-08-14') AS t(a);
---- error INCOMPATIBLE_COLUMN_TYPE

-- union-duplicate-column-names
SELECT id, id, id + 1 AS id FROM range(2) UNION ALL SELECT id + 10, id + 20, id + 30 FROM range(2);
----
bigint | bigint | bigint
0 | 0 | 1
1 | 1 | 2
10 | 20 | 30
11 | 21 | 31

-- union-branch-constants-filtered
SELECT src, tag, sum(id) FROM (SELECT 'web' AS src, 1 AS tag, id FROM range(4) UNION ALL SELECT 'shop', 2, id FROM range(5) UNION ALL SELECT 'post', NULL, id FROM range(6) UNION ALL SELECT 'web', 3, id FROM range(7)) WHERE src = 'post' OR tag <> 2 GROUP BY src, tag;
----
string | int | bigint
web | 1 | 6
web | 3 | 21
post | NULL | 15

-- union-distinct-inside-all
SELECT id % 2 FROM range(4) UNION ALL SELECT id FROM range(3) UNION SELECT id FROM range(2, 4) UNION ALL SELECT id % 2 FROM range(3);
----
bigint
0
1
2
3
0
1
0

-- union-empty-branches
SELECT 'rows' AS s, id AS n FROM range(5) WHERE id * id = 7 UNION ALL SELECT 'count', count(*) FROM range(5) WHERE id * id = 7 UNION ALL SELECT 'sum', sum(id) FROM range(0) UNION ALL SELECT 'grouped', count(*) FROM range(0) GROUP BY id UNION ALL SELECT 'last', id FROM range(2);
----
string | bigint
count | 0
sum | NULL
last | 0
last | 1

-- union-on-both-join-sides
SELECT l.k, l.s, r.s FROM (SELECT id AS k, 'l1' AS s FROM range(3) UNION ALL SELECT n, 'l2' FROM VALUES (2), (NULL) AS t(n)) AS l FULL JOIN (SELECT id AS k, 'r1' AS s FROM range(2, 4) UNION ALL SELECT id * 2, 'r2' FROM range(2)) AS r ON l.k = r.k;
----
bigint | string | string
NULL | l2 | NULL
0 | l1 | r2
1 | l1 | NULL
2 | l1 | r1
2 | l1 | r2
2 | l2 | r1
2 | l2 | r2
NULL | NULL | r1

-- union-guard-differs-by-branch
SELECT s, 12 div d FROM (SELECT 'a' AS s, id AS d FROM range(4) WHERE id > 0 UNION ALL SELECT 'b', id - 2 FROM range(4) WHERE id <> 2 UNION ALL SELECT regexp_replace(t, '[0-9]', ''), length(t) FROM VALUES ('c77'), ('') AS v(t) WHERE t <> '');
----
string | bigint
a | 12
a | 6
a | 4
b | -6
b | -12
b | 12
c | 4

-- union-no-columns-needed
SELECT count(*) FROM (SELECT id, 'a' FROM range(4097) UNION ALL SELECT id, 'b' FROM range(1) UNION ALL SELECT explode(array(id, id)), 'c' FROM range(10));
----
bigint
4118

-- union-130-branches
SELECT b % 7, count(*), count(DISTINCT b), sum(v) FROM (SELECT 0 AS b, id * 0 AS v FROM range(0) UNION ALL SELECT 1 AS b, id * 1 AS v FROM range(1) UNION ALL SELECT 2 AS b, id * 2 AS v FROM range(2) UNION ALL SELECT 3 AS b, id * 3 AS v FROM range(3) UNION ALL SELECT 4 AS b, id * 4 AS v FROM range(0) UNION ALL SELECT 5 AS b, id * 5 AS v FROM range(1) UNION ALL SELECT 6 AS b, id * 6 AS v FROM range(2) UNION ALL SELECT 7 AS b, id * 7 AS v FROM range(3) UNION ALL SELECT 8 AS b, id * 8 AS v FROM range(0) UNION ALL SELECT 9 AS b, id * 9 AS v FROM range(1) UNION ALL SELECT 10 AS b, id * 10 AS v FROM range(2) UNION ALL SELECT 11 AS b, id * 11 AS v FROM range(3) UNION ALL SELECT 12 AS b, id * 12 AS v FROM range(0) UNION ALL SELECT 13 AS b, id * 13 AS v FROM range(1) UNION ALL SELECT 14 AS b, id * 14 AS v FROM range(2) UNION ALL SELECT 15 AS b, id * 15 AS v FROM range(3) UNION ALL SELECT 16 AS b, id * 16 AS v FROM range(0) UNION ALL SELECT 17 AS b, id * 17 AS v FROM range(1) UNION ALL SELECT 18 AS b, id * 18 AS v FROM range(2) UNION ALL SELECT 19 AS b, id * 19 AS v FROM range(3) UNION ALL SELECT 20 AS b, id * 20 AS v FROM range(0) UNION ALL SELECT 21 AS b, id * 21 AS v FROM range(1) UNION ALL SELECT 22 AS b, id * 22 AS v FROM range(2) UNION ALL SELECT 23 AS b, id * 23 AS v FROM range(3) UNION ALL SELECT 24 AS b, id * 24 AS v FROM range(0) UNION ALL SELECT 25 AS b, id * 25 AS v FROM range(1) UNION ALL SELECT 26 AS b, id * 26 AS v FROM range(2) UNION ALL SELECT 27 AS b, id * 27 AS v FROM range(3) UNION ALL SELECT 28 AS b, id * 28 AS v FROM range(0) UNION ALL SELECT 29 AS b, id * 29 AS v FROM range(1) UNION ALL SELECT 30 AS b, id * 30 AS v FROM range(2) UNION ALL SELECT 31 AS b, id * 31 AS v FROM range(3) UNION ALL SELECT 32 AS b, id * 32 AS v FROM range(0) UNION ALL SELECT 33 AS b, id * 33 AS v FROM range(1) UNION ALL SELECT 34 AS b, id * 34 AS v FROM range(2) UNION ALL SELECT 35 AS b, id * 35 AS v FROM range(3) UNION ALL SELECT 36 AS b, id * 36 AS v FROM range(0) UNION ALL SELECT 37 AS b, id * 37 AS v FROM range(1) UNION ALL SELECT 38 AS b, id * 38 AS v FROM range(2) UNION ALL SELECT 39 AS b, id * 39 AS v FROM range(3) UNION ALL SELECT 40 AS b, id * 40 AS v FROM range(0) UNION ALL SELECT 41 AS b, id * 41 AS v FROM range(1) UNION ALL SELECT 42 AS b, id * 42 AS v FROM range(2) UNION ALL SELECT 43 AS b, id * 43 AS v FROM range(3) UNION ALL SELECT 44 AS b, id * 44 AS v FROM range(0) UNION ALL SELECT 45 AS b, id * 45 AS v FROM range(1) UNION ALL SELECT 46 AS b, id * 46 AS v FROM range(2) UNION ALL SELECT 47 AS b, id * 47 AS v FROM range(3) UNION ALL SELECT 48 AS b, id * 48 AS v FROM range(0) UNION ALL SELECT 49 AS b, id * 49 AS v FROM range(1) UNION ALL SELECT 50 AS b, id * 50 AS v FROM range(2) UNION ALL SELECT 51 AS b, id * 51 AS v FROM range(3) UNION ALL SELECT 52 AS b, id * 52 AS v FROM range(0) UNION ALL SELECT 53 AS b, id * 53 AS v FROM range(1) UNION ALL SELECT 54 AS b, id * 54 AS v FROM range(2) UNION ALL SELECT 55 AS b, id * 55 AS v FROM range(3) UNION ALL SELECT 56 AS b, id * 56 AS v FROM range(0) UNION ALL SELECT 57 AS b, id * 57 AS v FROM range(1) UNION ALL SELECT 58 AS b, id * 58 AS v FROM range(2) UNION ALL SELECT 59 AS b, id * 59 AS v FROM range(3) UNION ALL SELECT 60 AS b, id * 60 AS v FROM range(0) UNION ALL SELECT 61 AS b, id * 61 AS v FROM range(1) UNION ALL SELECT 62 AS b, id * 62 AS v FROM range(2) UNION ALL SELECT 63 AS b, id * 63 AS v FROM range(3) UNION ALL SELECT 64 AS b, id * 64 AS v FROM range(0) UNION ALL SELECT 65 AS b, id * 65 AS v FROM range(1) UNION ALL SELECT 66 AS b, id * 66 AS v FROM range(2) UNION ALL SELECT 67 AS b, id * 67 AS v FROM range(3) UNION ALL SELECT 68 AS b, id * 68 AS v FROM range(0) UNION ALL SELECT 69 AS b, id * 69 AS v FROM range(1) UNION ALL SELECT 70 AS b, id * 70 AS v FROM range(2) UNION ALL SELECT 71 AS b, id * 71 AS v FROM range(3) UNION ALL SELECT 72 AS b, id * 72 AS v FROM range(0) UNION ALL SELECT 73 AS b, id * 73 AS v FROM range(1) UNION ALL SELECT 74 AS b, id * 74 AS v FROM range(2) UNION ALL SELECT 75 AS b, id * 75 AS v FROM range(3) UNION ALL SELECT 76 AS b, id * 76 AS v FROM range(0) UNION ALL SELECT 77 AS b, id * 77 AS v FROM range(1) UNION ALL SELECT 78 AS b, id * 78 AS v FROM range(2) UNION ALL SELECT 79 AS b, id * 79 AS v FROM range(3) UNION ALL SELECT 80 AS b, id * 80 AS v FROM range(0) UNION ALL SELECT 81 AS b, id * 81 AS v FROM range(1) UNION ALL SELECT 82 AS b, id * 82 AS v FROM range(2) UNION ALL SELECT 83 AS b, id * 83 AS v FROM range(3) UNION ALL SELECT 84 AS b, id * 84 AS v FROM range(0) UNION ALL SELECT 85 AS b, id * 85 AS v FROM range(1) UNION ALL SELECT 86 AS b, id * 86 AS v FROM range(2) UNION ALL SELECT 87 AS b, id * 87 AS v FROM range(3) UNION ALL SELECT 88 AS b, id * 88 AS v FROM range(0) UNION ALL SELECT 89 AS b, id * 89 AS v FROM range(1) UNION ALL SELECT 90 AS b, id * 90 AS v FROM range(2) UNION ALL SELECT 91 AS b, id * 91 AS v FROM range(3) UNION ALL SELECT 92 AS b, id * 92 AS v FROM range(0) UNION ALL SELECT 93 AS b, id * 93 AS v FROM range(1) UNION ALL SELECT 94 AS b, id * 94 AS v FROM range(2) UNION ALL SELECT 95 AS b, id * 95 AS v FROM range(3) UNION ALL SELECT 96 AS b, id * 96 AS v FROM range(0) UNION ALL SELECT 97 AS b, id * 97 AS v FROM range(1) UNION ALL SELECT 98 AS b, id * 98 AS v FROM range(2) UNION ALL SELECT 99 AS b, id * 99 AS v FROM range(3) UNION ALL SELECT 100 AS b, id * 100 AS v FROM range(0) UNION ALL SELECT 101 AS b, id * 101 AS v FROM range(1) UNION ALL SELECT 102 AS b, id * 102 AS v FROM range(2) UNION ALL SELECT 103 AS b, id * 103 AS v FROM range(3) UNION ALL SELECT 104 AS b, id * 104 AS v FROM range(0) UNION ALL SELECT 105 AS b, id * 105 AS v FROM range(1) UNION ALL SELECT 106 AS b, id * 106 AS v FROM range(2) UNION ALL SELECT 107 AS b, id * 107 AS v FROM range(3) UNION ALL SELECT 108 AS b, id * 108 AS v FROM range(0) UNION ALL SELECT 109 AS b, id * 109 AS v FROM range(1) UNION ALL SELECT 110 AS b, id * 110 AS v FROM range(2) UNION ALL SELECT 111 AS b, id * 111 AS v FROM range(3) UNION ALL SELECT 112 AS b, id * 112 AS v FROM range(0) UNION ALL SELECT 113 AS b, id * 113 AS v FROM range(1) UNION ALL SELECT 114 AS b, id * 114 AS v FROM range(2) UNION ALL SELECT 115 AS b, id * 115 AS v FROM range(3) UNION ALL SELECT 116 AS b, id * 116 AS v FROM range(0) UNION ALL SELECT 117 AS b, id * 117 AS v FROM range(1) UNION ALL SELECT 118 AS b, id * 118 AS v FROM range(2) UNION ALL SELECT 119 AS b, id * 119 AS v FROM range(3) UNION ALL SELECT 120 AS b, id * 120 AS v FROM range(0) UNION ALL SELECT 121 AS b, id * 121 AS v FROM range(1) UNION ALL SELECT 122 AS b, id * 122 AS v FROM range(2) UNION ALL SELECT 123 AS b, id * 123 AS v FROM range(3) UNION ALL SELECT 124 AS b, id * 124 AS v FROM range(0) UNION ALL SELECT 125 AS b, id * 125 AS v FROM range(1) UNION ALL SELECT 126 AS b, id * 126 AS v FROM range(2) UNION ALL SELECT 127 AS b, id * 127 AS v FROM range(3) UNION ALL SELECT 128 AS b, id * 128 AS v FROM range(0) UNION ALL SELECT 129 AS b, id * 129 AS v FROM range(1)) GROUP BY 1;
----
int | bigint | bigint | bigint
1 | 28 | 14 | 1321
2 | 27 | 14 | 1070
3 | 30 | 15 | 1215
5 | 25 | 13 | 1004
6 | 27 | 14 | 1138
0 | 29 | 14 | 1295
4 | 27 | 13 | 1245

-- union-105-branches-widened
SELECT count(*), count(v), sum(v), min(v), max(v) FROM (SELECT v FROM VALUES (0Y) AS t(v) UNION ALL SELECT v FROM VALUES (1) AS t(v) UNION ALL SELECT v FROM VALUES (2.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (4000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (5Y) AS t(v) UNION ALL SELECT v FROM VALUES (6) AS t(v) UNION ALL SELECT v FROM VALUES (7.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (9000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (10Y) AS t(v) UNION ALL SELECT v FROM VALUES (11) AS t(v) UNION ALL SELECT v FROM VALUES (12.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (14000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (15Y) AS t(v) UNION ALL SELECT v FROM VALUES (16) AS t(v) UNION ALL SELECT v FROM VALUES (17.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (19000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (20Y) AS t(v) UNION ALL SELECT v FROM VALUES (21) AS t(v) UNION ALL SELECT v FROM VALUES (22.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (24000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (25Y) AS t(v) UNION ALL SELECT v FROM VALUES (26) AS t(v) UNION ALL SELECT v FROM VALUES (27.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (29000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (30Y) AS t(v) UNION ALL SELECT v FROM VALUES (31) AS t(v) UNION ALL SELECT v FROM VALUES (32.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (34000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (35Y) AS t(v) UNION ALL SELECT v FROM VALUES (36) AS t(v) UNION ALL SELECT v FROM VALUES (37.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (39000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (40Y) AS t(v) UNION ALL SELECT v FROM VALUES (41) AS t(v) UNION ALL SELECT v FROM VALUES (42.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (44000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (45Y) AS t(v) UNION ALL SELECT v FROM VALUES (46) AS t(v) UNION ALL SELECT v FROM VALUES (47.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (49000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (50Y) AS t(v) UNION ALL SELECT v FROM VALUES (51) AS t(v) UNION ALL SELECT v FROM VALUES (52.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (54000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (55Y) AS t(v) UNION ALL SELECT v FROM VALUES (56) AS t(v) UNION ALL SELECT v FROM VALUES (57.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (59000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (60Y) AS t(v) UNION ALL SELECT v FROM VALUES (61) AS t(v) UNION ALL SELECT v FROM VALUES (62.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (64000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (65Y) AS t(v) UNION ALL SELECT v FROM VALUES (66) AS t(v) UNION ALL SELECT v FROM VALUES (67.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (69000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (70Y) AS t(v) UNION ALL SELECT v FROM VALUES (71) AS t(v) UNION ALL SELECT v FROM VALUES (72.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (74000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (75Y) AS t(v) UNION ALL SELECT v FROM VALUES (76) AS t(v) UNION ALL SELECT v FROM VALUES (77.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (79000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (80Y) AS t(v) UNION ALL SELECT v FROM VALUES (81) AS t(v) UNION ALL SELECT v FROM VALUES (82.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (84000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (85Y) AS t(v) UNION ALL SELECT v FROM VALUES (86) AS t(v) UNION ALL SELECT v FROM VALUES (87.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (89000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (90Y) AS t(v) UNION ALL SELECT v FROM VALUES (91) AS t(v) UNION ALL SELECT v FROM VALUES (92.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (94000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (95Y) AS t(v) UNION ALL SELECT v FROM VALUES (96) AS t(v) UNION ALL SELECT v FROM VALUES (97.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (99000000000L) AS t(v) UNION ALL SELECT v FROM VALUES (100Y) AS t(v) UNION ALL SELECT v FROM VALUES (101) AS t(v) UNION ALL SELECT v FROM VALUES (102.25) AS t(v) UNION ALL SELECT v FROM VALUES (NULL) AS t(v) UNION ALL SELECT v FROM VALUES (104000000000L) AS t(v));
----
bigint | bigint | decimal(32,2) | decimal(22,2) | decimal(22,2)
105 | 84 | 1134000003218.25 | 0.00 | 104000000000.00

-- union-nested-12-deep
SELECT v * 2 + 12 AS v FROM (SELECT v * 2 + 11 AS v FROM (SELECT v * 2 + 10 AS v FROM (SELECT v * 2 + 9 AS v FROM (SELECT v * 2 + 8 AS v FROM (SELECT v * 2 + 7 AS v FROM (SELECT v * 2 + 6 AS v FROM (SELECT v * 2 + 5 AS v FROM (SELECT v * 2 + 4 AS v FROM (SELECT v * 2 + 3 AS v FROM (SELECT v * 2 + 2 AS v FROM (SELECT v * 2 + 1 AS v FROM (SELECT id AS v FROM range(2) UNION ALL SELECT id FROM range(1, 3)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(2, 4)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(3, 5)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(4, 6)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(5, 7)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(6, 8)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(7, 9)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(8, 10)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(9, 11)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(10, 12)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(11, 13)) WHERE v % 5 <> 4 UNION ALL SELECT id FROM range(12, 14)) WHERE v % 5 <> 4;
----
bigint
3058
1778
154
162
78
82
36
38

-- setop-intersect-all-counts
SELECT v FROM VALUES ('a'), ('a'), ('a'), ('b'), (NULL), (NULL), ('c') AS l(v) INTERSECT ALL SELECT v FROM VALUES ('a'), ('a'), ('b'), ('b'), (NULL), ('d') AS r(v);
----
string
a
a
b
NULL

-- setop-except-all-counts
SELECT v FROM VALUES ('a'), ('a'), ('a'), ('b'), (NULL), (NULL), ('c'), ('c') AS l(v) EXCEPT ALL SELECT v FROM VALUES ('a'), ('b'), ('b'), (NULL), ('d') AS r(v);
----
string
a
a
c
c
NULL

-- setop-intersect-binds-tighter
SELECT id FROM range(0, 3) UNION SELECT id FROM range(5, 9) INTERSECT SELECT id FROM range(7, 12) EXCEPT SELECT id FROM range(1, 2);
----
bigint
0
2
7
8

-- setop-distinct-after-widening
SELECT a, l FROM VALUES (2, array(1)), (3, array(1, NULL)) AS t(a, l) UNION SELECT a, l FROM VALUES (2.00, array(1L)), (3.00, array(1L, NULL)), (2.01, array(1L)) AS t(a, l);
----
decimal(12,2) | array<bigint>
2.00 | [1]
3.00 | [1, null]
2.01 | [1]

-- aggregate-result-widths
SELECT sum(y), avg(y), sum(i), avg(l), try_sum(l), sum(f), max(y) FROM VALUES (127Y, 2147483647, 9223372036854775807L, 16777216F), (127Y, 2147483647, 9223372036854775807L, 1F) AS t(y, i, l, f);
----
bigint | double | bigint | double | bigint | double | tinyint
254 | 127.0 | 4294967294 | 9.223372036854776E18 | NULL | 1.6777217E7 | 127

-- aggregate-several-distincts
SELECT g, count(DISTINCT a), count(DISTINCT b), count(DISTINCT a, b), count(a, b), sum(DISTINCT a), count(DISTINCT a) FILTER (WHERE b = 'y'), sum(a) FROM VALUES (1, 5, 'x'), (1, 5, 'y'), (1, 5, 'y'), (1, 6, NULL), (1, NULL, 'z'), (2, NULL, NULL) AS t(g, a, b) GROUP BY g;
----
int | bigint | bigint | bigint | bigint | bigint | bigint | bigint
1 | 2 | 3 | 2 | 3 | 11 | 1 | 21
2 | 0 | 0 | 0 | 0 | NULL | 0 | NULL

-- aggregate-max-by-nulls
SELECT g, max_by(s, o), min_by(s, o), max(named_struct('o', o, 's', s)), min(array(o, g)) FROM VALUES (1, 'p', 3), (1, NULL, 8), (1, 'r', NULL), (2, 's', NULL) AS t(g, s, o) GROUP BY g;
----
int | string | string | struct<o:int,s:string> | array<int>
1 | NULL | p | {8, null} | [null, 1]
2 | NULL | NULL | {null, s} | [null, 2]

-- aggregate-rollup-real-nulls
SELECT a, b, grouping(a), grouping(b), grouping_id(), sum(v), count(a), max(b) FROM VALUES ('n', 1, 1), ('n', NULL, 2), (NULL, 1, 4), (NULL, NULL, 8) AS t(a, b, v) GROUP BY ROLLUP(a, b);
----
string | int | tinyint | tinyint | bigint | bigint | bigint | int
n | 1 | 0 | 0 | 0 | 1 | 1 | 1
n | NULL | 0 | 1 | 1 | 3 | 2 | 1
NULL | NULL | 1 | 1 | 3 | 15 | 2 | 1
n | NULL | 0 | 0 | 0 | 2 | 1 | NULL
NULL | 1 | 0 | 0 | 0 | 4 | 0 | 1
NULL | NULL | 0 | 1 | 1 | 12 | 0 | 1
NULL | NULL | 0 | 0 | 0 | 8 | 0 | NULL

-- aggregate-cube-having-distinct
SELECT id % 2 AS a, id % 3 AS b, count(DISTINCT id % 4), grouping_id() FROM range(14) GROUP BY CUBE(id % 2, id % 3) HAVING count(*) > 2;
----
bigint | bigint | bigint | bigint
0 | 0 | 2 | 0
1 | 1 | 2 | 0
0 | NULL | 2 | 1
NULL | 0 | 4 | 2
NULL | NULL | 4 | 3
1 | NULL | 2 | 1
NULL | 1 | 4 | 2
NULL | 2 | 4 | 2

-- aggregate-grouping-sets-repeated
SELECT * FROM (SELECT a, b, sum(v) AS s FROM VALUES ('n', 1, 1), ('n', 2, 2), ('m', 1, 4) AS t(a, b, v) GROUP BY GROUPING SETS ((a), (a), (b, a), ())) WHERE b = 1 OR a = 'n';
----
string | int | bigint
n | 1 | 1
n | 2 | 2
m | 1 | 4
n | NULL | 3
n | NULL | 3

-- aggregate-alias-shadowed-by-column
SELECT v % 2 AS v, count(*) FROM VALUES (1), (3), (3), (4) AS t(v) GROUP BY v, v;
----
int | bigint
1 | 1
1 | 2
0 | 1

-- join-null-safe-mixed-with-equals
SELECT a, b FROM (VALUES (1, NULL, 'l1'), (NULL, 2, 'l2'), (1, 2, 'l3')) AS l(x, y, a) FULL JOIN (VALUES (1, NULL, 'r1'), (NULL, 2, 'r2'), (1, 2, 'r3')) AS r(x, y, b) ON l.x = r.x AND l.y IS NOT DISTINCT FROM r.y;
----
string | string
l2 | NULL
NULL | r2
l1 | r1
l3 | r3

-- join-semi-keeps-left-duplicates
SELECT k, v FROM (VALUES (1, 5), (1, 5), (1, 50), (NULL, 5)) AS l(k, v) LEFT SEMI JOIN (VALUES (1, 1), (1, 10), (1, 20), (NULL, 10)) AS r(j, w) ON k = j AND v < w;
----
int | int
1 | 5
1 | 5

-- join-full-residual-is-null
SELECT k, v, j, w FROM (VALUES (1, 5), (2, NULL), (3, 5), (3, 50)) AS l(k, v) FULL JOIN (VALUES (1, NULL), (2, 9), (3, 9), (3, 1)) AS r(j, w) ON k = j AND v < w;
----
int | int | int | int
1 | 5 | NULL | NULL
NULL | NULL | 1 | NULL
2 | NULL | NULL | NULL
NULL | NULL | 2 | 9
3 | 5 | 3 | 9
3 | 50 | NULL | NULL
NULL | NULL | 3 | 1

-- join-left-condition-on-left-side
SELECT l.id, r.c, coalesce(r.c, 'none') FROM range(5) AS l LEFT JOIN (SELECT id, 'hit' AS c FROM range(4)) AS r ON l.id = r.id AND l.id % 2 = 1;
----
bigint | string | string
0 | NULL | none
1 | hit | hit
2 | NULL | none
3 | hit | hit
4 | NULL | none

-- join-using-full-merges-key
SELECT *, l.k, r.k FROM (VALUES ('p', 1), ('q', 2)) AS l(a, k) FULL JOIN (VALUES (2L, 'x'), (3L, 'y')) AS r(k, b) USING (k);
----
bigint | string | string | int | bigint
1 | p | NULL | 1 | NULL
2 | q | x | 2 | 2
3 | NULL | y | NULL | 3

-- join-range-condition-and-empty-side
SELECT p.id, lo, e.id FROM range(5) AS p LEFT JOIN (VALUES (1, 2), (2, 3), (NULL, 9)) AS b(lo, hi) ON p.id BETWEEN lo AND hi LEFT JOIN (SELECT id FROM range(5) WHERE id * id = 7) AS e ON e.id = p.id;
----
bigint | int | bigint
0 | NULL | NULL
1 | 1 | NULL
2 | 1 | NULL
2 | 2 | NULL
3 | 2 | NULL
4 | NULL | NULL

-- join-struct-keys-with-nulls
SELECT a, b FROM (VALUES (named_struct('x', 1, 'y', CAST(NULL AS INT)), 'l1'), (named_struct('x', 1, 'y', 2), 'l2'), (NULL, 'l3')) AS l(k, a) JOIN (VALUES (named_struct('x', 1, 'y', CAST(NULL AS INT)), 'r1'), (NULL, 'r2')) AS r(k, b) ON l.k = r.k;
----
string | string
l1 | r1

-- subquery-count-of-no-rows
WITH p(k) AS (VALUES (1), (2), (3), (NULL)), c(k, v) AS (VALUES (1, 4), (1, 6), (2, NULL), (NULL, 9)) SELECT k, (SELECT count(*) FROM c WHERE c.k = p.k), (SELECT count(v) + 10 FROM c WHERE c.k = p.k), (SELECT sum(v) FROM c WHERE c.k = p.k) FROM p;
----
int | bigint | bigint | bigint
1 | 2 | 12 | 10
2 | 1 | 10 | NULL
3 | 0 | 10 | NULL
NULL | 0 | 10 | NULL

-- subquery-count-zero-in-filter
SELECT k FROM VALUES (1), (2), (2), (NULL) AS p(k) WHERE (SELECT count(*) FROM VALUES (1), (NULL) AS c(j) WHERE j = k) = 0;
----
int
2
2
NULL

-- subquery-in-count-under-or
WITH p(k, n) AS (VALUES (1, 2), (1, 3), (2, 0), (3, 1), (4, 99)), c(k) AS (VALUES (1), (1)) SELECT k, n FROM p WHERE n IN (SELECT count(*) FROM c WHERE c.k = p.k) OR n > 50;
----
int | int
1 | 2
2 | 0
4 | 99

-- subquery-inequality-correlation
WITH t(v) AS (VALUES (3), (3), (5), (8), (NULL)) SELECT v, (SELECT count(*) FROM t AS i WHERE i.v < o.v), (SELECT min(i.v) FROM t AS i WHERE i.v > o.v) FROM t AS o;
----
int | bigint | int
3 | 0 | 5
3 | 0 | 5
5 | 2 | 8
8 | 3 | NULL
NULL | 0 | NULL

-- subquery-scalar-empty-and-top-one
WITH p(k) AS (VALUES (1), (2)), c(k, v) AS (VALUES (1, 4), (1, 6)) SELECT k, (SELECT id FROM range(5) WHERE id * id = 7), (SELECT v FROM c WHERE c.k = p.k ORDER BY v DESC LIMIT 1) FROM p;
----
int | bigint | int
1 | NULL | 6
2 | NULL | NULL

-- subquery-scalar-many-rows-fails
SELECT k, (SELECT v FROM VALUES (1, 4), (2, 5), (2, 6) AS c(j, v) WHERE j = k) FROM VALUES (1), (2) AS p(k);
---- error SCALAR_SUBQUERY_TOO_MANY_ROWS

SET ansi = false;

-- nested-array-index
SELECT i, a[i], get(a, i), element_at(a, nullif(i, 0)) FROM (VALUES (array('p', NULL, 'r'))) AS t(a) CROSS JOIN (VALUES (0), (1), (3), (4), (-1), (-4), (NULL)) AS n(i);
----
int | string | string | string
0 | p | p | NULL
1 | NULL | NULL | p
3 | NULL | NULL | r
4 | NULL | NULL | NULL
-1 | NULL | NULL | r
-4 | NULL | NULL | NULL
NULL | NULL | NULL | NULL

SET ansi = true;

-- nested-array-index-fails
SELECT a[i] FROM VALUES (array(7, 8), 1), (array(7, 8), 2) AS t(a, i);
---- error INVALID_ARRAY_INDEX

SET ansi = false;

-- nested-element-zero-fails
SELECT element_at(a, i) FROM VALUES (array(7, 8), 1), (array(7, 8), 0) AS t(a, i);
---- error INVALID_INDEX_OF_ZERO

SET ansi = true;

-- nested-guarded-element
SELECT a, CASE WHEN size(a) = 0 THEN -1 ELSE element_at(a, size(a)) END, size(a) > 1 AND a[1] = 8, try_element_at(a, 2), size(a) FROM VALUES (array(7, 8)), (array(7)), (array()), (NULL) AS t(a);
----
array<int> | int | boolean | int | int
[7, 8] | 8 | true | 8 | 2
[7] | 7 | false | NULL | 1
[] | -1 | false | NULL | 0
NULL | NULL | NULL | NULL | NULL

-- nested-array-set-order
SELECT array_distinct(a), array_union(a, b), array_intersect(a, b), array_except(a, b), sort_array(a), array_sort(a), sort_array(a, false) FROM VALUES (array(9, NULL, 2, 9, NULL, 5), array(5, 1, NULL, 9)), (array(3, 3, NULL), array()), (array(3), NULL) AS t(a, b);
----
array<int> | array<int> | array<int> | array<int> | array<int> | array<int> | array<int>
[9, null, 2, 5] | [9, null, 2, 5, 1] | [9, null, 5] | [2] | [null, null, 2, 5, 9, 9] | [2, 5, 9, 9, null, null] | [9, 9, 5, 2, null, null]
[3, null] | [3, null] | [] | [3, null] | [null, 3, 3] | [3, 3, null] | [3, 3, null]
[3] | NULL | NULL | NULL | [3] | [3] | [3]

-- nested-null-inner-arrays
SELECT flatten(array(a, b)), concat(a, b), arrays_zip(a, b), array_append(a, b[0]), array_compact(a) FROM VALUES (array(1, NULL), array(3)), (array(1), NULL), (NULL, array(3)) AS t(a, b);
----
array<int> | array<int> | array<struct<a:int,b:int>> | array<int> | array<int>
[1, null, 3] | [1, null, 3] | [{1, 3}, {null, null}] | [1, null, 3] | [1]
NULL | NULL | NULL | [1, null] | [1]
NULL | NULL | NULL | NULL | NULL

-- nested-map-lookup
SELECT m[k], element_at(m, k), map_contains_key(m, k), map_keys(m), map_values(m), map_from_arrays(map_keys(m), map_values(m)) FROM VALUES (map('z', 1, 'a', NULL), 'z'), (map('z', 1, 'a', NULL), 'a'), (map('z', 1), 'absent'), (map('z', 1), NULL), (NULL, 'z') AS t(m, k);
----
int | int | boolean | array<string> | array<int> | map<string,int>
1 | 1 | true | [z, a] | [1, null] | {z -> 1, a -> null}
NULL | NULL | true | [z, a] | [1, null] | {z -> 1, a -> null}
NULL | NULL | false | [z] | [1] | {z -> 1}
NULL | NULL | NULL | [z] | [1] | {z -> 1}
NULL | NULL | NULL | NULL | NULL | NULL

SET ansi = false;

-- nested-map-duplicate-key-fails
SELECT map_from_arrays(k, v) FROM VALUES (array('p', 'q'), array(1, 2)), (array('p', 'p'), array(1, 2)) AS t(k, v);
---- error DUPLICATED_MAP_KEY

-- nested-map-null-key-fails
SELECT map(k, v) FROM VALUES ('p', 1), (NULL, 2) AS t(k, v);
---- error NULL_MAP_KEY

SET ansi = true;

-- nested-compare-with-nulls
SELECT k, a = b, a < b, a <=> b, named_struct('v', a[0]) = named_struct('v', b[0]) FROM VALUES (1, array(NULL, 2), array(NULL, 2)), (2, array(NULL), array(-9)), (3, array(1), array(1, NULL)), (4, array(2), array(1, 9)), (5, NULL, array(1)) AS t(k, a, b);
----
int | boolean | boolean | boolean | boolean
1 | true | false | true | true
2 | false | true | false | false
3 | false | true | false | true
4 | false | false | false | false
5 | NULL | NULL | false | false
