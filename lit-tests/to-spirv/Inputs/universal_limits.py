"""Prints a module that is just past the named limit."""

import sys


def listed(count: int, item: str) -> str:
    return ", ".join([item] * count)


def variables(linkage: str) -> str:
    return "".join(f"@v{index} = {linkage} addrspace(1) global i8 1\n" for index in range(65_536))


def internal_variables() -> str:
    stores = "".join(f"store i8 2, ptr addrspace(1) @v{index}\n" for index in range(65_536))
    return f"{variables('internal')} define spir_kernel void @test() {{ {stores} ret void }}"


def nesting() -> str:
    """Each level is declared by a variable of its own, so no single step descends far."""
    levels = (f"%s{at + 1} = type {{ %s{at} }} @v{at} = external addrspace(1) global %s{at + 1}\n" for at in range(256))
    return "%s0 = type { i32 }\n" + "".join(levels)


MODULES = {
    "internal-variables": internal_variables,
    "exported-variables": lambda: variables(""),
    "parameters": lambda: (
        f"declare void @g({listed(256, 'i8')}) define void @f() {{ call void @g({listed(256, 'i8 0')}) ret void }}"
    ),
    "members": lambda: f"define void @f({{ {listed(16_384, 'i8')} }} %value) {{ ret void }}",
    "nesting": nesting,
}

print('target triple = "spir64-unknown-unknown"')
print(MODULES[sys.argv[1]]())
