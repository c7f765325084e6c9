-- Cutting, joining, searching and changing the case of strings.

SELECT s, p, n, substring(s, p, n), substr(s, p), left(s, p), right(s, p), substr(CAST(s AS BINARY), p, n), left(CAST(s AS BINARY), p)
FROM VALUES ('fuseline runs'), ('żółw🌵x') AS a(s),
  VALUES (0, 2), (1, 0), (3, 9), (-2, 1), (-15, 11), (40, 1), (2, -1), (2147483647, 2147483647), (-2147483648, 2147483647), (NULL, 1) AS b(p, n);
----
string | int | int | string | string | string | string | binary | binary
fuseline runs | 0 | 2 | fu | fuseline runs | "" | "" | 6675 | ""
żółw🌵x | 0 | 2 | żó | żółw🌵x | "" | "" | C5BC | ""
fuseline runs | 1 | 0 | "" | fuseline runs | f | s | "" | 66
żółw🌵x | 1 | 0 | "" | żółw🌵x | ż | x | "" | C5
fuseline runs | 3 | 9 | seline ru | seline runs | fus | uns | 73656C696E65207275 | 667573
żółw🌵x | 3 | 9 | łw🌵x | łw🌵x | żół | w🌵x | C3B3C58277F09F8CB5 | C5BCC3
fuseline runs | -2 | 1 | n | ns | "" | "" | 6E | ""
żółw🌵x | -2 | 1 | 🌵 | 🌵x | "" | "" | B5 | ""
fuseline runs | -15 | 11 | "fuseline " | fuseline runs | "" | "" | 667573656C696E6520 | ""
żółw🌵x | -15 | 11 | żó | żółw🌵x | "" | "" | C5BCC3B3C58277F0 | ""
fuseline runs | 40 | 1 | "" | "" | fuseline runs | fuseline runs | "" | 667573656C696E652072756E73
żółw🌵x | 40 | 1 | "" | "" | żółw🌵x | żółw🌵x | "" | C5BCC3B3C58277F09F8CB578
fuseline runs | 2 | -1 | "" | useline runs | fu | ns | "" | 6675
żółw🌵x | 2 | -1 | "" | ółw🌵x | żó | 🌵x | "" | C5BC
fuseline runs | 2147483647 | 2147483647 | "" | "" | fuseline runs | fuseline runs | "" | 667573656C696E652072756E73
żółw🌵x | 2147483647 | 2147483647 | "" | "" | żółw🌵x | żółw🌵x | "" | C5BCC3B3C58277F09F8CB578
fuseline runs | -2147483648 | 2147483647 | fuseline run | fuseline run | "" | "" | 667573656C696E652072756E | ""
żółw🌵x | -2147483648 | 2147483647 | żółw🌵 | żółw🌵 | "" | "" | C5BCC3B3C58277F09F8CB5 | ""
fuseline runs | NULL | 1 | NULL | NULL | NULL | NULL | NULL | NULL
żółw🌵x | NULL | 1 | NULL | NULL | NULL | NULL | NULL | NULL

SELECT substr(12345, 2.7, '2'), substr(x'414243', 2L), substr(NULL, 1), right(x'414243', 2), substring('abc' FROM 2 FOR 1);
----
string | binary | string | string | string
23 | 4243 | NULL | BC | b

-- A first byte is trusted for the length of its character.
SELECT b, length(s), binary(substr(s, 2)), binary(left(s, 1)), instr(s, 'b'), binary(upper(s)), binary(trim('b' FROM s)), s LIKE '_', s LIKE '%b', s LIKE '\uFFFD%'
FROM (SELECT b, CAST(b AS STRING) AS s FROM VALUES (x'ff'), (x'e0a06162'), (x'eda080'), (x'80c3a962'), (x'c36262'), (x'f4908080') AS t(b));
----
binary | int | binary | binary | int | binary | binary | boolean | boolean | boolean
FF | 1 | "" | FF | 0 | EFBFBD | FF | true | false | true
E0A06162 | 2 | 62 | E0A061 | 2 | EFBFBD4142 | E0A061 | false | true | true
EDA080 | 1 | "" | EDA080 | 0 | EFBFBDEFBFBDEFBFBD | EDA080 | true | false | true
80C3A962 | 3 | C3A962 | 80 | 3 | EFBFBDC38942 | 80C3A9 | false | true | true
C36262 | 2 | 62 | C362 | 2 | EFBFBD4242 | C362 | false | true | true
F4908080 | 1 | "" | F4908080 | 0 | EFBFBDEFBFBDEFBFBDEFBFBD | F4908080 | false | false | true

