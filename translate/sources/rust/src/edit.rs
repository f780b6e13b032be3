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

/// Runs a pipeline of LLVM's own passes.
pub fn optimize(module: &Module<'_>, passes: &str) -> Result<()> {
    let failed = |problem| Error::new(ErrorKind::Internal, format!("LLVM's optimiser failed: {problem}"));
    module.optimize(PROCESSOR, passes).map_err(failed)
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
