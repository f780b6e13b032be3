// Debug-info nodes as flat records, and debug records. src/debug.rs mirrors the types and says what each field holds.

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace debug_info {

enum class Kind : uint32_t {
  Other, File, Unit, Basic, String, Derived, Composite, Signature, Subrange, Enumerator, Subprogram, Block, BlockFile,
  Namespace, Module, TypeParameter, ValueParameter, Global, GlobalExpression, Local, Import, Location, Expression
};

struct Fields {
  Kind K;
  uint64_t Tag, Line, Column, Size, Offset, Flags, Encoding, Properties, Index;
  Metadata *Name, *LinkageName, *Scope, *File, *Type, *Elements, *Templates, *Declaration, *Extra, *Unit, *Details[4];
};

struct Record {
  Value *V;
  Metadata *Variable, *Expression, *Location;
  bool IsAddress;
};

void setDetails(Fields &F, std::initializer_list<Metadata *> All) { copy(All, F.Details); }
MDString *text(Metadata *M) { return dyn_cast_or_null<MDString>(M); }

template <class Range> void subrange(Fields &F, Range *N) {
  F.K = Kind::Subrange;
  setDetails(F, {N->getRawLowerBound(), N->getRawUpperBound(), N->getRawCountNode(), N->getRawStride()});
}

void describeType(DIType *T, Fields &F) {
  F.Name = T->getRawName(), F.Scope = T->getRawScope(), F.Line = T->getLine(), F.Flags = T->getFlags();
  F.Size = T->getSizeInBits(), F.Offset = T->getOffsetInBits();
  if (auto *N = dyn_cast<DIBasicType>(T)) {
    F.K = Kind::Basic, F.Encoding = N->getEncoding();
  } else if (auto *N = dyn_cast<DIStringType>(T)) {
    F.K = Kind::String;
    setDetails(F, {N->getRawStringLocationExp(), N->getRawStringLength() ?: N->getRawStringLengthExp()});
  } else if (auto *N = dyn_cast<DIDerivedType>(T)) {
    F.K = Kind::Derived, F.Type = N->getRawBaseType(), F.Extra = N->getRawExtraData();
    F.Index = N->getDWARFAddressSpace() ? *N->getDWARFAddressSpace() + 1ull : 0;
  } else if (auto *N = dyn_cast<DICompositeType>(T)) {
    F.K = Kind::Composite, F.Type = N->getRawBaseType(), F.Elements = N->getRawElements();
    F.Templates = N->getRawTemplateParams(), F.LinkageName = N->getRawIdentifier();
    F.Declaration = N->getRawDiscriminator();
    setDetails(F, {N->getRawDataLocation(), N->getRawAssociated(), N->getRawAllocated(), N->getRawRank()});
  } else if (auto *N = dyn_cast<DISubroutineType>(T)) {
    F.K = Kind::Signature, F.Elements = N->getRawTypeArray();
  } else if (auto *N = dyn_cast<DISubrangeType>(T)) {
    F.K = Kind::Derived, F.Type = N->getRawBaseType();
  }
}

} // namespace debug_info

using namespace debug_info;

