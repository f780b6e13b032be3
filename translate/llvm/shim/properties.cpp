// Properties of symbols, and inline assembly. src/shim.rs declares these; the Rust wrappers check each handle's kind.

#include "llvm/IR/Attributes.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"

using namespace llvm;

extern "C" {

// Null past the last.
LLVMAttributeRef ShimVariableAttribute(GlobalVariable *V, unsigned Index) {
  AttributeSet All = V->getAttributes();
  return Index < All.getNumAttributes() ? wrap(All.begin()[Index]) : nullptr;
}

void ShimAddVariableAttribute(GlobalVariable *V, LLVMAttributeRef A) {
  LLVMContext &C = V->getContext();
  V->setAttributes(V->getAttributes().addAttributes(C, AttributeSet::get(C, {unwrap(A)})));
}

bool ShimIsFunctionFlag(unsigned Number) {
  auto Kind = static_cast<Attribute::AttrKind>(Number);
  return Attribute::isEnumAttrKind(Kind) && Attribute::canUseAsFnAttr(Kind);
}

// Null past the last.
MDNode *ShimAttachment(GlobalObject *V, unsigned Index, const char **Name, size_t *Length) {
  SmallVector<std::pair<unsigned, MDNode *>> All;
  V->getAllMetadata(All);
  if (Index >= All.size())
    return nullptr;
  SmallVector<StringRef, 64> Names;
  V->getContext().getMDKindNames(Names);
  *Name = Names[All[Index].first].data();
  *Length = Names[All[Index].first].size();
  return All[Index].second;
}

bool ShimConstraintsFit(FunctionType *Signature, const char *Constraints, size_t Length) {
  return !errorToBool(InlineAsm::verify(Signature, StringRef(Constraints, Length)));
}
}
