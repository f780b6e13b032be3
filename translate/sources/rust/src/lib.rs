//! From rustc's unoptimised module to the one that both back ends read, or to one for each if it recurses.

mod atomics;
mod barriers;
mod block_sizes;
mod divergence;
mod entries;
mod panics;
mod prepare;
mod recompute;
mod refusals;
mod stack;
mod walks;

use analysis::with_callers;
use anyhow::{Context as _, Result, anyhow};
use kernels_device::{
    abi::name_of,
    report::{kernels_take_panic, kernels_take_text},
    warp,
};
use kernels_host::bundle::{Entry, MAY_PANIC, PRINTS, RECURSES, STACK_ROOM, USES_WARPS};
use llvm::{CallingConvention, Context, Function, Linkage, Module, Place, Value};

use crate::toolchain::PROCESSOR;

const PARTIAL_MEETING: &str = "a thread's position decides whether it reaches a barrier or a warp operation, which is \
    undefined unless its whole block does; move the call out of the `if` or the loop, or above the `return`";

/// The function that marks a kernel, the flag that it then has, and the kernel that fetches what it left.
fn collectors() -> [(&'static str, u64, &'static str); 2] {
    [
        ("__kernels_record", MAY_PANIC, name_of(kernels_take_panic)),
        ("__kernels_print", PRINTS, name_of(kernels_take_text)),
    ]
}

pub struct Compiled {
    pub bitcode: Vec<u8>,
    /// What PTX is made from instead, if there is one.
    pub with_real_calls: Option<RealCalls>,
    pub kernels: Vec<Entry>,
    pub warnings: Vec<String>,
}

pub struct RealCalls {
    pub bitcode: Vec<u8>,
    pub stack_margin: u64,
}

/// `None` if the module has no kernel.
pub fn compile(bitcode: &[u8]) -> Result<Option<Compiled>> {
    llvm::guarded(|context| Ok(compile_in(context, bitcode)))?
}

fn compile_in(context: &Context, bitcode: &[u8]) -> Result<Option<Compiled>> {
    let read = || -> Result<_> {
        let module = parse(context, bitcode).context("cannot read rustc's output")?;
        let kernels = entries::define(&module)?;
        prepare::prepare(&module)?;
        Ok((module, kernels))
    };
    let (module, mut kernels) = read()?;
    if kernels.iter().all(|kernel| collectors().iter().any(|row| row.2 == kernel.name)) {
        return Ok(None);
    }
    block_sizes::apply(&module, &kernels)?;
    optimize(&module, "globaldce,default<O3>")?;
    refusals::check(&module, || Ok(read()?.0))?;
    atomics::lower(&module)?;
    panics::merge_records(&module);
    panics::make_calls_direct(&module)?;
    let copy = stack::suits_real_calls(&module).then(|| parse(context, &module.to_bitcode())).transpose()?;
    panics::remove_recursion(&module)?;
    panics::move_barriers_to_kernels(&module)?;
    refusals::check_shared_memory(&module)?;
    let partial = kernels.iter().filter(|entry| {
        let is_one_warp = entry.block.iter().product::<u64>() == warp::SIZE as u64;
        module.function(&*entry.name).is_some_and(|kernel| divergence::has_partial_meeting(kernel, is_one_warp))
    });
    let warnings = partial.map(|entry| format!("in kernel `{}`, {PARTIAL_MEETING}", entry.name)).collect();
    let with_real_calls = copy.map(|copy| keep_real_calls(&copy, &mut kernels)).transpose()?;
    settle_panics(&module, &mut kernels)?;
    ask_for_inlining(&module);
    Ok(Some(Compiled { bitcode: finish(&module)?, with_real_calls, kernels, warnings }))
}

fn keep_real_calls(module: &Module<'_>, kernels: &mut Vec<Entry>) -> Result<RealCalls> {
    panics::move_barriers_to_kernels(module)?;
    let stack_margin = stack::add_checks(module);
    let readers = module.global(STACK_ROOM).into_iter().flat_map(|room| room.users());
    flag_callers(readers.filter_map(Value::parent_function), RECURSES, kernels);
    settle_panics(module, kernels)?;
    Ok(RealCalls { bitcode: finish(module)?, stack_margin })
}

