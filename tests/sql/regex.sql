-- Regular expressions mean what they do in Java.

SELECT p, regexp_replace('', p, '<$0>'), regexp_replace('ab Aab_1.5', p, '<$0>'), regexp_replace('é🌵b\u0301 É', p, '<$0>'), replace(regexp_replace('a\r\nb\u2028c\n', p, '<$0>'), '\u2028', '¶')
FROM VALUES ('a'), ('ab'), ('[^a]'), ('\\s+'), ('\\w+?'), ('\\d*'), ('b|'), ('.'),
  ('(?s).'), ('(?d).'), ('^'), ('$'), ('\\Z'), ('\\z'), ('(?m)^'), ('(?m)$'),
  ('(?md)^.|.$'), ('^a|5$'), ('\\b'), ('\\Bb'), ('\\b\\w'), ('(?i)a+'), ('(?i)é'), ('(?iu)é'),
  ('(?i)[^a-b]'), ('(?i:A)a'), ('(a)|(b)'), ('(a|ab)(b?)'), ('(a*)*'), ('(?<n>a)\\k<n>'), ('(?<=a)b'), ('a(?!b)'),
  ('a++b'), ('(?>a|ab)\\s'), ('\\Q.\\E5'), ('[a-z&&[^a]]'), ('[^a[b]]'), ('[]a-]'), ('[\\w-.]+'), ('\\p{L}+'),
  ('\\p{Lu}'), ('\\P{Alpha}'), ('\\p{IsLatin}'), ('\\pM'), ('\\x61|\\u0062|\\0101|\\x{1F335}'), ('\\uD83C\\uDF35'), ('\\R'), ('\\h\\V'),
  ('a{1,2}b{1}'), ('a{1}{2}'), ('.*?'), ('(?x) b [\\ ] #c') AS t(p);
