// One interface to what LLVM's majors do differently. src/shim.rs declares these.

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

extern "C" {

// `Words` are as many as the type needs.
Constant *ShimFloatFromBits(Type *T, const uint64_t *Words) {
  unsigned Width = T->getScalarSizeInBits();
  return ConstantFP::get(T, APFloat(T->getFltSemantics(), APInt(Width, ArrayRef(Words, divideCeil(Width, 64)))));
}

unsigned ShimScalarBits(Type *T) { return T->getScalarSizeInBits(); }

ConstantInt *ShimCaseValue(SwitchInst *Switch, unsigned Successor) {
  return SwitchInst::CaseIt::fromSuccessorIndex(Switch, Successor)->getCaseValue();
}

bool ShimHasMetadata(Value *V) {
  if (auto *I = dyn_cast<Instruction>(V))
    return I->hasMetadataOtherThanDebugLoc();
  auto *Object = dyn_cast<GlobalObject>(V);
  return Object && Object->hasMetadata();
}

bool ShimFlushesSubnormals(Function *F) {
  return F->getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getPreserveSign();
}

void ShimFlushSubnormals(Function *F) {
#if LLVM_VERSION_MAJOR >= 23
  DenormalFPEnv Modes(F->getDenormalFPEnv().DefaultMode, DenormalMode::getPreserveSign());
  F->addFnAttrs(AttrBuilder(F->getContext()).addDenormalFPEnvAttr(Modes));
#else
  F->addFnAttr("denormal-fp-math-f32", DenormalMode::getPreserveSign().str());
#endif
}
}