/// Makes threads stop at a panic, and gives the kernels their flags.
fn settle_panics(module: &Module<'_>, kernels: &mut Vec<Entry>) -> Result<()> {
    module.definitions().filter(|function| is_kernel(*function)).for_each(recompute::recompute);
    panics::stop_threads(module)?;

    for (marker, flag, collector) in collectors() {
        if !flag_callers(module.function(marker), flag, kernels) {
            kernels.retain(|kernel| kernel.name != collector);
            module.function(collector).into_iter().for_each(|function| function.erase());
        }
    }
    flag_callers(module.functions().filter(|function| barriers::is_warp_operation(*function)), USES_WARPS, kernels);
    Ok(())
}

fn finish(module: &Module<'_>) -> Result<Vec<u8>> {
    for function in module.definitions().filter(|function| !is_kernel(*function)) {
        function.set_linkage(Linkage::Internal);
    }
    module.verify().map_err(|problem| anyhow!("internal error; please report this as a bug: {problem}"))?;
    optimize(module, "function(dce),globaldce")?;
    Ok(module.to_bitcode())
}

fn parse<'c>(context: &'c Context, input: &[u8]) -> Result<Module<'c>> {
    let module = Module::parse(context, input).map_err(|error| anyhow!(error.message))?;
    module.verify().map_err(|problem| anyhow!(problem))?;
    Ok(module)
}

fn optimize(module: &Module<'_>, passes: &str) -> Result<()> {
    module.optimize(PROCESSOR, passes).map_err(|problem| anyhow!("LLVM's optimiser failed: {problem}"))
}

/// Gives a flag to the kernels that reach any of these functions, and says whether there were any.
fn flag_callers<'c>(callees: impl IntoIterator<Item = Function<'c>>, flag: u64, kernels: &mut [Entry]) -> bool {
    let callers = with_callers(callees, |_| true).into_iter().filter(|function| is_kernel(*function));
    let names: rustc_hash::FxHashSet<_> = callers.map(|function| function.name()).collect();
    kernels.iter_mut().filter(|kernel| names.contains(&*kernel.name)).for_each(|kernel| kernel.flags |= flag);
    !names.is_empty()
}

/// PoCL cannot load a kernel that leaves the reading of a position, or the use of a variable, to another function.
fn ask_for_inlining(module: &Module<'_>) {
    let registers = module.functions().filter(|function| function.name().starts_with("llvm.nvvm.read.ptx.sreg."));
    let variables = module.globals().filter(|variable| !variable.is_read_only());
    let seeds = registers.map(|function| *function).chain(variables.map(|variable| *variable)).collect();
    let functions = walks::with_users(seeds).into_iter().filter_map(Value::as_function);
    functions.filter(|function| !function.is_declaration() && !is_kernel(*function)).for_each(always_inline);
}

fn is_kernel(function: Function<'_>) -> bool {
    function.calling_convention() == CallingConvention::PTX_KERNEL
}

fn add_attribute(owner: Value<'_>, name: &str) {
    owner.add_attribute(Place::Function, owner.context().attribute(name, 0));
}

fn always_inline(function: Function<'_>) {
    for owner in function.calls().into_iter().chain([*function]) {
        ["noinline", "optnone"].into_iter().for_each(|name| owner.remove_attribute(Place::Function, name));
    }
    add_attribute(*function, "alwaysinline");
}

/// A function as its author named it.
fn rust_name(symbol: Value<'_>) -> String {
    // PTX has no `.` in names, so rustc writes `$$` for the `..` that stands for `::`. Other `$`s enclose an escape.
    let name = symbol.name();
    let pieces = name.split('$').enumerate().map(|(index, piece)| match (index % 2, piece) {
        (0, _) => piece.to_owned(),
        (_, "") => "..".to_owned(),
        _ => format!("${piece}$"),
    });
    format!("{:#}", rustc_demangle::demangle(&pieces.collect::<String>())).replace("::_::", "::")
}
