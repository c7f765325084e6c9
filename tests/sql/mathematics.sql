SELECT round(1.25, 1), round(1.25, 5), round(125.5, -1), round(9.9, -3), round(-1.5), round(125, -1), round(125Y, 1),
  round('2.5'), round(NULL), round(1.5, NULL), round(1.5, -40), bround(2.5), bround(25, -1), bround(-0.135, 2);
----
decimal(3,1) | decimal(4,2) | decimal(4,0) | decimal(4,0) | decimal(2,0) | int | tinyint | double | double | decimal(2,0) | decimal(38,0) | decimal(2,0) | int | decimal(3,2)
1.3 | 1.25 | 130 | 0 | -2 | 130 | 125 | 3.0 | NULL | NULL | 0 | 2 | 20 | -0.14

-- A double is rounded as it is written.
SELECT x, round(x), round(x, 2), bround(x, 2), round(x, -1), round(x, 400), round(float(x), 2), rint(x), ceil(x), floor(x)
FROM VALUES (1.005D), (0.285D), (0.125D), (-0.4D), (2.5D), (0.49999999999999994D), (1e30D), (double('nan')) t(x);
----
double | double | double | double | double | double | float | double | bigint | bigint
1.005 | 1.0 | 1.01 | 1.0 | 0.0 | 1.005 | 1.0 | 1.0 | 2 | 1
0.285 | 0.0 | 0.29 | 0.28 | 0.0 | 0.285 | 0.28 | 0.0 | 1 | 0
0.125 | 0.0 | 0.13 | 0.12 | 0.0 | 0.125 | 0.13 | 0.0 | 1 | 0
-0.4 | 0.0 | -0.4 | -0.4 | 0.0 | -0.4 | -0.4 | -0.0 | 0 | -1
2.5 | 3.0 | 2.5 | 2.5 | 0.0 | 2.5 | 2.5 | 2.0 | 3 | 2
0.49999999999999994 | 0.0 | 0.5 | 0.5 | 0.0 | 0.49999999999999994 | 0.5 | 0.0 | 1 | 0
1.0E30 | 1.0E30 | 1.0E30 | 1.0E30 | 1.0E30 | 1.0E30 | 1.0E30 | 1.0E30 | 9223372036854775807 | 9223372036854775807
NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | 0 | 0

SELECT ceil(1.5), ceil(1Y), ceil('1.5'), floor(-0.5), ceil(1.55, 1), ceil(15, -1), ceil(1.55D, 1), floor(-1.5, -3);
----
decimal(2,0) | bigint | bigint | decimal(1,0) | decimal(3,1) | decimal(11,0) | decimal(17,1) | decimal(4,0)
2 | 1 | 2 | -1 | 1.6 | 20 | 1.6 | -1000

SELECT round(127Y, -1);
---- error ARITHMETIC_OVERFLOW

SELECT round(99999999999999999999999999999999999999, -1);
---- error NUMERIC_VALUE_OUT_OF_RANGE

SELECT round(1.5, int(id)) FROM range(1);
---- error DATATYPE_MISMATCH

SELECT ceil(1.5, NULL);
---- error NON_FOLDABLE_ARGUMENT

SELECT x, sqrt(x), cbrt(x), exp(x), expm1(x), ln(x), log2(x), log10(x), log1p(x), log(2, x), sign(x)
FROM VALUES (0D), (-1D), (8D), (0.01D), (4.9e-324D), (double('inf')), (double('nan')) t(x);
----
double | double | double | double | double | double | double | double | double | double | double
0.0 | 0.0 | 0.0 | 1.0 | 0.0 | NULL | NULL | NULL | 0.0 | NULL | 0.0
-1.0 | NaN | -1.0 | 0.36787944117144233 | -0.6321205588285577 | NULL | NULL | NULL | NULL | NULL | -1.0
8.0 | 2.8284271247461903 | 2.0 | 2980.9579870417283 | 2979.9579870417283 | 2.0794415416798357 | 3.0 | 0.9030899869919435 | 2.1972245773362196 | 3.0 | 1.0
0.01 | 0.1 | 0.21544346900318836 | 1.010050167084168 | 0.010050167084168058 | -4.605170185988091 | -6.643856189774724 | -2.0 | 0.009950330853168083 | -6.643856189774724 | 1.0
4.9E-324 | 2.2227587494850775E-162 | 1.7031839360032603E-108 | 1.0 | 4.9E-324 | -744.4400719213812 | -1074.0 | -323.3062153431158 | 4.9E-324 | -1074.0 | 1.0
Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | 1.0
NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN

SELECT floor(log10(1000)), floor(pow(10, 15)), pow(0, -1), pow(1, double('nan')), pow(-8, 1 / 3), pow(-2, 3), hypot(3, 4);
----
bigint | bigint | double | double | double | double | double
3 | 1000000000000000 | Infinity | NaN | NaN | -8.0 | 5.0

