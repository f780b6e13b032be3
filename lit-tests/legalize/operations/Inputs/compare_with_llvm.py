"""Compares a table of intrinsics with LLVM's own list. The arguments are the table and a file that names `include`."""

import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path

# The rows that some of LLVM 21, 22 and 23 lack.
IN_SOME_TEXT = """
    experimental.vector.partial.reduce.add experimental.vp.splat vector.splice convert.from.fp16 convert.to.fp16
    alloc.token.id allow.sanitize.* clmul loop.dependence.raw.mask loop.dependence.war.mask protected.field.ptr reloc.none
    stackaddress vector.partial.reduce.add vector.partial.reduce.fadd vector.splice.left vector.splice.right vp.load.ff
    cond.loop convert.from.arbitrary.fp convert.to.arbitrary.fp looptrap masked.sdiv masked.srem masked.udiv masked.urem
    pdep pext structured.* write_volatile_register
"""
IN_SOME = IN_SOME_TEXT.split()

table, include = (Path(argument).read_text() for argument in sys.argv[1:])
rows = [name for line in table.splitlines() for name in re.findall(r"`(\S+)`", line.split("|")[2])]
known = re.findall(r"// llvm\.(\S+)", (Path(include.strip()) / "llvm/IR/IntrinsicEnums.inc").read_text())

missing = [name for name in known if not any(fnmatchcase(name, row) for row in rows)]
unknown = [row for row in rows if row not in IN_SOME and not any(fnmatchcase(name, row) for name in known)]
if missing or unknown:
    sys.exit(f"without a row: {missing}\nnot in LLVM: {unknown}")
