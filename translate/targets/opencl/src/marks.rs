//! The flags of `getelementptr` that no opcode implies, which travel in names. See [`spv::marker`].

use llvm::{GepFlags, Value};
use spirv_builder::Id;
use spv::marker;

#[derive(Default)]
pub struct Marks(Vec<(Id, marker::GepFlags)>);

impl Marks {
    /// Marks the access chain `id`, if it needs that.
    pub fn note(&mut self, gep: Value, id: Id) {
        let flags = gep.gep_flags();
        let nusw = flags.contains(GepFlags::NUSW) && !flags.contains(GepFlags::INBOUNDS);
        let nuw = flags.contains(GepFlags::NUW);
        if nusw || nuw {
            self.0.push((id, marker::GepFlags { nusw, nuw }));
        }
    }

    pub fn is_latest(&self, id: Id) -> bool {
        self.0.last().is_some_and(|(latest, _)| *latest == id)
    }

    /// `words` is the finished module.
    pub fn attach(self, words: Vec<u32>) -> Vec<u32> {
        marker::attach(words, &self.0)
    }
}
