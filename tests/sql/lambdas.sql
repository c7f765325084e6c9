-- The functions that take a lambda.

CREATE TEMPORARY VIEW t AS SELECT * FROM VALUES
  (1, array(3, 1, 2, 3), array(2, 5), array('b', 'a', NULL), 3, map('a', 1, 'b', NULL)),
  (2, array(), array(NULL), array(), 1, map()),
  (3, NULL, array(1), NULL, 2, NULL),
  (4, array(NULL, 7, NULL, 0), array(7, NULL, 7), array('', 'é'), NULL, map('c', 3)),
  (5, array(-1), NULL, array(NULL), -1, map('b', 0, 'z', 9)) AS t(id, a, b, s, n, m);

SELECT id, transform(a, x -> x + n), transform(s, (x, i) -> x || i), transform(a, x -> b), transform(a, x -> 1), transform(a, id),
  transform(array(1, 2), x -> struct(x, s)), transform(a, x -> x * 10000000000000000000000BD) FROM t;
----
int | array<int> | array<string> | array<array<int>> | array<int> | array<int> | array<struct<x:int,s:array<string>>> | array<decimal(34,0)>
1 | [6, 4, 5, 6] | [b0, a1, null] | [[2, 5], [2, 5], [2, 5], [2, 5]] | [1, 1, 1, 1] | [1, 1, 1, 1] | [{1, [b, a, null]}, {2, [b, a, null]}] | [30000000000000000000000, 10000000000000000000000, 20000000000000000000000, 30000000000000000000000]
2 | [] | [] | [] | [] | [] | [{1, []}, {2, []}] | []
3 | NULL | NULL | NULL | NULL | NULL | [{1, null}, {2, null}] | NULL
4 | [null, null, null, null] | [0, é1] | [[7, null, 7], [7, null, 7], [7, null, 7], [7, null, 7]] | [1, 1, 1, 1] | [4, 4, 4, 4] | [{1, [, é]}, {2, [, é]}] | [null, 70000000000000000000000, null, 0]
5 | [-2] | [null] | [null] | [1] | [5] | [{1, [null]}, {2, [null]}] | [-10000000000000000000000]

SELECT id, filter(a, x -> x > 1), filter(s, (x, i) -> i > 0), filter(a, x -> x <> n), filter(a, x -> NULL), filter(a, true) FROM t;
----
int | array<int> | array<string> | array<int> | array<int> | array<int>
1 | [3, 2, 3] | [a, null] | [1, 2] | [] | [3, 1, 2, 3]
2 | [] | [] | [] | [] | []
3 | NULL | NULL | NULL | NULL | NULL
4 | [7] | [é] | [] | [] | [null, 7, null, 0]
5 | [] | [] | [] | [] | [-1]

SELECT id, exists(a, x -> x > 2), exists(a, x -> x > 7), forall(a, x -> x > 0), forall(a, x -> x > -5), exists(s, x -> x IS NULL) FROM t;
----
int | boolean | boolean | boolean | boolean | boolean
1 | true | false | true | true | true
2 | false | false | true | true | false
3 | NULL | NULL | NULL | NULL | NULL
4 | true | NULL | false | NULL | false
5 | false | false | false | true | true

SELECT id, aggregate(a, 0, (sum, x) -> sum + x), aggregate(a, n, (sum, x) -> nvl(sum, 0) + nvl(x, 0), sum -> sum / id),
  reduce(s, '>', (text, x) -> concat(nvl(x, '?'), text)), aggregate(a, b, (list, x) -> array_prepend(list, x)),
  aggregate(a, named_struct('sum', 0, 'count', 0), (r, x) -> (r.sum + nvl(x, 0), r.count + 1), r -> r) FROM t;
----
int | int | double | string | array<int> | struct<sum:int,count:int>
1 | 9 | 12.0 | ?ab> | [3, 2, 1, 3, 2, 5] | {9, 4}
2 | 0 | 0.5 | > | [null] | {0, 0}
3 | NULL | NULL | NULL | NULL | NULL
4 | NULL | 1.75 | é> | [0, null, 7, null, 7, null, 7] | {7, 4}
5 | -1 | -0.4 | ?> | NULL | {-1, 1}

SELECT id, zip_with(a, b, (x, y) -> x + y), zip_with(a, s, (x, y) -> struct(y, x, n)), zip_with(array(), b, (x, y) -> y) FROM t;
----
int | array<int> | array<struct<y:string,x:int,n:int>> | array<int>
1 | [5, 6, null, null] | [{b, 3, 3}, {a, 1, 3}, {null, 2, 3}, {null, 3, 3}] | [2, 5]
2 | [null] | [] | [null]
3 | NULL | NULL | [1]
4 | [null, null, null, null] | [{, null, null}, {é, 7, null}, {null, null, null}, {null, 0, null}] | [7, null, 7]
5 | NULL | [{null, -1, -1}] | NULL

SELECT id, transform_keys(m, (k, v) -> upper(k) || id), transform_values(m, (k, v) -> array(k, string(v + n))),
  map_filter(m, (k, v) -> v > 0), map_zip_with(m, map('z', 'Z', 'a', 'A'), (k, x, y) -> struct(k, x, y)) FROM t;
