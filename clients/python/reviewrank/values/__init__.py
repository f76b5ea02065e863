"""Frozen values shared by client and server. Each mirrors the protobuf message of its name."""
