//! Debug info, both ways. `docs/debug-info.md` describes the result.
//!
//! `layout`, `codes` and `operations` are the tables that `write` and `read` share.

mod codes;
mod layout;
mod operations;
mod read;
mod write;

pub use read::{Reader, Values};
pub use write::{Host, Writer};

type Id = u32;

/// How deep either direction follows links between nodes. What lies deeper is left out.
const DEEPEST: usize = 200;

/// The fields of a node that may be absent, which are then all zero.
fn fields_of(node: Option<llvm::Metadata<'_>>) -> llvm::DebugFields<'_> {
    node.map(llvm::Metadata::debug_fields).unwrap_or_default()
}

/// The first type that is no alias, on the way from `ty` through those that it names.
fn behind<'c>(ty: Option<llvm::Metadata<'c>>, is_alias: fn(&llvm::DebugFields) -> bool) -> Option<llvm::Metadata<'c>> {
    std::iter::successors(ty, |ty| Some(ty.debug_fields()).filter(is_alias)?.ty).take(DEEPEST).last()
}

/// The bytes of a string that may be absent.
fn bytes_of(text: Option<llvm::Metadata<'_>>) -> &[u8] {
    text.and_then(llvm::Metadata::bytes).unwrap_or_default()
}

/// The members of a list that may be absent.
fn members_of(list: Option<llvm::Metadata<'_>>) -> impl Iterator<Item = llvm::Metadata<'_>> {
    list.into_iter().flat_map(llvm::Metadata::operands)
}
