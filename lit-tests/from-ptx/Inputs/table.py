"""Turns a test's rows `INSTRUCTIONS => HEX` into a kernel, and holds that kernel's output to them.

The result is the first of the registers h, r, d and p that the row's last instruction names. They have 16, 32 and 64
bits, and p is a predicate. The 32-bit t and the predicate q are spare.
"""

import re
import sys
from pathlib import Path

WIDEN = {"h": "cvt.u64.u16 d, h;", "r": "cvt.u64.u32 d, r;", "d": "", "p": "selp.u64 d, 1, 0, p;"}

mode, test = sys.argv[1:]
lines = Path(test).read_text().splitlines()
rows = [line.split("=>") for line in lines if "=>" in line]
if mode == "kernel":
    print(*(line for line in lines if line.startswith((".version", ".target"))), ".address_size 64", sep="\n")
    print(".entry test(.param .u64 results) {\n.reg .b16 h; .reg .b32 r, t; .reg .b64 d, out; .reg .pred p, q;")
    print("ld.param.u64 out, [results];")
    for index, (text, _) in enumerate(rows):
        result = re.findall(r"(?<![.\w])[hrdp]\b", text.split(";")[-1])[0]
        print(f"{text.strip()}; {WIDEN[result]} st.u64 [out+{8 * index}], d;")
    print("}")
elif mode == "launch":
    print(f"test x64[{len(rows)}]")
else:
    pairs = zip(rows, sys.stdin.read().split()[1:], strict=True)
    faults = [f"{text}gives {got}, not{want}" for (text, want), got in pairs if int(got, 16) != int(want, 16)]
    sys.exit("\n".join(faults) or None)