SELECT s, upper(s), lower(s), initcap(s)
FROM VALUES (''), ('@AZ[`az{ mixed CASE  of-some length'), ('Fußweg ßx ﬁn ǆa ŉ'), ('ΟΔΟΣ ΑΣ Σ ΑΣ.Α Α.Σ'), ('İz ılık İX'), ('ᾳ ᾼ ꟍ ɤ Ꟍ აბ Ა ⓐ ⅰ'), (NULL) AS t(s);
----
string | string | string | string
"" | "" | "" | ""
@AZ[`az{ mixed CASE  of-some length | @AZ[`AZ{ MIXED CASE  OF-SOME LENGTH | @az[`az{ mixed case  of-some length | @az[`az{ Mixed Case  Of-some Length
Fußweg ßx ﬁn ǆa ŉ | FUSSWEG SSX FIN ǄA ʼN | fußweg ßx ﬁn ǆa ŉ | Fußweg Ssx Fin ǅa ʼN
ΟΔΟΣ ΑΣ Σ ΑΣ.Α Α.Σ | ΟΔΟΣ ΑΣ Σ ΑΣ.Α Α.Σ | οδος ας σ ασ.α α.ς | Οδος Ας Σ Ασ.α Α.ς
İz ılık İX | İZ ILIK İX | i̇z ılık i̇x | İz Ilık İx
ᾳ ᾼ ꟍ ɤ Ꟍ აბ Ა ⓐ ⅰ | ΑΙ ΑΙ Ꟍ Ɤ Ꟍ ᲐᲑ Ა Ⓐ Ⅰ | ᾳ ᾳ ꟍ ɤ ꟍ აბ ა ⓐ ⅰ | ᾼ ᾼ Ꟍ Ɤ Ꟍ აბ Ა Ⓐ Ⅰ
NULL | NULL | NULL | NULL

SELECT concat(), concat(NULL), concat(x'41', x'42'), concat(x'41', 'b'), concat(1, 2.5, DATE '2020-01-02'), concat_ws('-'), concat_ws(1, 2, x'41', array(1, NULL), NULL);
----
string | string | binary | string | string | string | string
"" | NULL | 4142 | Ab | 12.52020-01-02 | "" | 21A11

SELECT a || b || '!', concat_ws(a, b, array(b, NULL, 'z'), '', a) FROM VALUES ('x', 'y'), ('', ''), (NULL, 'y'), ('x', NULL) AS t(a, b);
----
string | string
xy! | yxyxzxxx
! | z
NULL | NULL
NULL | zxxx

SELECT concat(array(1), 'a');
---- error DATATYPE_MISMATCH

SELECT concat(map(1, 2));
---- error DATATYPE_MISMATCH

SELECT elt(n, 'a', NULL, 3), elt(n, x'41', x'42', x'43') FROM VALUES (1), (2), (3), (NULL) AS t(n);
----
string | binary
a | 41
NULL | 42
3 | 43
NULL | NULL

SELECT elt(n, 'a') FROM VALUES (2) AS t(n);
---- error INVALID_ARRAY_INDEX

SELECT s, c, trim(s), ltrim(s), rtrim(s), trim(BOTH c FROM s), trim(LEADING c FROM s), trim(TRAILING c FROM s), btrim(s, c)
FROM VALUES ('  a b\t ', ' a'), ('éaxaé', 'aé'), ('aaa', 'a'), ('abc', ''), ('abc', NULL), ('èaè', 'é') AS t(s, c);
----
string | string | string | string | string | string | string | string | string
"  a b\t " | " a" | "a b\t" | "a b\t " | "  a b\t" | "b\t" | "b\t " | "  a b\t" | "b\t"
éaxaé | aé | éaxaé | éaxaé | éaxaé | x | xaé | éax | x
aaa | a | aaa | aaa | aaa | "" | "" | "" | ""
abc | "" | abc | abc | abc | abc | abc | abc | abc
abc | NULL | abc | abc | abc | NULL | NULL | NULL | NULL
èaè | é | èaè | èaè | èaè | èaè | èaè | èaè | èaè

SELECT s, w, p, instr(s, w), locate(w, s, p), position(w IN s), contains(s, w), startswith(s, w), endswith(s, w), replace(s, w), replace(s, w, '<>')
FROM VALUES ('🌵ab🌵ab', 'ab', 3), ('banana', 'an', 0), ('banana', 'ana', -1), ('banana', '', 4), ('', '', 1), ('banana', 'na', 99), ('banana', 'na', NULL),
  ('banana', NULL, 1), (NULL, 'a', NULL), ('a rather longer text with specials and special', 'special', 28) AS t(s, w, p);
----
string | string | int | int | int | int | boolean | boolean | boolean | string | string
🌵ab🌵ab | ab | 3 | 2 | 5 | 2 | true | false | true | 🌵🌵 | 🌵<>🌵<>
banana | an | 0 | 2 | 0 | 2 | true | false | false | ba | b<><>a
banana | ana | -1 | 2 | 0 | 2 | true | false | true | bna | b<>na
banana | "" | 4 | 1 | 1 | 1 | true | true | true | banana | banana
"" | "" | 1 | 1 | 1 | 1 | true | true | true | "" | ""
banana | na | 99 | 3 | 0 | 3 | true | false | true | ba | ba<><>
banana | na | NULL | 3 | 0 | 3 | true | false | true | ba | ba<><>
banana | NULL | 1 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
NULL | a | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL | NULL
a rather longer text with specials and special | special | 28 | 27 | 40 | 27 | true | false | true | "a rather longer text with s and " | a rather longer text with <>s and <>

SELECT s, n, p, lpad(s, n, p), rpad(s, n, p), lpad(s, n), lpad(CAST(s AS BINARY), n), rpad(CAST(s AS BINARY), n, CAST(p AS BINARY)), repeat(p, n), space(n)
FROM VALUES ('hé', 7, 'aé'), ('héllo', 2, '?'), ('hi', 5, ''), ('hi', 0, 'x'), ('hi', -1, 'x'), ('', 4, 'abc'), ('hi', NULL, 'x') AS t(s, n, p);
----
string | int | string | string | string | string | binary | binary | string | string
hé | 7 | aé | aéaéahé | héaéaéa | "     hé" | 0000000068C3A9 | 68C3A961C3A961 | aéaéaéaéaéaéaé | "       "
héllo | 2 | ? | hé | hé | hé | 68C3 | 68C3 | ?? | "  "
hi | 5 | "" | hi | hi | "   hi" | 0000006869 | 6869 | "" | "     "
hi | 0 | x | "" | "" | "" | "" | "" | "" | ""
hi | -1 | x | "" | "" | "" | "" | "" | "" | ""
"" | 4 | abc | abca | abca | "    " | 00000000 | 61626361 | abcabcabcabc | "    "
hi | NULL | x | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT repeat('abcd', n) FROM VALUES (2000000000) AS t(n);
---- ours error LIMIT_EXCEEDED

SELECT s, d, n, split_part(s, d, n), substring_index(s, d, n), find_in_set(d, s)
FROM VALUES ('a.b.c', '.', 2), ('a.b.c', '.', -1), ('a.b.c', '.', 4), ('a.b.c', '.', -3), ('a.b.c', '.', -4), ('a.b', '', -1), ('a,,b', '', 2), ('xooooy', 'oo', 2),
  ('xoooy', 'oo', -2), ('a,b', 'a,b', 1), ('a,b', 'b', -2147483647), ('', 'x', 1) AS t(s, d, n);
----
string | string | int | string | string | int
a.b.c | . | 2 | b | a.b | 0
a.b.c | . | -1 | c | c | 0
a.b.c | . | 4 | "" | a.b.c | 0
a.b.c | . | -3 | a | a.b.c | 0
a.b.c | . | -4 | "" | a.b.c | 0
a.b | "" | -1 | a.b | "" | 0
a,,b | "" | 2 | "" | "" | 2
xooooy | oo | 2 | "" | xo | 0
xoooy | oo | -2 | x | oy | 0
a,b | a,b | 1 | "" | "" | 0
a,b | b | -2147483647 | "" | a,b | 2
"" | x | 1 | "" | "" | 0

SELECT split_part('a', 'b', n) FROM VALUES (0) AS t(n);
---- error INVALID_INDEX_OF_ZERO

SELECT s, s LIKE 'ab%', s LIKE '%ab', s LIKE '%ab%', s LIKE 'ab%ba', s LIKE '%special%requests%', s LIKE 'a%%b%a', s LIKE '', s LIKE 'a\\%', s ILIKE '%É_', s LIKE 'a%%' ESCAPE '%'
FROM VALUES (''), ('aba'), ('abba'), ('a%'), ('été!'), ('requests that are special'), ('some special little requests'), ('specialrequests'), (NULL) AS t(s);
----
string | boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean | boolean
"" | false | false | false | false | false | false | true | false | false | false
aba | true | false | true | false | false | true | false | false | false | false
abba | true | false | true | true | false | true | false | false | false | false
a% | false | false | false | false | false | false | false | true | false | true
été! | false | false | false | false | false | false | false | false | true | false
requests that are special | false | false | false | false | false | false | false | false | false | false
some special little requests | false | false | false | false | true | false | false | false | false | false
specialrequests | false | false | false | false | true | false | false | false | false | false
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT 'a' LIKE p FROM VALUES ('a\\') AS t(p);
---- error INVALID_FORMAT

SELECT like('a', 'a', 'bb');
---- error INVALID_ESCAPE_CHAR

SET ansi = false;

SELECT elt(n, 'a'), substr('abc', 'x') FROM VALUES (0), (2) AS t(n);
----
string | string
NULL | NULL
NULL | NULL

SET ansi = true;

SELECT s, ascii(s), bit_length(s), reverse(s), soundex(s), luhn_check(s), quote(s), mask(s), mask(s, 'Q', NULL, '🌵', 'é'), translate(s, 'aé🌵ab', '🌵x')
FROM VALUES (''), ('Ashcraft'), ('Tymczak'), ('Pfister'), ('b-b'), ('hb@['), ('éa🌵'), ('79927398713'), ('79927398710'), ('٠٠'), ('18'), ('it\'s'), ('Ab1-٣ǅª𝐀Ⓐ'), (NULL) AS t(s);
----
string | int | int | string | string | boolean | string | string | string | string
"" | 0 | 0 | "" | "" | false | '' | "" | "" | ""
Ashcraft | 65 | 64 | tfarchsA | A261 | false | 'Ashcraft' | Xxxxxxxx | Qshcraft | Ashcr🌵ft
Tymczak | 84 | 56 | kazcmyT | T522 | false | 'Tymczak' | Xxxxxxx | Qymczak | Tymcz🌵k
Pfister | 80 | 56 | retsifP | P236 | false | 'Pfister' | Xxxxxxx | Qfister | Pfister
b-b | 98 | 24 | b-b | B100 | false | 'b-b' | x-x | béb | -
hb@[ | 104 | 32 | [@bh | H100 | false | 'hb@[' | xx@[ | hbéé | h@[
éa🌵 | 233 | 56 | 🌵aé | éa🌵 | false | 'éa🌵' | xx🌵 | éaéé | x🌵
79927398713 | 55 | 88 | 31789372997 | 79927398713 | true | '79927398713' | nnnnnnnnnnn | ??????????? | 79927398713
79927398710 | 55 | 88 | 01789372997 | 79927398710 | false | '79927398710' | nnnnnnnnnnn | ??????????? | 79927398710
٠٠ | 1632 | 32 | ٠٠ | ٠٠ | true | '٠٠' | nn | ?? | ٠٠
18 | 49 | 16 | 81 | 18 | true | '18' | nn | ?? | 18
it's | 105 | 32 | s'ti | I320 | false | 'it\'s' | xx'x | ités | it's
Ab1-٣ǅª𝐀Ⓐ | 65 | 136 | Ⓐ𝐀ªǅ٣-1bA | A100 | false | 'Ab1-٣ǅª𝐀Ⓐ' | Xxn-nǅª𝐀Ⓐ | Qb?é?ééééé | A1-٣ǅª𝐀Ⓐ
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT n, chr(n), hex(n) FROM VALUES (65), (233), (331), (-3), (15), (16), (9223372036854775807) AS t(n);
----
bigint | string | string
65 | A | 41
233 | é | E9
331 | K | 14B
-3 | "" | FFFFFFFFFFFFFFFD
15 | "\u000f" | F
16 | "\u0010" | 10
9223372036854775807 | ÿ | 7FFFFFFFFFFFFFFF

SELECT p, n, overlay('abcdéf', 'XY', p, n), overlay(x'41424344', x'58', p, n), overlay('abcdéf' PLACING 'é' FROM p)
FROM VALUES (0, -1), (-2, 1), (2, 0), (3, 9), (9, 1), (2147483647, 5), (-2147483648, 5) AS t(p, n);
----
int | int | string | binary | string
0 | -1 | XYbcdéf | 5841424344 | éabcdéf
-2 | 1 | XYf | 5844 | éf
2 | 0 | aXYbcdéf | 4158424344 | aécdéf
3 | 9 | abXY | 414258 | abédéf
9 | 1 | abcdéfXY | 4142434458 | abcdéfé
2147483647 | 5 | abcdéfXYabcdéf | 414243445841424344 | abcdéféabcdé
-2147483648 | 5 | abcdéfXYabcdéf | 414243445841424344 | abcdéféabcdéf

SELECT overlay('a', x'41', 1);
---- error DATATYPE_MISMATCH

SELECT a, b, levenshtein(a, b), levenshtein(a, b, 2), levenshtein(a, b, -1) FROM VALUES ('kitten', 'sitting'), ('', 'ab'), ('é🌵', 'e🌵x'), ('abc', 'abc'), ('ab', '') AS t(a, b);
----
string | string | int | int | int
kitten | sitting | 3 | -1 | -1
"" | ab | 2 | 2 | -1
é🌵 | e🌵x | 2 | 2 | -1
abc | abc | 0 | 0 | -1
ab | "" | 2 | 2 | -1

SELECT mask('a', 'QQ');
---- error DATATYPE_MISMATCH

SELECT mask(s, s) FROM VALUES ('a') AS t(s);
---- error DATATYPE_MISMATCH

SELECT b, is_valid_utf8(b), binary(make_valid_utf8(b)), try_validate_utf8(b), binary(reverse(string(b))), ascii(b), binary(translate(b, 'a', 'b')), binary(initcap(b))
FROM VALUES (x'61c3a9'), (x'ff61'), (x'e0a061'), (x'eda080'), (x'eda061'), (x'f09f8c'), (x'c080') AS t(b);
----
binary | boolean | binary | string | binary | int | binary | binary
61C3A9 | true | 61C3A9 | aé | C3A961 | 97 | 62C3A9 | 41C3A9
FF61 | false | EFBFBD61 | NULL | 61FF | 65533 | EFBFBD62 | EFBFBD61
E0A061 | false | EFBFBD61 | NULL | E0A061 | 65533 | EFBFBD62 | EFBFBD61
EDA080 | false | EFBFBDEFBFBDEFBFBD | NULL | EDA080 | 65533 | EFBFBD | EFBFBDEFBFBDEFBFBD
EDA061 | false | EFBFBDEFBFBD61 | NULL | EDA061 | 65533 | EFBFBD62 | EFBFBDEFBFBD61
F09F8C | false | EFBFBD | NULL | F09F8C | 65533 | EFBFBD | EFBFBD
C080 | false | EFBFBDEFBFBD | NULL | 80C0 | 65533 | EFBFBDEFBFBD | EFBFBDEFBFBD

SELECT validate_utf8(b) FROM VALUES (x'ff') AS t(b);
---- error INVALID_UTF8_STRING

SELECT assert_true(id < 3), if(id < 3, id, raise_error('too big')) FROM range(3);
----
void | bigint
NULL | 0
NULL | 1
NULL | 2

SELECT assert_true(id < 2, 'too big') FROM range(3);
---- error USER_RAISED_EXCEPTION

SELECT if(id < 2, id, raise_error('too big')) FROM range(3);
---- error USER_RAISED_EXCEPTION

SELECT soundex(1);
---- error DATATYPE_MISMATCH

-- Letters change case one at a time, but for a capital sigma.
SELECT s, upper(s), lower(s) FROM VALUES ('Éa ßİı ǅ ŉ Ыz'), ('ΟΔΟΣ ΣΑ'), ('οδος ﬁ 𐐷𐐏 漢@[`{'), ('Éa ßİı') AS t(s);
----
string | string | string
Éa ßİı ǅ ŉ Ыz | ÉA SSİI Ǆ ʼN ЫZ | éa ßi̇ı ǆ ŉ ыz
ΟΔΟΣ ΣΑ | ΟΔΟΣ ΣΑ | οδος σα
οδος ﬁ 𐐷𐐏 漢@[`{ | ΟΔΟΣ FI 𐐏𐐏 漢@[`{ | οδος ﬁ 𐐷𐐷 漢@[`{
Éa ßİı | ÉA SSİI | éa ßi̇ı

SELECT mask();
---- error REQUIRED_PARAMETER_NOT_FOUND

SELECT substring_index('a.b', '.', -2147483648);
---- ours error INVALID_PARAMETER_VALUE

SELECT format_string('%s', CAST(NULL AS ARRAY<INT>));
----
string
null
