"""Generated modules for the benchmark. Each function gives LLVM text whose size is in proportion to its argument."""

from collections.abc import Callable, Iterable

DATA = "ptr addrspace(1) %data"
OPERATIONS = ["add", "xor", "mul", "sub", "or"]


def module(*parts: Iterable[str], triple: str = "spir64-unknown-unknown") -> str:
    return "\n".join([f'target triple = "{triple}"', *(line for part in parts for line in part), ""])


def kernel(body: Iterable[str], name: str = "k", attachment: str = "") -> list[str]:
    return [f"define spir_kernel void @{name}({DATA}, i32 %v0){attachment} {{", "b0:", *body, "ret void", "}"]


def arithmetic(steps: int, ty: str = "i32", name: str = "v") -> list[str]:
    return [f"%{name}{i + 1} = {OPERATIONS[i % 5]} {ty} %{name}{i}, {i + 3}" for i in range(steps)]


def update(i: int) -> str:
    """Ten instructions, in three blocks, that perhaps change one element."""
    return f"""%index{i} = urem i32 %v{i}, {i + 7}
        %at{i} = getelementptr inbounds i32, {DATA}, i32 %index{i}
        %old{i} = load i32, ptr addrspace(1) %at{i}
        %less{i} = icmp slt i32 %old{i}, %v0
        br i1 %less{i}, label %change{i}, label %b{i + 1}
      change{i}:
        %new{i} = {OPERATIONS[i % 5]} i32 %old{i}, %v{i}
        %half{i} = lshr i32 %new{i}, 1
        store i32 %half{i}, ptr addrspace(1) %at{i}
        br label %b{i + 1}
      b{i + 1}:
        %v{i + 1} = phi i32 [ %old{i}, %b{i} ], [ %new{i}, %change{i} ]"""


def kernels(instructions: int) -> str:
    """Ordinary code, in kernels of up to 250 instructions."""
    body = [update(i) for i in range(min(instructions, 250) // 10)]
    return module(*(kernel(body, f"k{i}") for i in range(max(1, instructions // 250))))


def one_block(size: int) -> str:
    return module(kernel([*arithmetic(size), f"store i32 %v{size}, {DATA}"]))


def blocks(size: int) -> str:
    return module(kernel(update(i) for i in range(size // 2)))


def switch(size: int) -> str:
    cases = " ".join(f"i32 {i}, label %case{i}" for i in range(size))
    bodies = (f"case{i}: store i32 {i}, {DATA}\nbr label %end" for i in range(size))
    return module(kernel([f"switch i32 %v0, label %end [ {cases} ]", *bodies, "end:"]))


def constant(size: int) -> str:
    ty, numbers = f"[{size * 7} x i32]", ", ".join(f"i32 {i * 7}" for i in range(size * 7))
    read = f"""%at = getelementptr {ty}, ptr addrspace(2) @table, i32 0, i32 %v0
        %x = load i32, ptr addrspace(2) %at
        store i32 %x, {DATA}"""
    return module([f"@table = internal addrspace(2) constant {ty} [{numbers}]"], kernel([read]))


def types(size: int) -> str:
    structs = (f"%s{i} = type {{ i32, [{i + 1} x i8] }}" for i in range(size // 2))
    fields = (
        f"%p{i} = getelementptr %s{i}, {DATA}, i32 1, i32 0\nstore i32 0, ptr addrspace(1) %p{i}"
        for i in range(size // 2)
    )
    return module(structs, kernel(fields))


def pointer_chain(size: int) -> str:
    links = (
        f"""%next{i} = getelementptr i8, ptr addrspace(1) %p{i}, i32 8
        %p{i + 1} = load ptr addrspace(1), ptr addrspace(1) %next{i}"""
        for i in range(size // 2)
    )
    ends = f"%p0 = getelementptr i8, {DATA}, i32 %v0", f"store i32 1, ptr addrspace(1) %p{size // 2}"
    return module(kernel([ends[0], *links, ends[1]]))


def flat_pointer_chain(size: int) -> str:
    """As rustc writes it, so that every pointer's address space must be inferred."""
    links = (f"%p{i + 1} = getelementptr i32, ptr %p{i}, i32 %n\nstore i32 %n, ptr %p{i + 1}" for i in range(size // 2))
    return module(["define ptx_kernel void @k(ptr %p0, i32 %n) {", *links, "ret void }"], triple="nvptx64-nvidia-cuda")


def call_chain(size: int) -> str:
    def link(i: int) -> str:
        return f"""@g{i} = internal addrspace(1) global i32 0
        define internal spir_func void @f{i}({DATA}) {{
          store i32 1, ptr addrspace(1) @g{i}
          call spir_func void @f{i + 1}({DATA})
          ret void }}"""

    last = f"define internal spir_func void @f{size // 4}({DATA}) {{ ret void }}"
    return module(map(link, range(size // 4)), [last], kernel([f"call spir_func void @f0({DATA})"]))


def odd_integers(size: int) -> str:
    """Everything here is the legaliser's work."""
    steps = size // 10
    ends = "%w0 = zext i32 %v0 to i96", f"store i96 %w{steps}, {DATA}"
    return module(kernel([ends[0], *arithmetic(steps, "i96", "w"), ends[1]]))


def debug_info(size: int) -> str:
    """A location, a variable and a type for each instruction."""
    count = size // 4
    unit = """!llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "k.cl", directory: "/")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "k", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
        !4 = !DISubroutineType(types: !{null})
        !5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)"""
    nodes = (
        f"""!{10 + 3 * i} = !DILocation(line: {i + 1}, column: 3, scope: !3)
        !{11 + 3 * i} = !DILocalVariable(name: "x{i}", scope: !3, file: !1, line: {i + 1}, type: !{12 + 3 * i})
        !{12 + 3 * i} = !DIDerivedType(tag: DW_TAG_typedef, name: "t{i}", file: !1, baseType: !5)"""
        for i in range(count)
    )
    body = (
        f"{line}, !dbg !{10 + 3 * i}\n#dbg_value(i32 %v{i + 1}, !{11 + 3 * i}, !DIExpression(), !{10 + 3 * i})"
        for i, line in enumerate(arithmetic(count))
    )
    return module(kernel([*body, f"store i32 %v{count}, {DATA}"], attachment=" !dbg !3"), [unit], nodes)


SHAPES: list[Callable[[int], str]] = [
    one_block,
    blocks,
    switch,
    constant,
    types,
    pointer_chain,
    flat_pointer_chain,
    call_chain,
    odd_integers,
    debug_info,
]
