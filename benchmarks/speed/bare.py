"""A gRPC server that discards what it is sent: the floor that transport alone sets."""

import sys
from concurrent.futures import ThreadPoolExecutor

import grpc


class Discard(grpc.GenericRpcHandler):
    def service(self, details):
        if "Stream" in details.method:
            return grpc.stream_stream_rpc_method_handler(discard_stream)
        return grpc.unary_unary_rpc_method_handler(lambda request, context: b"")


def discard_stream(requests, context):
    for _ in requests:
        pass
    yield b""


if __name__ == "__main__":
    options = [("grpc.max_receive_message_length", -1)]
    server = grpc.server(ThreadPoolExecutor(4), [Discard()], options=options)
    server.add_insecure_port(sys.argv[1])
    server.start()
    server.wait_for_termination()
