SELECT x, y, x = y, x != y, x <=> y, x < y, x <= y, x > y, x >= y
FROM VALUES (0D, -0D), (1D, 2D), (double('nan'), double('nan')), (double('nan'), double('inf')), (1D, NULL), (NULL, NULL) t(x, y);
----
double | double | boolean | boolean | boolean | boolean | boolean | boolean | boolean
0.0 | -0.0 | true | false | true | false | true | false | true
1.0 | 2.0 | false | true | false | true | true | false | false
NaN | NaN | true | false | true | false | true | false | true
NaN | Infinity | false | true | false | false | false | true | true
1.0 | NULL | NULL | NULL | false | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | true | NULL | NULL | NULL | NULL

SELECT x, y, x = y, x <> y, x <=> y, x < y, x >= y
FROM VALUES ('', ''), ('a', 'ab'), ('ab', 'bb'), ('é', 'z'), ('abc', 'abc'), (NULL, '') t(x, y);
----
string | string | boolean | boolean | boolean | boolean | boolean
"" | "" | true | false | true | false | true
a | ab | false | true | false | true | false
ab | bb | false | true | false | true | false
é | z | false | true | false | false | true
abc | abc | true | false | true | false | true
NULL | "" | NULL | NULL | false | NULL | NULL

SELECT false < true, x'01' < x'FF', DATE '2020-01-01' = TIMESTAMP '2020-01-01', INTERVAL 1 DAY = INTERVAL 24 HOUR,
  NULL = NULL, NULL <=> NULL, equal_null(1, NULL), 16777217 = 16777216F;
----
boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean
true | true | true | true | NULL | true | false | false

SELECT array(1, NULL) = array(1L, NULL), array(1) < array(1, 0), struct(1 AS a) = struct(1 AS b), (1, NULL) < (1, 0);
----
boolean | boolean | boolean | boolean
true | true | true | true

SELECT array(1) = array(1.0);
---- error DATATYPE_MISMATCH

SELECT map(1, 1) = map(1, 1);
---- error DATATYPE_MISMATCH

SELECT 1 = true;
---- error DATATYPE_MISMATCH

-- A constant takes the column's type only where that changes no answer.
SELECT x, x < 2, x = 1.005, x < 1.005, x >= 1.005, 1.005 < x, -1.005 >= x, x = 1.000, x < 100000
FROM VALUES (1.00), (1.01), (-1.00), (-1.01) t(x);
----
decimal(3,2) | boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean
1.00 | true | false | true | false | false | false | true | true
1.01 | true | false | false | true | true | false | false | true
-1.00 | true | false | true | false | false | false | false | true
-1.01 | true | false | true | false | false | true | false | true

SELECT x, x > 1.5, x <= -1.5, x = 1.0, x = 1.5, x < 1000, x = 257, x IN (1, 257), x IN (1.0, NULL)
FROM VALUES (1Y), (2Y), (-1Y), (-2Y) t(x);
----
tinyint | boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean
1 | false | false | true | false | true | false | true | true
2 | true | false | false | false | true | false | false | NULL
-1 | false | false | false | false | true | false | false | NULL
-2 | false | true | false | false | true | false | false | NULL

-- Here the common type has no room for the places.
SELECT x = 1.1, x < 1.1, x IN (1.1, 5) FROM VALUES (CAST(1 AS DECIMAL(38, 0))) t(x);
----
boolean | boolean | boolean
true | false | true

SELECT '1' = 1, '1.5' = 1.5, '1.1' = 1.1F, 'true' = true, 'a' = x'61', DATE '2020-01-01' = '2020-01-01 10:00:00';
----
boolean | boolean | boolean | boolean | boolean | boolean
true | true | false | true | true | true

SELECT '1.5' = 1;
---- error CAST_INVALID_INPUT

SELECT x, x BETWEEN 1 AND 2.5, x BETWEEN NULL AND 2, x NOT BETWEEN 2 AND 1 FROM VALUES (0), (1), (3), (NULL) t(x);
----
int | boolean | boolean | boolean
0 | false | NULL | true
1 | true | NULL | true
3 | false | false | true
NULL | NULL | NULL | NULL

