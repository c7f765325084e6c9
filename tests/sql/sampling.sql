SELECT id FROM (SELECT id FROM range(0, 20, 1, 2)) TABLESAMPLE (30 PERCENT) REPEATABLE (7);
----
bigint
0
6
8
12
17

SELECT count(*) FROM (SELECT id FROM range(20)) TABLESAMPLE (3 ROWS);
----
bigint
3

SELECT id FROM range(0, 4, 1, 1) SORT BY -id;
---- ordered
bigint
3
2
1
0

SELECT id FROM range(4) DISTRIBUTE BY id % 2;
----
bigint
0
1
2
3
