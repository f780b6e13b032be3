// One interface to what LLVM's majors do differently. src/shim.rs declares these.

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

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

// LLVM 23 upgrades the old denormal attributes in bitcode, but leaves them without effect in text.
void ShimUpgrade(Module *M) {
#if LLVM_VERSION_MAJOR >= 23
  for (Function &F : *M) {
    Attribute All = F.getFnAttribute("denormal-fp-math"), Single = F.getFnAttribute("denormal-fp-math-f32");
    if (!All.isValid() && !Single.isValid())
      continue;
    DenormalMode Default = parseDenormalFPAttribute(All.getValueAsString());
    DenormalMode F32 = Single.isValid() ? parseDenormalFPAttribute(Single.getValueAsString()) : Default;
    if (Default.isValid() && F32.isValid() && !F.hasFnAttribute(Attribute::DenormalFPEnv))
      F.addFnAttrs(AttrBuilder(F.getContext()).addDenormalFPEnvAttr(DenormalFPEnv(Default, F32)));
  }
#endif
}

bool ShimIsElementwise(Value *V) {
#if LLVM_VERSION_MAJOR >= 23
  if (auto *Update = dyn_cast<AtomicRMWInst>(V))
    return Update->isElementwise();
#endif
  return false;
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
