//! `NonSemantic.AuxData`: the attributes and metadata of functions and variables, by name.

use common::Result;
use llvm::{Metadata, Value};
use mapping::properties::{AUXILIARY_DATA, FUNCTION_DATA, VARIABLE_DATA};
use spirv::Op;
use spirv_builder::{Id, Section, Words, is_text};

use crate::writer::Writer;

impl<'c> Writer<'_, 'c> {
    /// The instructions follow the functions, since they may not refer forwards.
    pub fn auxiliary_data(&mut self) -> Result<()> {
        if !self.options.auxiliary_data {
            return Ok(());
        }
        let set = self.spirv.instruction_set(AUXILIARY_DATA.as_bytes());
        let void = self.ty(self.module.context().void())?;
        self.spirv.features.imply_extension("SPV_KHR_non_semantic_info");
        let functions = self.module.functions().filter_map(|it| Some((*it, self.functions.id(it)?, FUNCTION_DATA)));
        let variables = self.module.globals().filter_map(|it| Some((*it, self.constants.id(*it)?, VARIABLE_DATA)));
        for (symbol, id, numbers) in functions.chain(variables).collect::<Vec<_>>() {
            for (number, entries) in
                numbers.into_iter().zip([self.metadata_entries(symbol), self.attribute_entries(symbol)])
            {
                for entry in entries {
                    let head = [void, self.spirv.fresh(), set, number, id];
                    self.spirv.section(Section::Definitions).push_parts(Op::ExtInst, &head, &entry);
                }
            }
        }
        Ok(())
    }

    /// The set has no form for an attribute that takes a number or a type.
    fn attribute_entries(&mut self, symbol: Value<'c>) -> Vec<Words> {
        let attributes = symbol.symbol_attributes().into_iter();
        let spelt = attributes.filter(|it| it.text().is_some() || symbol.context().function_flag(&it.name()).is_some());
        spelt
            .filter_map(|attribute| {
                let texts = [attribute.name()].into_iter().chain(attribute.text().filter(|value| !value.is_empty()));
                texts.map(|text| self.text_operand(text.as_bytes())).collect()
            })
            .collect()
    }

    /// Nor for a node that holds anything but strings and numbers.
    fn metadata_entries(&mut self, symbol: Value<'c>) -> Vec<Words> {
        let is_flat = |node: Metadata<'c>| {
            let is_number = |value: Value<'c>| matches!(value.ty().width(), Some(1 | 8 | 16 | 32 | 64));
            let is_plain = |part: &Metadata<'c>| part.bytes().is_some() || part.value().is_some_and(is_number);
            node.operands().filter(is_plain).count() == node.operand_count()
        };
        let attachments = symbol.attachments().into_iter();
        let kept = attachments.filter(|(name, node)| *name != b"dbg" && !name.starts_with(b"spirv.") && is_flat(*node));
        kept.filter_map(|(name, node)| {
            let name = self.text_operand(name);
            let operands = node.operands().map(|part| match part.value() {
                Some(number) => self.constant(number).ok().map(|number| number.id),
                None => self.text_operand(part.bytes()?),
            });
            [name].into_iter().chain(operands).collect()
        })
        .collect()
    }

    fn text_operand(&mut self, text: &[u8]) -> Option<Id> {
        is_text(text).then(|| self.spirv.string(text))
    }
}
