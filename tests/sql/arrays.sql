-- The functions of arrays.

CREATE TEMPORARY VIEW t AS SELECT * FROM VALUES
  (1, array(3, 1, 2, 3), array(2, 5), array('b', 'a', NULL), 3, map('a', 1, 'b', NULL)),
  (2, array(), array(NULL), array(), 1, map()),
  (3, NULL, array(1), NULL, 2, NULL),
  (4, array(NULL, 7, NULL, 0), array(7, NULL, 7), array('', 'é'), NULL, map('c', 3)),
  (5, array(-1), NULL, array(NULL), -1, map('b', 0, 'z', 9)) AS t(id, a, b, s, n, m);

-- Sizes and elements.
SELECT id, size(a), cardinality(m), array_size(s), try_element_at(a, n), try_element_at(s, -1), get(a, n), get(s, 0) FROM t;
----
int | int | int | int | int | string | int | string
1 | 4 | 2 | 3 | 2 | NULL | 3 | b
2 | 0 | 0 | 0 | NULL | NULL | NULL | NULL
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
4 | 4 | 1 | 2 | NULL | é | NULL | ""
5 | 1 | 2 | 1 | -1 | NULL | NULL | NULL

SELECT id, element_at(a, -1), element_at(array(a, b), 2Y), element_at(array(struct(s, n)), 1) FROM t WHERE size(a) > 0;
----
int | int | array<int> | struct<s:array<string>,n:int>
1 | 3 | [2, 5] | {[b, a, null], 3}
4 | 0 | [7, null, 7] | {[, é], null}
5 | -1 | NULL | {[null], -1}

SELECT size(NULL), array_size(NULL), get(array(1, 2), 1L), get(array(1, 2), '1'), get(array(1), NULL), array(1, 2)[4294967296L];
----
int | int | int | int | int | int
NULL | NULL | 2 | 2 | NULL | 1

SELECT element_at(a, 2) FROM t;
---- error INVALID_ARRAY_INDEX_IN_ELEMENT_AT

SELECT try_element_at(array(1), 0);
---- error INVALID_INDEX_OF_ZERO

SELECT element_at(array(1, 2), 1L);
---- error DATATYPE_MISMATCH

SELECT element_at(array(1, 2), NULL);
---- error DATATYPE_MISMATCH

SELECT array_size(map(1, 2));
---- error DATATYPE_MISMATCH

SELECT get(map(1, 2), 1);
---- error DATATYPE_MISMATCH

-- Searching.
SELECT id, array_contains(a, n), array_contains(a, 5), array_contains(s, 'a'), array_position(a, n), array_position(s, 'é'),
  array_remove(a, 3), array_remove(a, n), array_compact(a), array_compact(s), array_contains(array(1, 3), n) FROM t;
----
int | boolean | boolean | boolean | bigint | bigint | array<int> | array<int> | array<int> | array<string> | boolean
1 | true | false | true | 1 | 0 | [1, 2] | [1, 2] | [3, 1, 2, 3] | [b, a] | true
2 | false | false | false | 0 | 0 | [] | [] | [] | [] | true
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | false
4 | NULL | NULL | false | NULL | 2 | [null, 7, null, 0] | NULL | [7, 0] | [, é] | NULL
5 | true | false | NULL | 1 | 0 | [-1] | [] | [-1] | [] | false

SELECT array_contains(array(1), 1.0), array_contains(array(), 1), array_remove(array(1, 2), 1L), array_position(array(1), NULL),
  array_contains(array(struct(1 a)), struct(1 A)), array_position(array(array(1), array(NULL)), array(NULL));
----
boolean | boolean | array<bigint> | bigint | boolean | bigint
true | false | [2] | NULL | true | 2

SELECT array_contains(array(1), NULL);
---- error DATATYPE_MISMATCH

SELECT array_contains(array(1), '1');
---- error DATATYPE_MISMATCH

SELECT array_position(array(1), 1.0);
---- error DATATYPE_MISMATCH

SELECT array_contains(array(map(1, 2)), map(1, 2));
---- error DATATYPE_MISMATCH

-- Sets.
SELECT id, array_distinct(a), array_union(a, b), array_intersect(a, b), array_except(a, b), array_except(b, a),
  arrays_overlap(a, b), array_union(s, array('a')), array_distinct(array(a, b, a)) FROM t;
----
int | array<int> | array<int> | array<int> | array<int> | array<int> | boolean | array<string> | array<array<int>>
1 | [3, 1, 2] | [3, 1, 2, 5] | [2] | [3, 1] | [5] | true | [b, a, null] | [[3, 1, 2, 3], [2, 5]]
2 | [] | [null] | [] | [] | [null] | false | [a] | [[], [null]]
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | [null, [1]]
4 | [null, 7, 0] | [null, 7, 0] | [null, 7] | [0] | [] | true | [, é, a] | [[null, 7, null, 0], [7, null, 7]]
5 | [-1] | NULL | NULL | NULL | NULL | NULL | [null, a] | [[-1], null]

