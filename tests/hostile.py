"""Well-formed messages and model files with wrong things in them."""

import hashlib
import json

import numpy as np
import safetensors.numpy
from google.protobuf.descriptor import FieldDescriptor

HEADER_BYTES = 21
WHOLE_NUMBERS = (0, 1, 2, 3, 7, -1, -2, 100, 2**24, 2**31 - 1, 2**32 - 1, 2**63 - 1, -(2**63))
REALS = (0.0, 1.0, 0.5, -1.0, 1e-300, 1 - 1e-16, 1e15, 1e38, 1e308, float("nan"), float("inf"))


def sealed(content):
    return content + hashlib.sha256(content).digest()


def mutated_model(content, random):
    """A model file with one part changed, and a checksum that fits."""
    arrays = safetensors.numpy.load(content[HEADER_BYTES:-32])
    structure = json.loads(arrays.pop("structure").tobytes())
    if random.random() < 0.5:
        name = random.choice(sorted(arrays))
        arrays[name] = np.ascontiguousarray(_mutated_array(arrays[name], random))
    else:
        parent, key = random.choice(list(_places(structure)))
        parent[key] = random.choice([None, "x", [], {}, True, *WHOLE_NUMBERS, *REALS])
    arrays["structure"] = np.frombuffer(json.dumps(structure).encode(), np.uint8)
    return sealed(content[:HEADER_BYTES] + safetensors.numpy.save(arrays))


def mutate_message(message, random):
    """Change one field, at any depth."""
    present = [field for field, _ in message.ListFields()]
    field = random.choice(
        present if present and random.random() < 0.7 else message.DESCRIPTOR.fields
    )
    value = getattr(message, field.name)
    if random.random() < 0.08:
        message.ClearField(field.name)
    elif field.message_type:
        mutate_message(value.add() if field.is_repeated else value, random)
    else:
        try:
            if not field.is_repeated:
                setattr(message, field.name, _scalar(field, value, random))
            elif value and random.random() < 0.8:
                value[random.randrange(len(value))] = _scalar(field, None, random)
            else:
                value.append(_scalar(field, None, random))
        except ValueError:  # Out of the field's range.
            message.ClearField(field.name)


def _scalar(field, old, random):
    if field.type == FieldDescriptor.TYPE_BYTES:
        at = random.randrange(len(old) + 1)
        return old[:at] + bytes([random.randrange(256)]) * random.choice([0, 1, 4]) + old[at + 4 :]
    if field.type == FieldDescriptor.TYPE_STRING:
        return random.choice(["", "cs2", "0", "responsive", "../x", "é" * 9000])
    if field.type == FieldDescriptor.TYPE_BOOL:
        return random.random() < 0.5
    return random.choice(REALS if field.type == FieldDescriptor.TYPE_DOUBLE else WHOLE_NUMBERS)


def _mutated_array(array, random):
    with np.errstate(all="ignore"):
        return random.choice(
            [
                lambda: array[:-1],
                lambda: array[..., :-1],
                lambda: array[:0],
                lambda: array.ravel(),
                lambda: array[None],
                lambda: np.concatenate([array, array]),
                lambda: array.astype(random.choice(["i1", "i4", "u8", "f2", "f8"])),
                lambda: np.full(array.shape, random.choice(REALS)).astype(array.dtype),
            ]
        )()


def _places(node):
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])
