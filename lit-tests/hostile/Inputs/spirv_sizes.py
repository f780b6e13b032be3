"""Writes small SPIR-V modules that stand for huge things into a folder, one for each function of SHAPES."""

import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

Lines = Iterator[str]
SHAPES: list[Callable[[], Lines]] = []
MOST_OPERANDS = 65000
LONG_NAME = "n" * 200_000

PRELUDE = """
OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpCapability MemoryAccessAliasingINTEL
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
%void = OpTypeVoid
%i = OpTypeInt 32 0
%long = OpTypeInt 64 0
%float = OpTypeFloat 32
%p = OpTypePointer CrossWorkgroup %i
%one = OpConstant %i 1
%two = OpConstant %i 2
%signature = OpTypeFunction %void %p %i
"""
BEGIN = """
OpEntryPoint Kernel %main "main"
%main = OpFunction %void None %signature
%out = OpFunctionParameter %p
%x = OpFunctionParameter %i
%entry = OpLabel
"""
END = "OpReturn\nOpFunctionEnd"
DEBUG = """
%set = OpExtInstImport "OpenCL.DebugInfo.100"
%name = OpString "name"
%source = OpExtInst %void %set DebugSource %name
%unit = OpExtInst %void %set DebugCompilationUnit 65536 5 %source OpenCL_C
%d0 = OpExtInst %void %set DebugTypeBasic %name %one Signed
%s0 = OpExtInst %void %set DebugFunction %name %d0 %source 1 1 %unit %name FlagIsDefinition 1 %main
"""


def shape(function: Callable[[], Lines]) -> Callable[[], Lines]:
    SHAPES.append(function)
    return function


def repeat(count: int, text: str) -> Lines:
    """In the text, {n} counts from 1 and {m} from 0."""
    return (text.format(n=n, m=n - 1) for n in range(1, count + 1))


def kernel(*body: str) -> Lines:
    return iter([BEGIN, *body, END])


def variable(ty: str, initialiser: str = "") -> str:
    return f"%pv = OpTypePointer CrossWorkgroup {ty}\n%v = OpVariable %pv CrossWorkgroup {initialiser}"


def huge_array(name: str, element: str = "%i") -> str:
    return f"%length{name} = OpConstant %long {1 << 40}\n%{name} = OpTypeArray {element} %length{name}"


def doubling(levels: int, first: str = "OpTypeStruct %i %i") -> Lines:
    yield f"%t0 = {first}"
    yield from repeat(levels, "%t{n} = OpTypeStruct %t{m} %t{m}")


@shape
def array_of_zeros() -> Lines:
    yield huge_array("a") + "\n%zeros = OpConstantNull %a\n" + variable("%a", "%zeros")
    yield "%private = OpTypePointer Function %a"
    yield from kernel(
        "%local = OpVariable %private Function %zeros",
        "%changed = OpCompositeInsert %a %one %zeros 4000000000",
        "OpStore %v %changed",
        "OpCopyMemory %local %v",
    )


@shape
def array_changed_in_an_initialiser() -> Lines:
    yield huge_array("a") + "\n%zeros = OpConstantNull %a"
    yield "%changed = OpSpecConstantOp %a CompositeInsert %one %zeros 7\n" + variable("%a", "%changed")


@shape
def array_copied_logically() -> Lines:
    yield 'OpName %s "s"\n%s = OpTypeStruct %i\n%t = OpTypeStruct %i'
    yield huge_array("a", "%s") + "\n" + huge_array("b", "%t") + "\n%zeros = OpConstantNull %a"
    yield from kernel("%copy = OpCopyLogical %b %zeros")


@shape
def array_of_arrays() -> Lines:
    yield huge_array("a") + "\n" + huge_array("b", "%a")


@shape
def array_replicated() -> Lines:
    yield "%count = OpConstant %i 65536\n%a = OpTypeArray %i %count"
    yield from kernel(*repeat(5000, "%r{n} = OpCompositeConstructReplicateEXT %a %x"))


@shape
def constant_chain() -> Lines:
    yield "%c0 = OpConstant %long 1"
    yield from reversed(list(repeat(30_000, "%c{n} = OpSpecConstantOp %long IAdd %c{m} %c0")))


@shape
def constant_doubling() -> Lines:
    yield from doubling(40)
    yield "%c0 = OpConstantComposite %t0 %one %two"
    yield from repeat(40, "%c{n} = OpConstantComposite %t{n} %c{m} %c{m}")
    yield from kernel("OpStore %out %c40")


