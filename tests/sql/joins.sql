CREATE OR REPLACE TEMP VIEW join_left AS
SELECT * FROM VALUES (1, 10), (2, 20), (2, 21), (3, NULL), (NULL, 50), (7, 70) AS t(k, v);

CREATE OR REPLACE TEMP VIEW join_right AS
SELECT * FROM VALUES (1, 5), (2, 20), (2, 25), (3, 30), (NULL, 55), (8, 80) AS t(j, w);

-- Every kind, on keys that repeat and are NULL, without and with a residual condition.
SELECT * FROM join_left INNER JOIN join_right ON k = j;
----
int | int | int | int
1 | 10 | 1 | 5
2 | 20 | 2 | 25
2 | 20 | 2 | 20
2 | 21 | 2 | 25
2 | 21 | 2 | 20
3 | NULL | 3 | 30

SELECT * FROM join_left INNER JOIN join_right ON k = j AND v < w;
----
int | int | int | int
2 | 21 | 2 | 25
2 | 20 | 2 | 25

SELECT * FROM join_left LEFT JOIN join_right ON k = j;
----
int | int | int | int
1 | 10 | 1 | 5
2 | 20 | 2 | 25
2 | 20 | 2 | 20
2 | 21 | 2 | 25
2 | 21 | 2 | 20
3 | NULL | 3 | 30
NULL | 50 | NULL | NULL
7 | 70 | NULL | NULL

SELECT * FROM join_left LEFT JOIN join_right ON k = j AND v < w;
----
int | int | int | int
1 | 10 | NULL | NULL
2 | 20 | 2 | 25
2 | 21 | 2 | 25
3 | NULL | NULL | NULL
NULL | 50 | NULL | NULL
7 | 70 | NULL | NULL

SELECT * FROM join_left RIGHT JOIN join_right ON k = j;
----
int | int | int | int
1 | 10 | 1 | 5
2 | 21 | 2 | 20
2 | 20 | 2 | 20
2 | 21 | 2 | 25
2 | 20 | 2 | 25
3 | NULL | 3 | 30
NULL | NULL | NULL | 55
NULL | NULL | 8 | 80

SELECT * FROM join_left RIGHT JOIN join_right ON k = j AND v < w;
----
int | int | int | int
NULL | NULL | 1 | 5
NULL | NULL | 2 | 20
2 | 21 | 2 | 25
2 | 20 | 2 | 25
NULL | NULL | 3 | 30
NULL | NULL | NULL | 55
NULL | NULL | 8 | 80

SELECT * FROM join_left FULL JOIN join_right ON k = j;
----
int | int | int | int
NULL | 50 | NULL | NULL
NULL | NULL | NULL | 55
1 | 10 | 1 | 5
2 | 20 | 2 | 20
2 | 20 | 2 | 25
2 | 21 | 2 | 20
2 | 21 | 2 | 25
3 | NULL | 3 | 30
7 | 70 | NULL | NULL
NULL | NULL | 8 | 80

SELECT * FROM join_left FULL JOIN join_right ON k = j AND v < w;
----
int | int | int | int
NULL | 50 | NULL | NULL
NULL | NULL | NULL | 55
1 | 10 | NULL | NULL
NULL | NULL | 1 | 5
2 | 20 | 2 | 25
2 | 21 | 2 | 25
NULL | NULL | 2 | 20
3 | NULL | NULL | NULL
NULL | NULL | 3 | 30
7 | 70 | NULL | NULL
NULL | NULL | 8 | 80

SELECT * FROM join_left SEMI JOIN join_right ON k = j;
----
int | int
1 | 10
2 | 20
2 | 21
3 | NULL

SELECT * FROM join_left SEMI JOIN join_right ON k = j AND v < w;
----
int | int
2 | 20
2 | 21

SELECT * FROM join_left ANTI JOIN join_right ON k = j;
----
int | int
NULL | 50
7 | 70

SELECT * FROM join_left ANTI JOIN join_right ON k = j AND v < w;
----
int | int
1 | 10
3 | NULL
NULL | 50
7 | 70

-- Null-safe keys.
SELECT * FROM join_left FULL JOIN join_right ON k <=> j;
----
int | int | int | int
NULL | 50 | NULL | 55
1 | 10 | 1 | 5
2 | 20 | 2 | 20
2 | 20 | 2 | 25
2 | 21 | 2 | 20
2 | 21 | 2 | 25
3 | NULL | 3 | 30
7 | 70 | NULL | NULL
NULL | NULL | 8 | 80

