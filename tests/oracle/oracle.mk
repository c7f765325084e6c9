# The comparisons with real Spark. docs/compatibility.md says what each one checks.

TESTS += test-spark-tpc test-spark-fuzz
FULL_TESTS += test-spark-dataframes test-spark-recorded test-spark-examples test-spark-tpc-full test-spark-fuzz-full

ORACLE = PYTHONPATH=$(CURDIR) $(VENV)/bin/python tests/oracle

# Go knows whether it is up to date.
.PHONY: .build/answer need-java
.build/answer: | need-go
	go build -o $@ ./tests/oracle/answer

test-spark-recorded: .build/answer python-for-bench
	$(ORACLE)/recorded.py

test-spark-examples: .build/answer python-for-spark | need-java
	$(ORACLE)/examples.py

test-spark-dataframes: python-for-spark python-for-test | need-java
	$(VENV)/bin/python bindings/python/tests/record_programs.py --check

test-spark-tpc: .build/answer python-for-bench
	$(ORACLE)/tpc.py

test-spark-tpc-full: .build/answer python-for-spark | need-java
	$(ORACLE)/tpc.py --live --scale 1

test-spark-fuzz: .build/answer python-for-spark | need-java
	$(ORACLE)/fuzz.py

test-spark-fuzz-full: .build/answer python-for-spark | need-java
	$(ORACLE)/fuzz.py --seed 1 --queries 20000

need-java:
	$(call need,command -v java,Java 17 or later to run Spark (on Debian: default-jdk-headless))
