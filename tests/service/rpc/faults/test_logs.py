"""What the log and the caller learn of a call."""

import json
import subprocess

import grpc
from grpc import StatusCode

from tests.service.rpc.faults.servers import COMMAND, PATIENCE, call, collection, eventually

SECRET = "the settlement figure"


def logged(server, channel, request_id, request):
    outcome = call(channel, "Score", request, metadata=[("x-request-id", request_id)])
    (entry,) = eventually(lambda: server.log(request_id=request_id))
    return outcome, entry


def test_a_call_is_logged_under_its_request_id(server, channel):
    _, entry = logged(server, channel, "mine-1", collection([SECRET], "matter"))
    assert (entry["method"], entry["status"], entry["level"]) == ("Score", "OK", "info")
    assert SECRET not in server.output() + server.metrics()


def test_a_refusal_gives_the_id_to_look_for(server, channel):
    request = collection([SECRET], "absent")
    refusal = call(channel, "Score", request, metadata=[("x-request-id", 'not "an" id')])
    request_id = dict(refusal.trailing_metadata())["x-request-id"]
    assert '"' not in request_id
    (entry,) = eventually(lambda: server.log(request_id=request_id))
    assert (entry["status"], entry["field"]) == ("NOT_FOUND", "collection.model.name")


def test_an_unexpected_error_shows_neither_internals_nor_content(server, channel):
    error, entry = logged(server, channel, "mine-2", collection([f"fail {SECRET}"], "moody"))
    assert error.code() == StatusCode.INTERNAL
    assert error.details() == "internal error; see request mine-2 in the server's log"
    assert (entry["level"], entry["error"]) == ("error", "ValueError")
    assert "samples.py" in entry["stack"][-1]
    assert SECRET not in server.output() + str(error.trailing_metadata())


def test_a_library_s_warnings_and_logs_are_stripped_of_content(server, channel):
    logged(server, channel, "mine-3", collection([f"grumble {SECRET}"], "moody"))
    assert server.log(category="UserWarning") and server.log(message="library message")
    assert SECRET not in server.output()


def test_a_log_that_nobody_reads_holds_up_no_call():
    options = ["serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"]
    with subprocess.Popen([*COMMAND, *options], stderr=subprocess.PIPE) as process:
        try:
            ready = next(e for e in map(json.loads, process.stderr) if e["message"] == "ready")
            with grpc.insecure_channel(ready["listen"]) as channel:
                # Their lines are twice what the pipe holds.
                for _ in range(800):
                    assert call(channel, "ListModels", {}).code() == StatusCode.OK
            process.terminate()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
