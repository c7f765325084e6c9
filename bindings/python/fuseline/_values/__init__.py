"""Python's values, to and from Arrow's and SQL's, by PySpark's rules.

They go in as the `literals` of a plan, the `parameters` of SQL or arrays of `answers`, and come out as `objects`.
`pandas` has both ways for that library. Types are found by `inference`, or from the `signatures` of functions.
"""
