//! Names, strings and the names of extended instruction sets.

use rustc_hash::FxHashMap;
use spirv::Op;
use spv::marker;

use crate::{Builder, Id, MOST_OPERANDS, Section};

#[derive(Default)]
pub(crate) struct Strings {
    strings: FxHashMap<Vec<u8>, Id>,
    instruction_sets: FxHashMap<Vec<u8>, Id>,
}

/// Whether these bytes can be a SPIR-V string, which is UTF-8 and ends at a NUL.
pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) && str::from_utf8(bytes).is_ok()
}

impl Builder<'_> {
    /// Names mean nothing, so one that SPIR-V cannot hold is left out. So is one that could pass for a marker.
    #[inline]
    pub fn name(&mut self, target: Id, name: &[u8]) {
        let fits = (1..MOST_OPERANDS).contains(&name.len());
        if fits && is_text(name) && !marker::is_marker(name) {
            self.section(Section::Names).push_text(Op::Name, &[target], name);
        }
    }

    /// The one `OpString` of this text.
    pub fn string(&mut self, text: &[u8]) -> Id {
        if let Some(id) = self.strings.strings.get(text) {
            return *id;
        }
        let id = self.fresh();
        self.section(Section::Strings).push_text(Op::String, &[id], text);
        self.strings.strings.insert(text.to_vec(), id);
        id
    }

    /// The one `OpExtInstImport` of this name.
    pub fn instruction_set(&mut self, name: &[u8]) -> Id {
        if let Some(id) = self.strings.instruction_sets.get(name) {
            return *id;
        }
        let id = self.fresh();
        self.section(Section::InstructionSets).push_text(Op::ExtInstImport, &[id], name);
        self.strings.instruction_sets.insert(name.to_vec(), id);
        id
    }
}
