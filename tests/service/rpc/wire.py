"""Calling the server as a client in another language would."""

import grpc
from google.protobuf import json_format

from reviewrank.transport import STREAM_SERVICE, UNARY_SERVICE, message_type


def request(method, fields):
    return json_format.ParseDict(fields, message_type(method, "Request")())


def call(address, method, message):
    with grpc.insecure_channel(address) as channel:
        raw = message if isinstance(message, bytes) else message.SerializeToString()
        reply = channel.unary_unary(f"/{UNARY_SERVICE}/{method}")(raw, timeout=60)
    return message_type(method, "Response").FromString(reply)


def stream(address, method, messages):
    with grpc.insecure_channel(address) as channel:
        raw = (message.SerializeToString() for message in messages)
        replies = channel.stream_stream(f"/{STREAM_SERVICE}/{method}")(raw, timeout=60)
        return [message_type(method, "Response").FromString(reply) for reply in replies]