extern "C" {

// `F` starts as zeros.
void ShimDebugFields(Metadata *M, Fields &F) {
  if (auto *N = dyn_cast<DINode>(M))
    F.Tag = N->getTag();
  if (auto *N = dyn_cast<DIScope>(M))
    F.File = N->getRawFile();
  if (auto *N = dyn_cast<DIVariable>(M))
    F.Name = N->getRawName(), F.Scope = N->getRawScope(), F.File = N->getRawFile(), F.Line = N->getLine(),
    F.Type = N->getRawType();

  if (auto *N = dyn_cast<DILocation>(M)) {
    F.K = Kind::Location, F.Line = N->getLine(), F.Column = N->getColumn(), F.Scope = N->getRawScope();
    F.Extra = N->getRawInlinedAt();
  } else if (auto *N = dyn_cast<DIType>(M)) {
    describeType(N, F);
  } else if (auto *N = dyn_cast<DIFile>(M)) {
    F.K = Kind::File, F.Name = N->getRawFilename(), F.Extra = N->getRawDirectory(), F.Details[1] = N->getRawSource();
    if (auto Sum = N->getRawChecksum())
      F.Encoding = Sum->Kind, F.Details[0] = Sum->Value;
  } else if (auto *N = dyn_cast<DICompileUnit>(M)) {
    F.K = Kind::Unit, F.Name = N->getRawProducer(), F.Extra = N->getRawFlags(), F.Offset = N->getDWOId();
    F.LinkageName = N->getRawSplitDebugFilename(), F.Index = N->getEmissionKind();
#if LLVM_VERSION_MAJOR >= 22
    F.Encoding = N->getSourceLanguage().hasVersionedName() ? 0 : N->getSourceLanguage().getName();
#else
    F.Encoding = N->getSourceLanguage();
#endif
    setDetails(F, {N->getRawEnumTypes(), N->getRawRetainedTypes(), N->getRawGlobalVariables(), N->getRawImportedEntities()});
  } else if (auto *N = dyn_cast<DISubrange>(M)) {
    subrange(F, N);
  } else if (auto *N = dyn_cast<DIGenericSubrange>(M)) {
    subrange(F, N);
  } else if (auto *N = dyn_cast<DIEnumerator>(M)) {
    F.K = Kind::Enumerator, F.Name = N->getRawName();
    F.Offset = (N->isUnsigned() ? N->getValue().zextOrTrunc(64) : N->getValue().sextOrTrunc(64)).getZExtValue();
  } else if (auto *N = dyn_cast<DISubprogram>(M)) {
    F.K = Kind::Subprogram, F.Name = N->getRawName(), F.LinkageName = N->getRawLinkageName(), F.Line = N->getLine();
    F.Scope = N->getRawScope(), F.Type = N->getRawType(), F.Index = N->getScopeLine(), F.Flags = N->getFlags();
    F.Properties = N->getSPFlags(), F.Unit = N->getRawUnit(), F.Templates = N->getRawTemplateParams();
    F.Declaration = N->getRawDeclaration(), F.Elements = N->getRawRetainedNodes(), F.Extra = N->getRawTargetFuncName();
  } else if (auto *N = dyn_cast<DILexicalBlock>(M)) {
    F.K = Kind::Block, F.Scope = N->getRawScope(), F.Line = N->getLine(), F.Column = N->getColumn();
  } else if (auto *N = dyn_cast<DILexicalBlockFile>(M)) {
    F.K = Kind::BlockFile, F.Scope = N->getRawScope(), F.Index = N->getDiscriminator();
  } else if (auto *N = dyn_cast<DINamespace>(M)) {
    F.K = Kind::Namespace, F.Scope = N->getRawScope(), F.Name = N->getRawName(), F.Index = N->getExportSymbols();
  } else if (auto *N = dyn_cast<DIModule>(M)) {
    F.K = Kind::Module, F.Scope = N->getRawScope(), F.Name = N->getRawName(), F.Line = N->getLineNo();
    F.Index = N->getIsDecl();
    setDetails(F, {N->getRawConfigurationMacros(), N->getRawIncludePath(), N->getRawAPINotesFile()});
  } else if (auto *N = dyn_cast<DICommonBlock>(M)) {
    F.Scope = N->getRawScope();
  } else if (auto *N = dyn_cast<DITemplateParameter>(M)) {
    auto *Valued = dyn_cast<DITemplateValueParameter>(N);
    F.K = Valued ? Kind::ValueParameter : Kind::TypeParameter, F.Name = N->getRawName(), F.Type = N->getRawType();
    F.Extra = Valued ? Valued->getValue() : nullptr;
  } else if (auto *N = dyn_cast<DIGlobalVariable>(M)) {
    F.K = Kind::Global, F.LinkageName = N->getRawLinkageName(), F.Declaration = N->getRawStaticDataMemberDeclaration();
    F.Properties = DISubprogram::toSPFlags(N->isLocalToUnit(), N->isDefinition(), false);
  } else if (auto *N = dyn_cast<DIGlobalVariableExpression>(M)) {
    F.K = Kind::GlobalExpression, F.Declaration = N->getRawVariable(), F.Extra = N->getRawExpression();
  } else if (auto *N = dyn_cast<DILocalVariable>(M)) {
    F.K = Kind::Local, F.Index = N->getArg(), F.Flags = N->getFlags();
  } else if (auto *N = dyn_cast<DIImportedEntity>(M)) {
    F.K = Kind::Import, F.Name = N->getRawName(), F.Scope = N->getRawScope(), F.File = N->getRawFile();
    F.Line = N->getLine(), F.Declaration = N->getRawEntity();
  } else if (isa<DIExpression>(M)) {
    F.K = Kind::Expression;
  }
}

Metadata *ShimDebugNode(LLVMContext &C, const Fields &F) {
  auto Flags = static_cast<DINode::DIFlags>(F.Flags);
  auto Properties = static_cast<DISubprogram::DISPFlags>(F.Properties);
  bool IsDefinition = Properties & DISubprogram::SPFlagDefinition;
  MDString *Name = text(F.Name), *LinkageName = text(F.LinkageName);
  auto &D = F.Details;
  auto Bits = [&](uint64_t N) -> Metadata * { return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(C), N)); };
  switch (F.K) {
  case Kind::File: {
    std::optional<DIFile::ChecksumInfo<MDString *>> Sum;
    if (text(D[0]))
      Sum.emplace(static_cast<DIFile::ChecksumKind>(F.Encoding), text(D[0]));
    return DIFile::get(C, Name, text(F.Extra), Sum, text(D[1]));
  }
  case Kind::Unit:
    return DICompileUnit::getDistinct(C, uint16_t(F.Encoding), F.File, Name, false, text(F.Extra), 0,
                                      LinkageName, F.Index, D[0], D[1], D[2], D[3], nullptr, F.Offset, true, false, 0,
                                      false, nullptr, nullptr);
  case Kind::Basic:
    return DIBasicType::get(C, F.Tag, Name, F.Size, 0, F.Encoding, Flags);
  case Kind::String: {
    bool IsVariable = isa_and_nonnull<DIVariable>(D[1]);
    return DIStringType::get(C, dwarf::DW_TAG_string_type, Name, IsVariable ? D[1] : nullptr,
                             IsVariable ? nullptr : D[1], D[0], F.Size, 0, 0);
  }
  case Kind::Derived:
    return DIDerivedType::get(C, F.Tag, Name, F.File, F.Line, F.Scope, F.Type, Bits(F.Size), 0, Bits(F.Offset),
                              F.Index ? std::optional<unsigned>(F.Index - 1) : std::nullopt, std::nullopt, Flags,
                              F.Extra);
  case Kind::Composite:
    return DICompositeType::getDistinct(C, F.Tag, Name, F.File, F.Line, F.Scope, F.Type, Bits(F.Size), 0, Bits(0), Flags,
                                        F.Elements, 0, std::nullopt, nullptr, F.Templates, LinkageName, nullptr, D[0],
                                        D[1], D[2], D[3]);
  case Kind::Signature:
    return DISubroutineType::get(C, Flags, 0, F.Elements);
  case Kind::Subrange:
    return DISubrange::get(C, D[2], D[0], D[1], D[3]);
  case Kind::Enumerator:
    return DIEnumerator::get(C, APInt(64, F.Offset), F.Index, Name);
  case Kind::Subprogram:
    // A node has no room for trailing operands that start as null, so a definition always has templates.
    return DISubprogram::getDistinct(C, F.Scope, Name, LinkageName, F.File, F.Line, F.Type, F.Index, nullptr, 0, 0, Flags,
                                     Properties, F.Unit, F.Templates ?: MDTuple::get(C, {}), F.Declaration, F.Elements,
                                     nullptr, nullptr, text(F.Extra));
  case Kind::Block:
    return DILexicalBlock::getDistinct(C, F.Scope, F.File, F.Line, F.Column);
  case Kind::BlockFile:
    return DILexicalBlockFile::get(C, F.Scope, F.File, F.Index);
  case Kind::Namespace:
    return DINamespace::get(C, F.Scope, Name, F.Index);
  case Kind::Module:
    return DIModule::get(C, F.File, F.Scope, Name, text(D[0]), text(D[1]), text(D[2]), F.Line, F.Index);
  case Kind::TypeParameter:
    return DITemplateTypeParameter::get(C, Name, F.Type, false);
  case Kind::ValueParameter:
    return DITemplateValueParameter::get(C, F.Tag, Name, F.Type, false, F.Extra);
  case Kind::Global:
    return DIGlobalVariable::getDistinct(C, F.Scope, Name, LinkageName, F.File, F.Line, F.Type,
                                         Properties & DISubprogram::SPFlagLocalToUnit, IsDefinition, F.Declaration,
                                         nullptr, 0, nullptr);
  case Kind::GlobalExpression:
    return DIGlobalVariableExpression::get(C, F.Declaration, F.Extra);
  case Kind::Local:
    return DILocalVariable::getDistinct(C, F.Scope, Name, F.File, F.Line, F.Type, F.Index, Flags, 0, nullptr);
  case Kind::Import:
    return DIImportedEntity::get(C, F.Tag, F.Scope, F.Declaration, F.File, F.Line, Name);
  case Kind::Location:
    return F.Index ? DILocation::getDistinct(C, F.Line, F.Column, F.Scope, F.Extra)
                   : DILocation::get(C, F.Line, F.Column, F.Scope, F.Extra);
  default:
    return DIExpression::get(C, {});
  }
}

