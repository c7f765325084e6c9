#!/usr/bin/env bash
# Runs a command beside a real S3 server (SeaweedFS) that listens on loopback, and stops the server afterwards.
#
#   tests/s3/serve.sh [--if-possible] COMMAND [ARGUMENT...]
#
# The command finds FUSELINE_TEST_S3 (the endpoint's URL, path style), an empty bucket "fuseline", and the region and
# keys in AWS's usual variables. The server is $WEED, or else is installed under .build/ with micromamba. Without
# either that is an error, but with --if-possible the command runs alone, and skips the tests that need the server.
set -euo pipefail

is_optional=false
if [[ $1 == --if-possible ]]; then
    is_optional=true
    shift
fi

version=4.18
prefix=$(cd "$(dirname "$0")/../.." && pwd)/.build/seaweedfs-$version
weed=${WEED:-$prefix/bin/weed}
if [[ ! -x $weed ]]; then
    if [[ -n ${WEED:-} ]]; then
        echo "WEED is $WEED, which is not a program." >&2
        exit 1
    elif ! command -v micromamba >/dev/null; then
        echo 'The tests of S3 need a server: install micromamba, or set WEED to the path of SeaweedFS.' >&2
        $is_optional || exit 1
        echo 'They are skipped.' >&2
        exec "$@"
    fi
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "seaweedfs=$version" >/dev/null
fi

read -r master master_grpc volume volume_grpc filer filer_grpc s3 s3_grpc < <(python3 -c '
import socket
print(*(held.getsockname()[1] for held in [socket.create_server(("127.0.0.1", 0)) for _ in range(8)]))')

# No client may look for an endpoint or for keys anywhere else.
unset "${!AWS_@}"
export FUSELINE_TEST_S3=http://127.0.0.1:$s3
export AWS_ENDPOINT_URL=$FUSELINE_TEST_S3 AWS_REGION=us-east-1 AWS_DEFAULT_REGION=us-east-1
export AWS_ACCESS_KEY_ID=fuseline AWS_SECRET_ACCESS_KEY=only-for-tests
export AWS_EC2_METADATA_DISABLED=true AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null
export no_proxy=127.0.0.1${no_proxy:+,$no_proxy} NO_PROXY=127.0.0.1${NO_PROXY:+,$NO_PROXY}

scratch=$(mktemp -d)
"$weed" server -dir="$scratch" -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
    -master.port="$master" -master.port.grpc="$master_grpc" -master.volumeSizeLimitMB=256 \
    -master.raftHashicorp -master.electionTimeout=1s \
    -volume.port="$volume" -volume.port.grpc="$volume_grpc" -volume.max=64 -volume.minFreeSpace=64MiB \
    -filer.port="$filer" -filer.port.grpc="$filer_grpc" -filer.localSocket="$scratch/filer.sock" \
    -s3 -s3.ip.bind=127.0.0.1 -s3.port="$s3" -s3.port.grpc="$s3_grpc" -s3.port.iceberg=0 \
    -s3.localSocket="$scratch/s3.sock" >"$scratch/log" 2>&1 &
server=$!

stop() {
    { kill -KILL $server && wait $server; } 2>/dev/null || true
    rm -rf "$scratch"
    rm -f /tmp/seaweedfs-{master-grpc-$master_grpc,volume-grpc-$volume_grpc,filer-grpc-$filer_grpc,s3-grpc-$s3_grpc}.sock
}
trap stop EXIT

# It is ready once it has stored an object.
request() {
    curl --silent --fail --max-time 30 --output /dev/null --request "$1" "$FUSELINE_TEST_S3/$2" "${@:3}" \
        --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" \
        --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD'
}
SECONDS=0
until { request PUT fuseline || true; } && request PUT fuseline/ready --data yes; do
    if ((SECONDS > 300)) || ! kill -0 $server 2>/dev/null; then
        echo 'The S3 server did not start:' >&2
        tail -n 20 "$scratch/log" >&2
        exit 1
    fi
    sleep 0.2
done
request DELETE fuseline/ready

"$@"
