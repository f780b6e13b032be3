//! Gives a module a target's data layout while every size and offset stays, and removes arrays of no elements.

use common::Result;
use llvm::{AddressSpace, Attribute, Builder, Function, Module, Opcode, Place, Type, Value};
use rustc_hash::FxHashMap;

use super::stand_in::StandIns;
use crate::{
    Route, Source,
    edit::{is_compiler_data, map_constant, retype, split_access, with_parts},
};

const SPIR: &str = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";
const SPIR64: &str = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

pub fn adopt_spir_layout(module: &Module<'_>, route: &Route) -> Result<()> {
    change_layout(module, route, spir_layout(route.source))
}

pub fn spir_layout(source: Source) -> &'static str {
    if source.pointer_width == 32 { SPIR } else { SPIR64 }
}

/// The layout's pointers must be as wide as the source has them.
pub fn change_layout(module: &Module<'_>, route: &Route, layout: &'static str) -> Result<()> {
    let width = route.source.pointer_width;
    module.change_layout(layout, |former| {
        // A layout that contradicts the triple about pointers describes no device, so nothing can rely on it.
        let source = if former.pointer_width(AddressSpace::DEFAULT) == width { former } else { module.layout() };
        let mut stand_ins = StandIns::new(source, module.layout(), false);
        variables(module, &mut stand_ins)?;
        for function in module.functions() {
            signature(function, &mut stand_ins)?;
            body(function, &mut stand_ins).map_err(|error| error.in_function(function.name()))?;
        }
        if !stand_ins.saw_empty_array {
            return Ok(());
        }
        // What is left of these arrays is in registers, where an empty struct serves as well.
        let nothing = module.context().structure(&[], false);
        let replace = |ty: Type<'_>| (ty.is_array() && ty.member_count() == 0).then_some(nothing);
        retype(module, &replace, |variable| variable.address_space())
    })
}

fn variables<'c>(module: &Module<'c>, stand_ins: &mut StandIns<'c>) -> Result<()> {
    let (context, source) = (module.context(), stand_ins.source);
    let mut done = FxHashMap::default();
    for variable in module.globals().filter(|variable| !is_compiler_data(*variable)) {
        let ty = variable.value_type();
        let is_needed = stand_ins.is_needed(ty)?;
        if let Some(initializer) = variable.initializer() {
            variable.set_initializer(map_constant(initializer, &mut done, |constant, parts| {
                match source.constant_offset(constant) {
                    Some(bytes) if stand_ins.is_needed(constant.gep_source_type())? => {
                        let bytes = context.int(source.pointer_width(AddressSpace::DEFAULT)).const_signed(bytes);
                        Ok(parts[0].const_gep(context.int(8), &[bytes], constant.gep_flags()))
                    }
                    _ => with_parts(constant, parts, |ty| ty),
                }
            })?);
        }
        if is_needed {
            stand_ins.apply(variable)?;
        } else if variable.alignment() == 0 && ty.is_sized() && source.alignment(ty) > module.layout().alignment(ty) {
            variable.set_alignment(source.alignment(ty));
        }
    }
    Ok(())
}

fn signature<'c>(function: Function<'c>, stand_ins: &mut StandIns<'c>) -> Result<()> {
    stand_ins.is_needed(function.signature().result())?;
    for (index, parameter) in function.parameters().enumerate() {
        stand_ins.is_needed(parameter.ty())?;
        if parameter.ty().is_pointer() {
            let (place, owners) = (Place::Parameter(index), || [function.calls(), vec![*function]].concat());
            typed_attributes(function.attributes(place), place, &owners, stand_ins)?;
        }
    }
    Ok(())
}

