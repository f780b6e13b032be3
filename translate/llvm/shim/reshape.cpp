// Changes in place that LLVM's C API lacks. src/shim.rs declares them; src/reshape.rs checks each handle's kind.

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

extern "C" {

bool ShimBlocksFollowDominators(Function *F) {
  DominatorTree Tree(*F);
  SmallPtrSet<BasicBlock *, 32> Seen;
  return all_of(*F, [&](BasicBlock &Block) {
    Seen.insert(&Block);
    DomTreeNode *Node = Tree.getNode(&Block);
    return Node && (!Node->getIDom() || Seen.contains(Node->getIDom()->getBlock()));
  });
}

DominatorTree *ShimNewDominators(Function *F) { return new DominatorTree(*F); }

bool ShimDominates(DominatorTree *Tree, BasicBlock *Dominator, BasicBlock *Block) {
  return Tree->dominates(Dominator, Block);
}

void ShimDisposeDominators(DominatorTree *Tree) { delete Tree; }

bool ShimInvokeToCall(InvokeInst *Invoke) {
  if (!Invoke->doesNotThrow())
    return false;
  SmallVector<Value *> Arguments(Invoke->args());
  auto *Call = CallInst::Create(Invoke->getFunctionType(), Invoke->getCalledOperand(), Arguments, "",
                                Invoke->getIterator());
  Call->setCallingConv(Invoke->getCallingConv());
  Call->setAttributes(Invoke->getAttributes());
  Call->setDebugLoc(Invoke->getDebugLoc());
  Call->takeName(Invoke);
  Invoke->replaceAllUsesWith(Call);
  BranchInst::Create(Invoke->getNormalDest(), Invoke->getIterator())->setDebugLoc(Invoke->getDebugLoc());
  Invoke->getUnwindDest()->removePredecessor(Invoke->getParent(), true);
  Invoke->eraseFromParent();
  return true;
}

void ShimPromoteAllocas(Function *F) {
  SmallVector<AllocaInst *> Allocas;
  for (Instruction &I : F->getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I); Alloca && isAllocaPromotable(Alloca))
      Allocas.push_back(Alloca);
  DominatorTree Tree(*F);
  PromoteMemToReg(Allocas, Tree);
}

void ShimSetType(Value *V, Type *Ty) { V->mutateType(Ty); }

void ShimSetOperandType(Instruction *I, Type *Ty) {
  if (auto *Alloca = dyn_cast<AllocaInst>(I)) {
    Alloca->setAllocatedType(Ty);
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
    SmallVector<Value *> Indices(GEP->indices());
    GEP->setSourceElementType(Ty);
    GEP->setResultElementType(GetElementPtrInst::getIndexedType(Ty, Indices));
  } else {
    cast<CallInst>(I)->mutateFunctionType(cast<FunctionType>(Ty));
  }
}

Function *ShimIntrinsicAt(Function *F, FunctionType *Signature) {
  SmallVector<Type *> Overloads;
#if LLVM_VERSION_MAJOR >= 23
  if (!Intrinsic::isSignatureValid(F->getIntrinsicID(), Signature, Overloads))
#else
  if (!Intrinsic::getIntrinsicSignature(F->getIntrinsicID(), Signature, Overloads))
#endif
    return nullptr;
  return Intrinsic::getOrInsertDeclaration(F->getParent(), F->getIntrinsicID(), Overloads);
}

void ShimMoveFunctionBefore(Function *F, Function *Next) {
  auto &List = F->getParent()->getFunctionList();
  List.splice(Next->getIterator(), List, F->getIterator());
}

void ShimReplaceInMetadata(Value *Old, Value *New) {
  if (Old->isUsedByMetadata())
    ValueAsMetadata::handleRAUW(Old, New);
}

void ShimStripDebugInfo(Function *F) { stripDebugInfo(*F); }

void ShimSetValueType(GlobalVariable *Variable, Type *Ty) {
  bool Defined = Variable->hasInitializer();
  Variable->replaceInitializer(PoisonValue::get(Ty));
  if (!Defined)
    Variable->setInitializer(nullptr);
}

DataLayout *ShimCopyLayout(DataLayout *Layout) { return new DataLayout(*Layout); }
}
