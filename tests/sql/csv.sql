SELECT c, to_json(from_csv(c, 'a STRING, b STRING, c STRING, _corrupt_record STRING')) FROM VALUES
  (''), (' '), (','), ('a,"",c'), ('"a""b",c,d'), ('"a\\"b",c,d'), ('"a"b,c,d'), ('"a" ,b,c'), ('"a" x,b,c'), (' "a",b,c'),
  ('"a\\\\b","c\\d","e\\\\"'), ('"a,b'), ('a\nb,c,d'), ('#a,b,c'), ('a,b,"'), ('a,b,c,d'), ('"a"",b",c,d'), (NULL) t(c);
----
string | string
"" | {}
" " | {"a":" ","_corrupt_record":" "}
, | {"_corrupt_record":","}
a,"",c | {"a":"a","c":"c"}
"\"a\"\"b\",c,d" | {"a":"\"a\"\"b\"","b":"c","c":"d"}
"\"a\\\"b\",c,d" | {"a":"a\"b","b":"c","c":"d"}
"\"a\"b,c,d" | {"a":"\"a\"b","b":"c","c":"d"}
"\"a\" ,b,c" | {"a":"a","b":"b","c":"c"}
"\"a\" x,b,c" | {"a":"\"a\" x","b":"b","c":"c"}
" \"a\",b,c" | {"a":" \"a\"","b":"b","c":"c"}
"\"a\\\\b\",\"c\\d\",\"e\\\\\"" | {"a":"a\\b","b":"c\\d","c":"e\\"}
"\"a,b" | {"a":"a,b","_corrupt_record":"\"a,b"}
"a\nb,c,d" | {"a":"a\nb","b":"c","c":"d"}
#a,b,c | {"a":"#a","b":"b","c":"c"}
a,b," | {"a":"a","b":"b","c":"\""}
a,b,c,d | {"a":"a","b":"b","c":"c","_corrupt_record":"a,b,c,d"}
"\"a\"\",b\",c,d" | {"a":"a\"","b":"b\"","c":"c","_corrupt_record":"\"a\"\",b\",c,d"}
NULL | NULL

SELECT c, from_csv(concat_ws(';', c, c, c, c, c, c, c, c),
  'a TINYINT, b DOUBLE, c DECIMAL(5,1), d BOOLEAN, e DATE, f TIMESTAMP, g TIMESTAMP_NTZ, h BINARY', map('sep', ';'))
FROM VALUES ('1'), (' 1'), ('+1'), ('200'), ('1.25'), ('1,000'), ('1e2'), ('1d'), ('-Inf'), ('inf'), ('NaN'), ('TRUE'),
  ('2020'), ('2020-1-2'), ('2020-01-02T03:04:05+01:00'), ('""') t(c);
----
string | struct<a:tinyint,b:double,c:decimal(5,1),d:boolean,e:date,f:timestamp,g:timestamp_ntz,h:binary>
1 | {1, 1.0, 1.0, null, null, null, null, 1}
" 1" | {null, 1.0, null, null, null, null, null,  1}
+1 | {1, 1.0, 1.0, null, null, null, null, +1}
200 | {null, 200.0, 200.0, null, null, null, null, 200}
1.25 | {null, 1.25, 1.3, null, null, null, null, 1.25}
1,000 | {null, null, 1000.0, null, null, null, null, 1,000}
1e2 | {null, 100.0, 100.0, null, null, null, null, 1e2}
1d | {null, 1.0, null, null, null, null, null, 1d}
-Inf | {null, -Infinity, null, null, null, null, null, -Inf}
inf | {null, null, null, null, null, null, null, inf}
NaN | {null, NaN, null, null, null, null, null, NaN}
TRUE | {null, null, null, true, null, null, null, TRUE}
2020 | {null, 2020.0, 2020.0, null, 2020-01-01, 2020-01-01 00:00:00, 2020-01-01 00:00:00, 2020}
2020-1-2 | {null, null, null, null, 2020-01-02, 2020-01-02 00:00:00, 2020-01-02 00:00:00, 2020-1-2}
2020-01-02T03:04:05+01:00 | {null, null, null, null, 2020-01-02, 2020-01-02 02:04:05, null, 2020-01-02T03:04:05+01:00}
"\"\"" | {null, null, null, null, null, null, null, null}