@shape
def constant_doubling_in_a_function() -> Lines:
    yield from doubling(40)
    steps = repeat(40, "%c{n} = OpCompositeConstruct %t{n} %c{m} %c{m}")
    yield from kernel("%c0 = OpCompositeConstruct %t0 %one %two", *steps, "OpStore %out %c40")


@shape
def constant_expression_doubling() -> Lines:
    yield variable("%i") + "\n%c0 = OpSpecConstantOp %long ConvertPtrToU %v"
    yield from repeat(200, "%c{n} = OpSpecConstantOp %long IAdd %c{m} %c{m}")
    yield from kernel("OpStore %out %c200")


@shape
def constant_in_every_function() -> Lines:
    yield variable("%long") + "\n%c0 = OpSpecConstantOp %long ConvertPtrToU %v"
    yield from repeat(2000, "%c{n} = OpSpecConstantOp %long IMul %c0 %c0")
    yield "%count = OpConstant %i 2000\n%a = OpTypeArray %long %count\n%f = OpTypeFunction %a"
    yield "%all = OpSpecConstantComposite %a " + " ".join(repeat(2000, "%c{n}"))
    yield from repeat(5000, "%f{n} = OpFunction %a None %f\n%l{n} = OpLabel\nOpReturnValue %all\nOpFunctionEnd")


@shape
def constant_stored_often() -> Lines:
    yield f"%count = OpConstant %i {MOST_OPERANDS}\n%a = OpTypeArray %i %count"
    yield "%table = OpConstantComposite %a" + " %one" * MOST_OPERANDS
    yield from kernel(*repeat(20_000, "OpStore %out %table"))


@shape
def debug_expression_used_often() -> Lines:
    yield DEBUG + "%step = OpExtInst %void %set DebugOperation Deref"
    yield "%e = OpExtInst %void %set DebugExpression" + " %step" * MOST_OPERANDS
    yield "%local = OpExtInst %void %set DebugLocalVariable %name %d0 %source 1 1 %s0 FlagIsLocal"
    yield from kernel(*repeat(10_000, "%u{n} = OpExtInst %void %set DebugValue %local %x %e"))


@shape
def debug_scope_nesting() -> Lines:
    yield DEBUG
    yield from repeat(20_000, "%s{n} = OpExtInst %void %set DebugLexicalBlock %source 1 1 %s{m}")
    yield from kernel(*repeat(20_000, "%u{n} = OpExtInst %void %set DebugScope %s{n}\nOpStore %out %x"))


@shape
def debug_inlining_depth() -> Lines:
    yield DEBUG + "%a0 = OpExtInst %void %set DebugInlinedAt 1 %s0"
    yield from repeat(20_000, "%a{n} = OpExtInst %void %set DebugInlinedAt 1 %s0 %a{m}")
    yield from kernel(*repeat(20_000, "%u{n} = OpExtInst %void %set DebugScope %s0 %a{n}\nOpStore %out %x"))


@shape
def debug_string_used_often() -> Lines:
    yield DEBUG + f'%text = OpString "{LONG_NAME}"'
    yield from repeat(10_000, "%d{n} = OpExtInst %void %set DebugTypedef %text %d0 %source {n} 1 %unit")


@shape
def debug_type_nesting() -> Lines:
    yield DEBUG
    yield from repeat(50_000, "%d{n} = OpExtInst %void %set DebugTypedef %name %d{m} %source 1 1 %unit")
    yield "%local = OpExtInst %void %set DebugLocalVariable %name %d50000 %source 1 1 %s0 FlagIsLocal"
    yield "%piece = OpExtInst %void %set DebugOperation Fragment 0 8"
    yield "%e = OpExtInst %void %set DebugExpression %piece"
    yield from kernel(*repeat(10_000, "%u{n} = OpExtInst %void %set DebugValue %local %x %e"))


@shape
def decoration_group_doubling() -> Lines:
    yield "OpDecorate %g Volatile\n%g = OpDecorationGroup"
    yield from repeat(60, "OpGroupDecorate %g %g")


@shape
def decoration_group_on_many() -> Lines:
    yield f'OpDecorate %g UserSemantic "{LONG_NAME}"\n%g = OpDecorationGroup'
    yield "OpGroupDecorate %g " + " ".join(repeat(10_000, "%v{n}"))
    yield from repeat(10_000, "%v{n} = OpVariable %p CrossWorkgroup")


@shape
def decorations_of_one_pointer() -> Lines:
    yield from repeat(50_000, "OpDecorate %out Restrict")
    yield from kernel(*repeat(50_000, "OpStore %out %x"))


@shape
def entry_points_of_one_function() -> Lines:
    yield from repeat(10_000, 'OpEntryPoint Kernel %main "k{n}"\nOpExecutionMode %main ContractionOff')
    yield from kernel()


