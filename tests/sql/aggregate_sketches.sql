-- Counts in the ranges of linear counting, of the corrected estimate and of the plain one.
SELECT approx_count_distinct(id % 90), approx_count_distinct(id % 1500), approx_count_distinct(id % 2100), approx_count_distinct(id)
FROM range(4000);
----
bigint | bigint | bigint | bigint
92 | 1400 | 2014 | 3705

SELECT approx_count_distinct(id % 60, 0.3), approx_count_distinct(id % 140, 0.2D), approx_count_distinct(id, 0.01) FROM range(3000);
----
bigint | bigint | bigint
51 | 148 | 2991

SELECT id % 3, approx_count_distinct(string(id)), approx_count_distinct(id / 7), approx_count_distinct(array(int(id), NULL)),
approx_count_distinct(id * 1.5) FILTER (WHERE id > 100) FROM range(900) GROUP BY 1;
----
bigint | bigint | bigint | bigint | bigint
0 | 302 | 300 | 277 | 279
1 | 309 | 298 | 293 | 265
2 | 313 | 315 | 295 | 255

SELECT id % 2, approx_count_distinct(id) FROM range(3000) GROUP BY ROLLUP (id % 2);
----
bigint | bigint
0 | 1550
NULL | 2770
1 | 1400

SELECT approx_count_distinct(x), approx_count_distinct(NULL) FROM VALUES (0D), (-0D), (double('NaN')), (NULL) t(x);
----
bigint | bigint
2 | 0

SELECT approx_count_distinct(id) FROM range(0);
----
bigint
0

SELECT id, approx_count_distinct(id % 3) OVER (ORDER BY id ROWS 1 PRECEDING), approx_count_distinct(id) OVER () FROM range(4);
----
bigint | bigint | bigint
0 | 1 | 4
1 | 2 | 4
2 | 2 | 4
3 | 2 | 4

SELECT bitmap_count(bitmap_construct_agg(bitmap_bit_position(id % 50))), hex(substr(bitmap_construct_agg(id), 1, 2)) FROM range(3, 200);
----
bigint | string
49 | F8FF

SELECT hex(substr(bitmap_or_agg(x), 1, 3)), hex(substr(bitmap_and_agg(x), 1, 3)), length(bitmap_or_agg(x))
FROM VALUES (x'0F01'), (x'3C'), (NULL) t(x);
----
string | string | int
3F0100 | 0C0000 | 4096

SELECT bitmap_count(bitmap_and_agg(x)), bitmap_count(bitmap_or_agg(x)) FROM VALUES (x'01') t(x) WHERE false;
----
bigint | bigint
32768 | 0

SELECT bitmap_construct_agg(32768);
---- error INVALID_BITMAP_POSITION

SELECT sum(x) OVER () FROM VALUES (99999999999999999999999999999999999999), (99999999999999999999999999999999999999) t(x);
---- error NUMERIC_VALUE_OUT_OF_RANGE

-- A map is hashed entry by entry, so their order counts.
SELECT approx_count_distinct(map(id % 700, string(id % 3))), approx_count_distinct(if(id % 2 = 0, map(1, 1, 2, 2), map(2, 2, 1, 1)))
FROM range(5000);
----
bigint | bigint
2042 | 2
