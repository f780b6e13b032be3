//! Signatures, calls and their attributes. An illegal value is passed in its stored form.

use common::{Error, Result};
use llvm::{AddressSpace, Attribute, Function, Module, Place, Type, Value, ValueKind};

use super::{
    legality::Types,
    rewriter::{Parts, Rewriter},
};

/// How a parameter or a result is passed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Unchanged,
    Stored,
    /// As a `byval` pointer to a struct, which is how drivers take an aggregate from the host.
    Indirect,
}

impl Passing {
    /// A kernel's arguments come from the host's memory, so they cannot be `i1` either.
    fn of<'c>(types: &Types<'c>, ty: Type<'c>, to_kernel: bool) -> Self {
        if types.is_storable(ty) || types.is_legal(ty) && !to_kernel {
            Self::Unchanged
        } else if to_kernel && types.stored(ty).is_aggregate() {
            Self::Indirect
        } else {
            Self::Stored
        }
    }

    fn passed_type<'c>(self, types: &Types<'c>, ty: Type<'c>) -> Type<'c> {
        match self {
            Self::Unchanged => ty,
            Self::Stored => types.stored(ty),
            Self::Indirect => ty.context().pointer(AddressSpace::DEFAULT),
        }
    }
}

fn legal_signature<'c>(types: &Types<'c>, signature: Type<'c>, is_kernel: bool) -> Result<Type<'c>> {
    let passed = |ty, to_kernel| {
        types.check_splittable(ty)?;
        Ok(Passing::of(types, ty, to_kernel).passed_type(types, ty))
    };
    let parameters = signature.parameters().into_iter().map(|ty| passed(ty, is_kernel)).collect::<Result<Vec<_>>>()?;
    Ok(passed(signature.result(), false)?.function(&parameters, signature.is_variadic()))
}

/// Whether a function's name fixes its types.
fn is_builtin(function: Function<'_>) -> bool {
    function.name_bytes().starts_with(b"llvm.") || analysis::is_builtin(function)
}

/// A nameless function with a legal signature to replace this one, if it needs that.
pub fn redeclare<'c>(module: &Module<'c>, types: &Types<'c>, old: Function<'c>) -> Result<Option<Function<'c>>> {
    // Nothing calls an entry point by now, so only its own parameters are passed the host's way.
    let is_kernel = old.is_kernel() && !old.is_declaration();
    let stays = |ty| types.is_storable(ty) || types.is_legal(ty) && !is_kernel;
    let parameters = old.parameters().map(Value::ty);
    if parameters.clone().all(stays) && types.is_legal(old.signature().result()) || is_builtin(old) {
        return Ok(None);
    }
    let new = module.add_function("", legal_signature(types, old.signature(), is_kernel)?);
    new.copy_properties_from(*old);
    copy_attributes(types, *old, *new, old.signature().result(), parameters, is_kernel);
    Ok(Some(new))
}

/// Copies the attributes of the result and the parameters, less those that do not hold for a stored form.
fn copy_attributes<'c>(
    types: &Types<'c>,
    old: Value<'c>,
    new: Value<'c>,
    result: Type<'c>,
    parameters: impl Iterator<Item = Type<'c>>,
    is_kernel: bool,
) {
    let context = old.context();
    let parameters = parameters.enumerate().map(|(index, ty)| (Place::Parameter(index), ty, is_kernel));
    for (place, ty, to_kernel) in parameters.chain([(Place::Result, result, false)]) {
        let passing = Passing::of(types, ty, to_kernel);
        let holds = |attribute: &Attribute<'c>| {
            passing == Passing::Unchanged
                || attribute.text().is_some()
                || attribute.name() == "zeroext" && types.stored(ty).is_int()
        };
        old.attributes(place).into_iter().filter(holds).for_each(|attribute| new.add_attribute(place, attribute));
        if passing == Passing::Indirect {
            let stored = types.stored(ty);
            let pointee = if stored.is_struct() { stored } else { context.structure(&[stored], false) };
            new.add_attribute(place, context.type_attribute("byval", pointee));
            new.remove_attribute(Place::Function, "memory");
            new.add_attribute(place, context.attribute("align", types.layout.alignment(stored).into()));
        }
    }
}

