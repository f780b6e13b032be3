"""Prints a module whose phis take over 512 MiB in LLVM. The padding keeps that within the translator's limit."""

print("OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\n" + "OpNop\n" * 1_600_000)
print("%void = OpTypeVoid\n%i = OpTypeInt 32 0\n%x = OpUndef %i\n%signature = OpTypeFunction %void")
print("%main = OpFunction %void None %signature\n%entry = OpLabel")
print("OpSwitch %x %end", *(f"{n} %end" for n in range(30_000)), "\n%end = OpLabel")
print(*(f"%p{n} = OpPhi %i %x %entry" for n in range(500)), "OpReturn", "OpFunctionEnd", sep="\n")
