-- Formatting and parsing by patterns.

SET timezone = America/Los_Angeles;

SELECT p, date_format(TIMESTAMP '2005-09-04 00:07:09.0996', p), date_format(TIMESTAMP '-0020-01-20 12:00:00', p),
  date_format(TIMESTAMP '+20020-12-31 23:59:59', p)
FROM VALUES ('y yy yyy yyyy yyyyyy'), ('y G GGGG'), ('M MM MMM LLLL'), ('d dd D DD DDD F'), ('E EEEE Q QQ QQQ qqqq'),
  ('H kk K hh a'), ('m ss S SSS SSSSSSSSS'), ('X XX XXX XXXXX x Z'), ('O OOOO VV z zzzz'), ("h 'o''clock' ''[ é]"), ('') AS t(p);
----
string | string | string | string
y yy yyy yyyy yyyyyy | 2005 05 2005 2005 002005 | -20 20 -020 -0020 -000020 | 20020 20 20020 +20020 020020
y G GGGG | 2005 AD Anno Domini | 21 BC Before Christ | 20020 AD Anno Domini
M MM MMM LLLL | 9 09 Sep September | 1 01 Jan January | 12 12 Dec December
d dd D DD DDD F | 4 04 247 247 247 4 | 20 20 20 20 020 6 | 31 31 366 366 366 3
E EEEE Q QQ QQQ qqqq | Sun Sunday 3 03 Q3 3rd quarter | Sun Sunday 1 01 Q1 1st quarter | Thu Thursday 4 04 Q4 4th quarter
H kk K hh a | 0 24 0 12 AM | 12 12 0 12 PM | 23 23 11 11 PM
m ss S SSS SSSSSSSSS | 7 09 0 099 099600000 | 0 00 0 000 000000000 | 59 59 0 000 000000000
X XX XXX XXXXX x Z | -07 -0700 -07:00 -07:00 -07 -0700 | -0752 -0752 -07:52 -07:52:58 -0752 -0752 | -08 -0800 -08:00 -08:00 -08 -0800
O OOOO VV z zzzz | GMT-7 GMT-07:00 America/Los_Angeles PDT Pacific Daylight Time | GMT-7:52:58 GMT-07:52:58 America/Los_Angeles PST Pacific Standard Time | GMT-8 GMT-08:00 America/Los_Angeles PST Pacific Standard Time
h 'o''clock' ''[ é] | 12 o'clock ' é | 12 o'clock ' é | 11 o'clock ' é
"" | "" | "" | ""

SELECT s, p, try_to_timestamp(s, p)
FROM VALUES ('14/08/2019', 'dd/MM/yyyy'), ('2019-8-4', 'yyyy-MM-dd'), ('2019-8-4', 'y-M-d'), ('2019-08-14 ', 'yyyy-MM-dd'),
  ('20190814', 'yyyyMMdd'), ('690814', 'yyMMdd'), ('12019', 'yyyy'), ('+12019', 'yyyy'), ('44 bc', 'y G'), ('2019-02-29', 'y-M-d'),
  ('2020 366', 'y D'), ('2019 366', 'y D'), ('2020 32 03', 'y D MM'), ('AUGUST', 'MMMM'), ('August', 'MMM'), ('12 AM', 'h a'),
  ('pm', 'a'), ('13 AM', 'H a'), ('24', 'H'), ('24', 'k'), ('1.5', 's.SSS'), ('1.1234567', 's.SSSSSSSSS'), ('1.1234', 's.SSS'),
  ('10', 'HH[:mm]'), ('10:30', 'HH[:mm]'), ('1 2', 'd d'), ('10 +0130', 'H X'), ('10 Z', 'H XXX'), ('10 GMT-8', 'H O'),
  ('10 +19', 'H X'), ('10 Asia/Tokyo', 'H VV'), ('10 CET', 'H z'), ('2020-03-08 02:30', 'y-M-d H:m') AS t(s, p);