void ShimCopyOperands(MDNode *To, MDNode *From) {
  for (unsigned I = 0; I < std::min(To->getNumOperands(), From->getNumOperands()); ++I)
    To->replaceOperandWith(I, From->getOperand(I));
}

const uint64_t *ShimExpressionWords(Metadata *M, size_t *Count) {
  auto Words = isa<DIExpression>(M) ? cast<DIExpression>(M)->getElements() : ArrayRef<uint64_t>();
  *Count = Words.size();
  return Words.data();
}

Metadata *ShimExpression(LLVMContext &C, const uint64_t *Words, size_t Count) {
  auto *Expression = DIExpression::get(C, ArrayRef(Words, Count));
  return Expression->isValid() ? Expression : nullptr;
}

// Returns the number of records, of which the first `Room` are stored.
size_t ShimDebugRecords(Instruction *I, Record *Out, size_t Room) {
  size_t Count = 0;
  for (DbgVariableRecord &R : filterDbgVars(I->getDbgRecordRange())) {
    Value *V = R.getNumVariableLocationOps() == 1 ? R.getVariableLocationOp(0) : nullptr;
    if (Count < Room)
      Out[Count] = {V, R.getRawVariable(), R.getRawExpression(), R.getDebugLoc().get(), R.isDbgDeclare()};
    ++Count;
  }
  return Count;
}

void ShimAppendDebugRecord(BasicBlock *Block, const Record &R) {
  using Type = DbgVariableRecord::LocationType;
  Value *V = R.V ?: PoisonValue::get(PointerType::get(Block->getContext(), 0));
  Block->insertDbgRecordBefore(new DbgVariableRecord(ValueAsMetadata::get(V), cast<DILocalVariable>(R.Variable),
                                                     cast<DIExpression>(R.Expression), cast<DILocation>(R.Location),
                                                     R.IsAddress ? Type::Declare : Type::Value),
                               Block->end());
}

// The attachment of this number, of which a variable may have several.
Metadata *ShimDebugAttachment(Value *V, size_t Index) {
  SmallVector<MDNode *, 1> All;
  cast<GlobalObject>(V)->getMetadata(LLVMContext::MD_dbg, All);
  return Index < All.size() ? All[Index] : nullptr;
}

void ShimAddDebugAttachment(Value *V, MDNode *Node) { cast<GlobalObject>(V)->addMetadata(LLVMContext::MD_dbg, *Node); }
}
