//! `NonSemantic.AuxData`: the attributes and metadata of functions and variables, by name.

use common::Result;
use llvm::Place;
use mapping::properties::{AUXILIARY_DATA, FUNCTION_DATA, VARIABLE_DATA};
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::{
    entities::Entity,
    reader::{Reader, needs, require},
    source::{Id, Inst},
};

impl Reader<'_, '_> {
    pub fn attach_auxiliary_data(&mut self) -> Result<()> {
        let (source, mut set, mut strings) = (self.source, None, FxHashMap::default());
        let mut entries = FxHashMap::<Id, usize>::default();
        for raw in source.module.instructions().take_while(|_| self.options.auxiliary_data) {
            let inst = Inst::new(raw)?;
            match inst.op {
                Op::ExtInstImport if spv::read_string(inst.operands)?.0 == AUXILIARY_DATA.as_bytes() => {
                    set = Some(inst.id)
                }
                Op::String if set.is_some() => {
                    strings.insert(inst.id, String::from_utf8_lossy(&spv::read_string(inst.operands)?.0).into_owned());
                }
                Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                    if set.is_some() && inst.operands.first() == set.as_ref() =>
                {
                    let count = entries.entry(inst.operands.get(2).copied().unwrap_or_default()).or_default();
                    *count += 1;
                    let spent = source.budget.spend_on_attributes(8, *count);
                    spent
                        .and_then(|()| self.attach_entry(inst, &strings))
                        .map_err(|error| source.locate(error, raw))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Instructions that later versions of the set add are passed over.
    fn attach_entry(&self, inst: Inst, strings: &FxHashMap<Id, String>) -> Result<()> {
        let ([_, number, target], operands) = inst.split()?;
        let (symbol, [metadata, attribute]) = match self.entities.peek(target) {
            Entity::Function(function) if !function.name_bytes().starts_with(b"llvm.") => (*function, FUNCTION_DATA),
            Entity::Value(typed) if typed.value.as_global().is_some() => (typed.value, VARIABLE_DATA),
            _ => return Ok(()),
        };
        let context = self.context;
        let text = |index: usize| operands.get(index).and_then(|id| strings.get(id)).map(String::as_str);
        let name = || text(0).filter(|name| !name.is_empty()).ok_or_else(|| needs("a name"));
        if number == metadata && name()? != "dbg" {
            let operand = |id: &Id| match self.entities.peek(*id) {
                Entity::Value(typed) => Some(typed.value.to_metadata()),
                _ => strings.get(id).map(|text| context.md_string(text)),
            };
            let operands = operands[1..].iter().map(operand).collect::<Option<Vec<_>>>();
            symbol.set_metadata(name()?, context.md_node(&operands.ok_or_else(|| needs("strings and constants"))?));
        } else if number == attribute {
            let name = name()?;
            // LLVM prints the name of an attribute without escapes.
            require(!name.contains(['"', '\\']), "an attribute name that LLVM's text can spell")?;
            match (context.function_flag(name), text(1)) {
                // Some producers print attributes such as `memory(read)`, which no call of LLVM's reads back.
                (None, None) if name.contains('(') => {}
                (Some(flag), None) if symbol.as_function().is_some() => symbol.add_attribute(Place::Function, flag),
                (_, value) => symbol.add_symbol_attribute(context.string_attribute(name, value.unwrap_or_default())),
            }
        }
        Ok(())
    }
}