SELECT to_json(from_csv('NA,,"", NA , " a " ,b c ', 'a STRING, b STRING, c STRING, d STRING, e STRING, f STRING',
    map('nullValue', 'NA', 'ignoreLeadingWhiteSpace', 'true', 'ignoreTrailingWhiteSpace', 'true', 'emptyValue', 'E'))),
  from_csv('a||b', 'a STRING, b STRING', map('sep', '||')), from_csv('a\tb', 'a STRING, b STRING', map('delimiter', '\\t')),
  from_csv('"a""b","a\\"', 'a STRING, b STRING', map('escape', '"')), from_csv('"a,b"', 'a STRING, b STRING', map('quote', '')),
  from_csv('02/01/2020,1', 'd DATE, i INTERVAL YEAR', map('dateFormat', 'dd/MM/yyyy'));
----
string | struct<a:string,b:string> | struct<a:string,b:string> | struct<a:string,b:string> | struct<a:string,b:string> | struct<d:date,i:interval year>
{"c":"E","e":" a ","f":"b c"} | {a, b} | {a, b} | {a"b, a\} | {"a, b"} | {2020-01-02, INTERVAL '1' YEAR}

SELECT from_csv('x', 'a INT', map('mode', 'FAILFAST'));
---- ours error MALFORMED_RECORD_IN_PARSING

SELECT from_csv('x', 'a INT', map('sep', ''));
---- ours error INVALID_OPTION

SELECT from_csv('1', 'a ARRAY<INT>');
---- error UNSUPPORTED_DATATYPE

SELECT from_csv('1', 'ARRAY<INT>');
---- error INVALID_SCHEMA

SELECT from_csv('1', '{}');
---- error PARSE_SYNTAX_ERROR

SELECT to_csv(struct('#a', '', NULL, ' a ', 'a,b', 'a"b', 'a\\b', 'a\\,b', 'a\n', '#a', ' ')), to_csv(struct(NULL)), to_csv(NULL);
----
string | string | string
"\"#a\",\"\",,a,\"a,b\",\"a\\\"b\",a\\b,\"a\\\\,b\",\"a\",#a,\"\"" | NULL | NULL

SELECT to_csv(struct(1.50, 1e10, true, DATE '2020-01-02', TIMESTAMP '2020-01-02 03:04:05.678912', x'0aff', INTERVAL 1 DAY)),
  to_csv(struct(array(1, NULL, 2), map('a', NULL, 'b', 1), struct(NULL, 'x'), array(array(DATE '2020-01-02'))));
----
string | string
1.50,1.0E10,true,2020-01-02,2020-01-02T03:04:05.678Z,[0A FF],INTERVAL '1' DAY | "\"[1,, 2]\",\"{a ->, b -> 1}\",\"{, x}\",[[2020-01-02]]"

SELECT to_csv(struct('a', NULL, '', 1), map('quoteAll', 'true')), to_csv(struct('a"b', 'c\\,'), map('escape', '"')),
  to_csv(struct(NULL, '', ' b ', 'x;y', array(NULL, 1)),
    map('sep', ';', 'nullValue', 'N', 'emptyValue', 'E', 'ignoreLeadingWhiteSpace', 'false', 'ignoreTrailingWhiteSpace', 'false'));
----
string | string | string
"\"a\",\"\",\"\",\"1\"" | "\"a\"\"b\",\"c\\,\"" | N;E; b ;"x;y";[ N, 1]

SELECT to_csv(1);
---- error DATATYPE_MISMATCH

SELECT schema_of_csv('1,3000000000,99999999999999999999,1.5,1.,1e3,Inf,true,2020-01-02,2020-01-02 03:04:05,2020-1-2,,x, 1'),
  schema_of_csv('02/01/2020|a', map('dateFormat', 'dd/MM/yyyy', 'sep', '|'));
----
string | string
STRUCT<_c0: INT, _c1: BIGINT, _c2: DECIMAL(20,0), _c3: DOUBLE, _c4: DECIMAL(1,0), _c5: DOUBLE, _c6: DOUBLE, _c7: BOOLEAN, _c8: DATE, _c9: TIMESTAMP, _c10: TIMESTAMP, _c11: STRING, _c12: STRING, _c13: DOUBLE> | STRUCT<_c0: DATE, _c1: STRING>

SELECT schema_of_csv(NULL);
---- error DATATYPE_MISMATCH
