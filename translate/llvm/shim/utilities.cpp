// Calls of LLVM's own utilities. src/shim.rs declares them; the Rust wrappers check each handle's kind.

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

using Sink = void (*)(void *, const char *, size_t);

// A module that states no layout has its target's, as in LLVM's own tools.
static std::optional<std::string> defaultLayout(StringRef TripleText, StringRef Stated) {
  Triple Target(TripleText);
  if (!Stated.empty() || !(Target.isSPIROrSPIRV() || Target.isNVPTX()))
    return std::nullopt;
#if LLVM_VERSION_MAJOR >= 22
  return Target.computeDataLayout();
#else
  // Only a target machine knows it here, and none is linked in.
  std::string Pointers = Target.isArch32Bit() ? "e-p:32:32-" : "e-";
  if (Target.isNVPTX())
    return Pointers + "p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
  return Pointers + "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1";
#endif
}

// Typed pointers say which parameters are images and the like. Their names are kept, under POINTEES in src/module.rs.
static void keepPointees(Value *V, unsigned TypeID, GetTypeByIDTy TypeOf, GetContainedTypeIDTy Part) {
  auto *F = dyn_cast<Function>(V);
  if (!F)
    return;
  SmallVector<Metadata *> Names;
  for (unsigned Index = 0; Index < F->arg_size(); Index++) {
    if (!F->getFunctionType()->getParamType(Index)->isPointerTy())
      continue;
    auto *Pointee = dyn_cast_or_null<StructType>(TypeOf(Part(Part(TypeID, Index + 1), 0)));
    if (Pointee && Pointee->isOpaque() && Pointee->hasName()) {
      Names.resize(F->arg_size());
      Names[Index] = MDString::get(F->getContext(), Pointee->getName());
    }
  }
  if (!Names.empty())
    F->setMetadata("spirv.pointees", MDNode::get(F->getContext(), Names));
}

extern "C" {

// For text, `Bytes[Length]` is NUL. On failure the message goes to `Write`, and `Line` is set for text.
Module *ShimParse(LLVMContext *C, const char *Bytes, size_t Length, int *Line, Sink Write, void *Out) try {
  // The upgrade of debug info runs the verifier and aborts on a broken module. ShimVerify does that job instead.
  [[maybe_unused]] static bool Disabled =
      cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(0, "", "true");
  SMDiagnostic Problem;
  ParserCallbacks Callbacks(defaultLayout);
  Callbacks.ValueType = keepPointees;
  auto M = parseIR(MemoryBufferRef(StringRef(Bytes, Length), ""), Problem, *C, Callbacks);
  if (!M) {
    *Line = Problem.getLineNo();
    std::string Message = (Problem.getMessage() + "\n" + Problem.getLineContents()).str();
    Write(Out, Message.data(), Message.size());
  }
  return M.release();
} catch (const std::exception &) {
  // Containers throw at the sizes that damaged bitcode asks for.
  report_fatal_error("it met an impossible size");
}

void ShimProducer(const char *Bytes, size_t Length, Sink Write, void *Out) try {
  auto Producer = expectedToOptional(getBitcodeProducerString(MemoryBufferRef(StringRef(Bytes, Length), "")));
  if (Producer)
    Write(Out, Producer->data(), Producer->size());
} catch (const std::exception &) {
  // A damaged file names no producer.
}

// Debug info that is broken or of another version is dropped, as in LLVM's own tools.
bool ShimVerify(Module *M, Sink Write, void *Out) {
  bool BrokenDebugInfo = false;
  // Silently at first, since describing what is about to be dropped is slow.
  if (verifyModule(*M, nullptr, &BrokenDebugInfo)) {
    std::string Message;
    raw_string_ostream Stream(Message);
    verifyModule(*M, &Stream, &BrokenDebugInfo);
    Write(Out, Message.data(), Message.size());
    return false;
  }
  if (BrokenDebugInfo ||
      (M->getNamedMetadata("llvm.dbg.cu") && getDebugMetadataVersionFromModule(*M) != DEBUG_METADATA_VERSION))
    StripDebugInfo(*M);
  return true;
}

Instruction *ShimInsertExpression(IRBuilder<> *B, ConstantExpr *Expression) {
  return B->Insert(Expression->getAsInstruction());
}

Constant *ShimFoldLoad(DataLayout *Layout, Constant *C, Type *Ty, uint64_t Offset) {
  return ConstantFoldLoadFromConst(C, Ty, APInt(64, Offset), *Layout);
}

Constant *ShimFold(DataLayout *Layout, Constant *C) { return ConstantFoldConstant(C, *Layout); }

void ShimRemoveDeadConstantUsers(Constant *C) { C->removeDeadConstantUsers(); }
void ShimTakeName(Value *To, Value *From) { To->takeName(From); }
void ShimMutateType(Value *V, Type *T) { V->mutateType(T); }
void ShimRetarget(CallInst *Call, Function *F) {
  Call->mutateFunctionType(F->getFunctionType());
  Call->setCalledOperand(F);
}
void ShimClearFastMath(Instruction *I) { I->copyFastMathFlags(FastMathFlags()); }
void ShimCopyFlags(Instruction *To, Value *From) { To->copyIRFlags(From); }
void ShimDropPoisonFlags(Instruction *I) { I->dropPoisonGeneratingAnnotations(); }
void ShimCopyMetadata(Instruction *To, Instruction *From) { To->copyMetadata(*From); }
void ShimMoveBefore(Instruction *I, Instruction *Next) { I->moveBefore(Next->getIterator()); }
BasicBlock *ShimSplitBefore(Instruction *I) { return I->getParent()->splitBasicBlock(I); }
void ShimDropReferences(BasicBlock *Block) { Block->dropAllReferences(); }
void ShimDeleteBody(Function *F) { F->deleteBody(); }
void ShimEraseAlias(GlobalAlias *A) { A->eraseFromParent(); }
void ShimMoveBody(Function *To, Function *From) { To->splice(To->end(), From); }

void ShimCopyProperties(GlobalObject *To, GlobalObject *From) {
  To->setLinkage(From->getLinkage());
  if (auto *F = dyn_cast<Function>(To)) {
    F->mutateType(From->getType());
    AttributeList Own = F->getAttributes();
    F->copyAttributesFrom(cast<Function>(From));
    F->setAttributes(Own.addFnAttributes(F->getContext(), AttrBuilder(F->getContext(), F->getAttributes().getFnAttrs())));
  } else {
    cast<GlobalVariable>(To)->copyAttributesFrom(cast<GlobalVariable>(From));
  }
  To->copyMetadata(From, 0);
}
}