----
string | string | string | string | string
a | "" | <a>b A<a>b_1.5 | é🌵b́ É | "<a>\r\nb¶c\n"
ab | "" | <ab> A<ab>_1.5 | é🌵b́ É | "a\r\nb¶c\n"
[^a] | "" | a<b>< ><A>a<b><_><1><.><5> | <é><🌵><b><́>< ><É> | "a<\r><\n><b><¶><c><\n>"
\s+ | "" | ab< >Aab_1.5 | é🌵b́< >É | "a<\r\n>b¶c<\n>"
\w+? | "" | <a><b> <A><a><b><_><1>.<5> | é🌵<b>́ É | "<a>\r\n<b>¶<c>\n"
\d* | <> | <>a<>b<> <>A<>a<>b<>_<1><>.<5><> | <>é<>?<>?<>b<>́<> <>É<> | "<>a<>\r<>\n<>b<>¶<>c<>\n<>"
"b|" | <> | <>a<b><> <>A<>a<b><>_<>1<>.<>5<> | <>é<>?<>?<b><>́<> <>É<> | "<>a<>\r<>\n<b><>¶<>c<>\n<>"
. | "" | <a><b>< ><A><a><b><_><1><.><5> | <é><🌵><b><́>< ><É> | "<a>\r\n<b>¶<c>\n"
(?s). | "" | <a><b>< ><A><a><b><_><1><.><5> | <é><🌵><b><́>< ><É> | "<a><\r><\n><b><¶><c><\n>"
(?d). | "" | <a><b>< ><A><a><b><_><1><.><5> | <é><🌵><b><́>< ><É> | "<a><\r>\n<b><¶><c>\n"
^ | <> | <>ab Aab_1.5 | <>é🌵b́ É | "<>a\r\nb¶c\n"
$ | <> | ab Aab_1.5<> | é🌵b́ É<> | "a\r\nb¶c<>\n<>"
\Z | <> | ab Aab_1.5<> | é🌵b́ É<> | "a\r\nb¶c<>\n<>"
\z | <> | ab Aab_1.5<> | é🌵b́ É<> | "a\r\nb¶c\n<>"
(?m)^ | "" | <>ab Aab_1.5 | <>é🌵b́ É | "<>a\r\n<>b¶<>c\n"
(?m)$ | <> | ab Aab_1.5<> | é🌵b́ É<> | "a<>\r\nb<>¶c<>\n<>"
"(?md)^.|.$" | "" | <a>b Aab_1.<5> | <é>🌵b́ <É> | "<a><\r>\n<b>¶<c>\n"
"^a|5$" | "" | <a>b Aab_1.<5> | é🌵b́ É | "<a>\r\nb¶c\n"
\b | "" | <>ab<> <>Aab_1<>.<>5<> | <>é<>🌵<>b́<> <>É<> | "<>a<>\r\n<>b<>¶<>c<>\n"
\Bb | "" | a<b> Aa<b>_1.5 | é🌵b́ É | "a\r\nb¶c\n"
\b\w | "" | <a>b <A>ab_1.<5> | é🌵<b>́ É | "<a>\r\n<b>¶<c>\n"
(?i)a+ | "" | <a>b <Aa>b_1.5 | é🌵b́ É | "<a>\r\nb¶c\n"
(?i)é | "" | ab Aab_1.5 | <é>🌵b́ É | "a\r\nb¶c\n"
(?iu)é | "" | ab Aab_1.5 | <é>🌵b́ <É> | "a\r\nb¶c\n"
(?i)[^a-b] | "" | ab< >Aab<_><1><.><5> | <é><🌵>b<́>< ><É> | "a<\r><\n>b<¶><c><\n>"
(?i:A)a | "" | ab <Aa>b_1.5 | é🌵b́ É | "a\r\nb¶c\n"
"(a)|(b)" | "" | <a><b> A<a><b>_1.5 | é🌵<b>́ É | "<a>\r\n<b>¶c\n"
"(a|ab)(b?)" | "" | <ab> A<ab>_1.5 | é🌵b́ É | "<a>\r\nb¶c\n"
(a*)* | <> | <a><>b<> <>A<a><>b<>_<>1<>.<>5<> | <>é<>?<>?<>b<>́<> <>É<> | "<a><>\r<>\n<>b<>¶<>c<>\n<>"
(?<n>a)\k<n> | "" | ab Aab_1.5 | é🌵b́ É | "a\r\nb¶c\n"
(?<=a)b | "" | a<b> Aa<b>_1.5 | é🌵b́ É | "a\r\nb¶c\n"
a(?!b) | "" | ab Aab_1.5 | é🌵b́ É | "<a>\r\nb¶c\n"
a++b | "" | <ab> A<ab>_1.5 | é🌵b́ É | "a\r\nb¶c\n"
"(?>a|ab)\\s" | "" | ab Aab_1.5 | é🌵b́ É | "<a\r>\nb¶c\n"
\Q.\E5 | "" | ab Aab_1<.5> | é🌵b́ É | "a\r\nb¶c\n"
[a-z&&[^a]] | "" | a<b> Aa<b>_1.5 | é🌵<b>́ É | "a\r\n<b>¶<c>\n"
[^a[b]] | "" | ab< ><A>ab<_><1><.><5> | <é><🌵>b<́>< ><É> | "a<\r><\n>b<¶><c><\n>"
[]a-] | "" | <a>b A<a>b_1.5 | é🌵b́ É | "<a>\r\nb¶c\n"
[\w-.]+ | "" | <ab> <Aab_1.5> | é🌵<b>́ É | "<a>\r\n<b>¶<c>\n"
\p{L}+ | "" | <ab> <Aab>_1.5 | <é>🌵<b>́ <É> | "<a>\r\n<b>¶<c>\n"
\p{Lu} | "" | ab <A>ab_1.5 | é🌵b́ <É> | "a\r\nb¶c\n"
\P{Alpha} | "" | ab< >Aab<_><1><.><5> | <é><🌵>b<́>< ><É> | "a<\r><\n>b<¶>c<\n>"
\p{IsLatin} | "" | <a><b> <A><a><b>_1.5 | <é>🌵<b>́ <É> | "<a>\r\n<b>¶<c>\n"
\pM | "" | ab Aab_1.5 | é🌵b<́> É | "a\r\nb¶c\n"
"\\x61|\\u0062|\\0101|\\x{1F335}" | "" | <a><b> <A><a><b>_1.5 | é<🌵><b>́ É | "<a>\r\n<b>¶c\n"
\uD83C\uDF35 | "" | ab Aab_1.5 | é<🌵>b́ É | "a\r\nb¶c\n"
\R | "" | ab Aab_1.5 | é🌵b́ É | "a<\r\n>b<¶>c<\n>"
\h\V | "" | ab< A>ab_1.5 | é🌵b́< É> | "a\r\nb¶c\n"
a{1,2}b{1} | "" | <ab> A<ab>_1.5 | é🌵b́ É | "a\r\nb¶c\n"
a{1}{2} | "" | <a>b A<a>b_1.5 | é🌵b́ É | "<a>\r\nb¶c\n"
.*? | <> | <>a<>b<> <>A<>a<>b<>_<>1<>.<>5<> | <>é<>?<>?<>b<>́<> <>É<> | "<>a<>\r<>\n<>b<>¶<>c<>\n<>"
(?x) b [\ ] #c | "" | a<b >Aab_1.5 | é🌵b́ É | "a\r\nb¶c\n"

