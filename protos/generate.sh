#!/usr/bin/env bash
# Regenerates the Python stubs and the OpenAPI description, into the folder given or else in place.
set -euo pipefail
cd "$(dirname "$0")/.."
out=${1:-clients/python}
descriptors=$(mktemp)
trap 'rm "$descriptors"' EXIT
# Stubs do not import on a protobuf older than their generator, so this is the oldest we support.
python() { uvx --quiet --from grpcio-tools==1.76.0 python "$@"; }
python -m grpc_tools.protoc -I protos --python_out="$out" --pyi_out="$out" \
  --include_source_info --descriptor_set_out="$descriptors" protos/reviewrank/v1/*.proto
python protos/openapi.py "$descriptors" "${1:-service/reviewrank_service/rpc}/openapi.json"
