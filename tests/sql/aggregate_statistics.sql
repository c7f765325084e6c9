-- Moments, correlation and regression.

SELECT variance(x), var_pop(x), std(x), stddev_pop(x), skewness(x), kurtosis(x) FROM VALUES (1), (2), (NULL), (10) t(x);
----
double | double | double | double | double | double
24.333333333333332 | 16.22222222222222 | 4.932882862316247 | 4.0276819911981905 | 0.674555484545766 | -1.5000000000000007

SELECT stddev(1), var_pop(1), skewness(1), kurtosis(1), std('1'), variance(NULL);
----
double | double | double | double | double | double
NULL | 0.0 | NULL | NULL | NULL | NULL

SELECT id % 2, stddev(id * id), skewness(id * id), kurtosis(id * id), corr(id, id * id) FROM range(5000) GROUP BY 1;
----
bigint | double | double | double | double
0 | 7452254.729811642 | 0.6390919054414995 | -0.8569026941436233 | 0.968221636162251
1 | 7455050.338841896 | 0.6388762200065611 | -0.8571438857141622 | 0.9682458559167716

SELECT covar_pop(y, x), covar_samp(y, x), corr(y, x), regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x)
FROM VALUES (1, 2.5), (2, 1.0), (NULL, 4.0), (10, 7.5), (4, NULL), (-3, 0.5) t(y, x);
----
double | double | double | bigint | decimal(6,5) | double
12.3125 | 16.416666666666668 | 0.942389582824023 | 4 | 2.87500 | 2.5

SELECT regr_sxx(y, x), regr_syy(y, x), regr_sxy(y, x), regr_slope(y, x), regr_intercept(y, x), regr_r2(y, x)
FROM VALUES (1, 2.5), (2, 1.0), (NULL, 4.0), (10, 7.5), (4, NULL), (-3, 0.5) t(y, x);
----
double | double | double | double | double | double
30.6875 | 89.0 | 49.25 | 1.604887983706721 | -2.1140529531568224 | 0.8880981258152361

SELECT corr(1, 1), covar_samp(1, 1), covar_pop(1, 1), regr_slope(1, 1), regr_r2(1, 1), regr_sxx(1, 1),
  regr_count(1, NULL), regr_avgx('1', '2'), regr_avgy(1F, 1);
----
double | double | double | double | double | double | bigint | double | double
NULL | NULL | 0.0 | NULL | NULL | 0.0 | 0 | 2.0 | 1.0

SELECT regr_r2(1, x), regr_r2(x, 1), regr_slope(x, 1), regr_slope(1, x), regr_intercept(x, 1)
FROM VALUES (1), (2), (NULL), (10) t(x);
----
double | double | double | double | double
1.0 | NULL | NULL | 0.0 | NULL

SELECT stddev(INTERVAL 1 DAY);
---- error DATATYPE_MISMATCH

SELECT regr_count(array(1), 1);
---- error DATATYPE_MISMATCH

SELECT corr(1, x) FROM VALUES (1), (2), (NULL), (10) t(x);
---- error DIVIDE_BY_ZERO

SET ansi = false;

SELECT corr(1, x) FROM VALUES (1), (2), (NULL), (10) t(x);
----
double
NULL

SET ansi = true;

SET timezone = UTC;

SELECT covar_pop(y, x), regr_sxy(y, x) FROM VALUES (1D, 5), (double('Infinity'), 1) t(y, x);
----
double | double
NaN | NaN

SELECT x, covar_pop(y, x) OVER (ORDER BY x) FROM VALUES (1D, 1), (double('Infinity'), 5) t(y, x);
----
int | double
1 | 0.0
5 | Infinity

SELECT approx_percentile(x, 0.05) FROM VALUES (1D), (double('NaN')) t(x);
----
double
NaN

SELECT listagg(string(id)) WITHIN GROUP (ORDER BY id) OVER (ORDER BY id) FROM range(2);
---- error INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC

SET timezone = UTC;

-- A mean whose square overflows makes NaN.
SELECT var_pop(x), skewness(x), covar_pop(y, x), covar_pop(x, x)
FROM VALUES (0D, double('Infinity')), (1e300, 1D) t(x, y);
----
double | double | double | double
NaN | NaN | NaN | NaN

SELECT percentile(1, CAST(array() AS ARRAY<DECIMAL(12,2)>));
---- error DATATYPE_MISMATCH

SELECT mode(id, id > 0) FROM range(1);
---- error NON_FOLDABLE_ARGUMENT

SELECT mode(id, 'true') FROM range(1);
---- error UNEXPECTED_INPUT_TYPE