SELECT * FROM join_left a JOIN join_left b ON a.k = b.k AND a.v <=> b.v;
----
int | int | int | int
1 | 10 | 1 | 10
2 | 20 | 2 | 20
2 | 21 | 2 | 21
3 | NULL | 3 | NULL
7 | 70 | 7 | 70

-- No keys.
SELECT count(*), sum(v * w) FROM join_left CROSS JOIN join_right;
----
bigint | bigint
36 | 36765

SELECT * FROM join_left FULL JOIN join_right ON v > w + 30;
----
int | int | int | int
1 | 10 | NULL | NULL
2 | 20 | NULL | NULL
2 | 21 | NULL | NULL
3 | NULL | NULL | NULL
NULL | 50 | 1 | 5
7 | 70 | 1 | 5
7 | 70 | 2 | 20
7 | 70 | 2 | 25
7 | 70 | 3 | 30
NULL | NULL | NULL | 55
NULL | NULL | 8 | 80

SELECT * FROM join_left ANTI JOIN join_right ON v > w + 10;
----
int | int
1 | 10
3 | NULL

SELECT count(*), count(b.id), sum(a.id * b.id) FROM range(900) a LEFT JOIN range(700) b ON a.id < b.id - 3;
----
bigint | bigint | bigint
242760 | 242556 | 29528969570

-- An empty side.
SELECT * FROM join_left LEFT JOIN (SELECT * FROM join_right WHERE w > 99) ON k = j;
----
int | int | int | int
1 | 10 | NULL | NULL
2 | 20 | NULL | NULL
2 | 21 | NULL | NULL
3 | NULL | NULL | NULL
NULL | 50 | NULL | NULL
7 | 70 | NULL | NULL

SELECT * FROM (SELECT * FROM join_left WHERE v > 99) FULL JOIN join_right ON k = j;
----
int | int | int | int
NULL | NULL | 1 | 5
NULL | NULL | 2 | 20
NULL | NULL | 2 | 25
NULL | NULL | 3 | 30
NULL | NULL | NULL | 55
NULL | NULL | 8 | 80

-- IN has three values.
SELECT k, k IN (SELECT j FROM join_right), k IN (SELECT j FROM join_right WHERE j > 0) FROM join_left;
----
int | boolean | boolean
1 | true | true
2 | true | true
2 | true | true
3 | true | true
NULL | false | false
7 | false | false

SELECT k FROM join_left WHERE k NOT IN (SELECT j FROM join_right);
----
int

SELECT k FROM join_left WHERE k NOT IN (SELECT j FROM join_right WHERE j > 1);
----
int
1
7

SELECT k FROM join_left WHERE k NOT IN (SELECT j FROM join_right WHERE j > 99);
----
int
1
2
2
3
NULL
7

SELECT k FROM join_left WHERE k NOT IN (SELECT id * 2 FROM range(50000));
----
int
1
3
7

SELECT k, v FROM join_left WHERE v = 50 OR EXISTS (SELECT 1 FROM join_right WHERE j = k AND w > v);
----
int | int
2 | 20
2 | 21
NULL | 50

-- A correlated value must be the only one.
SELECT k, (SELECT w FROM join_right WHERE j = k AND w <> 25) FROM join_left;
----
int | int
1 | 5
2 | 20
2 | 20
3 | 30
NULL | NULL
7 | NULL

SELECT k, (SELECT w FROM join_right WHERE j = k) FROM join_left;
---- error SCALAR_SUBQUERY_TOO_MANY_ROWS

-- Keys of other types.
SELECT * FROM VALUES (0D), (double('NaN')), (1.5D) AS a(x)
JOIN VALUES (-0D), (-double('NaN')), (2.5D) AS b(y) ON x = y;
----
double | double
0.0 | -0.0
NaN | NaN

SELECT * FROM VALUES (1BD), (99999999999999999999999999999999999999BD), (18446744073709551617BD) AS a(x)
LEFT JOIN VALUES (1BD), (2BD) AS b(y) ON x = y;
----
decimal(38,0) | decimal(1,0)
1 | 1
99999999999999999999999999999999999999 | NULL
18446744073709551617 | NULL

