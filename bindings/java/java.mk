# The jars and their tests. The Makefile includes this file.
#
#   make jar           dist/fuseline.jar, dist/fuseline-spark-4.1.jar and dist/fuseline-spark-4.3.jar
#   make format-java   rewrite the Java and Scala sources as Spotless wants them

MAVEN := mvn --batch-mode --quiet --file bindings/java/pom.xml
JDK = $(or $(JAVA_HOME),$(abspath $(dir $(realpath $(shell command -v javac)))..))

JAVA_PROCESSOR := $(subst x86_64,amd64,$(shell uname -m))
JAVA_SHIM := .build/java/native/io/fuseline/Linux-$(JAVA_PROCESSOR)/libfuseline_jni.so
SHIM_SOURCES := $(wildcard bindings/java/jni/*)
JAVA_SOURCES := bindings/java/pom.xml $(JAVA_SHIM) $(shell find bindings/java/api/main -type f)

LINTS += lint-java
TESTS += test-spark test-plugin-tpc
FULL_TESTS += test-java test-spark-thorough test-spark-4.3 test-plugin-tpc-full test-spark-integrations test-spark-submit

.PHONY: jar format-java need-jdk

jar: dist/fuseline.jar dist/fuseline-spark-4.1.jar dist/fuseline-spark-4.3.jar

# $(call build-shim,compiler,folder of the core,shim)
build-shim = $(1) -std=c11 -O2 -Wall -Wextra -Werror -shared -fPIC -fvisibility=hidden -o $(3) $(filter %.c,$(SHIM_SOURCES)) \
	-Iinclude -I'$(JDK)/include' -I'$(JDK)/include/linux' -L$(2) -lfuseline -Wl,-rpath,'$$ORIGIN'

# $(call gather-natives,Maven's work folder,the JVM's name for the processor,libraries) puts them where Maven finds them.
define gather-natives
install -D -m 644 -t $(1)/native/META-INF/fuseline LICENSE dist/THIRD-PARTY-NOTICES
install -D -t $(1)/native/io/fuseline/Linux-$(2) $(3)
cd $(1)/native/io/fuseline/Linux-$(2) && sha256sum <libfuseline.so >libfuseline.so.sha256
endef

$(JAVA_SHIM): $(SHIM_SOURCES) dist/libfuseline.so dist/THIRD-PARTY-NOTICES | need-jdk
	$(call gather-natives,.build/java,$(JAVA_PROCESSOR),dist/libfuseline.so)
	$(call build-shim,$(CC),dist,$@)

dist/fuseline.jar: $(JAVA_SOURCES)
	$(MAVEN) -Dmaven.test.skip package

dist/fuseline-spark-%.jar: $(JAVA_SOURCES) $(shell find bindings/java/spark -name '*.scala' ! -path '*/test/*')
	$(MAVEN) -Dspark=$* -Dmaven.test.skip package

test-answers: dist/fuseline-spark-4.1.jar
bench: $(if $(findstring spark,$(or $(SUITE),spark)),dist/fuseline-spark-4.1.jar)

lint-java: | need-jdk
	$(MAVEN) spotless:check

format-java: | need-jdk
	$(MAVEN) spotless:apply

# The Java API's tests run with the plugin's too. Here they run alone, with the JVM checking every JNI call.
test-java: $(JAVA_SHIM)
	$(MAVEN) test

# The fuzzer's queries, as many as the name says.
.build/java/questions-%.jsonl: .build/answer python-for-bench
	@mkdir -p $(@D)
	$(ORACLE)/questions.py --queries $* >$@

QUESTIONS = -Dfuseline.questions=$(abspath $(filter %.jsonl,$^))

test-spark: $(JAVA_SHIM) .build/java/questions-60.jsonl
	$(MAVEN) -Dspark=4.1 $(QUESTIONS) test

test-spark-thorough: $(JAVA_SHIM) .build/java/questions-5000.jsonl
	$(MAVEN) -Dspark=4.1 $(QUESTIONS) -Dfuseline.thorough=true -Dfuseline.seeds=100 '-Dtest=ConformanceTest,*FuzzTest' test

test-spark-4.3: $(JAVA_SHIM) .build/java/questions-1500.jsonl
	$(MAVEN) -Dspark=4.3 $(QUESTIONS) test

# TPC-H in every run, and with TPC-DS on both versions in the long one.
PLUGIN_TPC = PYTHONPATH=$(CURDIR) $(VENV)/bin/python tests/oracle/plugin_tpc.py

test-plugin-tpc: dist/fuseline-spark-4.1.jar python-for-bench
	$(PLUGIN_TPC) --only tpch

test-plugin-tpc-full: dist/fuseline-spark-4.1.jar dist/fuseline-spark-4.3.jar python-for-bench
	$(PLUGIN_TPC) --spark 4.1
	$(PLUGIN_TPC) --spark 4.3

test-spark-integrations: $(JAVA_SHIM)
	tests/s3/serve.sh $(MAVEN) -Dspark=4.1 -Pintegrations -Dtest=IntegrationTest test

test-spark-submit: dist/fuseline-spark-4.1.jar python-for-spark
	PYTHONPATH=$(CURDIR) bash bindings/java/spark/test/check-submit.sh $(abspath $(VENV))/bin/python $<

need-jdk:
	$(call need,javac --release 17 --version,a JDK of version 17 or later (on Debian: default-jdk-headless))
	$(call need,command -v mvn,Maven (on Debian: maven))
