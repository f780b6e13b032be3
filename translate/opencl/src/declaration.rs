//! A declared function, with its types as OpenCL C would have them.

use common::{Description, Features, TargetEnv};
use intrinsics::{
    mangle::{Type as CType, demangle},
    opaque::Opaque,
};
use llvm::{AddressSpace, Function, Module, Opcode, Place, Type, TypeKind};

use crate::{Rewrite, call::Call};

/// The spelling that calls are given.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'m> {
    Spirv(&'m Description),
    OpenCl(TargetEnv),
}

/// A function without a body, which may be a builtin.
///
/// The shapes of its types come from LLVM, so whatever a family checks here holds for each argument. The mangled
/// name only adds what LLVM lacks: signs and pointees.
pub(crate) struct Declaration<'m, 'c> {
    pub module: &'m Module<'c>,
    goal: Goal<'m>,
    pub function: Function<'c>,
    pub is_mangled: bool,
    /// The type that an `sret` first parameter points to. That parameter is not among `parameters`.
    pub sret: Option<Type<'c>>,
    pub parameters: Vec<CType>,
    /// An integer result is always signed, since manglings leave it out.
    pub result: CType,
}

/// Stands for a type that no builtin has.
fn foreign() -> CType {
    CType::Named("foreign".into())
}

/// A type with signed integers, pointers to `char`, and opaque types as [`Opaque::friendly_type`] has them.
pub(crate) fn describe(ty: Type<'_>) -> CType {
    match (ty.kind(), ty.element()) {
        (TypeKind::Vector, Some(element)) if ty.lanes() > Some(1) && !element.is_pointer() => {
            CType::vector(describe_scalar(element), ty.member_count() as u32)
        }
        (TypeKind::Array, Some(element)) if element.is_int() => {
            u32::try_from(ty.member_count()).map_or(foreign(), |n| CType::Array(n, describe_scalar(element).into()))
        }
        (TypeKind::TargetExt, _) => opaque(ty).map_or(foreign(), |opaque| opaque.friendly_type()),
        _ => describe_scalar(ty),
    }
}

fn describe_scalar(ty: Type<'_>) -> CType {
    match (ty.kind(), ty.int_width(), ty.address_space()) {
        (_, Some(1), _) => CType::Bool,
        (_, Some(bits), _) => CType::int(bits),
        (TypeKind::Pointer, _, Some(address_space)) => c_pointer(CType::int(8), address_space),
        (TypeKind::Void, ..) => CType::Void,
        (TypeKind::Half, ..) => CType::Half,
        (TypeKind::BFloat, ..) => CType::BFloat,
        (TypeKind::Float, ..) => CType::Float,
        (TypeKind::Double, ..) => CType::Double,
        _ => foreign(),
    }
}

fn opaque(ty: Type<'_>) -> Option<Opaque> {
    let (types, literals) = ty.target_parameters()?;
    Some(Opaque { element: types.first().copied().map(describe_scalar), literals, ..Opaque::parse(&ty.name()?)? })
}

fn describe_parameter(ty: Type<'_>, mangled: &CType) -> CType {
    match (mangled.addressed(), ty.address_space()) {
        _ if ty.kind() == TypeKind::TargetExt => describe(ty),
        (Some(pointee), Some(address_space)) => {
            let pointee = Opaque::of_parameter(pointee).map_or(pointee.clone(), |opaque| opaque.friendly_type());
            c_pointer(pointee, address_space)
        }
        // A struct that is passed by address or in a register. Enumerations are taken as they are.
        _ if matches!(mangled, CType::Named(name) if !name.starts_with("memory_")) => foreign(),
        _ => describe(ty).with_unsigned(mangled.is_unsigned()),
    }
}

/// Whether the type is an integer other than `bool`.
pub(crate) fn is_int(ty: &CType) -> bool {
    matches!(ty, CType::Int { .. })
}

/// Whether the type is a floating-point number or a vector of them.
pub(crate) fn is_float(ty: &CType) -> bool {
    is_number(ty) && !is_int(ty.innermost())
}

/// Whether the type is an integer, a floating-point number, or a vector of either.
pub(crate) fn is_number(ty: &CType) -> bool {
    let element = if let CType::Vector(_, element) = ty { element } else { ty };
    matches!(element, CType::Int { .. } | CType::Half | CType::BFloat | CType::Float | CType::Double)
}

impl<'m, 'c> Declaration<'m, 'c> {
    /// `None` if the mangled name of an OpenCL C function disagrees with its type.
    pub fn new(module: &'m Module<'c>, goal: Goal<'m>, function: Function<'c>) -> Option<Self> {
        let signature = function.signature();
        let sret = function.attribute(Place::Parameter(0), "sret").and_then(|attribute| attribute.ty());
        let types = signature.parameters();
        let types = &types[usize::from(sret.is_some())..];
        let symbol = function.name();
        let mangled = demangle(&symbol)
            .map(|mangled| mangled.parameters)
            .filter(|mangled| mangled.len() == types.len() + usize::from(mangled.last() == Some(&CType::Varargs)));
        let parameters = match &mangled {
            Some(mangled) => types.iter().zip(mangled).map(|(ty, mangled)| describe_parameter(*ty, mangled)).collect(),
            None if symbol.starts_with("_Z") && !symbol.contains("__spirv_") => return None,
            None => types.iter().copied().map(describe).collect(),
        };
        let result = if sret.is_some() { foreign() } else { describe(signature.result()) };
        Some(Self { module, goal, function, is_mangled: mangled.is_some(), sret, parameters, result })
    }

    pub fn result_type(&self) -> Type<'c> {
        self.function.signature().result()
    }

    pub fn size_type(&self) -> Type<'c> {
        self.module.context().int(self.size_bits())
    }

    pub fn size_bits(&self) -> u32 {
        self.module.layout().pointer_width(AddressSpace::DEFAULT)
    }

    /// Whether OpenCL C 2.0's names are wanted, not those of 1.2.
    pub fn targets_2_0(&self) -> bool {
        matches!(self.goal, Goal::OpenCl(TargetEnv::OpenCl20))
    }

    /// Whether a `__spirv_*` call may use this feature.
    pub fn may_use(&self, feature: Features) -> bool {
        matches!(self.goal, Goal::Spirv(target) if target.has(feature))
    }

    /// Rewrites each call, and erases the declaration unless something still uses it.
    pub fn rewrite_calls(&self, rewrite: &Rewrite<'c>) {
        for old in self.function.calls() {
            let Some(new) = rewrite(&Call::new(self, old)) else { continue };
            let is_fresh_call =
                new.is(Opcode::Call) && old.previous() == Some(new) && !old.operands().any(|at| at == new);
            if is_fresh_call && new.ty() == old.ty() {
                new.copy_metadata_from(old);
                new.copy_flags_from(old);
                for promise in ["range", "nofpclass", "noundef"].map(|name| old.attribute(Place::Result, name)) {
                    promise.into_iter().for_each(|promise| new.add_attribute(Place::Result, promise));
                }
            }
            // In unreachable code a call can be its own argument, and so its own result.
            if old.ty().is_void() || new == old { old.erase() } else { old.replace_and_erase(new) }
        }
        if !self.function.has_uses() {
            self.function.erase();
        }
    }
}

/// A pointer as a mangled name describes it.
pub(crate) fn c_pointer(pointee: CType, space: AddressSpace) -> CType {
    CType::pointer(pointee, space.number())
}
