SELECT a + b, count(*)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY b + a;
----
int | bigint
11 | 1
21 | 1
7 | 1
NULL | 2

SELECT a % 2 AS odd, sum(b)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY odd;
----
int | bigint
1 | 30
0 | 5
NULL | 7

SELECT s, a > 1, max(b)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY 2, 1;
----
string | boolean | int
x | false | 10
y | false | 20
x | true | 5
y | true | NULL
NULL | NULL | 7

SELECT s, 7, sum(b) + 1
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY ALL;
----
string | int | bigint
x | 7 | 16
y | 7 | 21
NULL | 7 | 8

SELECT 7, count(*) FROM range(0) GROUP BY ALL;
----
int | bigint

SELECT 1 AS digits, round(avg(b), 1)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY digits;
----
int | double
1 | 10.5

SELECT 1 FROM range(0) HAVING true;
----
int
1

-- In HAVING a key or an aggregate is read over the input, and anything else over the select list.
SELECT a + 10 AS a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a HAVING a = 1;
----
int
11

SELECT a + 10 AS a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a + 10 HAVING a + 10 = 11;
----
int
11

SELECT a + 10 AS a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a + 10 HAVING a = 11;
----
int
11

SELECT sum(b) AS b
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a HAVING b > 6;
----
bigint
30
7

SELECT a
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a HAVING max(b) - 5;
----
int
1
NULL

SELECT count(*)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY a + 1 ORDER BY a + 1;
---- ordered
bigint
1
2
1
1

SELECT s
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY s ORDER BY max(b) DESC;
---- ordered
string
y
x
NULL

-- Grouping sets.
SELECT a, s, grouping(a), grouping_id(), sum(a), count(s)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY CUBE (a, s);
----
int | string | tinyint | bigint | bigint | bigint
1 | x | 0 | 0 | 1 | 1
1 | y | 0 | 0 | 1 | 1
2 | x | 0 | 0 | 2 | 1
3 | y | 0 | 0 | 3 | 1
1 | NULL | 0 | 1 | 2 | 2
NULL | x | 1 | 2 | 3 | 2
NULL | NULL | 1 | 3 | 7 | 4
NULL | y | 1 | 2 | 4 | 2
2 | NULL | 0 | 1 | 2 | 1
NULL | NULL | 0 | 0 | NULL | 0
NULL | NULL | 0 | 1 | NULL | 0
NULL | NULL | 1 | 2 | NULL | 0
3 | NULL | 0 | 1 | 3 | 1

SELECT a + 1, s, sum(b) FILTER (WHERE a > 1)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY s, ROLLUP (a + 1);
----
int | string | bigint
2 | x | NULL
2 | y | NULL
3 | x | 5
4 | y | NULL
NULL | x | 5
NULL | y | NULL
NULL | NULL | NULL
NULL | NULL | NULL

SELECT s, count(*)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY GROUPING SETS ((s), (s), ());
----
string | bigint
x | 2
x | 2
y | 2
y | 2
NULL | 5
NULL | 1
NULL | 1

SELECT 'all' AS k, count(*)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY ROLLUP (k);
----
string | bigint
all | 5
NULL | 5

SELECT s, sum(b)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY ROLLUP (s) HAVING grouping(s) = 1 OR s IS NULL;
----
string | bigint
NULL | 42
NULL | 7

SELECT s, sum(b)
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY s WITH ROLLUP ORDER BY grouping(s), s;
---- ordered
string | bigint
NULL | 7
x | 15
y | 20
NULL | 42

SELECT count(*) FROM range(0) GROUP BY ROLLUP (id);
----
bigint

SELECT s, rank() OVER (PARTITION BY grouping(s) ORDER BY sum(b))
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY ROLLUP (s);
----
string | int
NULL | 1
x | 2
y | 3
NULL | 1

-- Coarser sets are grouped from finer ones.
CREATE OR REPLACE TEMP VIEW cubed AS
SELECT nullif(id % 2, 1) AS a, string(id % 3) AS b, id % 6 div 4 AS c, nullif(id, 5) AS v FROM range(13);

