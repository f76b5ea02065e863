#!/usr/bin/env bash
# Regenerates the Python stubs, into the folder given or else in place.
set -euo pipefail
cd "$(dirname "$0")/.."
out=${1:-clients/python}
# Stubs do not import on a protobuf older than their generator, so this is the oldest we support.
uvx --quiet --from grpcio-tools==1.76.0 python -m grpc_tools.protoc -I protos \
  --python_out="$out" --pyi_out="$out" protos/reviewrank/v1/*.proto
