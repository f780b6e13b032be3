//! Words to assembly.

use common::Result;
use rspirv::binary::Disassemble;
use spirv::Op;

use super::{Number, debug_enumerants};
use crate::grammar::{self, OperandKind};
use crate::layout::{Decoder, Layout, Operand};
use crate::module::{Instruction, Module, read_string};

impl Module {
    /// Prints assembly, with numeric ids, that `spirv-as` reads back as the same module.
    pub fn disassemble(&self) -> Result<String> {
        let (version, bound) = (self.version(), self.bound());
        let (tool, release) = (self.generator() >> 16, self.generator() & 0xffff);
        let mut text =
            format!("; SPIR-V\n; Version: {version}\n; Generator: {tool}; {release}\n; Bound: {bound}\n; Schema: 0\n");
        let mut decoder = Decoder::new(self);
        for instruction in self.instructions() {
            let (result, rest) = decoder.print(instruction)?;
            text += &format!("{result:>15}{rest}\n");
        }
        Ok(text)
    }

    /// One of the module's instructions as text, for an error message. Takes time linear in the module.
    pub fn describe(&self, instruction: Instruction) -> String {
        let mut decoder = Decoder::new(self);
        for earlier in self.instructions().take_while(|earlier| earlier.offset < instruction.offset) {
            // A faulty declaration only costs the message some detail.
            decoder.decode(earlier).ok();
        }
        match (decoder.print(instruction), instruction.op()) {
            (Ok((result, rest)), _) => result + &rest,
            (Err(_), Some(op)) => format!("Op{op:?}"),
            (Err(_), None) => format!("opcode {}", instruction.opcode),
        }
    }
}

impl<'m> Decoder<'m> {
    /// The text before the opcode, and the rest.
    fn print(&mut self, instruction: Instruction<'m>) -> Result<(String, String)> {
        let operands = self.decode(instruction)?.to_vec();
        let mut result = String::new();
        let mut text = instruction.op().map(|op| format!("Op{op:?}")).unwrap_or_default();
        // After a raw `!word`, an assembler reads only ids, strings and more raw words.
        let mut raw = false;
        for operand @ Operand { kind, words } in operands {
            if kind == Some(OperandKind::IdResult) {
                result = format!("%{} = ", words[0]);
            } else if kind.is_some_and(grammar::is_id) {
                text += &format!(" %{}", words[0]);
            } else if let Some(spelling) = spell(&self.layout, instruction, operand).filter(|_| !raw) {
                text.extend([" ", &spelling]);
            } else {
                raw = true;
                text.extend(words.iter().map(|word| format!(" !{word}")));
            }
        }
        Ok((result, text))
    }
}

/// A literal or an enumerant, if the assembly language has a spelling for it.
fn spell(layout: &Layout, instruction: Instruction, Operand { kind, words }: Operand) -> Option<String> {
    use OperandKind::*;
    let word = words[0];
    Some(match kind? {
        LiteralInteger => word.to_string(),
        LiteralFloat => Number::SINGLE.print(words),
        LiteralContextDependentNumber => {
            let number = layout.number(instruction.operands)?;
            Some(number.print(words)).filter(|text| number.parse(text).is_some_and(|again| again == words))?
        }
        LiteralString => {
            let text = String::from_utf8(read_string(words).ok()?.0).ok()?;
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
        }
        LiteralSpecConstantOpInteger => format!("{:?}", Op::from_u32(word)?),
        LiteralExtInstInteger => layout
            .extended(instruction.operands, word)
            .map_or_else(|| word.to_string(), |entry| entry.opname.to_owned()),
        kind => match grammar::enumerant(kind, word) {
            // rspirv prints its rarer masks in Rust's syntax.
            Some(enumerant) => Some(enumerant.disassemble()).filter(|text| !text.contains('('))?,
            None => debug_enumerants::name(kind, word)?,
        },
    })
}
