"""Reads clang's AST dump of opencl-c.h, and writes OpenCL C that calls each overload from a function of its own."""

import re
import sys

DECLARATION = re.compile(r"^[|`]-FunctionDecl .* (\w+) '([^'(]*)\(([^']*)\)'", re.MULTILINE)
# Vendors' functions that SPIR-V for OpenCL lacks, and the one that is variadic.
SKIPPED = re.compile(r"amd_|arm_|printf$")
# spirv-val refuses the types of motion estimation, so its functions are written only with --motion, and alone.
MOTION = re.compile(r"intel_sub_group_(avc|ime)_")

print("#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
print("#pragma OPENCL EXTENSION cl_intel_device_side_avc_motion_estimation : enable")
for index, (name, result, text) in enumerate(DECLARATION.findall(sys.stdin.read())):
    # By mistake, the header declares some writes to read-only images.
    if SKIPPED.match(name) or ("write" in name and "__read_only" in text):
        continue
    if bool(MOTION.match(name)) != ("--motion" in sys.argv):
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