SELECT a, b, c, grouping_id(), count(*), sum(v), avg(v), min(b), stddev(v), count(v) FILTER (WHERE v > 3) FROM cubed GROUP BY CUBE(a, b, c);
----
bigint | string | bigint | bigint | bigint | bigint | double | string | double | bigint
NULL | NULL | NULL | 3 | 6 | 31 | 6.2 | 0 | 4.147288270665544 | 3
NULL | NULL | NULL | 7 | 13 | 73 | 6.083333333333333 | 0 | 4.055486369964729 | 8
NULL | NULL | 0 | 2 | 4 | 20 | 5.0 | 0 | 3.6514837167011076 | 2
NULL | NULL | 0 | 6 | 9 | 48 | 5.333333333333333 | 0 | 4.06201920231798 | 5
NULL | NULL | 1 | 2 | 2 | 11 | 11.0 | 2 | NULL | 1
NULL | NULL | 1 | 6 | 4 | 25 | 8.333333333333334 | 1 | 3.7859388972001824 | 3
NULL | 0 | NULL | 1 | 2 | 12 | 6.0 | 0 | 4.242640687119285 | 1
NULL | 0 | NULL | 5 | 5 | 30 | 6.0 | 0 | 4.743416490252569 | 3
NULL | 0 | 0 | 0 | 2 | 12 | 6.0 | 0 | 4.242640687119285 | 1
NULL | 0 | 0 | 4 | 5 | 30 | 6.0 | 0 | 4.743416490252569 | 3
NULL | 1 | NULL | 1 | 2 | 8 | 4.0 | 1 | 4.242640687119285 | 1
NULL | 1 | NULL | 5 | 4 | 22 | 5.5 | 1 | 3.872983346207417 | 3
NULL | 1 | 0 | 0 | 2 | 8 | 4.0 | 1 | 4.242640687119285 | 1
NULL | 1 | 0 | 4 | 2 | 8 | 4.0 | 1 | 4.242640687119285 | 1
NULL | 1 | 1 | 4 | 2 | 14 | 7.0 | 1 | 4.242640687119285 | 2
NULL | 2 | NULL | 1 | 2 | 11 | 11.0 | 2 | NULL | 1
NULL | 2 | NULL | 5 | 4 | 21 | 7.0 | 2 | 4.58257569495584 | 2
NULL | 2 | 0 | 4 | 2 | 10 | 5.0 | 2 | 4.242640687119285 | 1
NULL | 2 | 1 | 0 | 2 | 11 | 11.0 | 2 | NULL | 1
NULL | 2 | 1 | 4 | 2 | 11 | 11.0 | 2 | NULL | 1
0 | NULL | NULL | 3 | 7 | 42 | 6.0 | 0 | 4.320493798938574 | 5
0 | NULL | 0 | 2 | 5 | 28 | 5.6 | 0 | 4.774934554525329 | 3
0 | NULL | 1 | 2 | 2 | 14 | 7.0 | 1 | 4.242640687119285 | 2
0 | 0 | NULL | 1 | 3 | 18 | 6.0 | 0 | 6.0 | 2
0 | 0 | 0 | 0 | 3 | 18 | 6.0 | 0 | 6.0 | 2
0 | 1 | NULL | 1 | 2 | 14 | 7.0 | 1 | 4.242640687119285 | 2
0 | 1 | 1 | 0 | 2 | 14 | 7.0 | 1 | 4.242640687119285 | 2
0 | 2 | NULL | 1 | 2 | 10 | 5.0 | 2 | 4.242640687119285 | 1
0 | 2 | 0 | 0 | 2 | 10 | 5.0 | 2 | 4.242640687119285 | 1

SELECT a, b, c, sum(v * 1.5) FROM cubed GROUP BY GROUPING SETS ((a), (a, b), (), (c), (a), (b, c));
----
bigint | string | bigint | decimal(33,1)
0 | NULL | NULL | 63.0
0 | 0 | NULL | 27.0
NULL | NULL | NULL | 109.5
NULL | NULL | 0 | 72.0
0 | NULL | NULL | 63.0
NULL | 0 | 0 | 45.0
NULL | NULL | NULL | 46.5
NULL | 1 | NULL | 12.0
NULL | NULL | NULL | 46.5
NULL | 1 | 0 | 12.0
0 | 2 | NULL | 15.0
NULL | 2 | 0 | 15.0
NULL | 0 | NULL | 18.0
0 | 1 | NULL | 21.0
NULL | NULL | 1 | 37.5
NULL | 1 | 1 | 21.0
NULL | 2 | NULL | 16.5
NULL | 2 | 1 | 16.5

SELECT a, b, c, count(*) FROM cubed WHERE v > 99 GROUP BY ROLLUP(a, b, c);
----
bigint | string | bigint | bigint

SELECT a, b, c FROM cubed GROUP BY ROLLUP(a, b, c);
----
bigint | string | bigint
0 | 0 | 0
0 | 2 | 0
0 | 1 | 1
0 | 0 | NULL
0 | NULL | NULL
NULL | NULL | NULL
NULL | 1 | 0
NULL | 1 | NULL
NULL | NULL | NULL
0 | 2 | NULL
NULL | 0 | 0
NULL | 0 | NULL
0 | 1 | NULL
NULL | 2 | 1
NULL | 2 | NULL
