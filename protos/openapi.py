"""Writes the OpenAPI description of the HTTP calls, from the protos and their comments.

python protos/openapi.py DESCRIPTOR_SET OUT.json     (generate.sh runs it)
"""

import json
import re
import sys
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorSet

# Protobuf's JSON writes 64-bit integers as strings, and reads either.
SCALARS = {
    Field.TYPE_BOOL: {"type": "boolean"},
    Field.TYPE_BYTES: {"type": "string", "format": "byte"},
    Field.TYPE_DOUBLE: {"type": "number", "format": "double"},
    Field.TYPE_FLOAT: {"type": "number", "format": "float"},
    Field.TYPE_INT32: {"type": "integer", "format": "int32"},
    Field.TYPE_INT64: {"type": "string", "format": "int64"},
    Field.TYPE_STRING: {"type": "string"},
    Field.TYPE_UINT32: {"type": "integer", "format": "int64", "minimum": 0},
    Field.TYPE_UINT64: {"type": "string", "format": "uint64"},
}
STATUS = {
    "type": "object",
    "description": "A google.rpc.Status. Its ErrorInfo has one of the reasons of ErrorReason.",
    "properties": {
        "code": {"type": "integer", "description": "gRPC's status code."},
        "message": {"type": "string"},
        "details": {"type": "array", "items": {"type": "object", "additionalProperties": True}},
    },
}
# The numbers by which a comment's place is given, in descriptor.proto.
MESSAGES, ENUMS, SERVICES, MEMBERS = 4, 5, 6, 2


def reference(name):
    return {"$ref": f"#/components/schemas/{name.rpartition('.')[2]}"}


def comment(place):
    return " ".join(re.sub("buf:lint:.*", "", place.leading_comments).split())


def described(schema, text):
    if text and "$ref" in schema:
        schema = {"allOf": [schema]}
    return schema | {"description": text} if text else schema


def field_schema(field):
    schema = reference(field.type_name) if field.type_name else SCALARS[field.type]
    return {"type": "array", "items": schema} if field.label == Field.LABEL_REPEATED else schema


def operation(method, text):
    def json_of(name):
        return {"content": {"application/json": {"schema": reference(name)}}}

    return {
        "operationId": method.name,
        "summary": text,
        "requestBody": {"required": True} | json_of(method.input_type),
        "responses": {
            "200": {"description": "The reply."} | json_of(method.output_type),
            "default": {"description": "Why the call failed."} | json_of("Status"),
        },
    }


def describe(files):
    schemas, paths, about = {"Status": STATUS}, {}, ""
    # That file only mirrors google.rpc.Status, for gRPC's trailers.
    for file in (file for file in files if not file.name.endswith("rpc_status.proto")):
        places = file.source_code_info.location
        said = {tuple(place.path): comment(place) for place in places}
        for at, message in enumerate(file.message_type):
            fields = {
                field.json_name: described(field_schema(field), said[MESSAGES, at, MEMBERS, i])
                for i, field in enumerate(message.field)
            }
            schema = {"type": "object", "additionalProperties": False, "properties": fields}
            schemas[message.name] = described(schema, said[MESSAGES, at])
        for at, enum in enumerate(file.enum_type):
            lines = [
                f"- {value.name} = {value.number}. {said[ENUMS, at, MEMBERS, i]}".strip()
                for i, value in enumerate(enum.value)
            ]
            schema = {"type": "string", "enum": [value.name for value in enum.value]}
            schemas[enum.name] = described(schema, "\n".join([said[ENUMS, at], *lines]).strip())
        for at, service in enumerate(file.service):
            for i, method in enumerate(service.method):
                if not method.client_streaming:
                    about, text = said[SERVICES, at], said[SERVICES, at, MEMBERS, i]
                    paths[f"/v1/{method.name}"] = {"post": operation(method, text)}
    return {
        "openapi": "3.0.3",
        "info": {"title": "reviewrank", "version": "v1", "description": about},
        "security": [{"token": []}, {}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": dict(sorted(schemas.items())),
        },
    }


if __name__ == "__main__":
    descriptors, out = map(Path, sys.argv[1:])
    description = describe(FileDescriptorSet.FromString(descriptors.read_bytes()).file)
    out.write_text(json.dumps(description, indent=1) + "\n")
