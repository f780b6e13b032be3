//! A module in a form that is easy to edit.

use smallvec::SmallVec;
use spirv::Op;
use spv::grammar::{self, OperandKind};

#[derive(Clone)]
pub(crate) struct Operand {
    pub kind: OperandKind,
    pub words: SmallVec<[u32; 2]>,
}

impl Operand {
    pub fn word(kind: OperandKind, word: u32) -> Self {
        Self { kind, words: [word][..].into() }
    }

    pub fn string(text: &[u8]) -> Self {
        let mut words = Vec::new();
        spv::push_string(&mut words, text);
        Self { kind: OperandKind::LiteralString, words: words.into() }
    }

    pub fn text(&self) -> Vec<u8> {
        spv::read_string(&self.words).map(|(text, _)| text).unwrap_or_default()
    }

    /// Whether it names an id that is defined elsewhere.
    pub fn is_reference(&self) -> bool {
        grammar::is_id(self.kind) && self.kind != OperandKind::IdResult
    }
}

#[derive(Clone)]
pub(crate) struct Instruction {
    pub op: Op,
    pub operands: Vec<Operand>,
}

impl Instruction {
    fn find(&self, kind: OperandKind) -> Option<u32> {
        self.operands.iter().take(2).find(|operand| operand.kind == kind).map(|operand| operand.words[0])
    }

    pub fn id(&self) -> Option<u32> {
        self.find(OperandKind::IdResult)
    }

    pub fn ty(&self) -> Option<u32> {
        self.find(OperandKind::IdResultType)
    }
}

/// A module as a list of instructions, whose operands know their kinds.
#[derive(Clone)]
pub struct Draft {
    pub(crate) version: u32,
    pub(crate) bound: u32,
    /// The header's reserved word, which chooses the options of the translation.
    pub(crate) settings: u32,
    pub(crate) instructions: Vec<Instruction>,
}

impl Draft {
    /// Leaves out the instructions that the grammar does not describe.
    pub fn new(module: &spv::Module) -> Self {
        let mut decoder = spv::Decoder::new(module);
        let instructions = module.instructions().filter_map(|raw| {
            let operands = decoder.decode(raw).ok()?.iter().map(|operand| Operand {
                kind: operand.kind.unwrap_or(OperandKind::LiteralInteger),
                words: operand.words.into(),
            });
            Some(Instruction { op: raw.op()?, operands: operands.collect() })
        });
        let (version, settings) = (module.version().word(), module.words()[4]);
        Self { version, bound: module.bound(), settings, instructions: instructions.collect() }
    }

    /// The little-endian binary.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![spirv::MAGIC_NUMBER, self.version, 0, self.bound, self.settings];
        for Instruction { op, operands } in &self.instructions {
            let start = words.len();
            words.push(*op as u32);
            words.extend(operands.iter().flat_map(|operand| &operand.words).take(usize::from(u16::MAX) - 1));
            words[start] |= ((words.len() - start) as u32) << 16;
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    pub(crate) fn fresh_id(&mut self) -> u32 {
        self.bound = self.bound.saturating_add(1);
        self.bound - 1
    }

    pub(crate) fn definition(&self, id: u32) -> Option<&Instruction> {
        self.instructions.iter().find(|instruction| instruction.id() == Some(id))
    }

    /// The index of the first function.
    pub(crate) fn globals_end(&self) -> usize {
        self.instructions.iter().take_while(|instruction| instruction.op != Op::Function).count()
    }

    /// The definitions that the instruction at this index may use, if dominance is left aside.
    pub(crate) fn visible(&self, at: usize) -> impl Iterator<Item = &Instruction> + Clone {
        let (globals, rest) = self.instructions[..at].split_at(self.globals_end().min(at));
        let function = rest.iter().rposition(|instruction| instruction.op == Op::Function).unwrap_or(0);
        globals.iter().chain(&rest[function..]).filter(|instruction| instruction.id().is_some())
    }
}
