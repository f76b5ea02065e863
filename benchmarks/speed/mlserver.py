"""MLServer at its best: its own environment, no workers, no metrics, raw tensors."""

import json
import runpy
import shutil
import struct
import subprocess
import time
from collections import deque
from contextlib import contextmanager
from pathlib import Path

import grpc
import numpy as np
import sklearn

from benchmarks.speed.servers import free_port, process

ENVIRONMENT = Path(__file__).parents[2] / ".tools" / "mlserver"
PACKAGES = ["mlserver==1.7.1", "mlserver-sklearn==1.7.1", "uvloop==0.21.0"]


class MLServer:
    def __init__(self, channel):
        (stubs,) = ENVIRONMENT.glob("lib/*/site-packages/mlserver/grpc/dataplane_pb2.py")
        messages = runpy.run_path(str(stubs))
        self._request = messages["ModelInferRequest"]
        self._infer = channel.unary_unary(
            "/inference.GRPCInferenceService/ModelInfer",
            self._request.SerializeToString,
            messages["ModelInferResponse"].FromString,
        )

    def score(self, documents, model):
        return _posteriors(self._infer(self._encode(documents, model)))

    def score_in_batches(self, documents, model, batch):
        """Two calls are kept in flight, so that the server never waits for the client."""
        calls, parts = deque(), []
        for start in range(0, len(documents), batch):
            calls.append(self._infer.future(self._encode(documents[start : start + batch], model)))
            if len(calls) == 2:
                parts.append(_posteriors(calls.popleft().result()))
        return np.concatenate(parts + [_posteriors(call.result()) for call in calls])

    def _encode(self, documents, model):
        request = self._request(model_name=model, outputs=[{"name": "predict_proba"}])
        if isinstance(documents, list):
            request.inputs.add(name="text", datatype="BYTES", shape=[len(documents)])
            request.parameters["content_type"].string_param = "str"
            encoded = map(str.encode, documents)
            raw = b"".join(struct.pack("<I", len(text)) + text for text in encoded)
        else:
            request.inputs.add(name="rows", datatype="FP32", shape=documents.shape)
            raw = documents.tobytes()
        request.raw_input_contents.append(raw)
        return request


def _posteriors(reply):
    dtype = {"FP32": "<f4", "FP64": "<f8"}[reply.outputs[0].datatype]
    return np.frombuffer(reply.raw_output_contents[0], dtype).reshape(reply.outputs[0].shape)


@contextmanager
def mlserver(joblib_files, folder):
    python = ENVIRONMENT / "bin" / "python"
    if not python.exists():
        subprocess.run(["uv", "venv", "--quiet", ENVIRONMENT], check=True)
    packages = [*PACKAGES, f"scikit-learn=={sklearn.__version__}"]
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", python, *packages], check=True)
    for path in joblib_files:
        (folder / path.stem).mkdir(parents=True)
        shutil.copy(path, folder / path.stem / "model.joblib")
        model = {"name": path.stem, "implementation": "mlserver_sklearn.SKLearnModel"}
        (folder / path.stem / "model-settings.json").write_text(json.dumps(model))
    port = free_port()
    settings = {
        "host": "127.0.0.1",
        "grpc_port": port,
        "http_port": free_port(),
        "metrics_endpoint": None,
        "parallel_workers": 0,
        "debug": False,
        "grpc_max_message_length": 1 << 30,
    }
    (folder / "settings.json").write_text(json.dumps(settings))
    with (
        process([python.with_name("mlserver"), "start", folder], port, cwd=folder),
        grpc.insecure_channel(f"127.0.0.1:{port}") as channel,
    ):
        time.sleep(3)  # It listens before its models have loaded.
        yield MLServer(channel)
