CREATE TEMPORARY VIEW sales(day, total) AS VALUES (DATE '2024-02-29', 1.50);
CREATE TEMPORARY VIEW stock AS SELECT array(1) AS items;

CREATE TEMPORARY VIEW sales AS SELECT 1;
---- error TEMP_TABLE_OR_VIEW_ALREADY_EXISTS

DESCRIBE sales;
---- ordered named
col_name: string | data_type: string | comment: string
day | date | NULL
total | decimal(3,2) | NULL

SHOW TABLES LIKE 's*s|other';
---- named
namespace: string | tableName: string | isTemporary: boolean
"" | sales | true

SHOW VIEWS LIKE 'none';
---- named
namespace: string | viewName: string | isTemporary: boolean

DROP VIEW stock;
DROP VIEW IF EXISTS stock;

SELECT * FROM stock;
---- error TABLE_OR_VIEW_NOT_FOUND

SET TIME ZONE 'Asia/Tokyo';
---- ours
string | string
spark.sql.session.timeZone | Asia/Tokyo

SELECT CAST(TIMESTAMP '2024-01-01 00:00:00Z' AS STRING);
---- ours
string
2024-01-01 09:00:00

RESET spark.sql.session.timeZone;

SET timezone;
---- ours
string | string
timezone | UTC

SET spark.sql.no.such.setting = 1;
---- ours error INVALID_OPTION

EXPLAIN SELECT id FROM range(3);
---- ours
string
"Stage 0: result\n  program 0: give [id]\n  scan range of 3 from 0 by 1 [id]\n"

SHOW SYSTEM FUNCTIONS LIKE 'ABS|row_number|explode*|regr_count';
----
string
abs
explode
explode_outer
regr_count
row_number

SHOW USER FUNCTIONS 'abs';
----
string

-- Spark's settings that cannot change an answer are kept, and do nothing.
SET spark.sql.shuffle.partitions = 8;
----
string | string
spark.sql.shuffle.partitions | 8

SET spark.sql.shuffle.partitions;
----
string | string
spark.sql.shuffle.partitions | 8

SET spark.sql.legacy.timeParserPolicy = corrected;
----
string | string
spark.sql.legacy.timeParserPolicy | corrected

SET spark.sql.legacy.timeParserPolicy = LEGACY;
---- ours error INVALID_OPTION

SET spark.sql.legacy.sizeOfNull = true;
---- ours error INVALID_OPTION
