// Accessors that LLVM's C API lacks. src/shim.rs declares them; the Rust wrappers check each handle's kind.

#include "llvm/IR/Attributes.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;

static const char *text(StringRef Text, size_t *Length) {
  *Length = Text.size();
  return Text.data();
}

static void copyWords(const APInt &Bits, uint64_t *Words) { std::copy_n(Bits.getRawData(), Bits.getNumWords(), Words); }

extern "C" {

void ShimConstantWords(Value *V, uint64_t *Words) {
#if LLVM_VERSION_MAJOR >= 23
  if (auto *Byte = dyn_cast<ConstantByte>(V))
    return copyWords(Byte->getValue(), Words);
#endif
  auto *Int = dyn_cast<ConstantInt>(V);
  copyWords(Int ? Int->getValue() : cast<ConstantFP>(V)->getValueAPF().bitcastToAPInt(), Words);
}

Value *ShimSplatValue(Constant *C) { return C->getSplatValue(); }

const char *ShimData(Constant *C, size_t *Length) {
  auto *Data = dyn_cast<ConstantDataSequential>(C);
  return text(Data ? Data->getRawDataValues() : "", Length);
}

unsigned ShimOperandNumber(Use *U) { return U->getOperandNo(); }

// A walk waits on memory. Instructions that were made in order lie in order, so what lies ahead is wanted soon.
Instruction *ShimNextInstruction(Instruction *I) {
  __builtin_prefetch(reinterpret_cast<char *>(I) + 1024);
  __builtin_prefetch(reinterpret_cast<char *>(I) + 1024 - 64);
  return I->getNextNode();
}

void ShimLocalNames(Function *F, void (*Each)(void *, Value *, const char *, size_t), void *Out) {
  if (ValueSymbolTable *Table = F->getValueSymbolTable())
    for (const ValueName &Entry : *Table)
      Each(Out, Entry.getValue(), Entry.getKeyData(), Entry.getKeyLength());
}

bool ShimMayHaveSideEffects(Instruction *I) { return I->mayHaveSideEffects(); }

const char *ShimSyncScopeName(Instruction *I, size_t *Length) {
  auto Scope = getAtomicSyncScopeID(I).value_or(SyncScope::System);
  return text(I->getContext().getSyncScopeName(Scope).value_or(""), Length);
}

const char *ShimIntrinsicBaseName(unsigned ID, size_t *Length) { return text(Intrinsic::getBaseName(ID), Length); }

const char *ShimAttributeName(LLVMAttributeRef A, size_t *Length) {
  Attribute Attr = unwrap(A);
  return text(Attr.isStringAttribute() ? Attr.getKindAsString() : Attribute::getNameFromAttrKind(Attr.getKindAsEnum()),
              Length);
}

// Bit 0: reads memory. Bit 1: writes it.
unsigned ShimMemoryAccess(Function *F) { return static_cast<unsigned>(F->getMemoryEffects().getModRef()); }

LLVMAttributeRef ShimMemoryAttribute(LLVMContext *C, unsigned Access) {
  return wrap(Attribute::getWithMemoryEffects(*C, MemoryEffects(static_cast<ModRefInfo>(Access))));
}

bool ShimHasAttributes(Value *V, unsigned Index) {
  auto *Call = dyn_cast<CallBase>(V);
  return (Call ? Call->getAttributes() : cast<Function>(V)->getAttributes()).hasAttributesAtIndex(Index);
}

bool ShimCapturesNothing(Argument *A) { return A->hasNoCaptureAttr(); }

MDNode *ShimGetMetadata(Value *V, unsigned Kind) {
  auto *I = dyn_cast<Instruction>(V);
  return I ? I->getMetadata(Kind) : cast<GlobalObject>(V)->getMetadata(Kind);
}

void ShimSetMetadata(Value *V, unsigned Kind, MDNode *Node) {
  if (auto *I = dyn_cast<Instruction>(V))
    I->setMetadata(Kind, Node);
  else
    cast<GlobalObject>(V)->setMetadata(Kind, Node);
}

bool ShimIsNode(Metadata *M) { return isa<MDNode>(M); }
unsigned ShimNodeSize(MDNode *N) { return N->getNumOperands(); }
Metadata *ShimNodeOperand(MDNode *N, unsigned Index) { return N->getOperand(Index); }

const char *ShimMetadataString(Metadata *M, size_t *Length) {
  auto *String = dyn_cast<MDString>(M);
  return String ? text(String->getString(), Length) : nullptr;
}

Value *ShimMetadataValue(Metadata *M) {
  auto *Wrapper = dyn_cast<ValueAsMetadata>(M);
  return Wrapper ? Wrapper->getValue() : nullptr;
}

// The first of `Operands` is a place for the node itself.
MDNode *ShimDistinctSelfNode(LLVMContext *C, Metadata **Operands, size_t Count) {
  MDNode *Node = MDNode::getDistinct(*C, ArrayRef(Operands, Count));
  Node->replaceOperandWith(0, Node);
  return Node;
}

void ShimSetIncomingBlock(PHINode *Phi, unsigned Index, BasicBlock *Block) { Phi->setIncomingBlock(Index, Block); }
void ShimRemoveIncoming(PHINode *Phi, unsigned Index) { Phi->removeIncomingValue(Index, false); }

Type *ShimGepResultType(GEPOperator *GEP) { return GEP->getResultElementType(); }
unsigned ShimIndexWidth(DataLayout *Layout, unsigned Space) { return Layout->getIndexSizeInBits(Space); }

bool ShimConstantOffset(DataLayout *Layout, GEPOperator *GEP, int64_t *Bytes) {
  APInt Offset(Layout->getIndexSizeInBits(GEP->getPointerAddressSpace()), 0);
  if (Offset.getBitWidth() > 64 || !GEP->accumulateConstantOffset(*Layout, Offset))
    return false;
  *Bytes = Offset.getSExtValue();
  return true;
}
}
