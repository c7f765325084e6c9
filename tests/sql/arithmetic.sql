-- The types of results.
SELECT 1Y + 1Y, 1Y + 1S, 1 * 1L, 1F + 1F, 1F + 1, 1 - 1D, 1 / 2, 1F / 2F, 7Y div 2Y, 7Y % 2S, 1F + 1.5;
----
tinyint | smallint | bigint | float | double | double | double | double | bigint | smallint | double
2 | 2 | 1 | 2.0 | 2.0 | 0.0 | 0.5 | 0.5 | 3 | 1 | 2.5

SELECT NULL + NULL, -NULL, NULL div NULL, NULL + 1, NULL * 1.5, NULL / 1.5, 1.5 / NULL, pmod(NULL, 1F);
----
double | double | bigint | int | decimal(5,2) | double | decimal(8,6) | float
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT '4' + 1, '4' + 1.5, '4' / 2, '4' div 3, '4' % 3Y, -'1', abs('-1'), +'1';
----
bigint | double | double | bigint | bigint | double | double | double
5 | 5.5 | 2.0 | 1 | 1 | -1.0 | 1.0 | 1.0

SELECT '1' + '1';
---- error DATATYPE_MISMATCH

SELECT '1.5' + 1;
---- error CAST_INVALID_INPUT

SELECT true + 1;
---- error DATATYPE_MISMATCH

SELECT 1F div 1;
---- error DATATYPE_MISMATCH

SELECT -true;
---- error DATATYPE_MISMATCH

-- Division and its remainders.
SELECT x, y, x div y, x % y, pmod(x, y), x / y
FROM VALUES (7, 3), (-7, 3), (7, -3), (-7, -3), (-2147483648, -1), (-1, -2147483648), (NULL, 0), (1, NULL) t(x, y);
----
int | int | bigint | int | int | double
7 | 3 | 2 | 1 | 1 | 2.3333333333333335
-7 | 3 | -2 | -1 | 2 | -2.3333333333333335
7 | -3 | -2 | 1 | 1 | -2.3333333333333335
-7 | -3 | 2 | -1 | -1 | 2.3333333333333335
-2147483648 | -1 | 2147483648 | 0 | 0 | 2.147483648E9
-1 | -2147483648 | 0 | -1 | 2147483647 | 4.6566128730773926E-10
NULL | 0 | NULL | NULL | NULL | NULL
1 | NULL | NULL | NULL | NULL | NULL

SELECT x, y, x % y, pmod(x, y)
FROM VALUES (7.5D, 2D), (-7.5D, 2D), (-7.5D, -2D), (-4D, 2D), (1e300D, 7D), (1D, double('inf')), (double('inf'), 1D) t(x, y);
----
double | double | double | double
7.5 | 2.0 | 1.5 | 1.5
-7.5 | 2.0 | -1.5 | 0.5
-7.5 | -2.0 | -1.5 | -1.5
-4.0 | 2.0 | -0.0 | -0.0
1.0E300 | 7.0 | 1.0 | 1.0
1.0 | Infinity | 1.0 | 1.0
Infinity | 1.0 | NaN | NaN

SELECT 1 / id FROM range(1);
---- error DIVIDE_BY_ZERO

SELECT 1 div id FROM range(1);
---- error DIVIDE_BY_ZERO

SELECT 1D % id FROM range(1);
---- error REMAINDER_BY_ZERO

SELECT pmod(1.5, id) FROM range(1);
---- error REMAINDER_BY_ZERO

-- Overflow.
SELECT x + 1Y FROM VALUES (127Y) t(x);
---- error BINARY_ARITHMETIC_OVERFLOW

SELECT x * x FROM VALUES (46341) t(x);
---- error ARITHMETIC_OVERFLOW

SELECT -9223372036854775807 - id FROM range(3);
---- error ARITHMETIC_OVERFLOW

SELECT x div -1 FROM VALUES (-9223372036854775808L) t(x);
---- error ARITHMETIC_OVERFLOW

SELECT abs(x) FROM VALUES (-32768S) t(x);
---- error ARITHMETIC_OVERFLOW

SELECT -x FROM VALUES (-2147483648) t(x);
---- error ARITHMETIC_OVERFLOW

SELECT try_add(x, 1), try_subtract(-2, x), try_multiply(x, 2), try_divide(1, x), try_mod(1, x)
FROM VALUES (0), (2147483647), (NULL) t(x);
----
int | int | int | double | int
1 | -2 | 0 | NULL | NULL
NULL | NULL | NULL | 4.656612875245797E-10 | 1
NULL | NULL | NULL | NULL | NULL

SELECT try_add(s, 1), try_divide(1, s), try_multiply(s, 1.5) FROM VALUES ('2'), ('a') t(s);
----
bigint | double | double
3 | 0.5 | 3.0
NULL | NULL | NULL

SELECT try_add(1 / id, 1) FROM range(1);
---- error DIVIDE_BY_ZERO

-- Whole tiles, in which only rows that are filtered out or NULL would fail.
SELECT sum(id * 92233720368547758 div 1000), sum(100 div (id - 150)), count(1D / (id - 150)) FROM range(3000) WHERE id <= 100;
----
bigint | bigint | bigint
465780287861166128 | -52 | 101

SELECT sum(id % 7), sum(pmod(id - 1500, 7)), sum((id - 1500) div 7), sum(int(id) % 10), sum(abs(1500 - id)) FROM range(3000);
----
bigint | bigint | bigint | bigint | bigint
8994 | 9000 | -214 | 13500 | 2250000

SELECT count(try_multiply(id, 4611686018427388)), count(try_add(int(id), 2147482000)), count(try_divide(1, id % 3))
FROM range(3000);
----
bigint | bigint | bigint
2000 | 1648 | 2000

SELECT max(id * 4611686018427388) FROM range(3000);
---- error ARITHMETIC_OVERFLOW

SET ansi = false;

SELECT 127Y + 1Y, 127S * 1000S, 2147483647 + 1, -9223372036854775808L div -1, abs(-128Y), -(-2147483648), 1F + 1L;
----
tinyint | smallint | int | bigint | tinyint | int | float
-128 | -4072 | -2147483648 | -9223372036854775808 | -128 | -2147483648 | 2.0

SELECT 1 / id, 1 div id, 1 % id, pmod(1D, id), 1.5 / id FROM range(2);
----
double | bigint | bigint | double | decimal(23,22)
NULL | NULL | NULL | NULL | NULL
1.0 | 1 | 0 | 0.0 | 1.5000000000000000000000

SELECT '1' + '1', '4' % 3, 'a' * 2, '1' + NULL;
----
double | double | double | double
2.0 | 1.0 | NULL | NULL

SELECT '4' div 2;
---- error DATATYPE_MISMATCH

SELECT sum(int(id) * 2000000), sum(tinyint(id) + 100Y) FROM range(3000);
----
bigint | bigint
724892987904 | -6108

-- Beside a date or a string, the try_ functions forgive the casts and operators in their operands too.
SET ansi = true;

SELECT try_add(DATE '2020-01-01', int(s)), try_subtract(date(s), 1), try_multiply('2', 6 / n + 1)
FROM VALUES ('a', 0), ('2024', 3) t(s, n);
----
date | date | double
NULL | NULL | NULL
2025-07-17 | 2023-12-31 | 6.0