SELECT s, p, s RLIKE p, regexp_count(s, p), regexp_instr(s, p), regexp_substr(s, p), regexp_extract(s, p, 0), regexp_extract_all(s, p, 0), split(s, p), split(s, p, 2)
FROM VALUES (''), (',a,,b,'), ('🌵é,1') AS a(s), VALUES (','), (''), (',*'), ('[^,]+$'), ('(?=,)'), (NULL) AS b(p);
----
string | string | boolean | int | int | string | string | array<string> | array<string> | array<string>
"" | , | false | 0 | 0 | NULL | "" | [] | [] | []
,a,,b, | , | true | 4 | 1 | , | , | [,, ,, ,, ,] | [, a, , b, ] | [, a,,b,]
🌵é,1 | , | true | 1 | 3 | , | , | [,] | [🌵é, 1] | [🌵é, 1]
"" | "" | true | 1 | 1 | NULL | "" | [] | [] | []
,a,,b, | "" | true | 7 | 1 | NULL | "" | [, , , , , , ] | [,, a, ,, ,, b, ,] | [,, a,,b,]
🌵é,1 | "" | true | 6 | 1 | NULL | "" | [, , , , , ] | [🌵, é, ,, 1] | [🌵, é,1]
"" | ,* | true | 1 | 1 | NULL | "" | [] | [] | []
,a,,b, | ,* | true | 6 | 1 | , | , | [,, , ,,, , ,, ] | [, , a, , b, , ] | [, a,,b,]
🌵é,1 | ,* | true | 6 | 1 | NULL | "" | [, , , ,, , ] | [?, ?, é, , 1, ] | [?, ?é,1]
"" | [^,]+$ | false | 0 | 0 | NULL | "" | [] | [] | []
,a,,b, | [^,]+$ | false | 0 | 0 | NULL | "" | [] | [,a,,b,] | [,a,,b,]
🌵é,1 | [^,]+$ | true | 1 | 4 | 1 | 1 | [1] | [🌵é,, ] | [🌵é,, ]
"" | (?=,) | false | 0 | 0 | NULL | "" | [] | [] | []
,a,,b, | (?=,) | true | 4 | 1 | NULL | "" | [, , , ] | [,a, ,, ,b, ,] | [,a, ,,b,]
🌵é,1 | (?=,) | true | 1 | 3 | NULL | "" | [] | [🌵é, ,1] | [🌵é, ,1]
"" | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
,a,,b, | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
🌵é,1 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT n, regexp_extract('w=12 h', '(\\w)(?:=(\\d+))?', n), regexp_extract_all('w=12 h', '(\\w)(?:=(\\d+))?', n), regexp_extract('b', 'a', n) FROM VALUES (0), (1), (2), (NULL) AS t(n);
----
int | string | array<string> | string
0 | w=12 | [w=12, h] | ""
1 | w | [w, h] | ""
2 | 12 | [12, ] | ""
NULL | NULL | NULL | NULL

SELECT regexp_extract('a', 'a');
---- error INVALID_PARAMETER_VALUE

SELECT r, regexp_replace('w=12', '(?<key>.)=(.)(x)?', r), regexp_replace('none', 'x', '$') FROM VALUES ('$2$1'), ('$' || '{key}$3'), ('$10'), ('\\$1\\\\'), ('\\é'), ('') AS t(r);
----
string | string | string
$2$1 | 1w2 | none
${key}$3 | w2 | none
$10 | w02 | none
\$1\\ | $1\2 | none
\é | é2 | none
"" | 2 | none

SELECT regexp_replace('abc', '^b', '-', 2), regexp_replace('abc', '$', '-', 4), regexp_replace('🌵ab', '.', '-', 2), regexp_replace('abc', 'x', '-', 2), regexp_replace('a🌵 b', '\\s*', ''), regexp_replace(x'61ff', 'a', '');
----
string | string | string | string | string | string
a-c | abc | 🌵-- | abc | a🌵b | �

SELECT regexp_replace('a', 'a', '$1');
---- error INVALID_REGEXP_REPLACE

SELECT regexp_replace('a', 'a', 'b', 0);
---- error DATATYPE_MISMATCH

SELECT 'a' RLIKE '(';
---- error INVALID_PARAMETER_VALUE

SELECT 'a' RLIKE 'a**';
---- error INVALID_PARAMETER_VALUE

-- A constant that is refused is so before any row is read, which lets a host compute the call.
SELECT string(id) RLIKE '\\G' FROM range(0);
---- ours error UNSUPPORTED_FEATURE

SELECT str_to_map('a:1,b,c:2:3,'), str_to_map(''), str_to_map('ab', '', ''), str_to_map('a=1; b=2', ';\\s*', '='), str_to_map(NULL);
----
map<string,string> | map<string,string> | map<string,string> | map<string,string> | map<string,string>
{a -> 1, b -> null, c -> 2:3,  -> null} | { -> null} | {a -> null, b -> null} | {a -> 1, b -> 2} | NULL

SELECT str_to_map('a:1,a:2');
---- error DUPLICATED_MAP_KEY

SELECT regexp_replace('e\u0301ж', '\\p{InCombiningDiacriticalMarks}+', ''), regexp_extract('aж日', '\\p{InCyrillic}\\p{block=CJK_UNIFIED_IDEOGRAPHS}', 0);
----
string | string
eж | ж日
