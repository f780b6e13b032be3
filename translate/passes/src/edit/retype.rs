//! Replaces types throughout a module, in place, with others that instructions treat alike.

use common::{Error, Result};
use llvm::{AddressSpace, Function, Global, Module, Opcode, Place, Type, TypeKind, Value, ValueKind};
use rustc_hash::FxHashMap;

use super::{is_compiler_data, map_constant, replace_variables, set_signature, with_parts};

/// Replaces each type for which `replace` has another, and moves each variable to the address space that `place` gives.
///
/// Where a symbol's address does not have the type that its users now expect, they get a constant `addrspacecast`.
pub fn retype<'c>(
    module: &Module<'c>,
    replace: &dyn Fn(Type<'c>) -> Option<Type<'c>>,
    place: impl Fn(Global<'c>) -> AddressSpace,
) -> Result<()> {
    let mut retyper = Retyper { types: Types { replace, done: FxHashMap::default() }, constants: FxHashMap::default() };
    for function in module.functions().filter(|function| function.intrinsic_name().is_none()) {
        let signature = retyper.types.map(function.signature());
        let changed = signature != function.signature();
        let function = if changed { set_signature(module, function, signature) } else { function };
        retyper.attributes(*function, function.parameters().len());
    }

    let mut variables = Vec::new();
    for old in module.globals().filter(|variable| !is_compiler_data(*variable)).collect::<Vec<_>>() {
        let (ty, space, initializer) = (retyper.types.map(old.value_type()), place(old), old.initializer());
        old.set_value_type(ty);
        let mut new = old;
        if space != old.address_space() {
            new = module.add_global("", ty, space);
            new.take_name(*old);
            new.copy_properties_from(*old);
            new.set_read_only(old.is_read_only());
            retyper.constants.insert(*old, address_as(*new, retyper.types.map(old.ty())));
        }
        variables.push((old, new, initializer));
    }
    for &(_, new, initializer) in &variables {
        if let Some(initializer) = initializer {
            new.set_initializer(retyper.constant(initializer)?);
        }
    }
    for function in module.definitions() {
        retyper.body(function).map_err(|error| error.in_function(function.name()))?;
    }

    let mut successors = Vec::new();
    for (old, new, _) in variables.into_iter().filter(|(old, new, _)| old != new) {
        old.replace_in_metadata(*new);
        successors.push((old, address_as(*new, old.ty())));
    }
    replace_variables(module, &successors)?;
    let is_spare = |function: &Function<'c>| function.intrinsic_name().is_some() && !function.has_uses();
    module.functions().filter(is_spare).for_each(|function| function.erase());
    Ok(())
}

fn address_as<'c>(symbol: Value<'c>, ty: Type<'c>) -> Value<'c> {
    (symbol.ty() != ty).then(|| symbol.const_cast(Opcode::AddrSpaceCast, ty)).flatten().unwrap_or(symbol)
}

struct Types<'a, 'c> {
    replace: &'a dyn Fn(Type<'c>) -> Option<Type<'c>>,
    done: FxHashMap<Type<'c>, Type<'c>>,
}

impl<'c> Types<'_, 'c> {
    /// The layout pass has bounded the depth of this recursion.
    fn map(&mut self, ty: Type<'c>) -> Type<'c> {
        if let Some(mapped) = self.done.get(&ty) {
            return *mapped;
        }
        let mapped = (self.replace)(ty).unwrap_or_else(|| match (ty.kind(), ty.element()) {
            (TypeKind::Array, Some(element)) => self.map(element).array(ty.member_count()),
            (TypeKind::Vector, Some(element)) => ty.with_scalar(self.map(element)),
            (TypeKind::Function, _) => {
                let parameters: Vec<_> = ty.parameters().into_iter().map(|parameter| self.map(parameter)).collect();
                self.map(ty.result()).function(&parameters, ty.is_variadic())
            }
            _ => {
                let fields: Vec<_> = ty.fields().map(|field| self.map(field)).collect();
                match ty.name() {
                    _ if ty.fields().eq(fields.iter().copied()) => ty,
                    None => ty.context().structure(&fields, ty.is_packed()),
                    Some(name) => {
                        let named = ty.context().named_struct(&name);
                        named.set_body(&fields, ty.is_packed());
                        named
                    }
                }
            }
        });
        self.done.insert(ty, mapped);
        mapped
    }
}

struct Retyper<'a, 'c> {
    types: Types<'a, 'c>,
    constants: FxHashMap<Value<'c>, Value<'c>>,
}

impl<'c> Retyper<'_, 'c> {
    fn constant(&mut self, root: Value<'c>) -> Result<Value<'c>> {
        map_constant(root, &mut self.constants, |constant, parts| match constant.kind() {
            ValueKind::Function | ValueKind::Variable => Ok(address_as(constant, self.types.map(constant.ty()))),
            _ => with_parts(constant, parts, |ty| self.types.map(ty)),
        })
    }

    fn attributes(&mut self, owner: Value<'c>, parameters: usize) {
        for place in (0..parameters).map(Place::Parameter) {
            for attribute in owner.attributes(place) {
                if let Some(ty) = attribute.ty().filter(|ty| self.types.map(*ty) != *ty) {
                    owner.add_attribute(place, ty.context().type_attribute(&attribute.name(), self.types.map(ty)));
                }
            }
        }
    }

    fn body(&mut self, function: Function<'c>) -> Result<()> {
        let mut casts = Vec::new();
        for instruction in function.instructions() {
            let is_direct_call = instruction.is(Opcode::Call) && instruction.callee().as_function().is_some();
            let operands = instruction.operands().take(instruction.operand_count() - usize::from(is_direct_call));
            for (index, operand) in operands.enumerate().filter(|(_, operand)| operand.is_constant()) {
                instruction.set_operand(index, self.constant(operand)?);
            }
            instruction.set_type(self.types.map(instruction.ty()));
            match instruction.opcode() {
                Some(Opcode::Alloca) => instruction.set_operand_type(self.types.map(instruction.allocated_type())),
                Some(Opcode::GetElementPtr) => {
                    instruction.set_operand_type(self.types.map(instruction.gep_source_type()));
                }
                Some(Opcode::AddrSpaceCast) => casts.push(instruction),
                Some(Opcode::Call) => self.call(instruction)?,
                _ => {}
            }
        }
        for cast in casts.into_iter().filter(|cast| cast.ty() == cast.operand(0).ty()) {
            cast.replace_and_erase(cast.operand(0));
        }
        Ok(())
    }

    fn call(&mut self, call: Value<'c>) -> Result<()> {
        let signature = self.types.map(call.call_signature());
        let intrinsic = call.called_function().filter(|callee| callee.intrinsic_name().is_some());
        if let Some(old) = intrinsic.filter(|callee| callee.signature() != signature) {
            let new = old.intrinsic_at(signature).ok_or_else(|| {
                Error::unsupported(format!("the intrinsic {} has no form for the target's types", old.name()))
                    .with_help("use a builtin or plain code instead")
            })?;
            call.set_operand(call.operand_count() - 1, *new);
        }
        call.set_operand_type(signature);
        self.attributes(call, call.arguments().len());
        Ok(())
    }
}
