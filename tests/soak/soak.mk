# The long checks of a host's memory. docs/memory.md has the results of the soaks, and docs/spark.md that of the sizing.

# The length of each soak.
MINUTES := 30
SOAK = PYTHONPATH=$(CURDIR):$(CURDIR)/bindings/python $(VENV)/bin/python tests/soak

FULL_TESTS += test-limits test-spark-sizing

.PHONY: soak soak-python soak-spark

soak: soak-python soak-spark

soak-python: lib python-for-bench
	$(SOAK)/soak.py python --minutes $(MINUTES)

soak-spark: dist/fuseline-spark-4.1.jar python-for-bench
	$(SOAK)/soak.py spark --minutes $(MINUTES)

test-limits: lib python-for-test
	FUSELINE_LONG_TESTS=1 $(RUN_PYTHON) -m pytest -q bindings/python/tests/test_limits.py

test-spark-sizing: dist/fuseline-spark-4.1.jar python-for-bench
	$(SOAK)/sizing.py