@shape
def id_near_the_bound() -> Lines:
    yield "%4194302 = OpConstant %i 3"
    yield from kernel("OpStore %out %4194302")


@shape
def integer_of_any_width() -> Lines:
    yield "%wide = OpTypeInt 4294967295 0"


@shape
def integers_folded() -> Lines:
    yield "%wide = OpTypeInt 65535 0\n%c0 = OpConstant %wide 0x" + "7" * 16_000
    yield from kernel(*repeat(10_000, "%c{n} = OpIMul %wide %c{m} %c0\nOpStore %out %c{n}"))


@shape
def integers_in_short_literals() -> Lines:
    yield "%wide = OpTypeInt 65535 0"
    yield from repeat(100_000, "%c{n} = OpConstant %wide 1")


@shape
def instruction_too_long() -> Lines:
    yield "%s = OpTypeStruct" + " %i" * 70_000


@shape
def instruction_sets() -> Lines:
    yield from repeat(100_000, '%set{n} = OpExtInstImport "OpenCL.std"')


@shape
def loop_merges_in_one_block() -> Lines:
    cases = " ".join(repeat(30_000, "{n} %loop"))
    merges = repeat(30_000, "OpLoopMerge %end %loop None")
    yield from kernel("OpBranch %loop\n%loop = OpLabel", *merges, f"OpSwitch %x %end {cases}\n%end = OpLabel")


def imports(symbols: list[str]) -> Lines:
    yield "%f = OpTypeFunction %i %i"
    for n, symbol in enumerate(symbols, 1):
        yield f'OpDecorate %f{n} LinkageAttributes "{symbol}" Import\n%f{n} = OpFunction %i None %f\nOpFunctionEnd'


@shape
def mangled_back_references() -> Lines:
    large = "PiFv" + "S_" * 60 + "E"
    yield from imports([f"_Z18__spirv_ocl_s_abs{large}" + "S0_" * 80_000 + "?", "_Z1f" + "P" * 200_000 + "i"])
    yield from kernel("%r = OpFunctionCall %i %f1 %x")


@shape
def matrix_products() -> Lines:
    yield "%column = OpTypeVector %float 16\n%matrix = OpTypeMatrix %column 16\n" + variable("%matrix")
    yield from kernel("%m0 = OpLoad %matrix %v", *repeat(10_000, "%m{n} = OpMatrixTimesMatrix %matrix %m{m} %m0"))


@shape
def name_of_a_function() -> Lines:
    yield from imports([LONG_NAME])
    yield from kernel(*repeat(20_000, "%r{n} = OpFunctionCall %i %f1 %x"))


@shape
def name_of_a_struct() -> Lines:
    yield f'OpName %s "{LONG_NAME}"\nOpEntryPoint Kernel %k "k"\n%s = OpTypeStruct %i\n%ps = OpTypePointer Function %s'
    yield "%f = OpTypeFunction %void" + " %ps" * 20_000 + "\n%k = OpFunction %void None %f"
    yield from repeat(20_000, "%a{n} = OpFunctionParameter %ps")
    yield "%entry = OpLabel\n" + END


@shape
def overloads_of_one_name() -> Lines:
    yield from repeat(10_000, "%w{n} = OpTypeInt {n} 0")
    yield from kernel(*repeat(10_000, "%r{n} = OpExtInst %w{n} %std s_abs %x"))


@shape
def parameters_with_attributes() -> Lines:
    yield from repeat(30_000, "OpDecorate %a{n} FuncParamAttr Zext")
    yield "%f = OpTypeFunction %void" + " %i" * 30_000 + "\n%k = OpFunction %void None %f"
    yield from repeat(30_000, "%a{n} = OpFunctionParameter %i")
    yield "OpFunctionEnd"


@shape
def phis_after_a_switch() -> Lines:
    cases = " ".join(repeat(30_000, "{n} %end"))
    yield from kernel(f"OpSwitch %x %end {cases}\n%end = OpLabel", *repeat(20_000, "%p{n} = OpPhi %i %x %entry"))


@shape
def printf_of_many_types() -> Lines:
    yield from repeat(30_000, "%w{n} = OpTypeInt {n} 0\n%u{n} = OpUndef %w{n}")
    yield from kernel("%r = OpExtInst %i %std printf %out " + " ".join(repeat(30_000, "%u{n}")))


