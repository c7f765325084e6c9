# ruff: noqa: F401, F821
# mypy: disable-error-code="name-defined"

from collections.abc import Iterator
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

people = spark.sql("""
    SELECT * FROM VALUES
        (1, 'Ann', 34, 10, 5200.50, 1.68D, DATE '2019-03-01'),
        (2, 'Bo', NULL, 10, 3100.00, double('NaN'), DATE '2020-02-29'),
        (3, NULL, 51, 20, NULL, 1.8D, NULL),
        (4, 'Émile', 34, 20, 7000.25, NULL, DATE '1999-12-31'),
        (5, 'ann', 19, NULL, 3100.00, 1.55D, DATE '2024-07-04'),
        (6, '', NULL, 40, NULL, NULL, NULL)
    AS people (id, name, age, dept, pay, height, hired)
""")

depts = spark.sql("""
    SELECT * FROM VALUES (10, 'Sales', 'Oslo'), (20, 'Labs', 'Lima'), (30, 'Legal', NULL), (NULL, 'None', 'Oslo')
    AS depts (dept, name, city)
""")

sales = spark.sql("""
    SELECT * FROM VALUES
        ('north', 2023, 'tea', 10, 1.5D), ('north', 2023, 'rum', 3, 20D), ('north', 2024, 'tea', 12, 1.75D),
        ('south', 2023, 'tea', NULL, 1.25D), ('south', 2024, 'rum', 7, 22D), ('south', 2024, 'rum', 7, 22D),
        (NULL, 2024, NULL, 1, NULL)
    AS sales (region, year, item, units, price)
""")

nested = spark.sql("""
    SELECT * FROM VALUES
        (1, array(3, 1, NULL), map('a', 1, 'b', NULL), named_struct('x', 1, 'in', named_struct('p', 'u', 'q', 2D))),
        (2, array(), map(), named_struct('x', NULL, 'in', NULL)),
        (3, NULL, NULL, NULL)
    AS nested (id, xs, m, s)
""")

kinds = spark.sql("""
    SELECT * FROM VALUES
        (true, 1Y, 2S, 3L, 1.1F, X'00FF', TIMESTAMP '2024-03-10 23:30:00.123456', TIMESTAMP_NTZ '1969-12-31 23:59:59',
            INTERVAL '1 02:03:04' DAY TO SECOND),
        (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
    AS kinds (b, t, sm, big, f, bin, ts, ntz, span)
""")
