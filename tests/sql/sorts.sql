CREATE OR REPLACE TEMP VIEW sort_rows AS
SELECT * FROM VALUES
  (1, 5, 'b', 0D, 1.5BD), (2, NULL, '', double('NaN'), -99999999999999999999999999.5BD), (3, -5, NULL, -0D, NULL),
  (4, 5, 'é', double('-Infinity'), 99999999999999999999999999.5BD), (5, 2147483647, 'B', NULL, -1.5BD),
  (6, -2147483648, 'ba', double('Infinity'), 0BD) AS t(id, i, s, d, m);

-- NULL is first going up and last going down, unless the query says otherwise.
SELECT id, i FROM sort_rows ORDER BY i, id;
---- ordered
int | int
2 | NULL
6 | -2147483648
3 | -5
1 | 5
4 | 5
5 | 2147483647

SELECT id, i FROM sort_rows ORDER BY i DESC, id;
---- ordered
int | int
5 | 2147483647
1 | 5
4 | 5
3 | -5
6 | -2147483648
2 | NULL

SELECT id, i FROM sort_rows ORDER BY i NULLS LAST, id;
---- ordered
int | int
6 | -2147483648
3 | -5
1 | 5
4 | 5
5 | 2147483647
2 | NULL

SELECT id, i FROM sort_rows ORDER BY i DESC NULLS FIRST, id;
---- ordered
int | int
2 | NULL
5 | 2147483647
1 | 5
4 | 5
3 | -5
6 | -2147483648

SELECT id, s FROM sort_rows ORDER BY s, id;
---- ordered
int | string
3 | NULL
2 | ""
5 | B
1 | b
6 | ba
4 | é

SELECT id, d FROM sort_rows ORDER BY d DESC, id;
---- ordered
int | double
2 | NaN
6 | Infinity
1 | 0.0
3 | -0.0
4 | -Infinity
5 | NULL

SELECT id, m FROM sort_rows ORDER BY m, id;
---- ordered
int | decimal(27,1)
3 | NULL
2 | -99999999999999999999999999.5
5 | -1.5
6 | 0.0
1 | 1.5
4 | 99999999999999999999999999.5

-- Inside a nested value NULL is the least, whatever the query says.
SELECT * FROM VALUES (array(1, 2)), (array(1, NULL)), (NULL), (array()), (array(1)) AS t(a) ORDER BY a NULLS LAST;
---- ordered
array<int>
[]
[1]
[1, null]
[1, 2]
NULL

SELECT named_struct('i', i, 's', s) AS x FROM sort_rows ORDER BY x DESC;
---- ordered
struct<i:int,s:string>
{2147483647, B}
{5, é}
{5, b}
{-5, null}
{-2147483648, ba}
{null, }

-- Limits.
SELECT id FROM sort_rows ORDER BY d, id DESC LIMIT 3 OFFSET 1;
---- ordered
int
4
3
1

SELECT id FROM sort_rows ORDER BY i LIMIT 0;
---- ordered
int

SELECT id FROM range(60000) ORDER BY id % 7 DESC, id * 7919 % 60013 LIMIT 4;
---- ordered
bigint
14846
51260
31723
12186

SELECT id FROM range(60000) ORDER BY nullif(id % 3, 0) DESC NULLS FIRST, string(id) DESC LIMIT 3 OFFSET 19998;
---- ordered
bigint
10002
0
9998

-- Strings that differ only far from their start.
SELECT id FROM range(5000)
ORDER BY string((id % 3 + 1) * 1000000000000000000000000000000000000BD + id * 31 % 5003) LIMIT 3 OFFSET 3000;
---- ordered
bigint
3034
3841
4648

-- Arrays are compared in pieces, and these fill two.
SELECT count_if(place <> 70000 - id)
FROM (SELECT id, row_number() OVER (ORDER BY array(id div 9, id) DESC) AS place FROM range(70000));
----
bigint
0
