//! The text format of the Khronos translator, `.spt`: a module's words in decimal, with names for a few of them.

use std::fmt::Write;

use common::{Error, Result};
use rspirv::grammar::{ExtInstOp, InstructionTable};
use spirv::{Decoration, Op};

use crate::grammar::{self, OperandKind};
use crate::layout::{Decoder, Operand, set_named};
use crate::module::{HEADER_WORDS, Module, push_string, read_string};

const AUXILIARY_DATA: &str = "NonSemantic.AuxData";
const AUXILIARY_NAMES: Names = &[
    (0, "NonSemanticAuxDataFunctionMetadata"),
    (1, "NonSemanticAuxDataFunctionAttribute"),
    (2, "NonSemanticAuxDataGlobalVariableMetadata"),
    (3, "NonSemanticAuxDataGlobalVariableAttribute"),
];

/// The instructions of the debug sets that their grammars lack.
const DEBUG_NAMES: Names =
    &[(36, "DebugModuleINTEL"), (200, "DebugModule"), (201, "DebugTypeSubrange"), (202, "DebugTypeArrayDynamic")];

/// The grammar's names, and the format's, where no rule leads from one to the other.
const RESPELT: [(&str, &str); 2] =
    [("FuncParamIOKindINTEL", "FuncParamIOKind"), ("BFloat16ConversionINTEL", "Bfloat16ConversionINTEL")];

/// Whether the text starts with the magic number.
pub fn is_spt(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"119734787 ")
}

/// The name that an opcode or an enumerant had when it was new, which is the one that the Khronos translator prints.
pub fn first_name(name: &str) -> String {
    let is_dot_product = ["SDot", "UDot", "SUDot", "DotProduct"].iter().any(|start| name.starts_with(start));
    match name.strip_suffix("ALTERA") {
        Some(stem) => format!("{stem}INTEL"),
        None if is_dot_product => format!("{name}KHR"),
        None => RESPELT.iter().find(|row| row.0 == name).map_or(name, |row| row.1).to_owned(),
    }
}

/// Looks a name up under each spelling that it may have now.
fn find<T>(name: &str, look_up: impl Fn(&str) -> Option<T>) -> Option<T> {
    look_up(name)
        .or_else(|| look_up(&format!("{}ALTERA", name.strip_suffix("INTEL")?)))
        .or_else(|| look_up(name.strip_suffix("KHR")?))
        .or_else(|| look_up(RESPELT.iter().find(|row| row.1 == name)?.0))
}

/// The kind of the operand that follows `earlier`, if it is one that the format names.
fn named_kind(op: Op, earlier: &[u32]) -> Option<OperandKind> {
    match (op, earlier) {
        (Op::Capability, []) => Some(OperandKind::Capability),
        (Op::Decorate | Op::DecorateId | Op::DecorateString, [_]) => Some(OperandKind::Decoration),
        (Op::MemberDecorate | Op::MemberDecorateString, [_, _]) => Some(OperandKind::Decoration),
        (Op::Decorate, [_, kind, _, ..]) if *kind == Decoration::LinkageAttributes as u32 => {
            Some(OperandKind::LinkageType)
        }
        (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, _, _]) => Some(OperandKind::LiteralExtInstInteger),
        _ => None,
    }
}

/// The grammar of each imported set, and the names of instructions that it lacks.
#[derive(Default)]
struct Sets(rustc_hash::FxHashMap<u32, (Option<&'static InstructionTable<ExtInstOp>>, Names)>);

type Names = &'static [(u32, &'static str)];

