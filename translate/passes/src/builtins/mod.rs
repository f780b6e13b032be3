//! Calls of `__spirv_*` functions become plain code, for a target that has no OpenCL driver behind it.
//!
//! The few operations that plain code cannot supply come from the target's [`Device`]. A sub-group is a warp of 32.

mod conversions;
mod device;
pub(crate) mod groups;
mod integers;
mod maths;
mod synchronisation;
mod vectors;
mod warps;
pub(crate) mod work_items;

use common::{Error, Features, Result};
use intrinsics::{
    friendly::{Instruction, Name},
    mangle::base_name,
};
use llvm::{Function, Module, Type, TypeKind, Value};

pub use self::{
    device::{Device, Site, lane_mask},
    maths::{resized, widened},
    synchronisation::execution_scope,
    work_items::read_axes,
};
use crate::{
    Route,
    operations::{Emitter, Helpers, compute, locate},
};

/// Builds the replacement of a call, if the instruction is one of the family's and the types suit it.
///
/// For a call without a result it gives any value.
pub type Family = for<'c> fn(&Site<'_, 'c>, &Name, &[Value<'c>]) -> Option<Value<'c>>;

const FAMILIES: &[Family] = &[
    work_items::lower,
    maths::lower,
    integers::lower,
    conversions::lower,
    vectors::lower,
    synchronisation::lower,
    groups::lower,
    warps::lower,
];

/// What a target does with builtins, beyond the shared expansions.
pub struct Lowering<'a> {
    pub device: &'a dyn Device,
    /// The target's own, which are tried first.
    pub families: &'a [Family],
    /// The calls that stay, for a later pass or the emitter.
    pub keeps: fn(&Name, Value<'_>) -> bool,
    /// The error for the instruction or the type of this name.
    pub refusal: fn(&str) -> Error,
}

/// What only OpenCL has.
#[derive(Clone, Copy)]
pub enum Absent {
    Images,
    Pipes,
    Queues,
}

impl Absent {
    /// By a word in the name of an instruction or of a type.
    pub fn named(name: &str) -> Option<Self> {
        const WORDS: &[(Absent, &[&str])] = &[
            (Absent::Images, &["Image", "Sampler"]),
            (Absent::Pipes, &["Pipe", "ReserveId"]),
            (Absent::Queues, &["Enqueue", "Queue", "Event", "NDRange", "GetKernel"]),
        ];
        WORDS.iter().find(|row| row.1.iter().any(|word| name.contains(word))).map(|row| row.0)
    }
}

/// The instruction that a declaration stands for.
pub fn name_of(function: Function<'_>) -> Option<Name> {
    function.is_declaration().then(|| Name::parse(base_name(&function.name())))?
}

pub fn lower(module: &Module<'_>, route: &Route, lowering: &Lowering<'_>) -> Result<()> {
    let route = route.without(Features::MATHS_LIBRARY);
    let helpers = Helpers::new(module, &route);
    // What an expansion calls is left alone, so all calls are listed first.
    let builtins = module.functions().filter(|function| analysis::is_builtin(*function));
    for (declaration, calls) in builtins.map(|builtin| (builtin, builtin.calls())).collect::<Vec<_>>() {
        let name = name_of(declaration);
        for call in calls.into_iter().filter(|call| !name.as_ref().is_some_and(|name| (lowering.keeps)(name, *call))) {
            let (emitter, arguments) = (Emitter::replacing(&helpers, call), call.arguments().collect::<Vec<_>>());
            let e = Site::new(&emitter, lowering.device);
            let mut families = lowering.families.iter().chain(FAMILIES);
            match name.as_ref().and_then(|name| families.find_map(|lower| lower(&e, name, &arguments))) {
                Some(_) if call.ty().is_void() => e.finish(None),
                Some(result) if result.ty() == call.ty() => e.finish(Some(result)),
                _ => return Err(locate((lowering.refusal)(base_name(&declaration.name())), call)),
            }
        }
    }
    for function in module.definitions() {
        let mut values = function.parameters().chain(function.instructions());
        if let Some(handle) = values.find(|value| value.ty().kind() == TypeKind::TargetExt) {
            let error = (lowering.refusal)(&handle.ty().name().unwrap_or_default());
            return Err(error.in_function(function.name()).at(handle));
        }
    }
    Ok(())
}

/// Whether the result and then the arguments are as the letters say.
///
/// All `f` are one floating-point type, all `i` one integer type and all `x` one type of either kind; these may be
/// vectors. `n` is any integer, `b` a Boolean, `p` a pointer and `v` void.
pub fn fits<'c>(shape: &str, result: Type<'c>, arguments: &[Value<'c>]) -> bool {
    let types: Vec<_> = [result].into_iter().chain(arguments.iter().map(|argument| argument.ty())).collect();
    let is_first = |letter, ty| shape.find(letter).is_some_and(|first| types[first] == ty);
    let is_float = |ty: Type<'c>| matches!(ty.scalar().kind(), TypeKind::Half | TypeKind::Float | TypeKind::Double);
    let is_int = |ty: Type<'c>| matches!(ty.scalar().int_width(), Some(1 | 8 | 16 | 32 | 64));
    types.len() == shape.len()
        && shape.chars().zip(&types).all(|(letter, &ty)| match letter {
            'f' => is_float(ty) && is_first(letter, ty),
            'i' => is_int(ty) && is_first(letter, ty),
            'x' => (is_int(ty) || is_float(ty)) && is_first(letter, ty),
            'n' => ty.is_int(),
            'b' => ty.is_bool(),
            'p' => ty.is_pointer(),
            _ => ty.is_void(),
        })
}

/// Computes a value lane by lane from scalars of this shape. `compute` also gets the lane's number.
pub fn by_lane<'c>(
    e: &Site<'_, 'c>,
    shape: &str,
    arguments: &[Value<'c>],
    compute: impl Fn(Type<'c>, &[Value<'c>], u32) -> Option<Value<'c>>,
) -> Option<Value<'c>> {
    let ty = e.site().ty();
    arguments.iter().all(|at| !at.ty().is_vector() || at.ty().lanes() == ty.lanes()).then_some(())?;
    let in_lane = |lane| {
        let scalars: Vec<_> =
            arguments.iter().map(|at| if at.ty().is_vector() { e.extract(*at, lane) } else { *at }).collect();
        fits(shape, ty.scalar(), &scalars).then_some(())?;
        compute(ty.scalar(), &scalars, lane).filter(|result| result.ty() == ty.scalar())
    };
    match ty.lanes() {
        Some(lanes) => Some(e.composite(ty, &(0..lanes).map(in_lane).collect::<Option<Vec<_>>>()?)),
        None => in_lane(0),
    }
}

/// The shared expansion of an intrinsic whose result has its first argument's type.
fn expanded<'c>(e: &Site<'_, 'c>, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
    compute(e, name, arguments[0].ty(), arguments).expect("this expansion needs no library")
}

fn word<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.resize(value, e.context().int(32), false)
}

/// The address of an element in an array of them.
fn element<'c>(e: &Site<'_, 'c>, ty: Type<'c>, base: Value<'c>, index: Value<'c>) -> Value<'c> {
    e.gep(ty, base, &[e.resize(index, e.context().int(64), false)], llvm::GepFlags::empty())
}

pub fn core(name: &Name) -> Option<spirv::Op> {
    if let Instruction::Core(op) = name.instruction { Some(op) } else { None }
}

pub fn library(name: &Name) -> Option<spirv::OpenclStd100Op> {
    if let Instruction::Std(op) = name.instruction { Some(op) } else { None }
}