SELECT array_distinct(z), array_union(z, z), array_intersect(z, array(0D)), array_except(z, array(0D)),
  array_distinct(array(struct(z[0]))), array_position(z, 0D), array_sort(z), sort_array(z, false), array_min(z), array_max(z)
  FROM (SELECT array(-(id * 1D), double('nan'), id * 1D, double('nan'), NULL) z FROM range(1));
----
array<double> | array<double> | array<double> | array<double> | array<struct<col1:double>> | bigint | array<double> | array<double> | double | double
[0.0, NaN, null] | [0.0, NaN, null] | [0.0] | [NaN, null] | [{0.0}] | 1 | [-0.0, 0.0, NaN, NaN, null] | [NaN, NaN, -0.0, 0.0, null] | -0.0 | NaN

SELECT size(array_distinct(concat(a, a))), size(array_intersect(a, reverse(a))), array_except(a, slice(a, 2, 99999))
  FROM (SELECT sequence(id, 49999) a FROM range(1));
----
int | int | array<bigint>
50000 | 50000 | [0]

SELECT array_distinct(NULL), array_intersect(array(), array(1)), arrays_overlap(array(NULL), array()),
  array_union(array(1), array(2L)), array_distinct(array(1e0BD, 99999999999999999999999BD, 1));
----
array<void> | array<int> | boolean | array<bigint> | array<decimal(23,0)>
NULL | [] | false | [1, 2] | [1, 99999999999999999999999]

SELECT array_union(array(1), array(1.5));
---- error DATATYPE_MISMATCH

SELECT array_union(array(1), NULL);
---- error DATATYPE_MISMATCH

SELECT array_distinct(array(map(1, 2)));
---- error DATATYPE_MISMATCH

-- Order.
SELECT id, array_min(a), array_max(a), array_max(s), sort_array(a), sort_array(a, false), array_sort(a), array_sort(s), reverse(a),
  sort_array(array(a, b)), array_max(array(struct(n, s), struct(2 n, s))) FROM t;
----
int | int | int | string | array<int> | array<int> | array<int> | array<string> | array<int> | array<array<int>> | struct<n:int,s:array<string>>
1 | 1 | 3 | b | [1, 2, 3, 3] | [3, 3, 2, 1] | [1, 2, 3, 3] | [a, b, null] | [3, 2, 1, 3] | [[2, 5], [3, 1, 2, 3]] | {3, [b, a, null]}
2 | NULL | NULL | NULL | [] | [] | [] | [] | [] | [[], [null]] | {2, []}
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | [null, [1]] | {2, null}
4 | 0 | 7 | é | [null, null, 0, 7] | [7, 0, null, null] | [0, 7, null, null] | [, é] | [0, null, 7, null] | [[null, 7, null, 0], [7, null, 7]] | {2, [, é]}
5 | -1 | -1 | NULL | [-1] | [-1] | [-1] | [null] | [-1] | [null, [-1]] | {2, [null]}

SELECT array_min(NULL), sort_array(NULL), sort_array(array(1), NULL), array_sort(array(NULL, NULL));
----
void | array<void> | array<int> | array<void>
NULL | NULL | NULL | [null, null]

SELECT sort_array(a, id = 1) FROM t;
---- error DATATYPE_MISMATCH

SELECT array_sort(array(map(1, 2)));
---- error DATATYPE_MISMATCH

SELECT shuffle(array(1, 2, 3, 4, 5), 7), shuffle(sequence(1, 9), 1L) FROM range(0, 3, 1, 1);
----
array<int> | array<int>
[1, 2, 5, 3, 4] | [6, 1, 5, 7, 3, 2, 4, 9, 8]
[1, 5, 4, 2, 3] | [3, 8, 4, 2, 9, 1, 6, 5, 7]
[5, 2, 1, 3, 4] | [1, 5, 2, 3, 9, 8, 4, 6, 7]

-- New shapes.
SELECT id, slice(a, 2, 2), slice(a, n, 5), slice(s, -2, 1), slice(a, 1, 0), flatten(array(a, b)), concat(a, b, array(n)),
  array_join(s, ', '), array_join(s, '', '?'), array_join(a, '-'), array_repeat(s, n) FROM t;
