//! Decorations that the input spells out, in `spirv.Decorations` and `spirv.ParameterDecorations` metadata.

use std::borrow::Cow;

use common::{Error, Result, Version};
use llvm::{Metadata, Type, Value};
use spirv::Decoration;
use spirv_builder::{Id, Words, is_text};
use spv::grammar::{self, OperandKind, OperandQuantifier};

use crate::writer::Writer;

/// An operand of a decoration or of an execution mode.
pub enum Stated<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
    /// Metadata names a type by an undefined value of it.
    Type(Type<'a>),
}

impl<'c> Stated<'c> {
    pub fn list(operands: impl Iterator<Item = Metadata<'c>>) -> Result<Vec<Self>> {
        let read = |operand: Metadata<'c>| {
            let ty = || operand.value().filter(|value| value.is_undefined()).map(|value| Self::Type(value.ty()));
            // The number that an id stands for may be wrapped in a node.
            let wrapped = || operand.operand(0).filter(|_| operand.operand_count() == 1)?.as_u32();
            let number = if operand.is_node() { wrapped() } else { operand.as_u32() };
            number.map(Self::Number).or(operand.bytes().map(|text| Self::Text(text.into()))).or_else(ty)
        };
        let list = operands.map(read).collect::<Option<_>>();
        list.ok_or_else(|| {
            Error::invalid("SPIR-V metadata has an operand that is neither a 32-bit number nor a string")
        })
    }
}

impl<'c> Writer<'_, 'c> {
    pub fn stated_decorations_of(&mut self, value: Value<'c>, id: Id) -> Result<()> {
        value.metadata("spirv.Decorations").map_or(Ok(()), |list| self.stated_decorations(list, id))
    }

    pub fn stated_decorations(&mut self, list: Metadata<'c>, id: Id) -> Result<()> {
        list.operands().try_for_each(|node| match Stated::list(node.operands())?.as_slice() {
            [Stated::Number(decoration), operands @ ..] => self.stated_decoration(id, *decoration, operands),
            _ => Err(Error::invalid("a decoration in SPIR-V metadata does not start with its number")),
        })
    }

    pub fn stated_decoration(&mut self, id: Id, number: u32, operands: &[Stated<'c>]) -> Result<()> {
        // A constant would have to be declared before the target, and the literal says the same.
        let number = Decoration::from_u32(number).and_then(mapping::literal_form).map_or(number, |it| it as u32);
        // Some producers give a decoration that has no operands a flag.
        let is_bare =
            grammar::enumerant(OperandKind::Decoration, number).is_some_and(|it| grammar::parameters(&it).is_empty());
        let operands = match operands {
            [Stated::Number(0)] if is_bare => return Ok(()),
            [Stated::Number(_)] if is_bare => &[],
            _ => operands,
        };
        let (words, has_ids) = self.enumerant_operands(OperandKind::Decoration, number, operands)?;
        let Some(decoration) = Decoration::from_u32(number) else { return Ok(()) };
        let version = match decoration {
            Decoration::MaxByteOffset => Version::V1_1,
            Decoration::UserSemantic | Decoration::NoSignedWrap | Decoration::NoUnsignedWrap => Version::V1_4,
            _ if has_ids => Version::V1_2,
            _ => Version::V1_0,
        };
        // All that need a later version only describe their target.
        match self.spirv.features.try_version(version) {
            true if has_ids => self.spirv.decorate_once_by_id(id, decoration, &words),
            true => self.spirv.decorate_once(id, decoration, &words),
            false => {}
        }
        Ok(())
    }

    /// Checks and encodes the operands of a decoration or a mode, and says whether any is an id.
    pub fn enumerant_operands(
        &mut self,
        kind: OperandKind,
        number: u32,
        given: &[Stated<'c>],
    ) -> Result<(Words, bool)> {
        let unknown = || Error::invalid(format!("{number} is not a value of SPIR-V's {kind:?}"));
        let enumerant = grammar::enumerant(kind, number).ok_or_else(unknown)?;
        let wrong = || Error::invalid(format!("the {kind:?} {enumerant} has the wrong operands"));
        let slots = grammar::parameters(&enumerant);
        let repeated = slots.last().filter(|slot| slot.quantifier == OperandQuantifier::ZeroOrMore);
        if given.len() < slots.iter().filter(|slot| slot.quantifier == OperandQuantifier::One).count() {
            return Err(wrong());
        }
        let (mut words, mut has_ids) = (Vec::new(), false);
        for (index, operand) in given.iter().enumerate() {
            match (slots.get(index).or(repeated).ok_or_else(wrong)?.kind, operand) {
                (OperandKind::LiteralString, Stated::Text(text)) if is_text(text) => spv::push_string(&mut words, text),
                (OperandKind::IdRef, Stated::Type(ty)) => {
                    has_ids = true;
                    words.push(self.ty(*ty)?);
                }
                (OperandKind::LiteralString, _) | (_, Stated::Type(_)) => return Err(wrong()),
                (kind, Stated::Text(name)) => {
                    let value = grammar::enumerant_named(kind, &String::from_utf8_lossy(name)).ok_or_else(wrong)?;
                    self.spirv.features.need_enumerant(kind, value)?;
                    words.push(value);
                }
                (kind, Stated::Number(value)) if grammar::is_id(kind) => {
                    has_ids = true;
                    words.push(self.constant_u32(*value)?);
                }
                (OperandKind::LiteralInteger | OperandKind::LiteralFloat, Stated::Number(value)) => words.push(*value),
                (kind, Stated::Number(value)) => {
                    self.spirv.features.need_enumerant(kind, *value)?;
                    words.push(*value);
                }
            }
        }
        self.spirv.features.need_enumerant(kind, number)?;
        Ok((words.into(), has_ids))
    }
}
