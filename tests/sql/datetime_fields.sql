-- Taking dates, timestamps and intervals apart, and putting them together.

SELECT year(d), quarter(d), month(d), day(d), dayofyear(d), dayofweek(d), weekday(d), weekofyear(d), dayname(d), monthname(d),
  extract(YEAROFWEEK FROM d), date_part('dow_iso', d), unix_date(d), trunc(d, 'week'), trunc(d, 'QUARTER'), trunc(d, 'day')
FROM VALUES (DATE '1900-12-31'), (DATE '1901-01-01'), (DATE '2024-12-30'), (DATE '2099-12-31'), (DATE '2100-12-31'),
  (DATE '2101-01-01'), (DATE '-0001-03-01'), (DATE '+12345-06-07'), (NULL) AS t(d);
----
int | int | int | int | int | int | int | int | string | string | int | int | int | date | date | date
1900 | 4 | 12 | 31 | 365 | 2 | 0 | 1 | Mon | Dec | 1901 | 1 | -25203 | 1900-12-31 | 1900-10-01 | NULL
1901 | 1 | 1 | 1 | 1 | 3 | 1 | 1 | Tue | Jan | 1901 | 2 | -25202 | 1900-12-31 | 1901-01-01 | NULL
2024 | 4 | 12 | 30 | 365 | 2 | 0 | 1 | Mon | Dec | 2025 | 1 | 20087 | 2024-12-30 | 2024-10-01 | NULL
2099 | 4 | 12 | 31 | 365 | 5 | 3 | 53 | Thu | Dec | 2099 | 4 | 47481 | 2099-12-28 | 2099-10-01 | NULL
2100 | 4 | 12 | 31 | 365 | 6 | 4 | 52 | Fri | Dec | 2100 | 5 | 47846 | 2100-12-27 | 2100-10-01 | NULL
2101 | 1 | 1 | 1 | 1 | 7 | 5 | 52 | Sat | Jan | 2100 | 6 | 47847 | 2100-12-27 | 2101-01-01 | NULL
-1 | 1 | 3 | 1 | 60 | 2 | 0 | 9 | Mon | Mar | -1 | 1 | -719834 | -0001-03-01 | -0001-01-01 | NULL
12345 | 2 | 6 | 7 | 158 | 5 | 3 | 23 | Thu | Jun | 12345 | 4 | 3789548 | +12345-06-04 | +12345-04-01 | NULL
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT extract(DAY FROM i), extract(HOUR FROM i), extract(MINUTE FROM i), extract(SECOND FROM i), extract(YEAR FROM m),
  extract(MONTH FROM m)
FROM VALUES (INTERVAL '-1 02:03:04.5' DAY TO SECOND, INTERVAL '-1-2' YEAR TO MONTH) AS t(i, m);
----
int | tinyint | tinyint | decimal(8,6) | int | tinyint
-1 | -2 | -3 | -4.500000 | -1 | -2

SELECT extract(YEAR FROM INTERVAL 14 MONTH);
---- error INVALID_EXTRACT_FIELD

SELECT date_part(f, DATE '2020-01-01') FROM VALUES ('year') AS t(f);
---- error NON_FOLDABLE_ARGUMENT

SELECT try_make_timestamp(y, 2, d, 23, 59, s), try_make_timestamp_ntz(y, 2, d, 23, 59, s),
  try_make_timestamp_ltz(y, 2, d, 23, 59, s, 'Asia/Tokyo'), make_ym_interval(y, -d), make_dt_interval(d, 25, -1, s)
FROM VALUES (2024, 29, 59.999999), (2023, 29, 0), (2023, 28, 60), (2023, 28, 60.5), (-5, 1, -1) AS t(y, d, s);
----
timestamp | timestamp_ntz | timestamp | interval year to month | interval day to second
2024-02-29 23:59:59.999999 | 2024-02-29 23:59:59.999999 | 2024-02-29 14:59:59.999999 | INTERVAL '2021-7' YEAR TO MONTH | INTERVAL '30 00:59:59.999999' DAY TO SECOND
NULL | NULL | NULL | INTERVAL '2020-7' YEAR TO MONTH | INTERVAL '30 00:59:00' DAY TO SECOND
2023-03-01 00:00:00 | 2023-03-01 00:00:00 | 2023-02-28 15:00:00 | INTERVAL '2020-8' YEAR TO MONTH | INTERVAL '29 01:00:00' DAY TO SECOND
NULL | NULL | NULL | INTERVAL '2020-8' YEAR TO MONTH | INTERVAL '29 01:00:00.5' DAY TO SECOND
NULL | NULL | NULL | INTERVAL '-5-1' YEAR TO MONTH | INTERVAL '2 00:58:59' DAY TO SECOND