----
int | array<int> | array<int> | array<string> | array<int> | array<int> | array<int> | string | string | string | array<array<string>>
1 | [1, 2] | [2, 3] | [a] | [] | [3, 1, 2, 3, 2, 5] | [3, 1, 2, 3, 2, 5, 3] | b, a | ba? | 3-1-2-3 | [[b, a, null], [b, a, null], [b, a, null]]
2 | [] | [] | [] | [] | [null] | [null, 1] | "" | "" | "" | [[]]
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | [null, null]
4 | [7, null] | NULL | [] | [] | [null, 7, null, 0, 7, null, 7] | [null, 7, null, 0, 7, null, 7, null] | , é | é | 7-0 | NULL
5 | [] | [-1] | [] | [] | NULL | NULL | "" | ? | -1 | []

SELECT id, array_append(a, n), array_prepend(s, 'x'), array_insert(a, n, 9), array_insert(b, -5, n), array_insert(a, 6, 1L),
  array_insert(a, -2, NULL) FROM t;
----
int | array<int> | array<string> | array<int> | array<int> | array<bigint> | array<int>
1 | [3, 1, 2, 3, 3] | [x, b, a, null] | [3, 1, 9, 2, 3] | [3, null, null, 2, 5] | [3, 1, 2, 3, null, 1] | [3, 1, 2, null, 3]
2 | [1] | [x] | [9] | [1, null, null, null, null] | [null, null, null, null, null, 1] | [null, null]
3 | NULL | NULL | NULL | [2, null, null, null, 1] | NULL | NULL
4 | [null, 7, null, 0, null] | [x, , é] | NULL | [null, null, 7, null, 7] | [null, 7, null, 0, null, 1] | [null, 7, null, null, 0]
5 | [-1, -1] | [x, null] | [-1, 9] | NULL | [-1, null, null, null, null, 1] | [null, -1]

SELECT id, arrays_zip(A, t.b, x.f), arrays_zip(a, array(n)).`1` FROM (SELECT *, named_struct('f', s) x FROM t) t;
----
int | array<struct<A:int,b:int,f:string>> | array<int>
1 | [{3, 2, b}, {1, 5, a}, {2, null, null}, {3, null, null}] | [3, null, null, null]
2 | [{null, null, null}] | [1]
3 | NULL | NULL
4 | [{null, 7, }, {7, null, é}, {null, 7, null}, {0, null, null}] | [null, null, null, null]
5 | NULL | [-1]

SELECT arrays_zip(), arrays_zip(NULL).`0`, concat(array(1), array('2')), slice(array(1, 2), 1L, '1'), array_join(NULL, ',');
----
array<struct<>> | array<void> | array<bigint> | array<int> | string
[] | NULL | [1, 2] | [1] | NULL

SELECT slice(array(1), 0, 1);
---- error INVALID_PARAMETER_VALUE

SELECT slice(array(1), 5, -1);
---- error INVALID_PARAMETER_VALUE

SELECT flatten(array(1));
---- error DATATYPE_MISMATCH

SELECT array_append(array(1.5), 10.5);
---- error DATATYPE_MISMATCH

SELECT array_insert(array(1), 0, 1);
---- error INVALID_INDEX_OF_ZERO

SELECT array_insert(array(1), 2147483647, 1);
---- error COLLECTION_SIZE_LIMIT_EXCEEDED

SELECT array_repeat(1, 2147483647);
---- error COLLECTION_SIZE_LIMIT_EXCEEDED

SELECT array_join(array('a'), 1);
---- error DATATYPE_MISMATCH

-- Sequences.
SELECT id, sequence(id, n), sequence(0, id, 2), sequence(1Y, 3Y), sequence(id, 1L, -3) FROM t;
----
int | array<int> | array<int> | array<tinyint> | array<bigint>
1 | [1, 2, 3] | [0] | [1, 2, 3] | [1]
2 | [2, 1] | [0, 2] | [1, 2, 3] | [2]
3 | [3, 2] | [0, 2] | [1, 2, 3] | [3]
4 | NULL | [0, 2, 4] | [1, 2, 3] | [4, 1]
5 | [5, 4, 3, 2, 1, 0, -1] | [0, 2, 4] | [1, 2, 3] | [5, 2]

SELECT sequence(1, 1, 0), sequence(1, '3'), sequence(-9223372036854775808L, 9223372036854775807L, 9223372036854775807L),
  sequence(120Y, 127Y, 5Y), sequence(1, 3, NULL);
----
array<int> | array<bigint> | array<bigint> | array<tinyint> | array<int>
[1] | [1, 2, 3] | [-9223372036854775808, -1, 9223372036854775806] | [120, 125] | NULL

SELECT sequence(DATE '2020-01-31', DATE '2020-04-30', INTERVAL 1 MONTH), sequence(DATE '2020-01-03', DATE '2020-01-01'),
  sequence(DATE '2020-01-01', TIMESTAMP '2020-01-02 01:00:00'), sequence(DATE '2020-01-01', DATE '2020-01-04', INTERVAL 36 HOURS),
  sequence(TIMESTAMP_NTZ '2020-02-29 01:00:00', TIMESTAMP_NTZ '2018-01-01 00:00:00', INTERVAL -1 YEAR),
  sequence(DATE '2020-01-01', DATE '2020-01-01', INTERVAL -1 MONTH);
