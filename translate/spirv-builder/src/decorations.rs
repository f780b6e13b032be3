//! Decorations. The caller asks for the capabilities and the version that each needs.

use rustc_hash::FxHashSet;
use spirv::{Decoration, Op};

use crate::{Builder, Id, Section, Words};

#[derive(Default)]
pub(crate) struct Decorations {
    /// The target and the decoration, then the operands if it may be repeated.
    seen: FxHashSet<Words>,
}

impl Decorations {
    fn is_new(&mut self, target: Id, decoration: Decoration, operands: &[u32]) -> bool {
        use Decoration::*;
        let repeats =
            matches!(decoration, FuncParamAttr | UserSemantic | CacheControlLoadINTEL | CacheControlStoreINTEL)
                || matches!(
                    decoration,
                    FunctionRoundingModeINTEL | FunctionDenormModeINTEL | FunctionFloatingPointModeINTEL
                );
        let head = [target, decoration as u32];
        self.seen.insert(head.iter().chain(operands.iter().filter(|_| repeats)).copied().collect())
    }
}

impl Builder<'_> {
    /// For a decoration that nothing else gives the target. It is not remembered, which saves a look-up.
    #[inline]
    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        self.section(Section::Decorations).push_parts(Op::Decorate, &[target, decoration as u32], operands);
    }

    pub fn decorate_member(&mut self, structure: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        let head = [structure, member, decoration as u32];
        self.section(Section::Decorations).push_parts(Op::MemberDecorate, &head, operands);
    }

    /// For a decoration that may be asked for again. The first stands, unless SPIR-V lets it repeat with other operands.
    pub fn decorate_once(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        if self.decorations.is_new(target, decoration, operands) {
            self.decorate(target, decoration, operands);
        }
    }

    /// Like [`Self::decorate_once`], with ids among the operands.
    pub fn decorate_once_by_id(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        if self.decorations.is_new(target, decoration, operands) {
            self.section(Section::Decorations).push_parts(Op::DecorateId, &[target, decoration as u32], operands);
        }
    }
}
