//! The attributes of parameters and results.

use common::{Result, Version};
use intrinsics::mangle::base_name;
use llvm::{Function, Opcode, Place, Use, Value};
use spirv::{Decoration, FunctionParameterAttribute};
use spirv_builder::{Id, Operand};

use crate::writer::Writer;

impl<'c> Writer<'_, 'c> {
    /// Decorations of a function, which are also those of its result.
    pub fn describe_result(&mut self, function: Function<'c>, id: Id) -> Result<()> {
        for name in ["zeroext", "signext"].into_iter().filter(|name| function.has_attribute(Place::Result, name)) {
            self.parameter_attribute(id, mapping::PARAMETER_ATTRIBUTES.spirv(name));
        }
        self.symbol_properties(*function, id)?;
        self.register_annotation(function, id);
        self.stated_decorations_of(*function, id)
    }

    pub fn describe_parameter(&mut self, function: Function<'c>, index: usize, operand: Operand) -> Result<()> {
        let Some(parameter) = function.parameter(index) else { return Ok(()) };
        let (id, is_pointer) = (operand.id, self.spirv.pointer(operand.ty).is_some());
        for attribute in function.attributes(Place::Parameter(index)) {
            let number = attribute.int().and_then(|number| u32::try_from(number).ok());
            match (&*attribute.name(), number) {
                _ if parameter.ty().is_pointer() && !is_pointer => {}
                ("captures", _) if !parameter.captures_nothing() => {}
                ("align", Some(bytes)) if is_pointer => self.spirv.decorate_once(id, Decoration::Alignment, &[bytes]),
                ("dereferenceable", Some(bytes)) => {
                    if self.stays_within(parameter, bytes) && self.spirv.features.try_version(Version::V1_1) {
                        self.spirv.decorate_once(id, Decoration::MaxByteOffset, &[bytes]);
                    }
                }
                (name, _) => {
                    let row = mapping::PARAMETER_ATTRIBUTES.0.iter().find(|row| row.0 == name);
                    self.parameter_attribute(id, row.map(|row| row.1));
                }
            }
        }
        self.parameter_properties(function, index, id, is_pointer);
        if !function.has_metadata() {
            return Ok(());
        }
        let qualifiers = function.metadata("kernel_arg_type_qual").and_then(|node| node.operand(index)?.text());
        for qualifier in qualifiers.iter().flat_map(|text| text.split_whitespace()).filter(|_| is_pointer) {
            match qualifier {
                "volatile" => self.spirv.decorate_once(id, Decoration::Volatile, &[]),
                "restrict" => self.parameter_attribute(id, Some(FunctionParameterAttribute::NoAlias)),
                _ => {}
            }
        }
        let stated = function.metadata("spirv.ParameterDecorations").and_then(|node| node.operand(index));
        stated.map_or(Ok(()), |list| self.stated_decorations(list, id))
    }

    fn parameter_attribute(&mut self, id: Id, attribute: Option<FunctionParameterAttribute>) {
        attribute
            .into_iter()
            .for_each(|attribute| self.spirv.decorate_once(id, Decoration::FuncParamAttr, &[attribute as u32]));
    }

    /// `dereferenceable` bounds an object from below, and `MaxByteOffset` bounds the offsets from above. The second
    /// is true only of a parameter that its function accesses within those bytes, and lets go nowhere else.
    fn stays_within(&self, parameter: Value<'c>, bytes: u32) -> bool {
        let has_body = parameter.parent_function().is_some_and(|function| !function.is_declaration());
        let is_direct =
            |at: Use<'c>| at.user.address_index() == Some(at.index) || at.index == 0 && is_atomic_call(at.user);
        let is_access =
            |at: Use<'c>| is_direct(at) || at.user.is(Opcode::AddrSpaceCast) && at.user.uses().all(is_direct);
        let stays = |at: Use<'c>| match self.layout.constant_offset(at.user) {
            Some(offset) => (0..i64::from(bytes)).contains(&offset) && at.user.uses().all(is_access),
            None => is_access(at),
        };
        // Unoptimised code first copies each parameter to a variable.
        let is_copy = |at: Use<'c>| {
            let slot = Some(at.user).filter(|user| user.is(Opcode::Store)).map(|store| store.operand(1));
            slot.filter(|slot| slot.is(Opcode::Alloca)).is_some_and(|slot| {
                slot.users().all(|user| {
                    user == at.user || user.is(Opcode::Load) && user.ty() == parameter.ty() && user.uses().all(stays)
                })
            })
        };
        has_body && parameter.uses().all(|at| stays(at) || is_copy(at))
    }
}

fn is_atomic_call(user: Value<'_>) -> bool {
    let callee = user.is(Opcode::Call).then(|| user.called_function()).flatten();
    callee.is_some_and(|callee| callee.is_declaration() && base_name(&callee.name()).starts_with("__spirv_Atomic"))
}
