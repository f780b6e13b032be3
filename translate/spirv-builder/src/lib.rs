//! Builds a SPIR-V module. Knows nothing of LLVM, and leaves the choice of Kernel or Shader to its caller.
//!
//! A [`Builder`] hands out ids and declares what stands outside functions, in any order. Each file adds the methods
//! for one subject, and has the state that only they change. The caller collects a function in [`Instructions`] of its
//! own, and appends that to [`Section::Definitions`].

mod constants;
mod decorations;
mod entry_points;
mod features;
mod references;
mod sections;
mod strings;
#[cfg(test)]
mod tests;
mod types;
mod variables;

use common::{Error, ErrorKind, Result};
pub use features::{Allowed, Features};
pub use references::References;
pub use sections::{Instructions, MOST_OPERANDS, Section};
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, MemoryModel, Op};
use spv::limits::MOST_IDS;
pub use strings::is_text;
pub use types::{Pointer, nested_too_deep};
pub use variables::Variable;

pub type Id = u32;

pub type Words = SmallVec<[u32; 8]>;

/// A SPIR-V value, with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub id: Id,
    pub ty: Id,
}

pub struct Builder<'a> {
    pub features: Features<'a>,
    pub references: References,
    bound: Id,
    sections: [Instructions; Section::COUNT],
    types: types::Types,
    constants: constants::Constants,
    variables: variables::Variables,
    strings: strings::Strings,
    decorations: decorations::Decorations,
}

impl<'a> Builder<'a> {
    pub fn new(features: Features<'a>, addressing: AddressingModel, memory: MemoryModel) -> Self {
        let mut builder = Self {
            features,
            references: References::default(),
            bound: 1,
            sections: Default::default(),
            types: Default::default(),
            constants: Default::default(),
            variables: Default::default(),
            strings: Default::default(),
            decorations: Default::default(),
        };
        builder.section(Section::MemoryModel).push(Op::MemoryModel, &[addressing as u32, memory as u32]);
        builder
    }

    /// The id that [`Self::fresh`] gives next. Ids ascend, so this tells later ones from earlier.
    #[inline]
    pub fn next_id(&self) -> Id {
        self.bound
    }

    #[inline]
    pub fn fresh(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// A new value of this type, whose instruction the caller writes.
    #[inline]
    pub fn fresh_value(&mut self, ty: Id) -> Operand {
        if self.holds_half(ty) {
            self.features.try_capability(Capability::Float16);
        }
        Operand { id: self.fresh(), ty }
    }

    /// For instructions that the builder has no method for.
    #[inline]
    pub fn section(&mut self, section: Section) -> &mut Instructions {
        &mut self.sections[section as usize]
    }

    /// Makes room for a module of this many instructions, so that no outgrown buffer or second copy of it takes memory.
    /// Room that stays unused is only address space.
    pub fn reserve(&mut self, instructions: usize) {
        const USUAL_WORDS_IN_ALL: usize = 10;
        for section in [Section::Names, Section::Definitions] {
            self.section(section).reserve(instructions * USUAL_WORDS_IN_ALL);
        }
    }

    /// The words of the module, header included.
    pub fn assemble(mut self) -> Result<Vec<u32>> {
        if self.section(Section::EntryPoints).words().is_empty() {
            self.features.need(Capability::Linkage, "a module without entry points")?;
        }
        let limit =
            |cause: String| Err(Error::new(ErrorKind::Limit, cause).with_help("split the module or the object"));
        if let Some(op) = self.sections.iter().find_map(Instructions::overlong) {
            return limit(format!("an Op{op:?} would be longer than the 65,535 words that SPIR-V allows"));
        }
        if self.bound > MOST_IDS {
            return limit(format!("the module would have {} ids, and SPIR-V allows {MOST_IDS}", self.bound));
        }
        // No generator number is registered for this translator, and 0 stands for that.
        let header = [spirv::MAGIC_NUMBER, self.features.version().word(), 0, self.bound, 0];
        let features = self.features.instructions();
        // The longest section's buffer becomes the module's, so that it is never in memory twice.
        let longest = (0..Section::COUNT).max_by_key(|&index| self.sections[index].words().len()).unwrap_or(0);
        let base = std::mem::take(&mut self.sections[longest]);
        let sections = self.sections.each_ref().map(Instructions::words);
        let (before, after) = sections.split_at(longest);
        Ok(base.between(&[&[&header[..], features.words()], before].concat(), after))
    }
}

/// The error for more of something than one of SPIR-V's universal limits allows.
fn past_limit(limit: usize, what: &str, help: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("SPIR-V allows at most {limit} {what}")).with_help(help)
}
