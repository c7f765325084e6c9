CREATE OR REPLACE TEMP VIEW clicks AS SELECT timestamp_seconds(s) AS time, s FROM VALUES (-1), (0), (450), (4000), (NULL) t(s);

SELECT window(time, '10 minutes'), count(*) FROM clicks GROUP BY window(time, '10 minutes');
---- named
window: struct<start:timestamp,end:timestamp> | count(1): bigint
{1969-12-31 23:50:00, 1970-01-01 00:00:00} | 1
{1970-01-01 00:00:00, 1970-01-01 00:10:00} | 2
{1970-01-01 01:00:00, 1970-01-01 01:10:00} | 1

SELECT s, window(CAST(time AS TIMESTAMP_NTZ), '1 day').start FROM clicks;
----
int | timestamp_ntz
-1 | 1969-12-31 00:00:00
0 | 1970-01-01 00:00:00
450 | 1970-01-01 00:00:00
4000 | 1970-01-01 00:00:00

SELECT window(w, '1 hour'), sum(n) FROM (SELECT window(time, '5 minutes') w, count(*) n FROM clicks GROUP BY 1) GROUP BY 1;
----
struct<start:timestamp,end:timestamp> | bigint
{1969-12-31 23:00:00, 1970-01-01 00:00:00} | 1
{1970-01-01 00:00:00, 1970-01-01 01:00:00} | 2
{1970-01-01 01:00:00, 1970-01-01 02:00:00} | 1

SELECT window(time, '1 hour', '2 hours') FROM clicks;
---- error DATATYPE_MISMATCH

SELECT window(time, 'soon') FROM clicks;
---- error CANNOT_PARSE_INTERVAL

SELECT window.start, window.end, sum(s) FROM (SELECT timestamp_seconds(s) AS time, s FROM VALUES (-1), (0), (450), (4000), (NULL) t(s))
GROUP BY window(time, '1 hour', '25 minutes', '-5 minutes');
----
timestamp | timestamp | bigint
1969-12-31 23:55:00 | 1970-01-01 00:55:00 | 449
1969-12-31 23:30:00 | 1970-01-01 00:30:00 | 449
1969-12-31 23:05:00 | 1970-01-01 00:05:00 | -1
1970-01-01 00:45:00 | 1970-01-01 01:45:00 | 4000
1970-01-01 00:20:00 | 1970-01-01 01:20:00 | 4000

-- Rows that touch are one session. One whose time is NULL, or whose gap is not positive, is in none.
SELECT k, session_window, count(*)
FROM VALUES (1, 0, '5 minutes'), (1, 300, '1 second'), (1, 302, '1 hour'), (1, 302, '1 second'), (1, 900, '1 second'),
  (2, 10, '1 month'), (2, NULL, '1 day'), (NULL, 5, '1 day'), (3, 0, '-1 hour'), (3, 0, 'soon') t(k, seconds, gap)
GROUP BY k, session_window(timestamp_seconds(seconds), gap);
----
int | struct<start:timestamp,end:timestamp> | bigint
NULL | {1970-01-01 00:00:05, 1970-01-02 00:00:05} | 1
1 | {1970-01-01 00:00:00, 1970-01-01 00:05:01} | 2
1 | {1970-01-01 00:05:02, 1970-01-01 01:05:02} | 3
2 | {1970-01-01 00:00:10, 1970-02-01 00:00:10} | 1

SELECT id % 2 AS k, session_window(timestamp_seconds(id * id), '20 seconds').start, sum(id) FROM range(9)
GROUP BY 1, session_window(timestamp_seconds(id * id), '20 seconds');
----
bigint | timestamp | bigint
0 | 1970-01-01 00:00:00 | 12
0 | 1970-01-01 00:01:04 | 8
1 | 1970-01-01 00:00:01 | 9
1 | 1970-01-01 00:00:49 | 7

SELECT session_window(now(), '1 hour');
---- ours error UNSUPPORTED_FEATURE
