"""Writers of simulated tracker files, from the formats' own descriptions."""
import json
import struct
import zlib

START = 1_772_445_600.0


def varint(number):
    low, rest = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + varint(rest) if rest else bytes([low])


def field(number, value):
    """A double, a varint, or else a string or an inner message."""
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    value = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(value)) + value


def masked_crc(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def framed(event, checksum=masked_crc):
    length = struct.pack("<Q", len(event))
    return length + masked_crc(length) + event + checksum(event)


def event(seconds, step, tag, value):
    return field(1, START + seconds) + field(2, step) + field(5, field(1, field(1, tag) + value))


def scalar(seconds, step, tag, value=0.5):
    return framed(event(seconds, step, tag, b"\x15" + struct.pack("<f", value)))


def tensor(seconds, step, tag, value=0.5):
    """As TensorFlow 2 writes a scalar."""
    content = field(1, 1) + field(2, b"") + field(4, struct.pack("<f", value))
    return framed(event(seconds, step, tag, field(8, content)))


def image(seconds, step, size):
    return framed(event(seconds, step, "sample", field(4, bytes(size))), lambda _: bytes(4))


def events(records):
    return framed(field(1, START) + field(3, "brain.Event:2")) + b"".join(records)


def items(number, values):
    return b"".join(field(number, field(1, key) + field(16, json.dumps(value)))
                    for key, value in values.items())


def time(seconds):
    return field(2, field(1, int(START + seconds)) + field(2, int(seconds % 1 * 1e9)))


def history(seconds, step, **values):
    return field(2, items(1, values | {"_timestamp": START + seconds, "_step": step}))


def stats(seconds, values):
    return field(7, time(seconds) + items(3, values))


def output(seconds, text):
    return field(13, field(1, 1) + time(seconds) + field(3, text))


def wandb(records):
    data = bytearray(b":W&B\xe1\xbe\0")
    for record in records:
        first = True
        while first or record:
            data += bytes(-len(data) % 32768 if -len(data) % 32768 < 7 else 0)
            piece = record[:32768 - len(data) % 32768 - 7]
            record = record[len(piece):]
            kind = bytes([(1 if first else 4) if not record else (2 if first else 3)])
            data += struct.pack("<IH", zlib.crc32(kind + piece), len(piece)) + kind + piece
            first = False
    return bytes(data)