/// Gives `byval` and its like their types' stand-ins, on each function or call that has them at this place.
fn typed_attributes<'c>(
    attributes: Vec<Attribute<'c>>,
    place: Place,
    owners: &dyn Fn() -> Vec<Value<'c>>,
    stand_ins: &mut StandIns<'c>,
) -> Result<()> {
    for attribute in attributes {
        let Some(ty) = attribute.ty() else { continue };
        if !stand_ins.is_needed(ty)? {
            continue;
        }
        let (context, name) = (ty.context(), attribute.name());
        let new = context.type_attribute(&name, stand_ins.object_type(ty)?);
        for owner in owners().into_iter().filter(|at| at.has_attribute(place, &name)) {
            owner.add_attribute(place, new);
            if name == "byval" && !owner.has_attribute(place, "align") {
                owner.add_attribute(place, context.attribute("align", stand_ins.source.alignment(ty).into()));
            }
        }
    }
    Ok(())
}

fn body<'c>(function: Function<'c>, stand_ins: &mut StandIns<'c>) -> Result<()> {
    for instruction in function.instructions() {
        match instruction.opcode() {
            Some(Opcode::GetElementPtr) if stand_ins.is_needed(instruction.gep_source_type())? => {
                instruction.replace_and_erase(address(instruction, stand_ins)?);
            }
            Some(Opcode::Alloca) if stand_ins.is_needed(instruction.allocated_type())? => {
                instruction.set_operand_type(stand_ins.object_type(instruction.allocated_type())?);
            }
            Some(Opcode::Load | Opcode::Store)
                if is_split(instruction.accessed_type().expect("it is an access"), stand_ins)? =>
            {
                split_access(instruction, stand_ins.source, &mut |ty| is_split(ty, stand_ins))?;
            }
            // A direct call has followed its callee.
            Some(Opcode::Call) if instruction.called_function().is_none() => {
                is_split(instruction.ty(), stand_ins)?;
                for (index, _) in instruction.arguments().enumerate().filter(|(_, at)| at.ty().is_pointer()) {
                    let place = Place::Parameter(index);
                    typed_attributes(instruction.attributes(place), place, &|| vec![instruction], stand_ins)?;
                }
            }
            // These only have to be seen, for their depth and their empty arrays.
            Some(Opcode::ExtractValue) => _ = stand_ins.is_needed(instruction.operand(0).ty())?,
            Some(Opcode::InsertValue | Opcode::Phi | Opcode::Select | Opcode::Freeze | Opcode::Call) => {
                is_split(instruction.ty(), stand_ins)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_split<'c>(ty: Type<'c>, stand_ins: &mut StandIns<'c>) -> Result<bool> {
    Ok(ty.is_aggregate() && stand_ins.is_needed(ty)?)
}

/// The same address, one index at a time. The flags of a `getelementptr` speak of each such step, so each has them.
fn address<'c>(gep: Value<'c>, stand_ins: &mut StandIns<'c>) -> Result<Value<'c>> {
    let (builder, flags, source) = (Builder::before(gep), gep.gep_flags(), stand_ins.source);
    let (byte, word) = (gep.context().int(8), gep.context().int(source.pointer_width(AddressSpace::DEFAULT)));
    let step = |ty, base, index: Value<'c>| match index.as_u64() {
        Some(0) => base,
        _ => builder.gep(ty, base, &[index], flags),
    };
    let indices: Vec<_> = gep.operands().skip(1).collect();
    let (mut at, mut outer) = (gep.operand(0), gep.gep_source_type().array(1));
    for (position, &index) in indices.iter().enumerate() {
        let field = index.splat_value().and_then(Value::as_u64).unwrap_or(0);
        let member = outer.member(field).unwrap_or(outer);
        if outer.is_struct() {
            at = step(byte, at, index.ty().with_scalar(word).const_int(source.offset(outer, field)));
        } else if !stand_ins.is_needed(member)? {
            return Ok(builder.gep(member, at, &indices[position..], flags));
        } else if source.alloc_size(member) == 0 {
            at = step(byte, at, index.ty().zero());
        } else {
            at = step(byte.array(source.alloc_size(member)), at, index);
        }
        outer = member;
    }
    Ok(at)
}