SELECT x, sin(x), cos(x), tan(x), cot(x), sec(x), csc(x), asin(x), acos(x), atan(x), atan2(x, -1), degrees(x), radians(x)
FROM VALUES (-0D), (0.5D), (-1D), (0.9999999D), (100D) t(x);
----
double | double | double | double | double | double | double | double | double | double | double | double | double
-0.0 | -0.0 | 1.0 | -0.0 | -Infinity | 1.0 | -Infinity | -0.0 | 1.5707963267948966 | -0.0 | 3.141592653589793 | -0.0 | -0.0
0.5 | 0.479425538604203 | 0.8775825618903728 | 0.5463024898437905 | 1.830487721712452 | 1.139493927324549 | 2.085829642933488 | 0.5235987755982989 | 1.0471975511965979 | 0.4636476090008061 | 2.677945044588987 | 28.64788975654116 | 0.008726646259971648
-1.0 | -0.8414709848078965 | 0.5403023058681398 | -1.5574077246549023 | -0.6420926159343306 | 1.8508157176809255 | -1.1883951057781212 | -1.5707963267948966 | 3.141592653589793 | -0.7853981633974483 | -2.356194490192345 | -57.29577951308232 | -0.017453292519943295
0.9999999 | 0.8414709307776618 | 0.5403023900152355 | 1.5574073821030736 | 0.6420927571626325 | 1.8508154294335102 | 1.188395182084104 | 1.5703491131957876 | 4.4721359910904126E-4 | 0.7853981133974458 | 2.356194540192347 | 57.29577378350437 | 0.017453290774614043
100.0 | -0.5063656411097588 | 0.8623188722876839 | -0.5872139151569291 | -1.702956919426469 | 1.1596638229046938 | -1.9748575314241 | NaN | NaN | 1.5607966601082315 | 1.5807959934815619 | 5729.5779513082325 | 1.7453292519943295

SELECT x, sinh(x), cosh(x), tanh(x), asinh(x), acosh(x), atanh(x) FROM VALUES (0.5D), (1D), (710D), (-1e200D) t(x);
----
double | double | double | double | double | double | double
0.5 | 0.5210953054937474 | 1.1276259652063807 | 0.46211715726000974 | 0.48121182505960347 | NaN | 0.5493061443340548
1.0 | 1.1752011936438014 | 1.543080634815244 | 0.7615941559557649 | 0.8813735870195429 | 0.0 | Infinity
710.0 | 1.1169973830808557E308 | 1.1169973830808557E308 | 1.0 | 7.258412646528284 | 7.258411654661591 | NaN
-1.0E200 | -Infinity | Infinity | -1.0 | -461.2101657793691 | NaN | NaN

SELECT e(), pi(), factorial(20), factorial(21), factorial(-1), sign(INTERVAL -1 DAY), sign(INTERVAL 1 YEAR), bin(-1), bin(13.3);
----
double | double | bigint | bigint | bigint | double | double | string | string
2.718281828459045 | 3.141592653589793 | 2432902008176640000 | NULL | NULL | -1.0 | 1.0 | 1111111111111111111111111111111111111111111111111111111111111111 | 1101

SELECT isnan(NULL), isnan('nan'), isnan(1), nanvl(float('nan'), 2F), nanvl(1F, 2D), nanvl(NULL, 1), nanvl(1D, 1 / id) FROM range(1);
----
boolean | boolean | boolean | float | double | double | double
false | true | false | 2.0 | 1.0 | NULL | 1.0

SELECT x, width_bucket(x, 0, 10, 5), width_bucket(x, 10, 0, 5), width_bucket(x, 1, 1, 5), width_bucket(x, 0, 1, 0)
FROM VALUES (-1), (0), (3), (10), (11) t(x);
----
int | bigint | bigint | bigint | bigint
-1 | 0 | 6 | NULL | NULL
0 | 1 | 6 | NULL | NULL
3 | 2 | 4 | NULL | NULL
10 | 6 | 1 | NULL | NULL
11 | 6 | 0 | NULL | NULL

SELECT width_bucket(INTERVAL 1 YEAR, INTERVAL 0 YEAR, INTERVAL 10 YEAR, 10);
----
bigint
2

SELECT s, conv(s, 10, 16), conv(s, 16, -10), conv(s, 2, 36), conv(s, 1, 10)
FROM VALUES ('100'), (' ff '), ('-10'), (''), ('12z3'), ('-0'), ('ffffffffffffffff') t(s);
----
string | string | string | string | string
100 | 64 | 256 | 4 | NULL
" ff " | 0 | 255 | 0 | NULL
-10 | FFFFFFFFFFFFFFF6 | -16 | 3W5E11264SGSE | NULL
"" | NULL | NULL | NULL | NULL
12z3 | C | 18 | 1 | NULL
-0 | 0 | -0 | 0 | NULL
ffffffffffffffff | 0 | -1 | 0 | NULL

SELECT conv('18446744073709551616', 10, 10);
---- error ARITHMETIC_OVERFLOW

SELECT sum(sqrt(id)), sum(round(id / 8, 2)), sum(round(id * 0.125, 1)), sum(floor(id / 7)) FROM range(3000);
----
double | double | decimal(33,1) | bigint
109516.91824765874 | 562320.0000000043 | 562350.0 | 641358

SET ansi = false;

SELECT round(127Y, -1), round(9223372036854775807L, -19), conv('18446744073709551616', 10, 10), ceil(1e20D, 1);
----
tinyint | bigint | string | decimal(17,1)
-126 | -8446744073709551616 | 18446744073709551615 | NULL
