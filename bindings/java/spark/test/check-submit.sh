#!/usr/bin/env bash
# Submits submitted.py as the docs say to: in local mode, where the plugin cannot run, and to a standalone master with
# two executors on loopback.
# Usage: check-submit.sh PYTHON JAR, from the root of the checkout, where PYTHON can import bench.
set -euo pipefail

export PYSPARK_PYTHON=$1 SPARK_LOCAL_IP=127.0.0.1 SPARK_SCALA_VERSION=2.13
jar=$2
script=$(dirname "$0")/submitted.py

work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

use_spark() {
    SPARK_HOME=$("$PYSPARK_PYTHON" -c "from bench import data; print(data.pyspark('$1'))")/pyspark
    export SPARK_HOME
}

# submit JOB MASTER [OPTION...]
submit() {
    PYTHONPATH=$(dirname "$SPARK_HOME"):$PYTHONPATH "$SPARK_HOME/bin/spark-submit" --master "$2" "${@:3}" \
        --conf spark.ui.enabled=false --conf spark.log.level=WARN --conf spark.driver.host=127.0.0.1 \
        --conf spark.executor.cores=1 --conf spark.sql.shuffle.partitions=4 \
        --jars "$jar" --conf spark.plugins=io.fuseline.spark.FuselinePlugin "$script" "$1" "$work" 2>"$work/log" ||
        { tail -n 100 "$work/log" >&2; exit 1; }
}

warned_once() {
    if [[ $(grep -c 'WARN.*Fuseline' "$work/log") != 1 ]] || ! grep -q "WARN.*Fuseline leaves.*$1" "$work/log"; then
        echo "There should be one warning, which says: $1" >&2
        tail -n 100 "$work/log" >&2
        exit 1
    fi
}

daemon() {
    SPARK_MASTER_OPTS=-Dspark.master.rest.enabled=false \
        "$SPARK_HOME/bin/spark-class" "org.apache.spark.deploy.$1" --host 127.0.0.1 --webui-port 0 "${@:3}" \
        >"$work/$2" 2>&1 &
    daemons+=($!)
}

use_spark 4.3.0
submit plain 'local[2]'
warned_once 'this jar is for Spark 4.1 and not for 4.3.0'

use_spark 4.1.4
submit fused 'local[2]'

submit plain 'local[2]' --driver-java-options -Dos.arch=riscv64
warned_once 'no Fuseline library for Linux-riscv64'

# The master says which port it was given.
daemon master.Master master.log --port 0
until master=$(grep -s -o -m 1 'spark://127.0.0.1:[0-9]*' "$work/master.log"); do
    kill -0 "${daemons[0]}" || { cat "$work/master.log" >&2; exit 1; }
    sleep 1
done
daemon worker.Worker worker.log --cores 2 --memory 2g --work-dir "$work/worker" "$master"

# Every task that outlasts the median is started a second time.
WORKER_PID=${daemons[1]} submit troubled "$master" --conf spark.speculation=true \
    --conf spark.speculation.quantile=0.1 --conf spark.speculation.multiplier=1 \
    --conf spark.speculation.minTaskRuntime=1ms --conf spark.speculation.interval=20ms \
    --conf spark.speculation.efficiency.enabled=false

# The pretence would keep Spark's own zstd from loading too.
submit plain "$master" --conf spark.executor.extraJavaOptions=-Dos.arch=riscv64 \
    --conf spark.shuffle.mapStatus.compression.codec=lz4
warned_once 'on an executor, the native library cannot load'
