//! The enumerants of the `DebugInfo` and `OpenCL.DebugInfo.100` sets, which rspirv has no tables for.

use rspirv::grammar::debuginfo::ExtOperandKind as Old;
use rspirv::grammar::opencl_debuginfo_100::ExtOperandKind as New;

use crate::grammar::{self, OperandKind};

/// By bit.
const FLAGS: &str = "FlagIsProtected FlagIsPrivate FlagIsLocal FlagIsDefinition FlagFwdDecl FlagArtificial \
    FlagExplicit FlagPrototyped FlagObjectPointer FlagStaticMember FlagIndirectVariable FlagLValueReference \
    FlagRValueReference FlagIsOptimized FlagIsEnumClass FlagTypePassByValue FlagTypePassByReference";

/// The names of a kind's values from zero up, or of its bits.
fn names(kind: OperandKind) -> Option<std::str::Split<'static, char>> {
    use OperandKind::{Debuginfo, OpenclDebuginfo100 as OpenCl};
    let names = match kind {
        _ if is_flags(kind) => FLAGS,
        _ if is_operation(kind) => "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment",
        Debuginfo(Old::DebugBaseTypeAttributeEncoding) => {
            "Unspecified Address Boolean  Float Signed SignedChar Unsigned UnsignedChar"
        }
        OpenCl(New::DebugBaseTypeAttributeEncoding) => {
            "Unspecified Address Boolean Float Signed SignedChar Unsigned UnsignedChar"
        }
        Debuginfo(Old::DebugCompositeType) | OpenCl(New::DebugCompositeType) => "Class Structure Union",
        Debuginfo(Old::DebugTypeQualifier) | OpenCl(New::DebugTypeQualifier) => {
            "ConstType VolatileType RestrictType AtomicType"
        }
        OpenCl(New::DebugImportedEntity) => "ImportedModule ImportedDeclaration",
        _ => return None,
    };
    Some(names.split(' '))
}

fn is_flags(kind: OperandKind) -> bool {
    matches!(kind, OperandKind::Debuginfo(Old::DebugInfoFlags) | OperandKind::OpenclDebuginfo100(New::DebugInfoFlags))
}

/// Whether the operand is a DWARF operation, which only literals follow.
pub fn is_operation(kind: OperandKind) -> bool {
    matches!(kind, OperandKind::Debuginfo(Old::DebugOperation) | OperandKind::OpenclDebuginfo100(New::DebugOperation))
}

pub fn value(kind: OperandKind, name: &str) -> Option<u32> {
    let index = names(kind)?.position(|known| known == name && !name.is_empty());
    match (is_flags(kind), name) {
        (true, "None") => Some(0),
        (true, "FlagIsPublic") => Some(3),
        (true, _) => Some(1 << index?),
        (false, _) => Some(index? as u32),
    }
}

pub fn name(kind: OperandKind, value: u32) -> Option<String> {
    let nth = |index: u32| names(kind)?.nth(index as usize).filter(|name| !name.is_empty());
    match (is_flags(kind), value) {
        (true, 0) => Some("None".to_owned()),
        (true, _) => Some(grammar::bits(value).map(|bit| nth(bit.ilog2())).collect::<Option<Vec<_>>>()?.join("|")),
        (false, _) => nth(value).map(str::to_owned),
    }
}
