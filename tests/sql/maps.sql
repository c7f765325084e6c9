-- The functions of maps and structs.

CREATE TEMPORARY VIEW t AS SELECT * FROM VALUES
  (1, array(3, 1, 2, 3), array(2, 5), array('b', 'a', NULL), 3, map('a', 1, 'b', NULL)),
  (2, array(), array(NULL), array(), 1, map()),
  (3, NULL, array(1), NULL, 2, NULL),
  (4, array(NULL, 7, NULL, 0), array(7, NULL, 7), array('', 'é'), NULL, map('c', 3)),
  (5, array(-1), NULL, array(NULL), -1, map('b', 0, 'z', 9)) AS t(id, a, b, s, n, m);

SELECT id, map_keys(m), map_values(m), map_entries(m), map_from_entries(map_entries(m)), map_contains_key(m, 'b'),
  element_at(m, 'b'), try_element_at(m, 'c'), m[s[0]], map_concat(m, map('id', id)), map_entries(m).key FROM t WHERE id <> 2;
----
int | array<string> | array<int> | array<struct<key:string,value:int>> | map<string,int> | boolean | int | int | int | map<string,int> | array<string>
1 | [a, b] | [1, null] | [{a, 1}, {b, null}] | {a -> 1, b -> null} | true | NULL | NULL | NULL | {a -> 1, b -> null, id -> 1} | [a, b]
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
4 | [c] | [3] | [{c, 3}] | {c -> 3} | false | NULL | 3 | NULL | {c -> 3, id -> 4} | [c]
5 | [b, z] | [0, 9] | [{b, 0}, {z, 9}] | {b -> 0, z -> 9} | true | 0 | NULL | NULL | {b -> 0, z -> 9, id -> 5} | [b, z]

SELECT id, map_from_arrays(map_keys(m), map_values(m)), map(id, a, -id, b), map(array(id), m)[array(4)] FROM t;
----
int | map<string,int> | map<int,array<int>> | map<string,int>
1 | {a -> 1, b -> null} | {1 -> [3, 1, 2, 3], -1 -> [2, 5]} | NULL
2 | {} | {2 -> [], -2 -> [null]} | NULL
3 | NULL | {3 -> null, -3 -> [1]} | NULL
4 | {c -> 3} | {4 -> [null, 7, null, 0], -4 -> [7, null, 7]} | {c -> 3}
5 | {b -> 0, z -> 9} | {5 -> [-1], -5 -> null} | NULL

SELECT map_keys(NULL), map_entries(NULL), map_from_arrays(NULL, array(1)), map_from_entries(array(struct(1, 2), NULL)),
  map_concat(), map_concat(map(1, 2), map(2L, 3.5)), map_contains_key(map(1, 2), 1.0), element_at(map(1, 2), 1L),
  element_at(map(1, 2), NULL), map(1, 2)['1'], map(), named_struct();
----
array<void> | array<struct<key:void,value:void>> | map<void,int> | map<int,int> | map<string,string> | map<bigint,decimal(11,1)> | boolean | int | int | int | map<void,void> | struct<>
NULL | NULL | NULL | NULL | {} | {1 -> 2.0, 2 -> 3.5} | true | 2 | NULL | 2 | {} | {}

SELECT map(z, 1), map_from_arrays(array(z), array(1)), map_from_entries(array(struct(z, 1))), map_concat(map(z, 1), map()),
  map(0D, 1)[z] FROM (SELECT -(id * 1D) z FROM range(1));
----
map<double,int> | map<double,int> | map<double,int> | map<double,int> | int
{-0.0 -> 1} | {-0.0 -> 1} | {0.0 -> 1} | {0.0 -> 1} | 1

SELECT size(map_from_arrays(a, a)) FROM (SELECT sequence(id, 49999) a FROM range(1));
----
int
50000

SELECT map_concat(m, map('b', 1)) FROM t;
---- error DUPLICATED_MAP_KEY

SELECT map(-0D, 1), map(array(-0D), 1);
----
map<double,int> | map<array<double>,int>
{0.0 -> 1} | {[-0.0] -> 1}

SELECT map(0D, 1, -0D, 2);
---- error DUPLICATED_MAP_KEY

SELECT map_from_arrays(b, b) FROM t WHERE id = 2;
---- error NULL_MAP_KEY

SELECT map_from_arrays(array(1), array(1, 2));
---- error _LEGACY_ERROR_TEMP_2128

SELECT map_from_entries(array((1, 2), (1, 3)));
---- error DUPLICATED_MAP_KEY

SELECT map_from_arrays(array(map(1, 2)), array(1));
---- error DATATYPE_MISMATCH

SELECT map_from_entries(array(1));
---- error DATATYPE_MISMATCH

SELECT map_concat(map(1, 2), NULL);
---- error DATATYPE_MISMATCH

SELECT map_concat(map(1, 2), map('a', 1));
---- error DATATYPE_MISMATCH

SELECT element_at(map(1, 2), '1');
---- error DATATYPE_MISMATCH

SELECT map_contains_key(map(1, 2), NULL);
---- error DATATYPE_MISMATCH

SELECT named_struct(CAST(NULL AS STRING), 1);
---- error DATATYPE_MISMATCH