----
string | string | timestamp
14/08/2019 | dd/MM/yyyy | 2019-08-14 00:00:00
2019-8-4 | yyyy-MM-dd | NULL
2019-8-4 | y-M-d | 2019-08-04 00:00:00
"2019-08-14 " | yyyy-MM-dd | NULL
20190814 | yyyyMMdd | 2019-08-14 00:00:00
690814 | yyMMdd | 2069-08-14 00:00:00
12019 | yyyy | NULL
+12019 | yyyy | +12019-01-01 00:00:00
44 bc | y G | -0043-01-01 00:00:00
2019-02-29 | y-M-d | NULL
2020 366 | y D | 2020-12-31 00:00:00
2019 366 | y D | NULL
2020 32 03 | y D MM | NULL
AUGUST | MMMM | 1970-08-01 00:00:00
August | MMM | NULL
12 AM | h a | 1970-01-01 00:00:00
pm | a | 1970-01-01 12:00:00
13 AM | H a | NULL
24 | H | NULL
24 | k | 1970-01-01 00:00:00
1.5 | s.SSS | 1970-01-01 00:00:01.5
1.1234567 | s.SSSSSSSSS | 1970-01-01 00:00:01.123456
1.1234 | s.SSS | NULL
10 | HH[:mm] | 1970-01-01 10:00:00
10:30 | HH[:mm] | 1970-01-01 10:30:00
1 2 | d d | NULL
10 +0130 | H X | 1970-01-01 00:30:00
10 Z | H XXX | 1970-01-01 02:00:00
10 GMT-8 | H O | 1970-01-01 10:00:00
10 +19 | H X | NULL
10 Asia/Tokyo | H VV | 1969-12-31 17:00:00
10 CET | H z | 1970-01-01 01:00:00
2020-03-08 02:30 | y-M-d H:m | 2020-03-08 03:30:00

SELECT to_date(s, 'dd.MM.yyyy HH X'), to_timestamp_ntz(s, 'dd.MM.yyyy HH X'), unix_timestamp(s, 'dd.MM.yyyy HH X')
FROM VALUES ('14.08.2019 01 +02') AS t(s);
----
date | timestamp_ntz | bigint
2019-08-13 | 2019-08-14 01:00:00 | 1565737200

SELECT from_unixtime(n), from_unixtime(n, 'yy D'), to_timestamp(n), to_unix_timestamp(from_unixtime(n))
FROM VALUES (0L), (-1L), (1604223000L) AS t(n);
----
string | string | timestamp | bigint
1969-12-31 16:00:00 | 69 365 | 1969-12-31 16:00:00 | 0
1969-12-31 15:59:59 | 69 365 | 1969-12-31 15:59:59 | -1
2020-11-01 01:30:00 | 20 306 | 2020-11-01 01:30:00 | 1604219400

SELECT to_date('2019-8-4 x'), to_timestamp_ntz('2019-08-14 10:00:00Z'), try_to_date('x'), unix_timestamp(DATE '1970-01-02', 'x');
----
date | timestamp_ntz | date | bigint
2019-08-04 | 2019-08-14 10:00:00 | NULL | 115200

SELECT to_timestamp(s, 'dd/MM/yyyy') FROM VALUES ('14/08/2019'), ('soon') AS t(s);
---- error CANNOT_PARSE_TIMESTAMP

SELECT date_format(DATE '2020-01-01', 'YYYY');
---- error INCONSISTENT_BEHAVIOR_CROSS_VERSION

SELECT date_format(DATE '2020-01-01', 'yyyy-MM-ddTHH');
---- error INVALID_DATETIME_PATTERN

SELECT try_to_timestamp('1', 'Q');
---- error INVALID_DATETIME_PATTERN

SET ansi = false;

SELECT to_date(s, 'yyyy-MM-dd'), to_date(s), unix_timestamp(s) FROM VALUES ('2019-08-14'), ('2019-08-14 07:05:03') AS t(s);
----
date | date | bigint
2019-08-14 | 2019-08-14 | NULL
NULL | 2019-08-14 | 1565791503

SELECT unix_timestamp('1', 1);
---- error DATATYPE_MISMATCH
