//! The words of a module, by section.

use spirv::Op;

pub type Id = u32;

/// A run of instructions.
#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// An instruction that had more words than its header can count.
    pub overlong: Option<Op>,
}

/// The words that an instruction can have, after its header.
pub const MOST_OPERANDS: usize = 0xfffe;

impl Section {
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_parts(op, operands, &[]);
    }

    pub fn push_parts(&mut self, op: Op, head: &[u32], tail: &[u32]) {
        let count = head.len() + tail.len();
        if count > MOST_OPERANDS {
            self.overlong = Some(op);
            return;
        }
        self.words.push((count as u32 + 1) << 16 | op as u32);
        self.words.extend_from_slice(head);
        self.words.extend_from_slice(tail);
    }

    /// An instruction that ends in a string.
    pub fn push_text(&mut self, op: Op, head: &[u32], text: &[u8]) {
        let count = head.len() + text.len() / 4 + 1;
        self.push(op, head);
        if count > MOST_OPERANDS {
            self.overlong = Some(op);
            return;
        }
        let header = self.words.len() - head.len() - 1;
        self.words[header] = (count as u32 + 1) << 16 | op as u32;
        spv::push_string(&mut self.words, text);
    }
}

/// The sections that follow the capabilities and extensions, in SPIR-V's order.
#[derive(Default)]
pub struct Output {
    pub instruction_sets: Section,
    pub memory_model: Section,
    pub entry_points: Section,
    pub execution_modes: Section,
    pub strings: Section,
    pub names: Section,
    pub alias_scopes: Section,
    pub decorations: Section,
    /// Types, constants and variables.
    pub globals: Section,
    pub debug_info: Section,
    pub imports: Section,
    pub code: Section,
}

impl Output {
    pub fn sections(&self) -> [&Section; 12] {
        [
            &self.instruction_sets,
            &self.memory_model,
            &self.entry_points,
            &self.execution_modes,
            &self.strings,
            &self.names,
            &self.alias_scopes,
            &self.decorations,
            &self.globals,
            &self.debug_info,
            &self.imports,
            &self.code,
        ]
    }
}

/// Whether these bytes can be a SPIR-V string, which is UTF-8 and ends at a NUL.
pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) && str::from_utf8(bytes).is_ok()
}
