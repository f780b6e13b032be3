//! Source annotations, which become `UserSemantic` unless they spell decorations as `{number:operand,...}`.

use common::{Result, Version};
use llvm::{Function, Opcode, Value};
use spirv::Decoration;
use spv::grammar::{self, OperandKind};

use super::decorations::Stated;
use crate::{
    output::{Id, is_text},
    writer::Writer,
};

/// Names that stand for a decoration without operands, as in `{register:1}`.
const NAMED: &[(&str, Decoration)] =
    &[("register", Decoration::RegisterALTERA), ("simple_dual_port", Decoration::SimpleDualPortALTERA)];

/// The variable or function under casts and offsets.
fn symbol(mut pointer: Value<'_>) -> Value<'_> {
    while matches!(pointer.opcode(), Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast)) {
        pointer = pointer.operand(0);
    }
    pointer
}

fn contents(pointer: Value<'_>) -> Option<Value<'_>> {
    symbol(pointer).as_global()?.initializer()
}

fn string(pointer: Value<'_>) -> Option<String> {
    let bytes = contents(pointer)?.data()?.split(|byte| *byte == 0).next()?;
    String::from_utf8(bytes.to_vec()).ok()
}

/// The annotation's string, followed by its arguments as `: 1, 2`.
fn text<'c>(name: Value<'c>, arguments: Option<Value<'c>>) -> Option<String> {
    let list = arguments.and_then(contents);
    let members = list.into_iter().flat_map(|list| (0..list.ty().member_count()).filter_map(move |at| list.member(at)));
    let spell = |member: Value<'c>| match member.ty().is_bool() {
        true => member.as_u64().map(|flag| flag.to_string()),
        false => member.as_i64().map(|number| number.to_string()).or_else(|| string(member)),
    };
    let (name, arguments) = (string(name)?, members.filter_map(spell).collect::<Vec<_>>());
    Some(if arguments.is_empty() { name } else { format!("{name}: {}", arguments.join(", ")) })
}

/// The decorations that the whole text spells, with their operands.
fn spelt_decorations(text: &str) -> Option<Vec<(u32, Vec<Stated<'_>>)>> {
    let items = text.strip_prefix('{')?.strip_suffix('}')?.split("}{");
    let decorations = items.map(|item| {
        let (name, operands) = item.split_once(':').unwrap_or((item, ""));
        if let Some(row) = NAMED.iter().find(|row| row.0 == name) {
            return Some((row.1 as u32, Vec::new()));
        }
        let number = name.parse().ok()?;
        let slots = grammar::enumerant(OperandKind::Decoration, number)?.additional_operands();
        let words = operands.split(',').map(|word| word.trim().trim_matches('"')).filter(|word| !word.is_empty());
        let operands = words.enumerate().map(|(index, word)| match slots.get(index).or(slots.last())?.kind {
            OperandKind::LiteralString => Some(Stated::Text(word.as_bytes())),
            _ => word.parse().ok().map(Stated::Number),
        });
        Some((number, operands.collect::<Option<_>>()?))
    });
    decorations.collect()
}

impl<'c> Writer<'_, 'c> {
    /// `name` and `arguments` are the addresses that LLVM's annotation intrinsics take.
    pub fn annotate(&mut self, target: Id, name: Value<'c>, arguments: Option<Value<'c>>) {
        let Some(text) = text(name, arguments) else { return };
        let is_applied = spelt_decorations(&text).is_some_and(|decorations| {
            decorations.iter().all(|(number, operands)| self.stated_decoration(target, *number, operands).is_ok())
        });
        if !is_applied {
            self.user_semantic(target, &text);
        }
    }

    fn user_semantic(&mut self, target: Id, text: &str) {
        if is_text(text.as_bytes()) && self.features.try_version(Version::V1_4) {
            let mut words = Vec::new();
            spv::push_string(&mut words, text.as_bytes());
            self.decorate_once(target, Decoration::UserSemantic, &words);
        }
    }

    pub fn global_annotations(&mut self) -> Result<()> {
        let list = self.module.global("llvm.global.annotations").and_then(|global| global.initializer());
        for entry in list.iter().flat_map(|list| list.operands()) {
            let (Some(target), Some(name)) = (entry.member(0).map(symbol), entry.member(1)) else { continue };
            let id = match target.as_function() {
                Some(function) if !function.is_declaration() => Some(self.signature(function)?.id),
                _ => self.constants.of_llvm.get(&target).map(|variable| variable.id),
            };
            id.into_iter().for_each(|id| self.annotate(id, name, entry.member(4)));
        }
        Ok(())
    }

    /// Intel's GPU compiler reads the choice of register file from an annotation.
    pub fn register_allocation_hint(&mut self, function: Function<'c>, id: Id) {
        const THREADS_BY_MODE: [u32; 3] = [0, 8, 4];
        let mode = function.metadata("RegisterAllocMode").and_then(|node| node.operand(0)?.as_u32());
        if let Some(threads) = mode.and_then(|mode| THREADS_BY_MODE.get(mode as usize)) {
            self.user_semantic(id, &format!("num-thread-per-eu {threads}"));
        }
    }
}
