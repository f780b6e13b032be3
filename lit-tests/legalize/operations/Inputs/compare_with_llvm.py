"""Compares a table of intrinsics with LLVM's own list. The arguments are the table and a file that names `include`."""

import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path

table, include = (Path(argument).read_text() for argument in sys.argv[1:])
rows = [name for line in table.splitlines() for name in re.findall(r"`(\S+)`", line.split("|")[2])]
known = re.findall(r"// llvm\.(\S+)", (Path(include.strip()) / "llvm/IR/IntrinsicEnums.inc").read_text())

missing = [name for name in known if not any(fnmatchcase(name, row) for row in rows)]
unknown = [row for row in rows if not any(fnmatchcase(name, row) for name in known)]
if missing or unknown:
    sys.exit(f"without a row: {missing}\nnot in LLVM: {unknown}")