----
int | map<string,int> | map<string,array<string>> | map<string,int> | map<string,struct<k:string,x:int,y:string>>
1 | {A1 -> 1, B1 -> null} | {a -> [a, 4], b -> [b, null]} | {a -> 1} | {a -> {a, 1, A}, b -> {b, null, null}, z -> {z, null, Z}}
2 | {} | {} | {} | {z -> {z, null, Z}, a -> {a, null, A}}
3 | NULL | NULL | NULL | NULL
4 | {C4 -> 3} | {c -> [c, null]} | {c -> 3} | {c -> {c, 3, null}, z -> {z, null, Z}, a -> {a, null, A}}
5 | {B5 -> 0, Z5 -> 9} | {b -> [b, -1], z -> [z, 8]} | {z -> 9} | {b -> {b, 0, null}, z -> {z, 9, Z}, a -> {a, null, A}}

SELECT map_zip_with(map(1, 2), map(2.5, 3), (k, x, y) -> k), aggregate(array(1), 0, (a, x) -> NULL), exists(array(1), x -> NULL);
----
map<decimal(11,1),decimal(11,1)> | int | boolean
{1.0 -> 1.0, 2.5 -> 2.5} | NULL | NULL

-- Lambdas inside lambdas, and names that hide others.
SELECT id, transform(a, x -> transform(b, y -> x * y + id)), transform(a, a -> filter(b, x -> x > a)),
  transform(array(a, b), x -> transform(x, x -> -x)), filter(a, x -> exists(b, y -> forall(a, z -> z + y > x))) FROM t;
----
int | array<array<int>> | array<array<int>> | array<array<int>> | array<int>
1 | [[7, 16], [3, 6], [5, 11], [7, 16]] | [[5], [2, 5], [5], [5]] | [[-3, -1, -2, -3], [-2, -5]] | [3, 1, 2, 3]
2 | [] | [] | [[], [null]] | []
3 | NULL | NULL | [null, [-1]] | NULL
4 | [[null, null, null], [53, null, 53], [null, null, null], [4, null, 4]] | [[], [], [], [7, 7]] | [[null, -7, null, 0], [-7, null, -7]] | []
5 | [null] | [null] | [[1], null] | []

-- More elements than are evaluated at once.
SELECT id, aggregate(transform(filter(sequence(1, 3000 * id), x -> x % 7 = id), (x, i) -> x - i), 0L, (a, x) -> a + x) FROM range(1, 5);
----
bigint | bigint
1 | 551265
2 | 2202490
3 | 4961388
4 | 8815102

SELECT sum(aggregate(zip_with(sequence(0, id % 9), array(id), (x, y) -> x + nvl(y, 1)), 0L, (a, x) -> a + x)) FROM range(3000);
----
bigint
4550455

-- Comparators, with those that never say "equal".
SELECT id, array_sort(a, (x, y) -> nvl(y, 99) - nvl(x, 99)), array_sort(array_compact(a), (x, y) -> (x - y) * nvl(n, 0)) FROM t;
----
int | array<int> | array<int>
1 | [3, 3, 2, 1] | [1, 2, 3, 3]
2 | [] | []
3 | NULL | NULL
4 | [null, null, 7, 0] | [7, 0]
5 | [-1] | [-1]

SELECT array_sort(w, (x, y) -> if(length(x) < length(y), -1, 1)), array_sort(w, (x, y) -> if(length(x) > length(y), 1, -1)),
  array_sort(w, (x, y) -> if(x > y, 1, 0)), array_sort(sequence(1, 40), (x, y) -> x % 3 - y % 3)
  FROM VALUES (array('bb', 'a', 'cc', 'd', 'eee', 'ff', 'g')), (array('x', 'y', 'zz', 'w')) AS v(w);
----
array<string> | array<string> | array<string> | array<int>
[a, d, g, bb, cc, ff, eee] | [g, d, a, ff, cc, bb, eee] | [bb, a, cc, d, eee, ff, g] | [3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 32, 35, 38]
[x, y, w, zz] | [w, y, x, zz] | [x, y, zz, w] | [3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 32, 35, 38]

-- A lambda fails only for the elements that reach it.
SELECT id, exists(a, x -> 6 / x = 2), forall(a, x -> 6 / x = 1) FROM VALUES (1, array(3, 0)), (2, array(6, 1, 3, 0)) AS v(id, a);
----
int | boolean | boolean
1 | true | false
2 | true | false

SELECT id, transform(a, x -> if(x = 0, 0, 6 / x)), CASE WHEN id <> 4 THEN transform(a, x -> 6 / x) END FROM t;
----
int | array<double> | array<double>
1 | [2.0, 6.0, 3.0, 2.0] | [2.0, 6.0, 3.0, 2.0]
2 | [] | []
3 | NULL | NULL
4 | [null, 0.8571428571428571, null, 0.0] | NULL
5 | [-6.0] | [-6.0]

