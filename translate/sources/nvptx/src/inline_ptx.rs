//! Inline PTX, and the intrinsics that only name an instruction, become what the PTX reader makes of them.

use common::{Error, Features, Result};
use from_ptx::Snippet;
use intrinsics::nvvm::{self, PREFIX, absent, spelling, tiles};
use llvm::{Function, Module, Nvptx, Opcode, Type, TypeKind, Value};
use passes::Route;
use rustc_hash::FxHashSet;

use crate::outlining::outline_matrix_operations;

pub fn lift_ptx<'c>(module: &Module<'c>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    crate::respell_libnvvm_intrinsics(module);
    let keeps_tiles = route.target.has(Features::TILES) && has_only_common_tiles(module);
    let spelt: FxHashSet<_> = module.functions().filter(|function| is_spelt(*function, keeps_tiles)).collect();
    let first_calls = outline_matrix_operations(module, &spelt);
    let locate = |error: Error, call: Value<'c>| match first_calls.get(&call.block().function()) {
        Some(outer) => crate::locate(error.at(call), *outer),
        None => crate::locate(error, call),
    };
    for function in module.definitions().collect::<Vec<_>>() {
        let mut snippets = Vec::new();
        for call in function.instructions().filter(|at| at.is(Opcode::Call)) {
            if let Some(assembly) = call.callee().as_assembly() {
                snippets.push(Snippet::of_assembly(call, assembly).map_err(|error| locate(error, call))?);
            } else if let Some(name) =
                call.called_function().filter(|it| spelt.contains(it)).and_then(Function::intrinsic_name)
            {
                let text = spelling::spell(&describe_call(&name[PREFIX.len()..], call));
                snippets.extend(text.map(|text| Snippet::of_call(module, call, text)));
            }
        }
        if !snippets.is_empty() {
            from_ptx::lift(module, function, &snippets, locate)?;
        }
    }
    spelt.into_iter().filter(|function| !function.has_uses()).for_each(|function| function.erase());
    Ok(())
}

/// Whether it is an intrinsic that only names an instruction.
fn is_spelt(function: Function<'_>, keeps_tiles: bool) -> bool {
    let name = function.intrinsic_name().unwrap_or_default();
    let Some(short) = name.strip_prefix(PREFIX).filter(|_| nvvm::find(name).is_none()) else { return false };
    absent::find(short).is_none()
        && spelling::family_of(short).is_some()
        && !(keeps_tiles && name.starts_with(tiles::PREFIX))
}

/// A fragment may go from any `wmma` to any other, so the device's own serve only if they serve for all.
fn has_only_common_tiles(module: &Module<'_>) -> bool {
    let is_other = |name: &str| name.starts_with(tiles::PREFIX) && tiles::Operation::named(name).is_none();
    let has_wmma = |call: Value<'_>| {
        let assembly = call.is(Opcode::Call).then(|| call.callee().as_assembly()).flatten();
        assembly.is_some_and(|assembly| String::from_utf8_lossy(assembly.text).contains("wmma."))
    };
    !module.functions().filter_map(Function::intrinsic_name).any(is_other)
        && !module.definitions().flat_map(Function::instructions).any(has_wmma)
}

/// `name` is the intrinsic's, after `llvm.nvvm.`.
pub fn describe_call<'a>(name: &'a str, call: Value<'_>) -> spelling::Call<'a> {
    let space = |argument: Value<'_>| {
        Some(match argument.ty().address_space()? {
            Nvptx::GLOBAL => ".global",
            Nvptx::SHARED => ".shared",
            _ => "",
        })
    };
    let results = from_ptx::results(call);
    spelling::Call {
        name,
        results: results.len(),
        arguments: call.arguments().map(space).collect(),
        ty: results.first().map(|ty| ptx_type(*ty)).unwrap_or_default(),
        flag: call.arguments().next_back().is_some_and(|last| last.ty().is_bool() && last.as_u64() == Some(1)),
    }
}

fn ptx_type(ty: Type<'_>) -> String {
    let class = match ty.scalar().kind() {
        TypeKind::BFloat => "bf",
        _ if ty.scalar().is_float() => "f",
        _ => "b",
    };
    let lanes = ty.lanes().map(|lanes| format!("x{lanes}")).unwrap_or_default();
    format!("{class}{}{lanes}", ty.scalar().width().unwrap_or(64))
}
