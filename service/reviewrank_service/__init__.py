"""The reviewrank server: models, decisions and the gRPC layer over them."""
