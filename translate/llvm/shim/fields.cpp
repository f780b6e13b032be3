// What src/fields/ relies on to read values and types in place. Offsets of private members need -fno-access-control.

#include "llvm-c/Core.h"
#include "llvm/IR/Instructions.h"
#include <array>

using namespace llvm;

#ifdef READS_IN_PLACE
static_assert(endianness::native == endianness::little, "bit-fields may lie elsewhere");
static_assert(offsetof(Value, SubclassID) == 0 && offsetof(Value, SubclassData) == 2 && offsetof(Value, VTy) == 8);
static_assert(offsetof(Value, UseList) == 8 + sizeof(void *));
static_assert(Value::NumUserOperandsBits == (LLVM_VERSION_MAJOR < 23 ? 27 : 28));
static_assert(offsetof(Use, Val) == 0 && sizeof(Use) == 4 * sizeof(void *));
static_assert(offsetof(Type, NumContainedTys) == sizeof(void *) + 4);
#endif

// From LLVM's own numbers to those of its C API. Every entry is one of the C API's enumerators.
using Table = std::array<uint8_t, 256>;

static constexpr Table filled(uint8_t Entry) {
  Table All{};
  for (uint8_t &Each : All)
    Each = Entry;
  return All;
}

extern "C" {

uint8_t ShimValueClass(Value *V) { return V->getValueID(); }
uint8_t ShimTypeClass(Type *T) { return T->getTypeID(); }

extern const Table ShimValueKinds = [] {
  Table Kinds = filled(LLVMInstructionValueKind);
#define LLVM_C_API 1
#define HANDLE_VALUE(Name) Kinds[Value::Name##Val] = LLVM##Name##ValueKind;
#include "llvm/IR/Value.def"
  // The C API would call these instructions.
  Kinds[Value::DSOLocalEquivalentVal] = Kinds[Value::NoCFIValueVal] = LLVMConstantPtrAuthValueKind;
  return Kinds;
}();

extern const Table ShimOpcodes = [] {
  Table Opcodes = filled(LLVMUserOp1);
#define HANDLE_INST(Number, Name, Class) Opcodes[Value::InstructionVal + Number] = LLVM##Name;
#include "llvm/IR/Instruction.def"
#if LLVM_VERSION_MAJOR >= 23
  // Both are `Opcode::Br`, which keeps the number that the C API once had for it.
  Opcodes[Value::InstructionVal + Instruction::UncondBr] = Opcodes[Value::InstructionVal + Instruction::CondBr] = 2;
#endif
  return Opcodes;
}();

extern const Table ShimTypeKinds = [] {
  Table Kinds = filled(LLVMVoidTypeKind);
#define SAME(Name) Kinds[Type::Name##TyID] = LLVM##Name##TypeKind;
  SAME(Half) SAME(BFloat) SAME(Float) SAME(Double) SAME(X86_FP80) SAME(FP128) SAME(PPC_FP128) SAME(Label)
  SAME(Metadata) SAME(X86_AMX) SAME(Token) SAME(Integer) SAME(Function) SAME(Pointer) SAME(Struct) SAME(Array)
  SAME(ScalableVector) SAME(TargetExt)
#if LLVM_VERSION_MAJOR >= 23
  SAME(Byte)
#endif
  Kinds[Type::FixedVectorTyID] = LLVMVectorTypeKind;
  return Kinds;
}();
}
