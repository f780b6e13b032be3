"""Reads from a module of one kernel where its arguments go, as docs/vulkan-interface.md describes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

# The numbers of SPIR-V's instructions, and of those of NonSemantic.ClspvReflection.
OP_EXT_INST_IMPORT, OP_EXT_INST, OP_CONSTANT = 11, 12, 43
KERNEL, POD_PUSH_CONSTANT, WORKGROUP, SPEC_CONSTANT_WORKGROUP_SIZE, POINTER_PUSH_CONSTANT = 1, 7, 11, 12, 26
REQUIRED_WORKGROUP_SIZE = 24
HEADER_WORDS = 5


@dataclass
class Interface:
    offsets: dict[int, int] = field(default_factory=dict)  # in the push constants, by the argument's number
    threads_id: int | None = None  # of the specialisation constant for a block's width
    shared_bytes_id: int | None = None  # of the one for dynamic shared memory


def instructions(spirv: bytes) -> Iterator[tuple[int, memoryview]]:
    words = memoryview(spirv).cast("I")[HEADER_WORDS:]
    while words:
        length, opcode = divmod(words[0], 1 << 16)
        yield opcode, words[1:length]
        words = words[length:]


def reflection(spirv: bytes) -> Iterator[tuple[int, list[int]]]:
    """Each instruction of the set, with the values of those operands that are numbers."""
    constants, reflection_set = {}, None
    for opcode, words in instructions(spirv):
        if opcode == OP_EXT_INST_IMPORT and b"ClspvReflection" in words.tobytes():
            reflection_set = words[0]
        elif opcode == OP_CONSTANT:
            constants[words[1]] = words[2]
        elif opcode == OP_EXT_INST and words[2] == reflection_set:
            yield words[3], [constants[operand] for operand in words[4:] if operand in constants]


def read_interface(spirv: bytes) -> Interface:
    interface = Interface()
    for instruction, numbers in reflection(spirv):
        if instruction in (POD_PUSH_CONSTANT, POINTER_PUSH_CONSTANT):
            argument, offset, _size = numbers
            interface.offsets[argument] = offset
        elif instruction == WORKGROUP:
            _argument, interface.shared_bytes_id, _element_size = numbers
        elif instruction == SPEC_CONSTANT_WORKGROUP_SIZE:
            interface.threads_id, _y, _z = numbers
        elif instruction not in (KERNEL, REQUIRED_WORKGROUP_SIZE):
            raise NotImplementedError(f"the module needs a host that knows instruction {instruction} of its reflection")
    return interface
