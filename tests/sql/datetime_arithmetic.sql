-- Operators and functions that move dates and timestamps, or measure between them.

SELECT d + n, n + d, d - n, date_add(d, n), date_sub(d, n), add_months(d, n), d + INTERVAL 1 MONTH, d - INTERVAL 1 YEAR,
  d - INTERVAL 90 DAYS, d + INTERVAL 36 HOURS, d - DATE '1970-01-01', datediff(d, '2000-01-01'), last_day(d), next_day(d, 'th')
FROM VALUES (DATE '2024-01-31', 1), (DATE '2024-02-29', -14), (DATE '1582-10-04', 1), (DATE '9999-12-31', 2), (NULL, 1) AS t(d, n);
----
date | date | date | date | date | date | date | date | date | timestamp | interval day | int | date | date
2024-02-01 | 2024-02-01 | 2024-01-30 | 2024-02-01 | 2024-01-30 | 2024-02-29 | 2024-02-29 | 2023-01-31 | 2023-11-02 | 2024-02-01 12:00:00 | INTERVAL '19753' DAY | 8796 | 2024-01-31 | 2024-02-01
2024-02-15 | 2024-02-15 | 2024-03-14 | 2024-02-15 | 2024-03-14 | 2022-12-29 | 2024-03-29 | 2023-02-28 | 2023-12-01 | 2024-03-01 12:00:00 | INTERVAL '19782' DAY | 8825 | 2024-02-29 | 2024-03-07
1582-10-05 | 1582-10-05 | 1582-10-03 | 1582-10-05 | 1582-10-03 | 1582-11-04 | 1582-11-04 | 1581-10-04 | 1582-07-06 | 1582-10-05 12:00:00 | INTERVAL '-141438' DAY | -152395 | 1582-10-31 | 1582-10-07
+10000-01-02 | +10000-01-02 | 9999-12-29 | +10000-01-02 | 9999-12-29 | +10000-02-29 | +10000-01-31 | 9998-12-31 | 9999-10-02 | +10000-01-01 12:00:00 | INTERVAL '2932896' DAY | 2921939 | 9999-12-31 | +10000-01-06
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT s + INTERVAL 1 HOUR, s - INTERVAL 1 DAY, s - DATE '2020-01-01', DATE '2020-01-01' + NULL, DATE '2020-01-01' - NULL
FROM VALUES ('2020-02-01') AS t(s);
----
string | string | interval day | timestamp | interval day
2020-02-01 01:00:00 | 2020-01-31 00:00:00 | INTERVAL '31' DAY | NULL | NULL

SELECT i + INTERVAL 1 YEAR, i - INTERVAL 1 MONTH, -i, abs(i), i * 2.5, i * -0.5D, 3 * i, i / 2, i / 0.3, i div INTERVAL 2 MONTH
FROM VALUES (INTERVAL 5 MONTH), (INTERVAL -3 MONTH), (NULL) AS t(i);
----
interval year to month | interval month | interval month | interval month | interval year to month | interval year to month | interval year to month | interval year to month | interval year to month | bigint
INTERVAL '1-5' YEAR TO MONTH | INTERVAL '4' MONTH | INTERVAL '-5' MONTH | INTERVAL '5' MONTH | INTERVAL '1-1' YEAR TO MONTH | INTERVAL '-0-3' YEAR TO MONTH | INTERVAL '1-3' YEAR TO MONTH | INTERVAL '0-3' YEAR TO MONTH | INTERVAL '1-5' YEAR TO MONTH | 2
INTERVAL '0-9' YEAR TO MONTH | INTERVAL '-4' MONTH | INTERVAL '3' MONTH | INTERVAL '3' MONTH | INTERVAL '-0-8' YEAR TO MONTH | INTERVAL '0-2' YEAR TO MONTH | INTERVAL '-0-9' YEAR TO MONTH | INTERVAL '-0-2' YEAR TO MONTH | INTERVAL '-0-10' YEAR TO MONTH | -1
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT i + INTERVAL 1 SECOND, -i, abs(i), i * 1.5F, i / 7, i / '2', try_divide(i, 0), try_multiply(i, 1e18)
FROM VALUES (INTERVAL '1 02' DAY TO HOUR), (INTERVAL -1 HOUR) AS t(i);
----
interval day to second | interval day to hour | interval day to hour | interval day to second | interval day to second | interval day to second | interval day to second | interval day to second
INTERVAL '1 02:00:01' DAY TO SECOND | INTERVAL '-1 02' DAY TO HOUR | INTERVAL '1 02' DAY TO HOUR | INTERVAL '1 15:00:00' DAY TO SECOND | INTERVAL '0 03:42:51.428571' DAY TO SECOND | INTERVAL '0 13:00:00' DAY TO SECOND | NULL | NULL
INTERVAL '-0 00:59:59' DAY TO SECOND | INTERVAL '0 01' DAY TO HOUR | INTERVAL '0 01' DAY TO HOUR | INTERVAL '-0 01:30:00' DAY TO SECOND | INTERVAL '-0 00:08:34.285714' DAY TO SECOND | INTERVAL '-0 00:30:00' DAY TO SECOND | NULL | NULL

