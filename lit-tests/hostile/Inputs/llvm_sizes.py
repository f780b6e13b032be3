"""Writes small LLVM modules that stand for huge things into a folder, one for each function of SHAPES."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

Lines = Iterator[str]
SHAPES: list[Callable[[], Lines]] = []
OUT = "ptr addrspace(1) %out"


def shape(function: Callable[[], Lines]) -> Callable[[], Lines]:
    SHAPES.append(function)
    return function


def repeat(count: int, template: str) -> Lines:
    """`{n}` counts from 1, and `{m}` is one less."""
    return (template.replace("{n}", str(m + 1)).replace("{m}", str(m)) for m in range(count))


def kernel(*body: str) -> Lines:
    yield f"define spir_kernel void @k({OUT}, i32 %x) {{"
    yield from body
    yield "ret void }"


def chain(ty: str, count: int, operation: str) -> Lines:
    """Loads a value, applies `operation` to `%v{m}` so many times, and stores it."""
    steps = repeat(count, "%v{n} = " + operation)
    return kernel(f"%v0 = load {ty}, {OUT}", *steps, f"store {ty} %v{count}, {OUT}")


def doubling(leaf: str) -> Lines:
    yield f"%t0 = type {{ {leaf} }}"
    yield from repeat(40, "%t{n} = type { %t{m}, %t{m} }")


@shape
def array_of_arrays() -> Lines:
    yield "@g = addrspace(1) global [4000000000 x [4000000000 x [4000000000 x i32]]] zeroinitializer"


@shape
def array_of_odd_integers() -> Lines:
    return chain("[1000000000 x i7]", 1, "insertvalue [1000000000 x i7] %v{m}, i7 1, 5")


@shape
def array_of_zeros() -> Lines:
    yield "@g = addrspace(1) global [1000000000 x i32] zeroinitializer"


@shape
def array_frozen() -> Lines:
    return chain("[1000000000 x i32]", 1, "freeze [1000000000 x i32] %v{m}")


@shape
def array_selected() -> Lines:
    ty = "[1000000000 x i32]"
    return kernel(
        f"%v = load {ty}, {OUT}",
        "%c = icmp eq i32 %x, 0",
        f"%s = select i1 %c, {ty} %v, {ty} zeroinitializer",
        f"store {ty} %s, {OUT}",
    )


@shape
def calls_through_pointers() -> Lines:
    yield from repeat(3000, "define internal i32 @f{n}() { ret i32 {n} }")
    yield f"@table = internal addrspace(1) constant [3000 x ptr] [{', '.join(repeat(3000, 'ptr @f{n}'))}]"
    load = "%at = getelementptr ptr, ptr addrspace(1) @table, i32 %x\n%f = load ptr, ptr addrspace(1) %at"
    yield from kernel(load, *repeat(3000, "%r{n} = call i32 %f()"))


@shape
def constant_expression_nesting() -> Lines:
    yield "@a = addrspace(1) global i64 0"
    yield f"@g = addrspace(1) global i64 {'add (i64 1, i64 ' * 50_000}ptrtoint (ptr addrspace(1) @a to i64){')' * 50_000}"


@shape
def integer_sums() -> Lines:
    return chain("i65536", 5000, "add i65536 %v{m}, %v0")


@shape
def integer_products() -> Lines:
    return chain("i65536", 100, "mul i65536 %v{m}, %v0")


@shape
def integer_quotients() -> Lines:
    return chain("i65536", 100, "sdiv i65536 %v{m}, %v0")


@shape
def integer_sums_at_length() -> Lines:
    return chain("i2048", 60_000, "add i2048 %v{m}, %v0")


@shape
def integer_width() -> Lines:
    return chain("i8388607", 1, "mul i8388607 %v{m}, %v0")


@shape
def kernels_that_share_a_library() -> Lines:
    yield from repeat(3000, "@g{n} = internal addrspace(1) global i32 0")
    yield "define internal void @f0() { ret void }"
    yield from repeat(
        3000, "define internal void @f{n}() { store i32 1, ptr addrspace(1) @g{n}\ncall void @f{m}()\nret void }"
    )
    yield from repeat(3000, "define spir_kernel void @k{n}() { call void @f3000()\nret void }")


@shape
def list_of_used_symbols() -> Lines:
    yield from repeat(30_000, "@g{n} = internal addrspace(1) global i7 0")
    symbols = ", ".join(repeat(30_000, "ptr addrspace(1) @g{n}"))
    yield f'@llvm.used = appending global [30000 x ptr addrspace(1)] [{symbols}], section "llvm.metadata"'


@shape
def memory_copied() -> Lines:
    return kernel(f"call void @llvm.memset.p1.i64({OUT}, i8 1, i64 1000000000000, i1 false)")


@shape
def metadata_chain() -> Lines:
    yield "!0 = !{}\n!named = !{!100000}"
    yield from repeat(100_000, "!{n} = !{!{m}}")


@shape
def recursion_with_many_values() -> Lines:
    yield "define i32 @f(i32 %s0) {"
    yield from repeat(3000, "%v{n} = call i32 @f(i32 {n})")
    yield from repeat(3000, "%s{n} = add i32 %s{m}, %v{n}")
    yield "ret i32 %s3000 }"


@shape
def switch_into_phis() -> Lines:
    cases = " ".join(repeat(30_000, "i96 {n}, label %end"))
    yield from kernel("%w = zext i32 %x to i96", f"switch i96 %w, label %end [ {cases} ]", "end:")


@shape
def table_of_changed_variables() -> Lines:
    yield from repeat(30_000, "@g{n} = internal addrspace(1) global i7 0")
    symbols = ", ".join(repeat(30_000, "ptr addrspace(1) @g{n}"))
    yield f"@table = addrspace(1) constant [30000 x ptr addrspace(1)] [{symbols}]"


@shape
def type_chain() -> Lines:
    yield "%t0 = type { i32 }"
    yield from repeat(3000, "%t{n} = type { %t{m} }")
    yield from kernel("%v = alloca %t3000")


@shape
def type_cycle() -> Lines:
    yield "%t = type { %t }\n@g = external addrspace(1) global %t"


@shape
def type_doubling() -> Lines:
    yield from doubling("i32")
    yield from chain("%t40", 1, "freeze %t40 %v{m}")


@shape
def type_doubling_in_a_variable() -> Lines:
    yield from doubling("i1, i7, ptr")
    yield "@g = addrspace(1) global %t40 zeroinitializer"


@shape
def type_nesting() -> Lines:
    yield f"@g = external addrspace(1) global {'[1 x ' * 100_000}i32{']' * 100_000}"


@shape
def vector_intrinsics() -> Lines:
    return chain("<4096 x i32>", 5000, "call <4096 x i32> @llvm.ctpop(<4096 x i32> %v{m})")


@shape
def vector_length() -> Lines:
    return chain("<1000000000 x i8>", 1, "add <1000000000 x i8> %v{m}, %v0")


@shape
def vector_of_one_constant() -> Lines:
    return kernel(f"store <1000000000 x i64> splat (i64 1), {OUT}")


@shape
def vector_sums() -> Lines:
    return chain("<4096 x i32>", 5000, "add <4096 x i32> %v{m}, %v0")


@shape
def vectors_passed_on() -> Lines:
    return chain("<4096 x i32>", 30_000, "insertelement <4096 x i32> %v{m}, i32 %x, i32 7")


folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for function in SHAPES:
    (folder / f"{function.__name__}.ll").write_text("\n".join(['target triple = "spir64"', *function(), ""]))
