SELECT id, posexplode(map('k', id, 'j', 5)) FROM range(2);
---- named
id: bigint | pos: int | key: string | value: bigint
0 | 0 | k | 0
0 | 1 | j | 5
1 | 0 | k | 1
1 | 1 | j | 5

SELECT explode(array(1, 2)) AS x, explode(array(10, 20)) AS y, x + y;
----
int | int | int
1 | 10 | 11
1 | 20 | 21
2 | 10 | 12
2 | 20 | 22

SELECT explode_outer(l) FROM VALUES (array(1)), (array()), (NULL) AS t(l);
----
int
1
NULL
NULL

SELECT inline(array(struct(1, 'a'), NULL));
----
int | string
1 | a
NULL | NULL

SELECT stack(2, id, 'a', id + 10) FROM range(2);
---- ordered
bigint | string
0 | a
10 | NULL
1 | a
11 | NULL

SELECT s, explode(array(min(b), max(b)))
FROM VALUES (1, 10, 'x'), (1, 20, 'y'), (2, 5, 'x'), (NULL, 7, NULL), (3, NULL, 'y') AS t(a, b, s)
GROUP BY s;
----
string | int
x | 5
x | 10
y | 20
y | 20
NULL | 7
NULL | 7

SELECT explode(array(5, 6)), count(*) OVER () FROM range(2);
----
int | bigint
5 | 4
6 | 4
5 | 4
6 | 4

SELECT i, e, f FROM VALUES (array(array(1, 2), array())) AS t(l) LATERAL VIEW posexplode(l) v AS i, e LATERAL VIEW
OUTER explode(e) w AS f;
----
int | array<int> | int
0 | [1, 2] | 1
0 | [1, 2] | 2
1 | [] | NULL

SELECT * FROM explode(array(1, 2)) AS v(e), inline(array(named_struct('k', 3)));
---- named
e: int | k: int
1 | 3
2 | 3

SELECT * FROM VALUES (array(1, 2)), (array()) AS t(l) LEFT JOIN LATERAL explode(l);
----
array<int> | int
[1, 2] | 1
[1, 2] | 2

SELECT * FROM VALUES (array(1, 2)), (array()) AS t(l) LEFT JOIN LATERAL explode(l) ON true;
----
array<int> | int
[1, 2] | 2
[1, 2] | 1
[] | NULL

SELECT * FROM VALUES (array(1, 2)), (array()) AS t(l) JOIN LATERAL explode(l) AS v(e) ON e > 1;
----
array<int> | int
[1, 2] | 2

SELECT stack(2, a, b) FROM VALUES (NULL, 1) t(a, b);
---- error DATATYPE_MISMATCH