SELECT months_between(a, b), months_between(a, b, false), timestampdiff(MONTH, b, a), timestampdiff(WEEK, a, b),
  datediff(HOUR, b, a)
FROM VALUES (TIMESTAMP '2024-02-29 10:00', TIMESTAMP '2024-01-31 12:00'), (TIMESTAMP '2024-03-15 10:00', TIMESTAMP '2023-03-15 10:01'),
  (TIMESTAMP '1500-01-01 00:00', TIMESTAMP '1500-03-16 06:00:01') AS t(a, b);
----
double | double | bigint | bigint | bigint
1.0 | 1.0 | 0 | -4 | 694
12.0 | 12.0 | 11 | -52 | 8783
-2.49193586 | -2.4919358572281958 | -2 | 10 | -1782

-- Days wrap around, even in ANSI mode. Nothing else does.
SELECT d + 1, try_add(d, INTERVAL 1 MONTH) FROM VALUES (DATE '+5881580-07-11') AS t(d);
----
date | date
-5877641-06-23 | NULL

SELECT add_months(d, 1) FROM VALUES (DATE '+5881580-07-11') AS t(d);
---- error ARITHMETIC_OVERFLOW

SELECT i + i FROM VALUES (INTERVAL 2147483647 MONTH) AS t(i);
---- error INTERVAL_ARITHMETIC_OVERFLOW

SELECT i / 0 FROM VALUES (INTERVAL 1 DAY) AS t(i);
---- error INTERVAL_DIVIDED_BY_ZERO

SELECT timestampadd(YEAR, n, TIMESTAMP '2020-01-01') FROM VALUES (300000) AS t(n);
---- error DATETIME_OVERFLOW

SELECT next_day(DATE '2020-01-01', s) FROM VALUES ('someday') AS t(s);
---- error ILLEGAL_DAY_OF_WEEK

SELECT DATE '2020-01-01' + 1L;
---- error DATATYPE_MISMATCH

SELECT INTERVAL 1 DAY + INTERVAL 1 MONTH;
---- error DATATYPE_MISMATCH

SET timezone = America/Los_Angeles;

-- Whole days go by the calendar, and the rest by a stopwatch.
SELECT date_format(t + INTERVAL 1 DAY, 'dd HH:mm X'), date_format(t + INTERVAL 23 HOURS, 'dd HH:mm X'),
  date_format(timestampadd(HOUR, 25, t), 'dd HH:mm X'), date_format(t - INTERVAL 1 MONTH, 'dd HH:mm X'),
  (t + INTERVAL 2 DAYS) - t, timestampadd(DAY, 1, CAST(t AS TIMESTAMP_NTZ))
FROM VALUES (TIMESTAMP '2020-03-07 02:30'), (TIMESTAMP '2020-10-31 01:30'), (TIMESTAMP '2020-12-01 01:30') AS t(t);
----
string | string | string | string | interval day to second | timestamp_ntz
08 03:30 -07 | 08 01:30 -08 | 08 04:30 -07 | 07 02:30 -08 | INTERVAL '2 00:00:00' DAY TO SECOND | 2020-03-08 02:30:00
01 01:30 -07 | 01 00:30 -07 | 01 01:30 -08 | 30 01:30 -07 | INTERVAL '2 00:00:00' DAY TO SECOND | 2020-11-01 01:30:00
02 01:30 -08 | 02 00:30 -08 | 02 02:30 -08 | 01 01:30 -08 | INTERVAL '2 00:00:00' DAY TO SECOND | 2020-12-02 01:30:00

SET ansi = false;

SELECT date_add(DATE '2020-01-01', '2'), next_day(DATE '2020-01-01', 'someday'), INTERVAL 1 DAY div INTERVAL 0 DAY;
----
date | date | bigint
2020-01-03 | NULL | NULL

SELECT date_add(DATE '2020-01-01', '1.5');
---- error SECOND_FUNCTION_ARGUMENT_NOT_INTEGER

SELECT -i FROM VALUES (INTERVAL -2147483648 MONTH) AS t(i);
---- error INTERVAL_ARITHMETIC_OVERFLOW

