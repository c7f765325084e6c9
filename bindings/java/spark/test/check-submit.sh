#!/usr/bin/env bash
# Submits submitted.py as the docs say to: in local mode, and to a standalone master with two executors on loopback.
# Usage: check-submit.sh PYTHON JAR, where PYTHON has pyspark.
set -euo pipefail

export PYSPARK_PYTHON=$1 SPARK_LOCAL_IP=127.0.0.1
jar=$2
script=$(dirname "$0")/submitted.py
SPARK_HOME=$("$PYSPARK_PYTHON" -c 'import pyspark; print(pyspark.__path__[0])')
export SPARK_HOME SPARK_SCALA_VERSION=2.13

work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

submit() {
    "$SPARK_HOME/bin/spark-submit" --master "$1" --conf spark.ui.enabled=false --conf spark.log.level=WARN \
        --conf spark.driver.host=127.0.0.1 --conf spark.executor.cores=1 \
        --jars "$jar" --conf spark.plugins=io.fuseline.spark.FuselinePlugin "$script" "$work/data" "$2"
}

daemon() {
    SPARK_MASTER_OPTS=-Dspark.master.rest.enabled=false \
        "$SPARK_HOME/bin/spark-class" "org.apache.spark.deploy.$1" --host 127.0.0.1 --webui-port 0 "${@:3}" \
        >"$work/$2" 2>&1 &
    daemons+=($!)
}

submit 'local[2]' 0

# The master says which port it was given.
daemon master.Master master.log --port 0
until master=$(grep -s -o -m 1 'spark://127.0.0.1:[0-9]*' "$work/master.log"); do
    kill -0 "${daemons[0]}" || { cat "$work/master.log" >&2; exit 1; }
    sleep 1
done

daemon worker.Worker worker.log --cores 2 --memory 2g --work-dir "$work/worker" "$master"
submit "$master" 2
