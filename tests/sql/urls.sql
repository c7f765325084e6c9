-- URLs as java.net.URI reads them. They are only parsed.

SELECT u, try_parse_url(u, 'PROTOCOL'), try_parse_url(u, 'AUTHORITY'), try_parse_url(u, 'USERINFO'), try_parse_url(u, 'HOST'), try_parse_url(u, 'PATH'), try_parse_url(u, 'FILE'), try_parse_url(u, 'QUERY'), try_parse_url(u, 'REF'), try_parse_url(u, 'host'), try_parse_url(u, 'QUERY', 'k'), try_parse_url(u, 'QUERY', 'x'), parse_url(u, 'HOST', 'k')
FROM VALUES ('http://u:p@example.com:80/a/b%20c?k=v&x=&kk=2#f'), ('https://example.com'), ('//example.com?k'), ('/a?x=1'), ('a/b'),
  ('mailto:a@b?k=1#f'), ('file:///a'), ('http://'), ('http://#f'), ('http://a_b/'),
  ('http://1.2.3.4/'), ('http://1.2.3.256/'), ('http://a.1b/'), ('http://a.b./'), ('http://[::1]:8/'),
  ('http://[x]/'), ('http://a:x/'), ('http://a:/'), ('http://a@b@c/'), ('http://é.com/é'),
  ('http://a/%zz'), ('http://a/['), ('http://a/?['), ('1a:b'), (':a'),
  ('a#b#c'), (''), ('a b') AS t(u);
----
string | string | string | string | string | string | string | string | string | string | string | string | string
http://u:p@example.com:80/a/b%20c?k=v&x=&kk=2#f | http | u:p@example.com:80 | u:p | example.com | /a/b%20c | /a/b%20c?k=v&x=&kk=2 | k=v&x=&kk=2 | f | NULL | v | "" | NULL
https://example.com | https | example.com | NULL | example.com | "" | "" | NULL | NULL | NULL | NULL | NULL | NULL
//example.com?k | NULL | example.com | NULL | example.com | "" | ?k | k | NULL | NULL | NULL | NULL | NULL
/a?x=1 | NULL | NULL | NULL | NULL | /a | /a?x=1 | x=1 | NULL | NULL | NULL | 1 | NULL
a/b | NULL | NULL | NULL | NULL | a/b | a/b | NULL | NULL | NULL | NULL | NULL | NULL
mailto:a@b?k=1#f | mailto | NULL | NULL | NULL | NULL | NULL | NULL | f | NULL | NULL | NULL | NULL
file:///a | file | NULL | NULL | NULL | /a | /a | NULL | NULL | NULL | NULL | NULL | NULL
http:// | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
http://#f | http | NULL | NULL | NULL | "" | "" | NULL | f | NULL | NULL | NULL | NULL
http://a_b/ | http | a_b | NULL | NULL | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://1.2.3.4/ | http | 1.2.3.4 | NULL | 1.2.3.4 | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://1.2.3.256/ | http | 1.2.3.256 | NULL | NULL | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://a.1b/ | http | a.1b | NULL | NULL | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://a.b./ | http | a.b. | NULL | a.b. | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://[::1]:8/ | http | [::1]:8 | NULL | [::1] | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://[x]/ | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
http://a:x/ | http | a:x | NULL | NULL | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://a:/ | http | a: | NULL | a | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://a@b@c/ | http | a@b@c | NULL | NULL | / | / | NULL | NULL | NULL | NULL | NULL | NULL
http://é.com/é | http | é.com | NULL | NULL | /é | /é | NULL | NULL | NULL | NULL | NULL | NULL
http://a/%zz | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
http://a/[ | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
http://a/?[ | http | a | NULL | a | / | /?[ | [ | NULL | NULL | NULL | NULL | NULL
1a:b | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
:a | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
a#b#c | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
"" | NULL | NULL | NULL | NULL | "" | "" | NULL | NULL | NULL | NULL | NULL | NULL
a b | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT parse_url('a b', 'HOST');
---- error INVALID_URL

SELECT s, url_encode(s), try_url_decode(s) FROM VALUES ('a b*-_.~é+'), ('%41%e9%C3%a9'), ('%4'), ('%'), ('%+1'), ('%-1'), ('%c3é%a9'), ('%ed%a0%80'), ('') AS t(s);
----
string | string | string
a b*-_.~é+ | a+b*-_.%7E%C3%A9%2B | "a b*-_.~é "
%41%e9%C3%a9 | %2541%25e9%25C3%25a9 | A�é
%4 | %254 | NULL
% | %25 | NULL
%+1 | %25%2B1 | "\u0001"
%-1 | %25-1 | NULL
%c3é%a9 | %25c3%C3%A9%25a9 | �é�
%ed%a0%80 | %25ed%25a0%2580 | �
"" | "" | ""

SELECT url_decode('%zz');
---- error CANNOT_DECODE_URL

SET ansi = false;

SELECT parse_url('a b', 'HOST');
----
string
NULL

SELECT parse_url(1, 'PATH');
---- error DATATYPE_MISMATCH

SELECT parse_url(NULL, 'PATH');
----
string
NULL