/// The attributes such as `byval` that name an illegal type, on a function or a call with these parameters.
fn illegal_pointees<'c>(
    types: &Types<'c>,
    owner: Value<'c>,
    parameters: impl Iterator<Item = Value<'c>>,
) -> Vec<(Place, Attribute<'c>, Type<'c>)> {
    let pointers = parameters.enumerate().filter(|(_, parameter)| parameter.ty().is_pointer());
    let typed = |place| owner.attributes(place).into_iter().filter_map(move |found| Some((place, found, found.ty()?)));
    pointers.flat_map(|(index, _)| typed(Place::Parameter(index))).filter(|(.., ty)| !types.is_storable(*ty)).collect()
}

/// Whether there was any to rewrite.
fn rewrite_pointees<'c>(
    types: &Types<'c>,
    owner: Value<'c>,
    parameters: impl Iterator<Item = Value<'c>>,
) -> Result<bool> {
    let (context, pointees) = (owner.context(), illegal_pointees(types, owner, parameters));
    for &(place, attribute, ty) in &pointees {
        types.check_fixed(ty)?;
        let (name, stored, alignment) = (attribute.name(), types.stored(ty), types.layout.alignment(ty));
        owner.add_attribute(place, context.type_attribute(&name, stored));
        if name == "byval" && alignment != types.layout.alignment(stored) && !owner.has_attribute(place, "align") {
            owner.add_attribute(place, context.attribute("align", alignment.into()));
        }
    }
    Ok(!pointees.is_empty())
}

/// Puts stored types in the attributes of a function and of its direct calls.
pub fn rewrite_pointee_attributes<'c>(types: &Types<'c>, function: Function<'c>) -> Result<()> {
    if rewrite_pointees(types, *function, function.parameters())? {
        for call in function.calls() {
            rewrite_pointees(types, call, call.arguments())?;
        }
    }
    Ok(())
}

/// Whether a call whose values all have legal types can stay.
pub fn accepts_call<'c>(types: &Types<'c>, call: Value<'c>) -> bool {
    call.callee().as_function().is_some() || illegal_pointees(types, call, call.arguments()).is_empty()
}

impl<'c> Rewriter<'_, 'c> {
    pub fn receive_parameters(&self, old: Function<'c>, new: Function<'c>) {
        for (parameter, passed) in old.parameters().zip(new.parameters()) {
            let (ty, stored) = (parameter.ty(), self.types.stored(parameter.ty()));
            passed.take_name(parameter);
            let parts = match Passing::of(self.types, ty, old.is_kernel()) {
                Passing::Unchanged => [passed].into(),
                Passing::Stored => self.decode(ty, passed),
                Passing::Indirect => {
                    self.decode(ty, self.builder.load(stored, passed, self.types.layout.alignment(stored)))
                }
            };
            self.define(parameter, parts);
        }
    }

    pub fn call(&self, call: Value<'c>) -> Result<Parts<'c>> {
        let callee = call.callee().as_function();
        if call.callee().kind() == ValueKind::InlineAsm {
            return Err(Error::unsupported(format!(
                "inline assembly has an operand of a type that {} lacks",
                self.types.name
            )));
        }
        if callee.is_some_and(is_builtin) {
            return Err(self.indivisible(call));
        }
        let signature = legal_signature(self.types, call.call_signature(), false)?;
        let pass = |value: Value<'c>| if self.types.is_legal(value.ty()) { Ok(value) } else { self.encoded(value) };
        let arguments = call.arguments().map(pass).collect::<Result<Vec<_>>>()?;
        let new = self.builder.call_indirect(signature, call.callee(), &arguments);
        new.set_calling_convention(call.calling_convention());
        new.copy_metadata_from(call);
        call.attributes(Place::Function)
            .into_iter()
            .for_each(|attribute| new.add_attribute(Place::Function, attribute));
        copy_attributes(self.types, call, new, call.ty(), call.arguments().map(Value::ty), false);
        rewrite_pointees(self.types, new, new.arguments())?;
        if new.ty() == call.ty() {
            new.add_fast_math(call.fast_math());
            return Ok([new].into());
        }
        ["range", "fpmath"].into_iter().for_each(|kind| new.set_metadata(kind, None));
        Ok(self.decode(call.ty(), new))
    }
}