impl Sets {
    fn note(&mut self, op: Op, operands: &[u32]) {
        let (Op::ExtInstImport, [id, name @ ..]) = (op, operands) else { return };
        let name = read_string(name).map(|(name, _)| name).unwrap_or_default();
        let name = String::from_utf8_lossy(&name);
        let table = set_named(if name == "SPIRV.debug" { "OpenCL.DebugInfo.100" } else { &name });
        let more = match table.and_then(|table| table.iter().next()) {
            _ if name == AUXILIARY_DATA => AUXILIARY_NAMES,
            Some(first) if first.opname.starts_with("Debug") => DEBUG_NAMES,
            _ => &[],
        };
        self.0.insert(*id, (table, more));
    }

    /// Those for an `OpExtInst` that starts with these operands.
    fn names(&self, earlier: &[u32]) -> impl Iterator<Item = (u32, &'static str)> {
        let (table, more) = earlier.get(2).and_then(|set| self.0.get(set)).copied().unwrap_or_default();
        let known = table.into_iter().flat_map(|table| table.iter()).map(|it| (it.opcode.into(), it.opname));
        known.chain(more.iter().copied())
    }
}

impl Module {
    /// Prints the module as `llvm-spirv -to-text` does, but in the module's own order.
    pub fn to_spt(&self) -> Result<String> {
        let numbers = |text: &mut String, words: &[u32]| words.iter().for_each(|word| _ = write!(text, "{word} "));
        let (mut text, mut decoder, mut sets) = (String::new(), Decoder::new(self), Sets::default());
        numbers(&mut text, &self.words()[..HEADER_WORDS]);
        text.push('\n');
        for instruction in self.instructions() {
            let (operands, op) = (decoder.decode(instruction)?, instruction.op().unwrap_or(Op::Nop));
            let gap = if matches!(op, Op::Function | Op::Label | Op::FunctionEnd) { "\n" } else { "" };
            _ = write!(text, "{gap}{} {} ", instruction.operands.len() + 1, first_name(&format!("{op:?}")));
            let mut done = 0;
            for &Operand { kind, words } in operands {
                let earlier = &instruction.operands[..done];
                let spelling = match (kind, named_kind(op, earlier)) {
                    (Some(OperandKind::LiteralString), _) => quote(words),
                    (_, Some(OperandKind::LiteralExtInstInteger)) => {
                        sets.names(earlier).find(|row| row.0 == words[0]).map(|row| row.1.to_owned())
                    }
                    (Some(_), Some(kind)) => grammar::enumerant(kind, words[0]).map(|it| first_name(&it.to_string())),
                    _ => None,
                };
                match spelling {
                    Some(spelling) => text.extend([&spelling, " "]),
                    None => numbers(&mut text, words),
                }
                done += words.len();
            }
            text.push_str(if op == Op::FunctionEnd { "\n\n" } else { "\n" });
            sets.note(op, instruction.operands);
        }
        Ok(text)
    }

    /// Reads what [`Self::to_spt`] or the Khronos translator printed.
    pub fn from_spt(text: &[u8]) -> Result<Self> {
        let mut scanner = Scanner { rest: text };
        let line = |rest: &[u8]| 1 + text[..text.len() - rest.len()].iter().filter(|byte| **byte == b'\n').count();
        Self::from_words(scanner.module().map_err(|error| error.at_line(line(scanner.rest)))?)
    }
}

/// Only quotes are escaped, so a string that ends in a backslash has no spelling but its words.
fn quote(words: &[u32]) -> Option<String> {
    let text = String::from_utf8(read_string(words).ok()?.0).ok().filter(|text| !text.ends_with('\\'))?;
    Some(format!("\"{}\"", text.replace('"', "\\\"")))
}

struct Scanner<'t> {
    rest: &'t [u8],
}