@shape
def scope_list_used_often() -> Lines:
    yield "%domain = OpAliasDomainDeclINTEL\n%scope = OpAliasScopeDeclINTEL %domain"
    yield "%list = OpAliasScopeListDeclINTEL" + " %scope" * MOST_OPERANDS
    yield from kernel(*repeat(20_000, "OpStore %out %x AliasScopeINTELMask %list"))


@shape
def type_cycle() -> Lines:
    yield "%a = OpTypeArray %s %one\n%s = OpTypeStruct %a"


@shape
def type_cycle_through_pointers() -> Lines:
    yield "%self = OpTypePointer CrossWorkgroup %self\n%u = OpUndef %self"
    yield from kernel("%r = OpExtInst %i %std printf %u %u")


@shape
def type_doubling() -> Lines:
    yield from doubling(40)
    yield "%zeros = OpConstantNull %t40\n" + variable("%t40", "%zeros")
    yield from kernel("%all = OpLoad %t40 %v", "%r = OpExtInst %t40 %std printf %v %all", "OpStore %v %r")


@shape
def type_doubling_in_an_error() -> Lines:
    yield from doubling(40)
    yield "%u = OpUndef %t40"
    yield from kernel("%sum = OpIAdd %i %x %u")


@shape
def type_doubling_without_bytes() -> Lines:
    yield "%t0 = OpTypeStruct"
    yield from repeat(120, "%a{n} = OpTypeArray %t{m} %two\n%t{n} = OpTypeStruct %a{n} %a{n} %t{m}")
    yield 'OpDecorate %by FuncParamAttr ByVal\nOpEntryPoint Kernel %k "k"\n' + variable("%t120")
    yield "%private = OpTypePointer Function %t120\n%f = OpTypeFunction %void %private %t120"
    yield "%k = OpFunction %void None %f\n%by = OpFunctionParameter %private\n%value = OpFunctionParameter %t120"
    yield "%entry = OpLabel\n%local = OpVariable %private Function\nOpStore %local %value"
    yield "%part = OpPtrAccessChain %private %by %one\nOpCopyMemory %part %v\n" + END


@shape
def type_doubling_without_a_size() -> Lines:
    yield 'OpDecorate %v LinkageAttributes "v" Import'
    yield from doubling(200, 'OpTypeOpaque "o"')
    yield variable("%t200")


@shape
def type_nesting() -> Lines:
    yield "%t0 = OpTypeStruct %i"
    yield from repeat(50_000, "%t{n} = OpTypeArray %t{m} %one")


@shape
def type_nesting_forwards() -> Lines:
    yield from repeat(50_000, "%t{m} = OpTypeStruct %t{n}")


@shape
def type_with_many_parameters() -> Lines:
    yield "%f = OpTypeFunction %void" + " %i" * MOST_OPERANDS
    yield from repeat(10_000, "%f{n} = OpFunction %void None %f\nOpFunctionEnd")


@shape
def vector_of_any_length() -> Lines:
    yield "%vector = OpTypeVector %i 4294967295"


@shape
def vectors_folded() -> Lines:
    yield "%wide = OpTypeInt 65535 0\n%vector = OpTypeVector %wide 4096\n%narrow = OpTypeVector %i 4096"
    yield from repeat(4096, "%e{n} = OpConstant %i {n}")
    yield "%ramp = OpConstantComposite %narrow " + " ".join(repeat(4096, "%e{n}"))
    yield from kernel("%c0 = OpUConvert %vector %ramp", *repeat(1000, "%c{n} = OpIMul %vector %c{m} %c0"))


@shape
def vectors_taken_apart() -> Lines:
    yield "%vector = OpTypeVector %i 4096\n" + variable("%vector")
    yield from kernel("%v0 = OpLoad %vector %v", *repeat(10_000, "%v{n} = OpCompositeConstruct %vector %v{m}"))


def binary(*words: int) -> bytes:
    return struct.pack(f"<{len(words) + 1}I", 0x07230203, *words)


OTHER_FORMS = {
    "bound.spv": binary(0x10000, 0, 0xFFFFFFFF, 0),
    "bound.spt": b"119734787 65536 0 4294967295 0\n",
    "instruction_sets.spt": b"119734787 65536 0 2 0\n"
    + "".join(repeat(200_000, '5 ExtInstImport {n} "OpenCL.std"\n')).encode(),
    "word_count.spv": binary(0x10000, 0, 9, 0, 0xFFFF0011, 6),
    "word_count.spt": b"119734787 65536 0 2 0\n4294967295 Capability Kernel\n",
}

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for function in SHAPES:
    (folder / f"{function.__name__}.spvasm").write_text("\n".join([PRELUDE, *function()]) + "\n")
for name, content in OTHER_FORMS.items():
    (folder / name).write_bytes(content)