SET ansi = true;

SET timezone = UTC;

-- Units less than a day count the time that passes, however many there are.
SET timezone = America/Los_Angeles;

SELECT timestampadd(HOUR, 48, t), timestampadd(SECOND, 172800, t), timestampadd(DAY, 2, t), t + INTERVAL 48 HOURS
FROM VALUES (TIMESTAMP '2024-03-09 00:00:00') t(t);
----
timestamp | timestamp | timestamp | timestamp
2024-03-11 01:00:00 | 2024-03-11 01:00:00 | 2024-03-11 00:00:00 | 2024-03-11 00:00:00

SELECT hour(TIMESTAMP '2024-03-09 07:00:00', 1), try_make_timestamp_ntz(2024, 1, 31, 16, 3, -2147483648);
----
int | timestamp_ntz
7 | 2024-01-31 16:03:00

SELECT datediff(1, 2, 3);
---- error WRONG_NUM_ARGS

SELECT timestampadd(1, 2, 3);
---- error UNRESOLVED_ROUTINE

SET ansi = true;

SET timezone = UTC;

-- make_interval moves by its months, then by its days, and then by its time.
SET timezone = America/Los_Angeles;

SELECT t + make_interval(0, 1, 0, int(id)), make_interval(0, 1, 0, 0, 24 * int(id), 1, 1.5) + t, t - make_interval(1, 1, 1)
FROM range(3), VALUES (TIMESTAMP '2024-02-09 12:00:00') t(t);
----
timestamp | timestamp | timestamp
2024-03-09 12:00:00 | 2024-03-09 12:01:01.5 | 2023-01-02 12:00:00
2024-03-10 12:00:00 | 2024-03-10 13:01:01.5 | 2023-01-02 12:00:00
2024-03-11 12:00:00 | 2024-03-11 13:01:01.5 | 2023-01-02 12:00:00

SELECT DATE '2024-01-31' + make_interval(0, 1, 0, 1), '2024-01-31' - make_interval(0, 0, 0, 0, 1), DATE '2024-01-31' + make_interval(NULL);
----
date | string | date
2024-03-01 | 2024-01-30 23:00:00 | NULL

SELECT DATE '2024-01-31' + make_interval(0, 0, 0, 0, 30);
---- error INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION

SET ansi = false;

SELECT DATE '2024-01-31' + make_interval(0, 0, 0, 0, 30), DATE '2024-01-31' + make_interval(2147483647);
----
date | date
2024-02-01 | NULL

SET ansi = true;

SET timezone = UTC;

SELECT x, TIMESTAMP '2024-01-31' + CAST(x AS INTERVAL), TIMESTAMP_NTZ '2024-03-31' - CAST(x AS INTERVAL)
FROM VALUES ('x'), (''), ('1 month 2 hours'), ('interval 1 year -2 days'), ('1.0 day'), ('1.5 seconds'), (' 2 WEEKS '),
  ('3000000000 days'), (NULL) t(x);
----
string | timestamp | timestamp_ntz
x | NULL | NULL
"" | NULL | NULL
1 month 2 hours | 2024-02-29 02:00:00 | 2024-02-28 22:00:00
interval 1 year -2 days | 2025-01-29 00:00:00 | 2023-04-02 00:00:00
1.0 day | NULL | NULL
1.5 seconds | 2024-01-31 00:00:01.5 | 2024-03-30 23:59:58.5
" 2 WEEKS " | 2024-02-14 00:00:00 | 2024-03-17 00:00:00
3000000000 days | NULL | NULL
NULL | NULL | NULL

SELECT DATE '2024-01-31' + try_make_interval(n, 1) FROM VALUES (1), (2147483647) t(n);
----
date
2025-02-28
NULL

SELECT try_make_timestamp(2020, 1, 1, 1, 1, id, 'Mars/Base') FROM range(1);
----
timestamp
NULL

SELECT make_timestamp(2020, 1, 1, 1, 1, id, 'Mars/Base') FROM range(1);
---- error INVALID_TIMEZONE

SELECT to_timestamp_ntz('1', 'a.b.c');
---- error INVALID_DATETIME_PATTERN

SELECT to_timestamp(20240101, 'yyyyMMdd');
---- ours error DATATYPE_MISMATCH

SELECT date_part('.', DATE '2024-01-31');
---- error INVALID_ATTRIBUTE_NAME_SYNTAX

SET ansi = false;

SELECT make_timestamp(2020, 1, 1, 1, 1, id, 'Mars/Base') FROM range(1);
----
timestamp
NULL
