-- Casts of dates, timestamps and intervals.

SET timezone = America/Sao_Paulo;

-- Midnight was skipped on the first date, and the hour before it came twice on the second.
SELECT d, timestamp(d), unix_seconds(timestamp(d)), CAST(d AS TIMESTAMP_NTZ), string(d)
FROM VALUES (DATE '2016-10-16'), (DATE '2017-02-19'), (DATE '0001-01-01'), (DATE '-0001-12-31'), (DATE '+10000-01-01') AS t(d);
----
date | timestamp | bigint | timestamp_ntz | string
2016-10-16 | 2016-10-16 01:00:00 | 1476586800 | 2016-10-16 00:00:00 | 2016-10-16
2017-02-19 | 2017-02-19 00:00:00 | 1487473200 | 2017-02-19 00:00:00 | 2017-02-19
0001-01-01 | 0001-01-01 00:00:00 | -62135585612 | 0001-01-01 00:00:00 | 0001-01-01
-0001-12-31 | -0001-12-31 00:00:00 | -62167294412 | -0001-12-31 00:00:00 | -0001-12-31
+10000-01-01 | +10000-01-01 00:00:00 | 253402311600 | +10000-01-01 00:00:00 | +10000-01-01

SELECT t, unix_seconds(timestamp(t)), date(t), CAST(timestamp(t) AS TIMESTAMP_NTZ)
FROM VALUES (TIMESTAMP_NTZ '2016-10-16 00:30:00'), (TIMESTAMP_NTZ '2017-02-18 23:30:00.01') AS t(t);
----
timestamp_ntz | bigint | date | timestamp_ntz
2016-10-16 00:30:00 | 1476588600 | 2016-10-16 | 2016-10-16 01:30:00
2017-02-18 23:30:00.01 | 1487467800 | 2017-02-18 | 2017-02-18 23:30:00.01

SELECT bigint(t), try_cast(t AS INT), double(t), CAST(t AS DECIMAL(20,6)), date(t)
FROM VALUES (TIMESTAMP '1969-12-31 23:59:58.5Z'), (TIMESTAMP '9999-12-31 23:59:59.999999Z') AS t(t);
----
bigint | int | double | decimal(20,6) | date
-2 | -2 | -1.5 | -1.500000 | 1969-12-31
253402300799 | NULL | 2.534023008E11 | 253402300799.999999 | 9999-12-31

SELECT unix_micros(timestamp(n)), unix_micros(try_cast(d AS TIMESTAMP)), unix_micros(timestamp(x))
FROM VALUES (1L, -0.25D, 1.2345678), (-9223372036854775807L, 1e30D, -0.0000009), (0L, double('NaN'), 1e20BD) AS t(n, d, x);
----
bigint | bigint | bigint
1000000 | -250000 | 1234567
-9223372036854775808 | NULL | 0
0 | NULL | -2537764290115403776

SELECT CAST(i AS INTERVAL DAY), CAST(i AS INTERVAL HOUR TO MINUTE), CAST(i AS INTERVAL SECOND), bigint(i),
  CAST(i AS DECIMAL(12,1)), int(CAST(i AS INTERVAL HOUR))
FROM VALUES (INTERVAL '-1 02:03:04.56' DAY TO SECOND), (INTERVAL '0.000001' SECOND) AS t(i);
----
interval day | interval hour to minute | interval second | bigint | decimal(12,1) | int
INTERVAL '-1' DAY | INTERVAL '-26:03' HOUR TO MINUTE | INTERVAL '-93784.56' SECOND | -93784 | -93784.6 | -26
INTERVAL '0' DAY | INTERVAL '00:00' HOUR TO MINUTE | INTERVAL '00.000001' SECOND | 0 | 0.0 | 0

SELECT CAST(n AS INTERVAL YEAR), CAST(n AS INTERVAL YEAR TO MONTH), CAST(n AS INTERVAL DAY TO HOUR),
  CAST(x AS INTERVAL YEAR), CAST(x AS INTERVAL MINUTE), CAST(x AS INTERVAL SECOND)
FROM VALUES (14, 2.5), (-1, -0.0000005) AS t(n, x);
----
interval year | interval year to month | interval day to hour | interval year | interval minute | interval second
INTERVAL '14' YEAR | INTERVAL '1-2' YEAR TO MONTH | INTERVAL '0 14' DAY TO HOUR | INTERVAL '2' YEAR | INTERVAL '02' MINUTE | INTERVAL '02.5' SECOND
INTERVAL '-1' YEAR | INTERVAL '-0-1' YEAR TO MONTH | INTERVAL '-0 01' DAY TO HOUR | INTERVAL '0' YEAR | INTERVAL '-00' MINUTE | INTERVAL '-00.000001' SECOND

SELECT timestamp(d) FROM VALUES (DATE '+300000-01-01') AS t(d);
---- ours error DATETIME_OVERFLOW

SELECT int(DATE '2020-01-01');
---- error DATATYPE_MISMATCH

SELECT CAST(INTERVAL 1 DAY AS INTERVAL MONTH);
---- error DATATYPE_MISMATCH

SET ansi = false;

SELECT int(d), boolean(d), tinyint(t), boolean(t), unix_micros(timestamp(b))
FROM VALUES (DATE '2020-01-01', TIMESTAMP '2020-01-01', true) AS t(d, t, b);
----
int | boolean | tinyint | boolean | bigint
NULL | NULL | NULL | true | 1

-- Intervals overflow in every mode.
SELECT tinyint(i) FROM VALUES (INTERVAL 1000 DAY) AS t(i);
---- error CAST_OVERFLOW

SET ansi = true;

SET timezone = UTC;

SELECT CAST(12345.9999999999999999999999999999999 AS TIMESTAMP), CAST(99999999999999999999999999999999999999 AS TIMESTAMP);
----
timestamp | timestamp
1970-01-01 03:25:46 | 4512-08-22 02:22:28.581376

-- A timestamp keeps its bits as it gains or loses its zone only in UTC.
SET timezone = UTC;

SELECT unix_micros(CAST(t AS TIMESTAMP)), CAST(CAST(t AS TIMESTAMP) AS TIMESTAMP_NTZ) FROM VALUES (TIMESTAMP_NTZ '1969-12-31 23:59:59.5') AS v(t);
----
bigint | timestamp_ntz
-500000 | 1969-12-31 23:59:59.5

SET timezone = -01:00;

SELECT unix_micros(CAST(t AS TIMESTAMP)), CAST(CAST(t AS TIMESTAMP) AS TIMESTAMP_NTZ) FROM VALUES (TIMESTAMP_NTZ '1969-12-31 23:59:59.5') AS v(t);
----
bigint | timestamp_ntz
3599500000 | 1969-12-31 23:59:59.5