SELECT make_date(2023, 2, d) FROM VALUES (28), (29) AS t(d);
---- error DATETIME_FIELD_OUT_OF_BOUNDS

SELECT make_timestamp(2023, 2, 1, 0, 0, 60.5);
---- error INVALID_FRACTION_OF_SECOND

SELECT make_ym_interval(y) FROM VALUES (200000000) AS t(y);
---- error INTERVAL_ARITHMETIC_OVERFLOW

SELECT unix_seconds(t), unix_millis(t), unix_micros(t), unix_timestamp(t), timestamp_millis(n), timestamp_seconds(n / 8),
  timestamp_seconds(n * 0.001), date_from_unix_date(n)
FROM VALUES (TIMESTAMP '1969-12-31 23:59:58.4995', -1500) AS t(t, n);
----
bigint | bigint | bigint | bigint | timestamp | timestamp | timestamp | date
-2 | -1501 | -1500500 | -1 | 1969-12-31 23:59:58.5 | 1969-12-31 23:56:52.5 | 1969-12-31 23:59:58.5 | 1965-11-23

SELECT unix_seconds(DATE '2020-01-01');
---- error DATATYPE_MISMATCH

SELECT make_interval(1);
---- ours error UNSUPPORTED_DATATYPE

SET timezone = Asia/Kathmandu;

SELECT u, date_trunc(u, TIMESTAMP '1968-11-17 13:45:27.654321')
FROM VALUES ('YY'), ('quarter'), ('Mon'), ('week'), ('dd'), ('hour'), ('minute'), ('second'), ('millisecond'), ('microsecond'),
  ('fortnight'), (NULL) AS t(u);
----
string | timestamp
YY | 1968-01-01 00:00:00
quarter | 1968-10-01 00:00:00
Mon | 1968-11-01 00:00:00
week | 1968-11-11 00:00:00
dd | 1968-11-17 00:00:00
hour | 1968-11-17 13:00:00
minute | 1968-11-17 13:45:00
second | 1968-11-17 13:45:27
millisecond | 1968-11-17 13:45:27.654
microsecond | 1968-11-17 13:45:27.654321
fortnight | NULL
NULL | NULL

SELECT hour(t), minute(t), second(t), extract(SECONDS FROM t), day(t), hour(CAST(t AS TIMESTAMP_NTZ)), current_timezone()
FROM VALUES (TIMESTAMP '2022-12-31 18:14:59.5Z'), (TIMESTAMP '2022-12-31 18:15:00Z') AS t(t);
----
int | int | int | decimal(8,6) | int | int | string
23 | 59 | 59 | 59.500000 | 31 | 23 | Asia/Kathmandu
0 | 0 | 0 | 0.000000 | 1 | 0 | Asia/Kathmandu

SELECT z, from_utc_timestamp(t, z), to_utc_timestamp(t, z), convert_timezone(z, t), convert_timezone(z, 'UTC', t)
FROM VALUES ('PST', '2020-03-08 02:30:00'), ('America/New_York', '2020-11-01 01:30:00'), ('GMT+1', '0001-01-01'),
  ('Europe/Amsterdam', '1930-01-01'), ('Australia/Lord_Howe', '9000-01-01') AS t(z, t);
----
string | timestamp | timestamp | timestamp_ntz | timestamp_ntz
PST | 2020-03-07 18:30:00 | 2020-03-08 10:30:00 | 2020-03-07 12:45:00 | 2020-03-08 10:30:00
America/New_York | 2020-10-31 21:30:00 | 2020-11-01 05:30:00 | 2020-10-31 15:45:00 | 2020-11-01 05:30:00
GMT+1 | 0001-01-01 01:00:00 | 0000-12-31 23:00:00 | 0000-12-31 19:18:44 | 0000-12-31 23:00:00
Europe/Amsterdam | 1930-01-01 00:00:00 | 1930-01-01 00:00:00 | 1929-12-31 18:30:00 | 1930-01-01 00:00:00
Australia/Lord_Howe | 9000-01-01 11:00:00 | 8999-12-31 13:00:00 | 9000-01-01 05:15:00 | 8999-12-31 13:00:00

SELECT from_utc_timestamp('2020-01-01', z) FROM VALUES ('Mars/Olympus') AS t(z);
---- error INVALID_TIMEZONE

SET ansi = false;

SELECT make_date(2023, m, 29) FROM VALUES (2), (3), (13) AS t(m);
----
date
NULL
2023-03-29
NULL
