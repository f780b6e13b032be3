//! Small edits and questions that the passes share.

use common::{Error, ErrorKind, Result};
use llvm::{CallingConvention, Context, Function, Module, Place, Value};

use crate::PROCESSOR;

pub fn parse<'c>(context: &'c Context, input: &[u8]) -> Result<Module<'c>> {
    let unreadable = |problem: String| Error::invalid(format!("cannot read rustc's output: {problem}"));
    let module = Module::parse(context, input).map_err(|error| unreadable(error.message))?;
    module.verify().map_err(unreadable)?;
    Ok(module)
}

fn optimiser_failed(problem: String) -> Error {
    Error::new(ErrorKind::Internal, format!("LLVM's optimiser failed: {problem}"))
}

/// Runs a pipeline of LLVM's own passes.
pub fn optimize(module: &Module<'_>, passes: &str) -> Result<()> {
    module.optimize(PROCESSOR, passes).map_err(optimiser_failed)
}

/// For a GPU, LLVM does no jump threading, without which an `Option` stays a flag and a range's loop has no known count.
/// So small functions are first inlined and threaded as for no target. That copies no barrier, and since no loop is
/// unrolled yet, little else.
pub fn simplify(module: &Module<'_>) -> Result<()> {
    const THREAD: &str =
        "sroa<modify-cfg>,early-cse,instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation";
    let threaded = format!("cgscc(inline,function({THREAD},simplifycfg<no-speculate-blocks>,{THREAD})),globaldce");
    module.optimize_for_any(&threaded).map_err(optimiser_failed)?;
    optimize(module, "thinlto-pre-link<O3>")
}

pub fn is_ptx_kernel(function: Function<'_>) -> bool {
    function.calling_convention() == CallingConvention::PTX_KERNEL
}

pub fn add_attribute(owner: Value<'_>, name: &str) {
    owner.add_attribute(Place::Function, owner.context().attribute(name, 0));
}

pub fn always_inline(function: Function<'_>) {
    for owner in function.calls().into_iter().chain([*function]) {
        ["noinline", "optnone"].into_iter().for_each(|name| owner.remove_attribute(Place::Function, name));
    }
    add_attribute(*function, "alwaysinline");
}

/// A function as its author named it.
pub fn rust_name(symbol: Value<'_>) -> String {
    // PTX has no `.` in names, so rustc writes `$$` for the `..` that stands for `::`. Other `$`s enclose an escape.
    let name = symbol.name();
    let pieces = name.split('$').enumerate().map(|(index, piece)| match (index % 2, piece) {
        (0, _) => piece.to_owned(),
        (_, "") => "..".to_owned(),
        _ => format!("${piece}$"),
    });
    format!("{:#}", rustc_demangle::demangle(&pieces.collect::<String>())).replace("::_::", "::")
}
