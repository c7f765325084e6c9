SELECT 1Y & 3, 1Y | 2Y, 5 ^ 3L, ~1S, NULL & NULL, '1' & 1;
----
int | tinyint | bigint | smallint | int | bigint
1 | 3 | 6 | -2 | NULL | 1

SELECT 1.0 & 1;
---- error DATATYPE_MISMATCH

SELECT shiftleft(1Y, 33), shiftleft(1L, 33Y), 1 << -1, -8 >> 1, -8 >>> 1, -8L >>> 65, shiftleft(1.5, 1L);
----
int | bigint | int | int | int | bigint | int
2 | 8589934592 | -2147483648 | -4 | 2147483644 | 9223372036854775804 | 2

SELECT bit_count(-1Y), bit_count(7L), bit_count(true), bit_get(5Y, 2), getbit(-1L, 63), bit_get(256, 7), bit_get(NULL, 1);
----
int | int | int | tinyint | tinyint | tinyint | tinyint
64 | 3 | 1 | 1 | 1 | 0 | NULL

SELECT bit_get(1Y, 8);
---- error INVALID_PARAMETER_VALUE

SELECT sum(id & 21), sum(id | 1), sum(id ^ id >> 1), sum(~id), sum(bit_count(id)), sum(bit_get(id, 9)) FROM range(3000);
----
bigint | bigint | bigint | bigint | bigint | bigint
31436 | 4500000 | 5504772 | -4501500 | 16828 | 1464

SELECT hash(true), hash(-1Y), hash(-1S), hash(-1), hash(-1L), hash(-0F), hash(float('nan')), hash(1.5D), hash(double('nan')),
  hash(-1.5), hash(-128.00000000000000000), hash(DATE '2020-01-01'), hash(TIMESTAMP '2020-01-01'), hash(INTERVAL 1 DAY),
  hash(INTERVAL 1 YEAR), hash(NULL), hash(array(1, NULL, 2), struct('a', 1.5F));
----
int | int | int | int | int | int | int | int | int | int | int | int | int | int | int | int | int
-559580957 | -1604776387 | -1604776387 | -1604776387 | -939490007 | 933211791 | -349261430 | 1290763749 | -1281358385 | 1243247839 | 1067434585 | -725858435 | -1486022740 | 892267096 | -319098976 | 42 | -322311325

SELECT xxhash64(true), xxhash64(-1S), xxhash64(-1L), xxhash64(-0D), xxhash64(-1.5), xxhash64(-128.00000000000000000),
  xxhash64(NULL), xxhash64(array(1, NULL, 2), struct('a', 1.5F));
----
bigint | bigint | bigint | bigint | bigint | bigint | bigint | bigint
-6698625589789238999 | 2017008487422258757 | 3858142552250413010 | -5252525462095825812 | 5419925454361824573 | 6346776280108458856 | 42 | -3732952826756708908

SELECT s, hash(s), xxhash64(s), hash(1, s, 2L)
FROM VALUES (''), ('é'), ('abcd'), ('abcdeé'), ('a text of more than thirty-two bytes'), (NULL) t(s);
----
string | int | bigint | int
"" | 142593372 | -7444071767201028348 | -710231282
é | 2119106806 | 2065146811275570100 | 2135608747
abcd | -396302900 | -6810745876291105281 | 275919962
abcdeé | -1044757832 | 5757311496646507238 | -1381755214
a text of more than thirty-two bytes | 140685981 | -7730725798421941068 | 2019142973
NULL | 42 | 42 | 965479175

SELECT hash(map(1, 2));
---- error DATATYPE_MISMATCH

SELECT x, bitmap_bucket_number(x), bitmap_bit_position(x) FROM VALUES (0), (1), (32768), (32769), (-5), (-32769) t(x);
----
int | bigint | bigint
0 | 0 | 0
1 | 1 | 0
32768 | 1 | 32767
32769 | 2 | 0
-5 | 0 | 5
-32769 | -1 | 1