SELECT x, x IN (1, 2), x IN (1, NULL), x NOT IN (y, 2), 1 IN (x, y) FROM VALUES (1, 1), (2, NULL), (3, 1), (NULL, 0) t(x, y);
----
int | boolean | boolean | boolean | boolean
1 | true | true | false | true
2 | true | NULL | false | NULL
3 | false | NULL | true | true
NULL | NULL | NULL | NULL | NULL

SELECT (1, 2) IN ((1, 2), (1, NULL)), (1, NULL) IN ((1, 2)), 0D IN (-0D), double('nan') IN (double('nan'));
----
boolean | boolean | boolean | boolean
true | false | true | true

SELECT 1 IN (true);
---- error DATATYPE_MISMATCH

-- An item is not computed once one before it matches.
SELECT id IN (0, 1 div id) FROM range(3);
----
boolean
true
true
false

-- Long lists, of each kind of set.
SELECT count_if(id IN (3, 1, 4, 15, 9, 26, 5, 35, 89, 2999, -1)),
  count_if(id * 1000003 IN (0, 1000003, 2000006, 5, 6, 7, 8, 9, -9223372036854775808, 9223372036854775807)),
  count_if(string(id) IN ('1', '22', '333', '4444', '', 'a', 'b', 'c', '07', '2999')),
  count_if(-double(id) IN (0, -1, -2, -3, -4, -5, -6, -7, -8.5, double('nan'))),
  count_if(CAST(id AS DECIMAL(30, 2)) IN (1, 2, 3, 4, 5, 6, 7, 8, 9.5, 10)),
  count_if(array(id) IN (array(9), array(8), array(7), array(6), array(5), array(4), array(3), array(2), array(1, 1))),
  count(id IN (1, 2, 3, 4, 5, 6, 7, 8, 9, NULL, id div 2 + 100))
FROM range(3000);
----
bigint | bigint | bigint | bigint | bigint | bigint | bigint
10 | 3 | 4 | 8 | 9 | 8 | 11

SELECT count_if(id < 1000), count_if(int(id) >= 2990), count_if(smallint(id) != 5S), count_if(id / 2 <= id % 100),
  count_if(nullif(id % 3, 0) <=> nullif(id % 2, 0)), count_if(string(id) > '5')
FROM range(3000);
----
bigint | bigint | bigint | bigint | bigint | bigint
1000 | 10 | 2999 | 100 | 1000 | 554

SELECT greatest(x, y, 0), least(x, y), greatest(string(x), string(y)), least(x, 1.5)
FROM VALUES (1, 2), (-1, NULL), (NULL, 3), (NULL, NULL) t(x, y);
----
int | int | string | decimal(11,1)
2 | 1 | 2 | 1.0
0 | -1 | -1 | -1.0
3 | 3 | 3 | 1.5
0 | NULL | NULL | 1.5

SELECT greatest(1D, double('nan')), greatest(-0D, 0D), least(NULL, NULL), greatest(array(1), array(2)), least(1Y, 2S);
----
double | double | void | array<int> | smallint
NaN | -0.0 | NULL | [2] | 1

SELECT sum(greatest(id, 3000 - id)), sum(least(nullif(id % 5, 0), nullif(id % 3, 0))) FROM range(3000);
----
bigint | bigint
6750000 | 4800

SELECT greatest(1, '2');
---- error DATATYPE_MISMATCH

SET ansi = false;

SELECT '1.5' = 1, '1.5' = 1.5, '1.1' = 1.1F, 'a' < 1, 1 = true, 2 = true, 0.0 <=> false, 16777217 = 16777216F, 1 IN ('1.0', 2);
----
boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean
true | true | true | NULL | true | false | true | true | false

SELECT 1 < true;
---- error DATATYPE_MISMATCH

-- Branches that differ only in their lists share a kernel.
SELECT id FROM range(20) WHERE id IN (1, 30, 31, 32, 33, 34, 35, 36, 37)
UNION ALL SELECT id FROM range(20) WHERE id IN (2, 3, 30, 31, 32, 33, 34, 35, 36, 37);
----
bigint
1
2
3

SET ansi = true;

SET timezone = UTC;

SELECT 'true' AND 'false';
---- error DATATYPE_MISMATCH

SELECT 'true' AND true AND 'false';
----
boolean
false
