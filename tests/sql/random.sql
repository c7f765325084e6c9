SELECT id, rand(0), randn(1L), rand(NULL), monotonically_increasing_id(), spark_partition_id() FROM range(0, 6, 1, 2);
----
bigint | double | double | double | bigint | int
0 | 0.7604953758285915 | 1.6845611254444919 | 0.7604953758285915 | 0 | 0
1 | 0.5234194256885571 | 1.2276070094376463 | 0.5234194256885571 | 1 | 0
2 | 0.0953472826424725 | 0.7360632906893385 | 0.0953472826424725 | 2 | 0
3 | 0.6363787615254752 | 0.2637682686300013 | 0.6363787615254752 | 8589934592 | 1
4 | 0.5993846534021868 | -1.8126256284429794 | 0.5993846534021868 | 8589934593 | 1
5 | 0.134842710012538 | -0.3843556241621501 | 0.134842710012538 | 8589934594 | 1

-- Only the rows that pass draw a number.
SELECT id, rand(7), monotonically_increasing_id() FROM range(0, 3000, 1, 1) WHERE id % 1000 = 999;
----
bigint | double | bigint
999 | 0.28188121484885875 | 0
1999 | 0.45998819035056326 | 1
2999 | 0.7690971666031955 | 2

-- BETWEEN draws once for each row.
SELECT count(*) FROM range(0, 3000, 1, 1) WHERE rand(3) BETWEEN 0.25 AND 0.5;
----
bigint
749

SELECT uniform(0, 10, 0), uniform(0, 10.0, 0), uniform(0Y, 10S, 0), uniform(0F, 10, 1), uniform(10, 0, 1), uniform(NULL, 1, 0)
FROM range(0, 2, 1, 1);
----
int | decimal(3,1) | smallint | float | int | double
7 | 7.6 | 7 | 6.3637877 | 3 | NULL
5 | 5.2 | 5 | 5.9938464 | 4 | NULL

SELECT min(r) >= 0, max(r) < 1, count(DISTINCT r) FROM (SELECT rand() r FROM range(100));
----
boolean | boolean | bigint
true | true | 100

SELECT rand(id) FROM range(2);
---- error SEED_EXPRESSION_IS_UNFOLDABLE

SELECT rand(1.5);
---- error DATATYPE_MISMATCH

SELECT uniform(id, 2) FROM range(2);
---- error DATATYPE_MISMATCH

SELECT id, uuid(-5), randstr(4, 1L), randstr(NULL, 1) FROM range(0, 4, 1, 2);
----
bigint | string | string | string
0 | e338c8ff-0ff5-447d-95a9-d0fbf8bc6331 | fYxV | ""
1 | 1c01a525-76f6-4e73-b003-ecff815a57f0 | fArn | ""
2 | 2d646eed-b0d8-473d-a25b-281982fcda77 | sWMR | ""
3 | 8d98afbe-5469-4e37-b487-354b6cf20da2 | m7di | ""

SELECT max(u) FROM (SELECT uuid(1) u FROM range(0, 1000, 1, 1));
----
string
ff3d8a65-1166-4479-8cee-e8584ff4c61c

SELECT randstr(-1);
---- error INVALID_PARAMETER_VALUE

-- The rows of a limit are one partition.
SELECT monotonically_increasing_id(), spark_partition_id() FROM (SELECT * FROM range(0, 9, 1, 3) LIMIT 7);
----
bigint | int
0 | 0
1 | 0
2 | 0
3 | 0
4 | 0
5 | 0
6 | 0

SELECT monotonically_increasing_id(), spark_partition_id()
FROM ((SELECT * FROM range(0, 4, 1, 2) LIMIT 3) UNION ALL SELECT * FROM range(0, 2, 1, 2));
----
bigint | int
0 | 0
1 | 0
2 | 0
8589934592 | 1
17179869184 | 2

-- Nearly all of these slices are empty.
SELECT id, spark_partition_id() FROM range(0, 3, 1, 2147483647);
---- ours
bigint | int
0 | 715827882
1 | 1431655764
2 | 2147483646

-- A lambda draws for all of one row before the next.
SELECT id, aggregate(sequence(0, id % 3), 0D, (total, x) -> total + rand(1)), exists(sequence(0, id), x -> rand(2) < 0.3),
  forall(sequence(0, id), x -> rand(3) < 0.8), array_sort(sequence(0, id), (x, y) -> int(rand(4) * 3) - 1)
FROM range(0, 6, 1, 1);
----
bigint | double | boolean | boolean | array<bigint>
0 | 0.6363787615254752 | false | true | [0]
1 | 0.7342273634147248 | true | false | [0, 1]
2 | 1.6475331720273882 | false | true | [2, 1, 0]
3 | 0.24739024075979754 | false | false | [0, 1, 2, 3]
4 | 0.523702062934254 | true | false | [1, 2, 0, 3, 4]
5 | 1.3017019316740859 | true | false | [0, 3, 5, 1, 2, 4]
