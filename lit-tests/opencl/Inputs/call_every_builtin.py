"""Reads clang's AST dump of opencl-c.h, and writes OpenCL C that calls each overload from a function of its own."""

import re
import sys

DECLARATION = re.compile(r"^[|`]-FunctionDecl .* (\w+) '([^'(]*)\(([^']*)\)'", re.MULTILINE)
# Vendors' functions that SPIR-V for OpenCL lacks or that are not translated, and the one that is variadic.
SKIPPED = re.compile(r"amd_|arm_|intel_sub_group_(avc|ime)_|printf$")

print("#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
for index, (name, result, text) in enumerate(DECLARATION.findall(sys.stdin.read())):
    # By mistake, the header declares some writes to read-only images.
    if SKIPPED.match(name) or ("write" in name and "__read_only" in text):
        continue
    types = [] if text == "void" else text.split(", ")
    # spirv-val refuses a write to a level, though cl_khr_mipmap_image_writes allows it.
    if name.startswith("write_image") and len(types) == 4:
        continue
    arguments = [f"a{number}" for number in range(len(types))]
    parameters = ", ".join(f"{type_} {argument}" for type_, argument in zip(types, arguments, strict=True))
    if "clustered" in name:
        arguments[-1] = "4"
    print(f"{result} call{index}({parameters}) {{ return {name}({', '.join(arguments)}); }}")