SELECT id, transform(a, x -> 6 / x) FROM t WHERE id <> 4;
----
int | array<double>
1 | [2.0, 6.0, 3.0, 2.0]
2 | []
3 | NULL
5 | [-6.0]

SELECT id, aggregate(a, 6 / (id - 3), (r, x) -> r), transform(a, x -> 6 / (id - 2)) FROM t;
----
int | double | array<double>
1 | -3.0 | [-6.0, -6.0, -6.0, -6.0]
2 | -6.0 | []
3 | NULL | NULL
4 | 6.0 | [3.0, 3.0, 3.0, 3.0]
5 | 3.0 | [2.0]

SELECT transform(array(id), x -> 6 / (x - 2)), aggregate(array(1, id), 0D, (r, x) -> r + 6 / (x - 2)) FROM range(0, 5, 1, 1) LIMIT 2;
----
array<double> | double
[-3.0] | -9.0
[-6.0] | -12.0

SELECT id, transform(a, x -> x + q) FROM (SELECT id, if(id = 3, NULL, array(1)) AS a, 6 / (id - 3) AS q FROM range(2, 5));
----
bigint | array<double>
2 | [-5.0]
3 | NULL
4 | [7.0]

SELECT id, transform(a, x -> x + q), count(*) FROM (SELECT id % 2 AS id, array(1, 2) AS a, 5 AS q FROM range(5)) GROUP BY ALL;
----
bigint | array<int> | bigint
0 | [6, 7] | 3
1 | [6, 7] | 2

SELECT transform(sort_array(collect_list(id)), x -> x / max(id)), filter(array(1, 9), x -> x < count(*)) FROM t;
----
array<double> | array<int>
[0.2, 0.4, 0.6, 0.8, 1.0] | [1]

SELECT transform(a, x -> x + 1) FROM t WHERE id = 1 UNION ALL SELECT transform(a, x -> x + 2) FROM t WHERE id = 1;
----
array<int>
[4, 2, 3, 4]
[5, 3, 4, 5]

SELECT l.id, r.id FROM t AS l JOIN t AS r ON exists(l.a, x -> x = r.n);
----
int | int
1 | 1
1 | 2
1 | 3
5 | 5

SELECT transform(array(1, 2), x -> rand(0)) FROM range(0, 2, 1, 1);
----
array<double>
[0.7604953758285915, 0.5234194256885571]
[0.0953472826424725, 0.3163249920547614]

SELECT transform(a, x -> 6 / x) FROM t;
---- error DIVIDE_BY_ZERO

SELECT exists(a, x -> 6 / x = 9) FROM t;
---- error DIVIDE_BY_ZERO

SELECT aggregate(a, 0D, (r, x) -> r + 6 / nvl(x, 1)) FROM t;
---- error DIVIDE_BY_ZERO

SELECT array_sort(a, (x, y) -> int(6 / nvl(x * y, 0))) FROM t;
---- error DIVIDE_BY_ZERO

SELECT transform_keys(m, (k, v) -> 1) FROM t;
---- error DUPLICATED_MAP_KEY

SELECT transform_keys(m, (k, v) -> v) FROM t;
---- error NULL_MAP_KEY

-- Calls that do not resolve.
SELECT transform(NULL, x -> x);
---- error DATATYPE_MISMATCH

SELECT transform(array(1), (x, i, j) -> x);
---- error INVALID_LAMBDA_FUNCTION_CALL

SELECT exists(array(1), (x, i) -> true);
---- error INVALID_LAMBDA_FUNCTION_CALL

SELECT filter(array(1), x -> 'true');
---- error DATATYPE_MISMATCH

SELECT aggregate(array(1), 0, (a, x) -> a + 1.5);
---- error DATATYPE_MISMATCH

SELECT array_sort(array(1, 2), (x, y) -> 1L);
---- error DATATYPE_MISMATCH

SELECT map_zip_with(map(1, 2), map('2', 3), (k, x, y) -> k);
---- error DATATYPE_MISMATCH

SELECT transform_keys(map(1, 2), (k, v) -> map(k, v));
---- error DATATYPE_MISMATCH

SELECT array_max(x -> x);
---- error INVALID_LAMBDA_FUNCTION_CALL

SELECT array_sort(array(1)), reduce(array(1), 0, (a, x) -> x), sort_array(array(1)), shuffle(array(1), 1);
---- named
array_sort(array(1), lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())): array<int> | reduce(array(1), 0, lambdafunction(namedlambdavariable(), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())): int | sort_array(array(1), true): array<int> | shuffle(array(1)): array<int>
[1] | 1 | [1] | [1]

SET ansi = false;

SELECT id, transform(a, x -> 6 / x), exists(a, x -> 6 / x > 6) FROM t;
----
int | array<double> | boolean
1 | [2.0, 6.0, 3.0, 2.0] | false
2 | [] | false
3 | NULL | NULL
4 | [null, 0.8571428571428571, null, null] | NULL
5 | [-6.0] | false

-- Spark raises this one inside a Java exception.
SELECT array_sort(array(2, 1), (x, y) -> CAST(NULL AS INT));
---- ours error COMPARATOR_RETURNS_NULL
