//! Source annotations, which become `UserSemantic` unless they spell decorations as `{number:operand,...}`.

use common::{Result, Version};
use llvm::{Opcode, Value};
use mapping::properties::MEMORY_ATTRIBUTES;
use spirv::Decoration;
use spirv_builder::{Id, is_text};
use spv::grammar::{self, OperandKind};

use super::decorations::Stated;
use crate::writer::Writer;

/// The decorations that the bits of `{params:N}` ask for, lowest first.
const ACCESS_PARAMETERS: [Decoration; 4] = [
    Decoration::BurstCoalesceALTERA,
    Decoration::CacheSizeALTERA,
    Decoration::DontStaticallyCoalesceALTERA,
    Decoration::PrefetchALTERA,
];

type Spelt<'c> = (u32, Vec<Stated<'c>>);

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
fn spelt_decorations<'c>(text: &str) -> Option<Vec<Spelt<'c>>> {
    let items = text.strip_prefix('{')?.strip_suffix('}')?.split("}{");
    if text.starts_with("{params:") {
        return access_parameters(items);
    }
    let decorations = items.map(|item| {
        let (name, operands) = item.split_once(':').unwrap_or((item, ""));
        let (number, operands) = match MEMORY_ATTRIBUTES.iter().find(|row| row.1 == item || row.1 == name) {
            Some(row) if row.1 == item => (row.0 as u32, String::new()),
            Some(row) => (row.0 as u32, operands.replace(':', ",")),
            None => (name.parse().ok()?, operands.to_owned()),
        };
        let slots = grammar::parameters(&grammar::enumerant(OperandKind::Decoration, number)?);
        let words = operands.split(',').map(|word| word.trim().trim_matches('"')).filter(|word| !word.is_empty());
        let operands = words.enumerate().map(|(index, word)| match slots.get(index).or(slots.last())?.kind {
            OperandKind::LiteralString => Some(Stated::Text(word.as_bytes().to_vec().into())),
            _ => word.parse().ok().map(Stated::Number),
        });
        Some((number, operands.collect::<Option<_>>()?))
    });
    decorations.collect()
}

/// `{params:3}{cache-size:64}`
fn access_parameters<'t, 'c>(mut items: impl Iterator<Item = &'t str>) -> Option<Vec<Spelt<'c>>> {
    let bits: u32 = items.next()?.strip_prefix("params:")?.parse().ok()?;
    let size = items.next().map_or(Some(0), |item| item.strip_prefix("cache-size:")?.parse().ok())?;
    let asked = ACCESS_PARAMETERS.into_iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 != 0);
    let spelt = asked.map(|(decoration, _)| match decoration {
        Decoration::CacheSizeALTERA => (decoration as u32, vec![Stated::Number(size)]),
        Decoration::PrefetchALTERA => (decoration as u32, vec![Stated::Number(0)]),
        _ => (decoration as u32, Vec::new()),
    });
    Some(spelt.collect()).filter(|_| (1..16).contains(&bits) && items.next().is_none())
}

impl<'c> Writer<'_, 'c> {
    /// `name` and `arguments` are the addresses that LLVM's annotation intrinsics take.
    pub fn annotate(&mut self, target: Id, name: Value<'c>, arguments: Option<Value<'c>>) {
        let Some(text) = text(name, arguments) else { return };
        let is_applied = spelt_decorations(&text).is_some_and(|decorations| {
            // The last of a kind stands.
            decorations.iter().rev().all(|(number, operands)| self.stated_decoration(target, *number, operands).is_ok())
        });
        if !is_applied {
            self.user_semantic(target, &text);
        }
    }

    pub fn user_semantic(&mut self, target: Id, text: &str) {
        if is_text(text.as_bytes()) && self.spirv.features.try_version(Version::V1_4) {
            let mut words = Vec::new();
            spv::push_string(&mut words, text.as_bytes());
            self.spirv.decorate_once(target, Decoration::UserSemantic, &words);
        }
    }

    pub fn global_annotations(&mut self) -> Result<()> {
        let list = self.module.global("llvm.global.annotations").and_then(|global| global.initializer());
        for entry in list.iter().flat_map(|list| list.operands()) {
            let (Some(target), Some(name)) = (entry.member(0).map(symbol), entry.member(1)) else { continue };
            let id = match target.as_function() {
                Some(function) if !function.is_declaration() => Some(self.signature(function)?.id),
                _ => self.constants.id(target),
            };
            id.into_iter().for_each(|id| self.annotate(id, name, entry.member(4)));
        }
        Ok(())
    }
}
