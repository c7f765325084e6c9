-- JSON as Spark reads and writes it.

SELECT j, get_json_object(j, '$'), get_json_object(j, '$.a'), json_array_length(j), json_object_keys(j), from_json(j, 'a INT, _corrupt_record STRING'), from_json(j, 'ARRAY<STRUCT<a: STRING>>'), from_json(j, 'MAP<STRING, DOUBLE>')
FROM VALUES (''), (' '), ('null'), ('"x"'), ('1 2'), ('1x'), ('[]'), ('[01]'), ('[1,]'), ('[null, {"a": 1}]'), ('[{"a": [1.50, 1e2, -0, "🌵\\u001f\\/"]}]'), ('{"a": 1} x'), ('{"a": 1'), ('{\'a\': \'"\'}'),
  ('{"a": null, "a": 1, "a": 2, "A": 3}'), ('{"a": 1, "a": "x"}'), ('{"a": NaN}'), ('{"a": "\t"}'), ('{"\\u0061": "\\ud83c"}'), ('{"a": {"z" : [ true ]}}'), ('{"a": 1, "b": x}'), (NULL) AS t(j);
----
string | string | string | int | array<string> | struct<a:int,_corrupt_record:string> | array<struct<a:string>> | map<string,double>
"" | NULL | NULL | NULL | NULL | NULL | NULL | NULL
" " | NULL | NULL | NULL | NULL | NULL | NULL | NULL
null | null | NULL | NULL | NULL | {null, null} | NULL | NULL
"\"x\"" | x | NULL | NULL | NULL | {null, "x"} | NULL | NULL
1 2 | 1 | NULL | NULL | NULL | {null, 1 2} | NULL | NULL
1x | NULL | NULL | NULL | NULL | {null, 1x} | NULL | NULL
[] | [] | NULL | 0 | NULL | {null, []} | [] | NULL
[01] | NULL | NULL | NULL | NULL | {null, [01]} | NULL | NULL
[1,] | NULL | NULL | NULL | NULL | {null, [1,]} | NULL | NULL
[null, {"a": 1}] | [null,{"a":1}] | NULL | 2 | NULL | {null, [null, {"a": 1}]} | [null, {1}] | NULL
[{"a": [1.50, 1e2, -0, "🌵\u001f\/"]}] | [{"a":[1.5,100.0,0,"\uD83C\uDF35\u001F/"]}] | NULL | 1 | NULL | {null, [{"a": [1.50, 1e2, -0, "🌵\u001f\/"]}]} | [{[1.5,100.0,0,"\uD83C\uDF35\u001F/"]}] | NULL
{"a": 1} x | {"a":1} | 1 | NULL | [a] | {1, null} | [{1}] | {a -> 1.0}
{"a": 1 | NULL | NULL | NULL | NULL | {null, {"a": 1} | NULL | NULL
{'a': '"'} | {"a":"\""} | "\"" | NULL | [a] | {null, {'a': '"'}} | [{"}] | NULL
{"a": null, "a": 1, "a": 2, "A": 3} | {"a":null,"a":1,"a":2,"A":3} | 1 | NULL | [a, a, a, A] | {2, null} | [{2}] | {a -> null, a -> 1.0, a -> 2.0, A -> 3.0}
{"a": 1, "a": "x"} | {"a":1,"a":"x"} | 1 | NULL | [a, a] | {1, {"a": 1, "a": "x"}} | [{x}] | NULL
{"a": NaN} | NULL | NULL | NULL | NULL | {null, {"a": NaN}} | [{"NaN"}] | {a -> NaN}
"{\"a\": \"\t\"}" | {"a":"\t"} | "\t" | NULL | [a] | "{null, {\"a\": \"\t\"}}" | NULL | NULL
{"\u0061": "\ud83c"} | {"a":"\uD83C"} | NULL | NULL | [a] | {null, {"\u0061": "\ud83c"}} | [{?}] | NULL
{"a": {"z" : [ true ]}} | {"a":{"z":[true]}} | {"z":[true]} | NULL | [a] | {null, {"a": {"z" : [ true ]}}} | [{{"z":[true]}}] | NULL
{"a": 1, "b": x} | NULL | NULL | NULL | NULL | {null, {"a": 1, "b": x}} | NULL | NULL
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT p, get_json_object('[[1, [2]], ["x🌵", [3, 4]], 5, null]', p), get_json_object('["x"]', p), get_json_object('{"a": [{"b": 1}, {"b": [2, 3]}, {"b": null}], "c d": "e"}', p)
FROM VALUES ('$[*]'), ('$[*][*]'), ('$[*][0]'), ('$[0][*]'), ('$[*][1][*]'), ('$[*][*][*]'), ('$[3]'), ('$[ 0] '), ('$[9]'), ('$[-1]'), ('$.a[*].b'), ('$.a[*].b[*]'), ('$.a[1].b[0]'), ('$[\'c d\']'), ('$. c d'), ('$.*'), ('$..b'), ('a'), (NULL) AS t(p);
----
string | string | string | string
$[*] | [[1,[2]],["x🌵",[3,4]],5,null] | "\"x\"" | NULL
$[*][*] | [1,2,"x\uD83C\uDF35",3,4,5,null] | ["x"] | NULL
$[*][0] | [1,"x🌵"] | NULL | NULL
$[0][*] | [1,[2]] | NULL | NULL
$[*][1][*] | [[2],[3,4]] | NULL | NULL
$[*][*][*] | [[1,2],["x🌵",3,4]] | NULL | NULL
$[3] | null | NULL | NULL
"$[ 0] " | [1,[2]] | x | NULL
$[9] | NULL | NULL | NULL
$[-1] | NULL | NULL | NULL
$.a[*].b | NULL | NULL | [1,[2,3]]
$.a[*].b[*] | NULL | NULL | [2,3]
$.a[1].b[0] | NULL | NULL | 2
$['c d'] | NULL | NULL | e
$. c d | NULL | NULL | e
$.* | NULL | NULL | NULL
$..b | NULL | NULL | NULL
a | NULL | NULL | NULL
NULL | NULL | NULL | NULL

SELECT json_tuple('{"a": 1.50, "b": null, "c": [1, "🌵"], "d": "x", "d": "y", "d": null}', 'a', 'b', 'c', 'd', 'e');
----
string | string | string | string | string
1.5 | NULL | [1,"\uD83C\uDF35"] | y | NULL

SELECT v, from_json('{"b":' || v || ',"y":' || v || ',"i":' || v || ',"f":' || v || ',"n":' || v || ',"s":' || v || ',"d":' || v || ',"t":' || v || ',"z":' || v || ',"v":' || v || '}',
  'b BOOLEAN, y TINYINT, i INT, f FLOAT, n DECIMAL(6,2), s STRING, d DATE, t TIMESTAMP, z TIMESTAMP_NTZ, v INTERVAL DAY')
FROM VALUES ('true'), ('200'), ('3000000000'), ('1.005'), ('"1"'), ('"1,234.567"'), ('""'), ('"NaN"'), ('-INF'), ('"2020-1-2"'), ('"2020-01-02T03:04:05.678+01:00"'), ('"INTERVAL \'1\' DAY"'), ('[1]') AS t(v);
----
string | struct<b:boolean,y:tinyint,i:int,f:float,n:decimal(6,2),s:string,d:date,t:timestamp,z:timestamp_ntz,v:interval day>
true | {true, null, null, null, null, true, null, null, null, null}
200 | {null, -56, 200, 200.0, 200.00, 200, null, 1970-01-01 00:03:20, null, null}
3000000000 | {null, null, null, 3.0E9, null, 3000000000, null, 2065-01-24 05:20:00, null, null}
1.005 | {null, null, null, 1.005, 1.01, 1.005, null, null, null, null}
"\"1\"" | {null, null, null, null, 1.00, 1, 1970-01-02, null, null, INTERVAL '1' DAY}
"\"1,234.567\"" | {null, null, null, null, 1234.57, 1,234.567, null, null, null, null}
"\"\"" | {null, null, null, null, null, , null, null, null, null}
"\"NaN\"" | {null, null, null, NaN, null, NaN, null, null, null, null}
-INF | {null, null, null, -Infinity, null, "-Infinity", null, null, null, null}
"\"2020-1-2\"" | {null, null, null, null, null, 2020-1-2, 2020-01-02, 2020-01-02 00:00:00, 2020-01-02 00:00:00, null}
"\"2020-01-02T03:04:05.678+01:00\"" | {null, null, null, null, null, 2020-01-02T03:04:05.678+01:00, 2020-01-02, 2020-01-02 02:04:05.678, null, null}
"\"INTERVAL '1' DAY\"" | {null, null, null, null, null, INTERVAL '1' DAY, null, null, null, INTERVAL '1' DAY}
[1] | {null, null, null, null, null, [1], null, null, null, null}

-- What does not fit makes NULL of the nearest field around it.
SELECT from_json('{"a": [{"x": "q", "y": 1}, null], "b": {"k": {"x": "q", "y": 1}}, "c": [[1], ["x"]], "d": {"k": [1], "l": 2}, "e": " YWJj YQ== ", "f": "YQ"}',
  'a ARRAY<STRUCT<x: INT, y: INT>>, b MAP<STRING, STRUCT<x: INT, y: INT>>, c ARRAY<ARRAY<INT>>, d MAP<STRING, INT>, e BINARY, f BINARY');
----
struct<a:array<struct<x:int,y:int>>,b:map<string,struct<x:int,y:int>>,c:array<array<int>>,d:map<string,int>,e:binary,f:binary>
{[{null, 1}, null], {k -> {null, 1}}, null, null, abca, null}

SELECT from_json('{"d": "02/01/2020", "t": "02/01/2020 03:04", "e": "2020-01-02"}', 'd DATE, t TIMESTAMP, e DATE', map('dateFormat', 'dd/MM/yyyy', 'timestampFormat', 'dd/MM/yyyy HH:mm', 'timeZone', 'Asia/Tokyo'));
----
struct<d:date,t:timestamp,e:date>
{2020-01-02, 2020-01-01 18:04:00, null}

SELECT from_json('{"a": "x"}', 'a INT', map('mode', 'FAILFAST'));
---- ours error MALFORMED_RECORD_IN_PARSING

SELECT from_json('{}', 'a INT', map('allowComments', 'true'));
---- ours error UNSUPPORTED_FEATURE

SELECT from_json('1', 'INT');
---- error DATATYPE_MISMATCH

SELECT to_json(named_struct('a', NULL, 'b', array(1, NULL), 'c', map('k', NULL), 'd', 1e10D, 'e', float('-inf'), 'f', 1e-10BD, 'g', DATE '2020-01-02', 'h', TIMESTAMP '2020-01-02 03:04:05.678901',
  'i', TIMESTAMP_NTZ '2020-01-02 03:04:05', 'j', x'61', 'k"', 'é🌵\u0001\t"/\\', 'l', INTERVAL 1 DAY, 'm', map(1.50, true), 'n', map(DATE '1970-01-05', array()))),
  to_json(named_struct('a', NULL, 't', TIMESTAMP '2020-01-01'), map('ignoreNullFields', 'false', 'timeZone', 'Asia/Tokyo'));
----
string | string
{"b":[1,null],"c":{"k":null},"d":1.0E10,"e":"-Infinity","f":1E-10,"g":"2020-01-02","h":"2020-01-02T03:04:05.678Z","i":"2020-01-02T03:04:05.000","j":"YQ==","k\"":"é🌵\u0001\t\"/\\","l":"INTERVAL '1' DAY","m":{"1.50":true},"n":{"4":[]}} | {"a":null,"t":"2020-01-01T09:00:00.000+09:00"}

SELECT to_json(array(named_struct('id', id, 'odd', nullif(id % 2, 0)))) FROM range(3);
----
string
[{"id":0}]
[{"id":1,"odd":1}]
[{"id":2}]

SELECT schema_of_json('{"b": 1, "a": [1, 2.5], "c": null, "d": [], "e": {}, "h": [1, "a"], "i j": [{"a": 1}, {"b": true}], "k": [[1], 2], "l": [1, 12345678901234567890], "o": [1, ""], "p": [{}]}'),
  schema_of_json(''), schema_of_json('{}'), schema_of_json('[{}]'), schema_of_json('[[{}]]'), from_json('{"a": 1}', schema_of_json('{"a": 2}'));
----
string | string | string | string | string | struct<a:bigint>
STRUCT<a: ARRAY<DOUBLE>, b: BIGINT, c: STRING, d: ARRAY<STRING>, h: ARRAY<STRING>, `i j`: ARRAY<STRUCT<a: BIGINT, b: BOOLEAN>>, k: ARRAY<STRING>, l: ARRAY<DECIMAL(20,0)>, o: ARRAY<BIGINT>> | STRING | STRUCT<> | ARRAY<STRUCT<>> | STRING | {1}

-- What is left of a text with a syntax error.
SELECT s, from_json(s, 'a INT, b STRUCT<c: INT>, l ARRAY<INT>, t STRING, z INT') FROM VALUES
('{"a":1,"b":{"c":x},"z":2}'), ('{"a":1,"l":[1,2,],"z":2}'), ('{"a":1,"b":{"c":1,},"z":2}'), ('{"a":1,"t":"x\\qy","z":2}'),
('{"a":1,"t":"x"y","z":2}'), ('{"a":1,"z":2'), ('{"a":1,"b":{"c":1'), ('{"a":1,"z":2,}'), ('{"a":1,"t":"x\ny"}'),
('{"a":1,"l":[1 2],"z":2}'), ('{"a":1,"t":{"k":None},"z":2}'), ("{'a':1,'b':{'c':None}}"), ('{"a":1,"z":None}'),
('{"a":1,"l":[x],"z":2}'), ('{"a":1,"u":[x],"z":2}'), ('{"a":1,"t":"ab'), ('{"a":1,"b":{c:1},"z":2}'),
('{"a":1,"b":{"c":01},"z":2}'), ('{"a":1,"l":[1},"z":2}'), ('{"a":1 "z":2}'), ('{"a":1,"t":"\\q"}'),
('{"a":1,"b":{"c":True,"d":1},"z":2}'), ('{"t":[1,{}],"b":{"c":2 3},"z":2}'), ('{"l":[4],"b":[x]}'), ('}') t(s);
----
string | struct<a:int,b:struct<c:int>,l:array<int>,t:string,z:int>
{"a":1,"b":{"c":x},"z":2} | {1, null, null, null, null}
{"a":1,"l":[1,2,],"z":2} | {null, null, null, null, null}
{"a":1,"b":{"c":1,},"z":2} | {1, null, null, null, 2}
{"a":1,"t":"x\qy","z":2} | {null, null, null, null, null}
{"a":1,"t":"x"y","z":2} | {null, null, null, null, null}
{"a":1,"z":2 | {null, null, null, null, null}
{"a":1,"b":{"c":1 | {null, null, null, null, null}
{"a":1,"z":2,} | {null, null, null, null, null}
"{\"a\":1,\"t\":\"x\ny\"}" | {null, null, null, null, null}
{"a":1,"l":[1 2],"z":2} | {1, null, null, null, 2}
{"a":1,"t":{"k":None},"z":2} | {1, null, null, null, null}
{'a':1,'b':{'c':None}} | {1, null, null, null, null}
{"a":1,"z":None} | {null, null, null, null, null}
{"a":1,"l":[x],"z":2} | {1, null, null, null, 2}
{"a":1,"u":[x],"z":2} | {null, null, null, null, null}
{"a":1,"t":"ab | {null, null, null, null, null}
{"a":1,"b":{c:1},"z":2} | {null, null, null, null, null}
{"a":1,"b":{"c":01},"z":2} | {1, null, null, null, null}
{"a":1,"l":[1},"z":2} | {null, null, null, null, null}
{"a":1 "z":2} | {null, null, null, null, null}
{"a":1,"t":"\q"} | {null, null, null, null, null}
{"a":1,"b":{"c":True,"d":1},"z":2} | {1, null, null, null, null}
{"t":[1,{}],"b":{"c":2 3},"z":2} | {null, null, null, [1,{}], null}
{"l":[4],"b":[x]} | {null, null, null, null, null}
} | {null, null, null, null, null}

SELECT from_json('{"a":[1],"m":{"k":1.5}}', '{"type":"struct","fields":[{"name":"a","type":{"type":"array","elementType":"long","containsNull":true},"nullable":true,"metadata":{}},{"name":"m","type":{"type":"map","keyType":"string","valueType":"decimal(4,2)","valueContainsNull":true},"nullable":true,"metadata":{}}]}');
----
struct<a:array<bigint>,m:map<string,decimal(4,2)>>
{[1], {k -> 1.50}}

SELECT from_json('{"a":1}', 'a INT', map('multiLine', 'true', 'primitivesAsString', 'true'));
----
struct<a:int>
{1}

SELECT to_json(named_struct('a', array(struct(1 AS x), NULL), 'e', array(), 'm', map('{":', 'x\\'), 'n', map()), map('pretty', 'true'));
----
string
"{\n  \"a\" : [ {\n    \"x\" : 1\n  }, null ],\n  \"e\" : [ ],\n  \"m\" : {\n    \"{\\\":\" : \"x\\\\\"\n  },\n  \"n\" : { }\n}"
