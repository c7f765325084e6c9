"""The benchmarks: `python -m bench`, or `make bench`.

A *workload* is one piece of work, usually a query over some tables. An *engine* is Fuseline or one of its *peers*. A
*suite* is workloads, each for some engines, and *targets*, which are ratios between what they measure. A
*variant* of a workload is other work of our own, such as the same query on one thread. It is reported as a peer is.

Each engine does each workload in a process of its own, with two threads, while nothing else runs; Spark, whose JVM is
slow to start, does a whole suite in one. The first run warms an engine up and gives its answer, which is compared with
the first peer's before anything is timed. The figure is the median of the runs after that, from the query's text to its
last row.

To add a suite, write a module in `suites` and name it in that package's table.
"""
