//! Intrinsics, library calls and the instructions that a target lacks. docs/intrinsics.md is the manual.
//!
//! An expansion may use plain instructions on any type, since the passes on types come later. The calls that it leaves
//! have legal types only.

mod atomic_builtins;
mod atomics;
mod bfloat;
mod bits;
mod builtins;
mod constrained;
mod conversions;
mod emitter;
mod floats;
mod freeze;
mod hints;
mod instructions;
mod integers;
mod library;
mod masked;
mod maths;
mod matrices;
mod memory;
mod predicated;
mod refused;
mod table;
mod updates;
mod vectors;

pub use atomic_builtins::lower_atomic_builtins;
pub use builtins::mangled;
use common::{Error, ErrorKind, Features, Result};
pub use instructions::lower_instructions;
pub use library::lower_library_calls;
use llvm::{Function, Module, Type, TypeKind, Value};
use table::Rule;
pub use table::intrinsic_table;

pub use self::{
    atomics::{apply as atomic_result, is_private},
    conversions::{Neighbours, clamp_to_int},
    emitter::{Emitter, Helpers, width},
    freeze::{remove_all as remove_freezes, remove_all_but_loads as remove_freezes_but_loads},
    instructions::lower_all_but_freeze,
    integers::{Sign, add_checked, pair, pick, saturate, sub_checked},
    table::compute,
    updates::{accessed_values, outcome, update_name, updated},
};
use crate::Route;

/// Replaces the calls of intrinsics that the writer does not know.
pub fn lower_intrinsics(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.target.has(Features::CARRIES) {
        expand_carries(module, route)?;
    }
    lower_chosen(module, route, |_, declaration| !is_bounded(declaration))
}

/// Replaces those that take pointers in address space 0 only, before a flat module's pointers move to other spaces.
pub fn lower_flat_intrinsics(module: &Module<'_>, route: &Route) -> Result<()> {
    const PREFIXES: &[&str] = &[
        "invariant.",
        "load.relative",
        "loop.dependence.",
        "masked.compressstore",
        "masked.expandload",
        "matrix.column.major.",
        "preserve.static.offset",
        "returnaddress",
    ];
    lower_chosen(module, route, |name, _| PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}

/// `is_chosen` gets the name after `llvm.`, and the declaration.
pub fn lower_chosen<'c>(
    module: &Module<'c>,
    route: &Route,
    is_chosen: impl Fn(&str, Function<'c>) -> bool,
) -> Result<()> {
    let helpers = Helpers::new(module, route);
    let declarations: Vec<_> = module.functions().filter(|it| it.name_bytes().starts_with(b"llvm.")).collect();
    for declaration in declarations {
        let name = declaration.intrinsic_name().and_then(|name| name.strip_prefix("llvm.")).unwrap_or_default();
        if !is_chosen(name, declaration) {
            continue;
        }
        match table::find(name) {
            Rule::Native | Rule::ForPass(_) => {}
            rule @ Rule::NativeWith(feature, is_native, _) if route.target.has(feature) => {
                for call in declaration.calls().into_iter().filter(|call| !is_native(*call)) {
                    lower_call(&helpers, rule, call).map_err(|error| locate(error, call))?;
                }
            }
            Rule::Refused(_) if route.target.may_import(declaration.name_bytes()) => {}
            rule => {
                for call in declaration.calls() {
                    lower_call(&helpers, rule, call).map_err(|error| locate(error, call))?;
                }
            }
        }
        if !declaration.has_uses() {
            declaration.erase();
        }
    }
    Ok(())
}

/// Writes carries and borrows as comparisons, for consumers that lack `OpIAddCarry` and `OpISubBorrow`.
pub fn expand_carries(module: &Module<'_>, route: &Route) -> Result<()> {
    let helpers = Helpers::new(module, route);
    for declaration in module.functions() {
        let Some(name @ ("llvm.uadd.with.overflow" | "llvm.usub.with.overflow")) = declaration.intrinsic_name() else {
            continue;
        };
        let Rule::NativeIf(_, expansion) = table::find(name.trim_start_matches("llvm.")) else { continue };
        for call in declaration.calls() {
            lower_call(&helpers, *expansion, call).map_err(|error| locate(error, call))?;
        }
    }
    Ok(())
}

/// DPC++'s operations with a bound on their error are the writer's to translate or refuse.
fn is_bounded(declaration: Function<'_>) -> bool {
    declaration.name_bytes().starts_with(b"llvm.fpbuiltin.")
}

fn lower_call<'c>(helpers: &Helpers<'_, 'c>, rule: Rule, call: Value<'c>) -> Result<()> {
    if matches!(rule, Rule::NativeIf(is_native, _) if is_native(call)) {
        return Ok(());
    }
    helpers.growth.admit_replacement()?;
    if !rule.is_hint() {
        call.arguments().chain([call]).try_for_each(|value| require_expandable(value.ty()))?;
    }
    // An expansion may use an argument twice, and `undef` could then be two values.
    let defined = |value: Value<'c>| if value.is_undefined() && is_number(value) { value.ty().zero() } else { value };
    let arguments: Vec<_> = call.current_arguments().map(defined).collect();
    let emitter = Emitter::replacing(helpers, call);
    emitter.finish(rule.apply(&emitter, call.ty(), &arguments)?);
    Ok(())
}

fn is_number(value: Value<'_>) -> bool {
    value.ty().scalar().width().is_some()
}

/// An expansion grows with the bits of its operands, and some double their width.
fn require_expandable(ty: Type<'_>) -> Result<()> {
    const MOST_BITS: u64 = 1 << 18;
    if u64::from(ty.lanes().unwrap_or(1)) * u64::from(ty.scalar().width().unwrap_or(64)) > MOST_BITS {
        return Err(Error::new(ErrorKind::Limit, format!("{ty} has more than the limit of {MOST_BITS} bits"))
            .with_help("keep the data in memory, and work on it in a loop"));
    }
    require_known_type(ty)
}

/// Refuses the types for which no expansion exists.
fn require_known_type(ty: Type<'_>) -> Result<()> {
    match ty.scalar().kind() {
        TypeKind::Fp128 | TypeKind::X86Fp80 | TypeKind::PpcFp128 => {
            Err(Error::unsupported(format!("a device has no arithmetic on {}", ty.scalar()))
                .with_help("use double, or a software floating-point library"))
        }
        TypeKind::ScalableVector => {
            Err(Error::unsupported("a device has no scalable vectors").with_help("use vectors of a fixed length"))
        }
        _ => Ok(()),
    }
}

pub fn locate(error: Error, instruction: Value<'_>) -> Error {
    error.in_function(instruction.block().function().name()).at(instruction)
}