SELECT * FROM VALUES (array(1, NULL)), (array()), (NULL) AS a(x)
FULL JOIN VALUES (array(1, NULL)), (array(1)), (NULL) AS b(y) ON x = y;
----
array<int> | array<int>
NULL | NULL
NULL | NULL
[] | NULL
NULL | [1]
[1, null] | [1, null]

SELECT * FROM VALUES (-9223372036854775808L, 'a'), (9223372036854775807L, ''), (0L, NULL) AS a(x, s)
JOIN VALUES (9223372036854775807L, ''), (-9223372036854775808L, 'b'), (0L, NULL) AS b(y, t) ON x = y AND s <=> t;
----
bigint | string | bigint | string
9223372036854775807 | "" | 9223372036854775807 | ""
0 | NULL | 0 | NULL

-- Tables of several chunks: keys close together, far apart, packed, and hashed.
SELECT count(*), count(a.id), count(b.id), sum(a.id), sum(b.id)
FROM range(90000) a FULL JOIN range(70000) b ON a.id * 3 = b.id * 2;
----
bigint | bigint | bigint | bigint | bigint
136666 | 90000 | 70000 | 4049955000 | 2449965000

SELECT count(*), count(a.id), count(b.id), sum(a.id), sum(b.id)
FROM range(90000) a FULL JOIN range(70000) b ON a.id * 3000017 = b.id % 50000 * 6000034;
----
bigint | bigint | bigint | bigint | bigint
115000 | 110000 | 70000 | 4449935000 | 2449965000

SELECT count(*), count(a.id), count(b.id), sum(a.id), sum(b.id)
FROM range(90000) a FULL JOIN range(70000) b ON a.id % 1000 = b.id % 999 AND a.id DIV 1000 = b.id DIV 999;
----
bigint | bigint | bigint | bigint | bigint
90000 | 90000 | 70000 | 4049955000 | 2449965000

SELECT count(*), count(a.id), count(b.id), sum(a.id), sum(b.id)
FROM range(90000) a FULL JOIN range(70000) b ON string(a.id) = string(b.id DIV 2 * 5);
----
bigint | bigint | bigint | bigint | bigint
142000 | 108000 | 70000 | 4859910000 | 2449965000

-- A large table is built only of the keys that a small one lets through. Rows that an outer join keeps stay.
CREATE OR REPLACE TEMP VIEW chosen AS
SELECT f.id, s.id AS k FROM range(400000) f JOIN (SELECT id FROM range(50) WHERE id <> 7) s ON f.id = s.id;

SELECT count(*), sum(l.id), count(k) FROM chosen c LEFT JOIN range(20, 200000) l ON c.id = l.id;
----
bigint | bigint | bigint
49 | 1035 | 49

SELECT count(*), sum(l.id), count(k) FROM range(20, 200000) l LEFT JOIN chosen c ON c.id = l.id;
----
bigint | bigint | bigint
199980 | 19999899810 | 30

SELECT count(*), sum(l.id), count(s.id)
FROM range(400000) f LEFT JOIN range(50) s ON f.id = s.id JOIN range(20, 200000) l ON f.id = l.id;
----
bigint | bigint | bigint
199980 | 19999899810 | 30

SELECT count(*), sum(l.id), count(c.k)
FROM range(400000) f LEFT JOIN chosen c ON f.id = c.id LEFT JOIN range(20, 200000) l ON c.id = l.id;
----
bigint | bigint | bigint
400000 | 1035 | 49

-- Enough terms to be dealt straight to their joins.
SELECT a.id, b.id, c.id, d.id FROM range(6) a LEFT JOIN range(2) e ON a.id = e.id, range(6) b, range(6) c, range(6) d
WHERE a.id = b.id AND c.id = b.id + 1 AND d.id <= c.id AND a.id > 0 AND e.id IS NULL AND d.id != 1
  AND (a.id = 2 OR d.id = 0 OR c.id = 5) AND 10 / (b.id + 1) > 1 AND a.id + d.id < 8;
----
bigint | bigint | bigint | bigint
2 | 2 | 3 | 0
2 | 2 | 3 | 2
2 | 2 | 3 | 3
3 | 3 | 4 | 0
4 | 4 | 5 | 0
4 | 4 | 5 | 2
4 | 4 | 5 | 3
