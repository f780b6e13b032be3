"""Prints a bundle with a file in place of its PTX. It is written from docs/rust-kernels.md."""

import struct
import sys
from pathlib import Path

bundle, replacement = (Path(name).read_bytes() for name in sys.argv[1:])
at = 32
sys.stdout.buffer.write(bundle[:at])
while at < len(bundle):
    tag, length = struct.unpack_from("<4sQ", bundle, at)
    payload = bundle[at + 12 : at + 12 + length]
    at += 12 + length
    if tag == b"PTX ":
        payload = payload[:8] + replacement
    sys.stdout.buffer.write(struct.pack("<4sQ", tag, len(payload)) + payload)
