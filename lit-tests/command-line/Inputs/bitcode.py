"""bitcode.py wrapped|newer: rewrites the bitcode on standard input."""

import struct
import sys

CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"


def wrapped(bitcode: bytes) -> bytes:
    return struct.pack("<5I", 0x0B17C0DE, 0, 20, len(bitcode), 0xFFFFFFFF) + bitcode


def newer(bitcode: bytes) -> bytes:
    """The producer becomes LLVM 99, and the module something that no reader knows."""
    bits = f"{int.from_bytes(bitcode[:64], 'little'):0512b}"
    for major in range(21, 30):
        names = (f"LLVM{major}", "LLVM99")
        ours, theirs = ("".join(f"{CHAR6.index(letter):06b}" for letter in name[::-1]) for name in names)
        bits = bits.replace(ours, theirs)
    return int(bits, 2).to_bytes(64, "little") + b"\xff" * (len(bitcode) - 64)


sys.stdout.buffer.write({"wrapped": wrapped, "newer": newer}[sys.argv[1]](sys.stdin.buffer.read()))
