//! Calls of `__spirv_*` functions become NVVM's intrinsics, libdevice's functions and plain code.

mod conversions;
mod groups;
mod integers;
mod maths;
mod printf;
mod synchronisation;
mod vectors;
mod warps;
mod work_items;

use common::{Error, Features, Result};
use intrinsics::{
    friendly::{Instruction, Name},
    mangle::base_name,
};
use llvm::{Module, Type, TypeKind, Value};
use passes::{
    Route,
    operations::{Emitter, Helpers, compute, locate},
};

/// Builds the replacement of a call, if the instruction is one of the family's and the types suit it.
///
/// For a call without a result it gives any value.
type Family = for<'c> fn(&Emitter<'_, 'c>, &Name, &[Value<'c>]) -> Option<Value<'c>>;

const FAMILIES: &[Family] = &[
    work_items::lower,
    work_items::clock,
    maths::lower,
    integers::lower,
    conversions::lower,
    vectors::lower,
    synchronisation::lower,
    groups::lower,
    warps::lower,
    printf::lower,
];

/// What CUDA lacks, by a word in the name of an instruction or of a type.
const ABSENT: &[(&[&str], &str, &str)] = &[
    (&["Image", "Sampler"], "OpenCL's images and samplers", "pass a buffer, or use CUDA's texture objects"),
    (&["Pipe", "ReserveId"], "OpenCL's pipes", "pass a buffer, and index it with an atomic counter"),
    (
        &["Enqueue", "Queue", "Event", "NDRange", "GetKernel"],
        "OpenCL's device queues",
        "launch the kernel from the host",
    ),
];

pub(super) fn lower(module: &Module<'_>, route: &Route) -> Result<()> {
    let route = route.without(Features::MATHS_LIBRARY);
    let helpers = Helpers::new(module, &route);
    for declaration in module.functions().filter(|function| function.is_declaration()).collect::<Vec<_>>() {
        let symbol = declaration.name().into_owned();
        let text = base_name(&symbol);
        if !text.starts_with("__spirv_") {
            continue;
        }
        let name = Name::parse(text);
        for call in declaration.calls() {
            let (e, arguments) = (Emitter::replacing(&helpers, call), call.arguments().collect::<Vec<_>>());
            let result = name.as_ref().and_then(|name| FAMILIES.iter().find_map(|lower| lower(&e, name, &arguments)));
            match result {
                Some(_) if call.ty().is_void() => e.finish(None),
                Some(result) if result.ty() == call.ty() => e.finish(Some(result)),
                _ => return Err(locate(refusal(text), call)),
            }
        }
    }
    for function in module.definitions() {
        let mut values = function.parameters().chain(function.instructions());
        if let Some(handle) = values.find(|value| value.ty().kind() == TypeKind::TargetExt) {
            return Err(refusal(&handle.ty().name().unwrap_or_default()).in_function(function.name()).at(handle));
        }
    }
    Ok(())
}

fn refusal(name: &str) -> Error {
    match ABSENT.iter().find(|row| row.0.iter().any(|word| name.contains(word))) {
        Some((_, what, help)) => Error::unsupported(format!("CUDA has nothing like {what}")).with_help(*help),
        None => Error::unsupported(format!("{name} has no translation to PTX with these operands"))
            .with_help("use plain code or another builtin, and constant scopes"),
    }
}

/// Whether the result and then the arguments are as the letters say.
///
/// All `f` are one floating-point type, all `i` one integer type and all `x` one type of either kind; these may be
/// vectors. `n` is any integer, `b` a Boolean, `p` a pointer and `v` void.
fn fits<'c>(shape: &str, result: Type<'c>, arguments: &[Value<'c>]) -> bool {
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
fn by_lane<'c>(
    e: &Emitter<'_, 'c>,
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
fn expanded<'c>(e: &Emitter<'_, 'c>, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
    compute(e, name, arguments[0].ty(), arguments).expect("this expansion needs no library")
}

fn word<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.resize(value, e.context().int(32), false)
}

/// The address of an element in an array of them.
fn element<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, base: Value<'c>, index: Value<'c>) -> Value<'c> {
    e.gep(ty, base, &[e.resize(index, e.context().int(64), false)], llvm::GepFlags::empty())
}

fn core(name: &Name) -> Option<spirv::Op> {
    if let Instruction::Core(op) = name.instruction { Some(op) } else { None }
}

fn library(name: &Name) -> Option<spirv::OpenclStd100Op> {
    if let Instruction::Std(op) = name.instruction { Some(op) } else { None }
}