----
array<date> | array<date> | array<timestamp> | array<date> | array<timestamp_ntz> | array<date>
[2020-01-31, 2020-02-29, 2020-03-31, 2020-04-30] | [2020-01-03, 2020-01-02, 2020-01-01] | [2020-01-01 00:00:00, 2020-01-02 00:00:00] | [2020-01-01, 2020-01-02, 2020-01-04] | [2020-02-29 01:00:00, 2019-02-28 01:00:00, 2018-02-28 01:00:00] | [2020-01-01]

SELECT sequence(1.0, 3.0);
---- error DATATYPE_MISMATCH

SELECT sequence(DATE '2020-01-01', DATE '2020-01-02', 1);
---- error DATATYPE_MISMATCH

SELECT sequence(DATE '2020-01-01', DATE '2020-01-02', INTERVAL 12 HOURS);
---- error _LEGACY_ERROR_TEMP_3242

SELECT sequence(1, 2147483647);
---- error COLLECTION_SIZE_LIMIT_EXCEEDED

SET timezone = America/Los_Angeles;

SELECT sequence(x, y, INTERVAL 1 DAY), sequence(x, y, INTERVAL 12 HOURS), sequence(x, y, INTERVAL 25 HOURS), sequence(y, x),
  sequence(date(x), date(y), INTERVAL 25 HOURS)
  FROM VALUES (TIMESTAMP '2020-03-07 02:30:00', TIMESTAMP '2020-03-10 02:30:00') AS v(x, y);
----
array<timestamp> | array<timestamp> | array<timestamp> | array<timestamp> | array<date>
[2020-03-07 02:30:00, 2020-03-08 03:30:00, 2020-03-09 02:30:00, 2020-03-10 02:30:00] | [2020-03-07 02:30:00, 2020-03-07 14:30:00, 2020-03-08 03:30:00, 2020-03-08 15:30:00, 2020-03-09 03:30:00, 2020-03-09 15:30:00] | [2020-03-07 02:30:00, 2020-03-08 04:30:00, 2020-03-09 04:30:00] | [2020-03-10 02:30:00, 2020-03-09 02:30:00, 2020-03-08 03:30:00, 2020-03-07 02:30:00] | [2020-03-07, 2020-03-08, 2020-03-09]

SET ansi = false;

SELECT id, size(a), cardinality(m), array_size(a), element_at(a, 2), a[n], size(NULL) FROM t;
----
int | int | int | int | int | int | int
1 | 4 | 2 | 4 | 1 | 3 | -1
2 | 0 | 0 | 0 | NULL | NULL | -1
3 | -1 | -1 | NULL | NULL | NULL | -1
4 | 4 | 1 | 4 | 7 | NULL | -1
5 | 1 | 2 | 1 | NULL | NULL | -1

SELECT element_at(array(1), 0);
---- error INVALID_INDEX_OF_ZERO

SELECT array_append(array(1), 1F), concat(array(1), array('2'));
----
array<float> | array<string>
[1.0, 1.0] | [1, 2]

-- Spark has no condition for a step that leads away from the end, and would try to make these arrays.
SELECT sequence(1, 3, -1);
---- ours error _LEGACY_ERROR_TEMP_3243

SELECT sequence(id, 2000000000) FROM range(1);
---- ours error LIMIT_EXCEEDED

SELECT array_repeat(array_repeat(id, 100000), 100000) FROM range(1);
---- ours error LIMIT_EXCEEDED

SELECT array_insert(array(id), -2000000000, 1) FROM range(1);
---- ours error LIMIT_EXCEEDED

-- An integer and a float meet in a float, even in ANSI mode.
SET ansi = true;

SELECT array_union(array(1F), array(2S)), array_append(array(1), 2F), array_contains(array(16777217), 16777216F),
  map_contains_key(map(16777217, 1), 16777216F), element_at(map(16777217, 1), 16777216F);
----
array<float> | array<float> | boolean | boolean | int
[1.0, 2.0] | [1.0, 2.0] | true | true | 1

SET timezone = UTC;

SELECT array_intersect(array(INTERVAL '1-1' YEAR TO MONTH), array(INTERVAL 1 MONTH));
---- error DATATYPE_MISMATCH

SELECT array_contains(array(INTERVAL 1 DAY), INTERVAL 1 HOUR);
---- error DATATYPE_MISMATCH

SELECT shuffle(array(1, 2), id) FROM range(1);
---- error INVALID_PARAMETER_VALUE