impl<'t> Scanner<'t> {
    fn module(&mut self) -> Result<Vec<u32>> {
        let mut words = (0..HEADER_WORDS).map(|_| self.number()).collect::<Result<Vec<_>>>()?;
        let mut sets = Sets::default();
        while self.peek().is_some() {
            let (count, name) = (self.number()?, self.word());
            let op =
                find(name, grammar::op_named).ok_or_else(|| Error::invalid(format!("'{name}' is not an opcode")))?;
            let start = words.len() + 1;
            words.push(count << 16 | op as u32);
            while words.len() - start + 1 < count as usize {
                match self.peek() {
                    Some(b'"') => push_string(&mut words, &self.string()?),
                    Some(first) if first.is_ascii_alphabetic() => words.push(self.name(op, &words[start..], &sets)?),
                    _ => words.push(self.number()?),
                }
            }
            if words.len() - start + 1 != count as usize || count > 0xffff {
                return Err(Error::invalid(format!("{name} does not have the {count} words that it states")));
            }
            sets.note(op, &words[start..]);
        }
        Ok(words)
    }

    /// The first byte after spaces and comments.
    fn peek(&mut self) -> Option<u8> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            match self.rest.first() {
                Some(b';') => self.rest = &self.rest[self.rest.iter().take_while(|byte| **byte != b'\n').count()..],
                first => return first.copied(),
            }
        }
    }

    fn word(&mut self) -> &'t str {
        self.peek();
        let (word, rest) = self.rest.split_at(self.rest.iter().take_while(|byte| byte.is_ascii_graphic()).count());
        self.rest = rest;
        str::from_utf8(word).unwrap_or_default()
    }

    fn number(&mut self) -> Result<u32> {
        let word = self.word();
        let number = word.parse().or(word.parse().map(i32::cast_unsigned));
        number.map_err(|_| Error::invalid(format!("'{word}' stands where a number of 32 bits should")))
    }

    fn name(&mut self, op: Op, earlier: &[u32], sets: &Sets) -> Result<u32> {
        // llvm-spirv ends `DebugTypePtrToMember` with a comma.
        let name = self.word().trim_end_matches(',');
        let value = named_kind(op, earlier).and_then(|kind| match kind {
            OperandKind::LiteralExtInstInteger => sets.names(earlier).find(|row| row.1 == name).map(|row| row.0),
            _ => find(name, |name| grammar::enumerant_named(kind, name)),
        });
        value.ok_or_else(|| Error::invalid(format!("'{name}' is not an operand of Op{op:?}")))
    }

    fn string(&mut self) -> Result<Vec<u8>> {
        let (mut string, mut rest) = (Vec::new(), &self.rest[1..]);
        loop {
            let (byte, after) = match rest {
                [b'\\', b'"', after @ ..] => (b'"', after),
                [b'"', after @ ..] => {
                    self.rest = after;
                    return Ok(string);
                }
                [byte @ 1..=u8::MAX, after @ ..] => (*byte, after),
                _ => return Err(Error::invalid("a string has no end")),
            };
            string.push(byte);
            rest = after;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_strings_and_old_names_come_back() {
        let assembly = r#"OpCapability DotProduct
            %1 = OpExtInstImport "OpenCL.std"
            %2 = OpString "a \"b\" ; c"
            %3 = OpString "folder\\"
            OpDecorate %4 LinkageAttributes "f" Import
            OpDecorate %4 NumbanksALTERA 2
            %5 = OpExtInst %6 %1 sqrt %4"#;
        let module = Module::assemble(assembly).unwrap();
        let text = module.to_spt().unwrap();
        for part in ["2 Capability DotProductKHR \n", "LinkageAttributes \"f\" Import", "NumbanksINTEL 2", " sqrt "] {
            assert!(text.contains(part), "{text}");
        }
        assert_eq!(Module::from_spt(text.as_bytes()).unwrap(), module);
    }

    #[test]
    fn faults_name_their_line() {
        for body in ["2 Capabilty Kernel", "3 Capability Kernel\n", "3 Name 1 \"too long\"", "3 Name 1 \"x", "0 Nop"] {
            let error = Module::from_spt(format!("119734787 65536 0 2 0\n{body}").as_bytes()).unwrap_err();
            assert!(error.location().line >= Some(2), "{error}");
        }
    }
}
