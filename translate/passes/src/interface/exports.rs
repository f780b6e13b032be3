//! Keeps only the kernels and exports that the user wants.

use common::{Error, ErrorKind, Keep, Result};
use llvm::{CallingConvention, Function, Linkage, Module, Opcode, Value};
use rustc_hash::FxHashSet;
use spirv::ExecutionMode::{Finalizer, Initializer};

use super::kernels_with_mode;
use crate::{edit::is_compiler_data, input::drop_unused};

/// How many of a module's kernels an error names.
const MOST_LISTED: usize = 20;

/// In either convention, since no pass has run yet.
fn is_kernel(symbol: Value<'_>) -> bool {
    symbol.as_function().is_some_and(Function::is_spir_or_ptx_kernel)
}

/// Whether it is a variable that the host may read or write. clang exports a `static` one if the host names it.
pub fn is_the_hosts(symbol: Value<'_>) -> bool {
    symbol.as_global().is_some_and(|variable| {
        variable.is_externally_initialized() && !variable.is_declaration() && !variable.linkage().is_local()
    })
}

pub fn keep_only(module: &Module<'_>, keep: &Keep) -> Result<()> {
    if *keep == Keep::All {
        return Ok(());
    }
    let variables = module.globals().filter(|variable| !is_compiler_data(*variable)).map(|variable| *variable);
    let symbols =
        module.functions().map(|function| *function).chain(variables).filter(|symbol| !symbol.is_declaration());
    let symbols: Vec<_> = symbols.chain(module.aliases()).collect();
    let mut wanted: FxHashSet<_> = match keep {
        Keep::Named(names) => names.iter().map(|name| find(&symbols, name)).collect::<Result<_>>()?,
        _ => symbols.iter().copied().filter(|symbol| is_kernel(*symbol) || is_the_hosts(*symbol)).collect(),
    };
    if !wanted.iter().any(|symbol| is_kernel(*symbol)) && *keep == Keep::Kernels {
        return Err(Error::new(ErrorKind::InvalidOption, "there is no kernel to keep")
            .with_help("name the functions that you want"));
    }
    wanted.extend(
        [Initializer, Finalizer].into_iter().flat_map(|mode| kernels_with_mode(module, mode)).map(|kernel| *kernel),
    );
    // These lists keep symbols from an optimiser, and the user has now said which are needed.
    ["llvm.used", "llvm.compiler.used"]
        .into_iter()
        .filter_map(|name| module.global(name))
        .for_each(|list| list.erase());

    let mut hosts = FxHashSet::default();
    for &symbol in symbols.iter().filter(|symbol| !wanted.contains(symbol)) {
        hosts.extend(is_the_hosts(symbol).then(|| symbol.name_bytes().to_vec()));
        symbol.set_linkage(Linkage::Internal);
        if let Some(kernel) = symbol.as_function().filter(|_| is_kernel(symbol)) {
            demote(kernel);
        }
    }
    for symbol in
        wanted.into_iter().filter(|symbol| matches!(symbol.linkage(), Linkage::LinkOnceAny | Linkage::LinkOnceOdr))
    {
        symbol.set_linkage(Linkage::WeakOdr);
    }
    drop_unused(module);
    module.functions().filter(|function| function.is_declaration() && !function.has_uses()).for_each(|it| it.erase());
    hosts
        .into_iter()
        .filter_map(|name| module.global(name))
        .for_each(|variable| variable.set_linkage(Linkage::External));
    Ok(())
}

/// A kernel that another calls stays, as a plain function.
fn demote(kernel: Function<'_>) {
    let is_spir = kernel.calling_convention() == CallingConvention::SPIR_KERNEL;
    let convention = if is_spir { CallingConvention::SPIR_FUNC } else { CallingConvention::C };
    let calls = kernel.calls().into_iter().filter(|call| call.is(Opcode::Call));
    calls.chain([*kernel]).for_each(|owner| owner.set_calling_convention(convention));
}

fn find<'c>(symbols: &[Value<'c>], name: &str) -> Result<Value<'c>> {
    symbols.iter().copied().find(|symbol| symbol.name_bytes() == name.as_bytes()).ok_or_else(|| {
        let kernels = symbols.iter().filter(|symbol| is_kernel(**symbol)).map(|kernel| kernel.name());
        let listed: Vec<_> = kernels.take(MOST_LISTED).collect();
        let error = Error::new(ErrorKind::InvalidOption, format!("there is no {name} to keep"));
        error.with_help(format!("give its symbol, which C++ mangles; among the kernels are: {}", listed.join(" ")))
    })
}
