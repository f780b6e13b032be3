//! What a CUDA module may ask for that no other device can supply.

use common::{Error, Result};
use intrinsics::nvvm::{self, Meaning, PREFIX, absent};
use llvm::{Function, Module, Opcode, Value};
use passes::Route;
use rustc_hash::FxHashSet;

use crate::locate;

/// For a declaration that has no row. `name` is without overloaded types.
pub(super) fn refuse_import(function: Function<'_>, name: &str, route: &Route) -> Result<()> {
    let Some(call) = function.calls().pop().filter(|_| !route.target.may_import(name.as_bytes())) else {
        return Ok(());
    };
    let error = match name.strip_prefix(PREFIX).and_then(absent::find) {
        Some(feature) => feature.refusal(name),
        // No other driver has libdevice, so an import of it could never be linked.
        None if name.starts_with("__nv_") => Error::unsupported(format!(
            "libdevice's {name} has no translation of its own"
        ))
        .with_help("link libdevice in: leave out clang's -nocudalib, or pass libdevice.10.bc and --only-kernels"),
        None => return Ok(()),
    };
    Err(locate(error, call))
}

/// Cooperative groups find a grid's workspace through registers, which read as zero here. Its barrier is an atomic
/// update of that workspace, after a trap if there is none. Without those, the registers do no harm.
pub(super) fn refuse_grid_barriers(module: &Module<'_>) -> Result<()> {
    let is_environment = |at: &Function<'_>| {
        at.intrinsic_name().and_then(nvvm::find).is_some_and(|row| row.meaning == Meaning::Environment)
    };
    let reads: Vec<_> =
        module.functions().filter(is_environment).flat_map(Function::calls).filter(|read| read.has_uses()).collect();
    if reads.is_empty() {
        return Ok(());
    }
    let reaching = |is_wanted: &dyn Fn(Value<'_>) -> bool| -> FxHashSet<_> {
        let owners = module.definitions().filter(|function| function.instructions().any(is_wanted));
        analysis::with_callers(owners, |_| true).into_iter().collect()
    };
    let trapping = reaching(&|at| passes::edit::called_intrinsic(at) == Some("llvm.trap"));
    let updating = reaching(&|at| at.is(Opcode::AtomicRmw) && at.sync_scope() != "block");
    let readers = analysis::with_callers(reads.iter().map(|read| read.block().function()), |_| true);
    match readers.into_iter().find(|at| at.is_kernel() && trapping.contains(at) && updating.contains(at)) {
        Some(kernel) => {
            let read = reads.iter().find(|read| read.block().function() == kernel).unwrap_or(&reads[0]);
            Err(locate(absent::GRID_BARRIERS.refusal("a cooperative launch").in_function(kernel.name()), *read))
        }
        None => Ok(()),
    }
}
