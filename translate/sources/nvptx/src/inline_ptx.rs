//! Inline PTX, and the intrinsics that only name an instruction, become what the PTX reader makes of them.

use common::{Features, Result};
use from_ptx::Snippet;
use intrinsics::nvvm::{self, PREFIX, absent, spelling, tiles};
use llvm::{Builder, Function, Module, Nvptx, Opcode, Place, Type, TypeKind, Value};
use passes::{Route, edit::add_helper};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::locate;

pub fn lift_ptx(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    crate::respell_libnvvm_intrinsics(module);
    let keeps_tiles = route.target.has(Features::TILES) && has_only_common_tiles(module);
    let is_spelt = |function: &Function<'_>| {
        let name = function.intrinsic_name().unwrap_or_default();
        let Some(short) = name.strip_prefix(PREFIX).filter(|_| nvvm::find(name).is_none()) else { return false };
        absent::find(short).is_none()
            && spelling::family_of(short).is_some()
            && !(keeps_tiles && name.starts_with(tiles::PREFIX))
    };
    let spelt: FxHashSet<_> = module.functions().filter(is_spelt).collect();
    outline_matrix_operations(module, &spelt);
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

/// Each is hundreds of instructions, and an unrolled loop has thousands of them. So each kind gets one function.
fn outline_matrix_operations<'c>(module: &Module<'c>, spelt: &FxHashSet<Function<'c>>) {
    let is_large = |call: &Value<'c>| match call.callee().as_assembly() {
        Some(assembly) => {
            assembly.text.trim_ascii_start().starts_with(b"mma.") && !assembly.constraints.contains(&b'n')
        }
        None => call.called_function().is_some_and(|callee| spelt.contains(&callee) && callee.name().contains("mma.")),
    };
    let calls = module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Call));
    let mut outlined = FxHashMap::default();
    for call in calls.filter(is_large).collect::<Vec<_>>() {
        let function = *outlined.entry(call.callee()).or_insert_with(|| {
            let function = add_helper(module, "expanded.matrix", call.call_signature());
            function.add_attribute(Place::Function, module.context().attribute("convergent", 0));
            let builder = Builder::at_end(function.append_block());
            let inner =
                builder.call_indirect(call.call_signature(), call.callee(), &function.parameters().collect::<Vec<_>>());
            builder.ret(Some(inner).filter(|result| !result.ty().is_void()));
            function
        });
        call.replace_and_erase(Builder::before(call).call(function, &call.arguments().collect::<Vec<_>>()));
    }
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
