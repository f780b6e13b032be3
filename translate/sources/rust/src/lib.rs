//! Makes kernels of rustc's unoptimised module. The result follows NVPTX's conventions, and every target reads it.
//!
//! A module that recurses gives two: one with loops in place of the recursion, and one with real calls for PTX.

mod atomics;
mod barriers;
mod block_sizes;
mod edit;
mod entries;
mod features;
mod panics;
mod prepare;
mod recompute;
mod refusals;
mod stack;

use std::collections::BTreeSet;

use common::{Description, Features, Result};
use edit::{add_attribute, always_inline, is_ptx_kernel, optimize, parse, rust_name};
use kernels_device::warp;
use kernels_host::bundle::Entry;
use llvm::{Context, Linkage, Module, Value};
use passes::{
    Pass::{Own, Shared},
    Passes, Pipeline, Route, Source, Watch, calls, control_flow, input,
};

/// The oldest architecture that we serve. Later ones read the same IR.
pub const PROCESSOR: &str = "sm_75";

const DIVERGENT_SYNC_POINT: &str = "a thread's position decides whether it reaches a barrier or a warp operation, \
    which is undefined unless its whole block does; move the call out of the `if` or the loop, or above the `return`";

/// Leaves optimised code in which every call is direct.
const OPTIMISE: Passes<Rust> = &[
    ("prepare", Shared(prepare::prepare)),
    ("block-sizes", Own(|module, rust| block_sizes::apply(module, &rust.kernels))),
    ("optimise", Shared(|module, _| optimize(module, "globaldce,default<O3>"))),
    ("refusals", Own(|module, rust| refusals::check(module, || rust.unoptimised(module.context())))),
    ("atomics", Shared(atomics::lower)),
    ("panic-records", Shared(panics::merge_records)),
    ("aliases", Shared(input::resolve_aliases)),
    ("constant-expressions", Shared(input::admit_bodies)),
    ("block-order", Shared(control_flow::order_blocks)),
    ("function-pointers", Shared(calls::dispatch_function_pointers)),
];

/// Each cycle of calls becomes a loop over an array, and running out of that is a trap.
const RECURSE_BY_LOOPS: Passes<Rust> = &[
    ("recursion", Shared(calls::remove_recursion)),
    ("barriers", Shared(panics::move_barriers_to_kernels)),
    ("shared-memory", Shared(refusals::check_shared_memory)),
];

const RECURSE_BY_CALLS: Passes<Rust> =
    &[("barriers", Shared(panics::move_barriers_to_kernels)), ("stack-checks", Shared(stack::add_checks))];

const STOP_AT_PANICS: Passes<Rust> = &[
    ("recompute", Shared(recompute::recompute)),
    ("panics", Shared(panics::stop_threads)),
    ("collectors", Shared(features::drop_idle_collectors)),
];

const ASK_FOR_INLINING: Passes<Rust> = &[("inlining", Shared(ask_for_inlining))];

const FINISH: Passes<Rust> = &[("verify", Shared(passes::verify)), ("clean-up", Shared(clean_up))];

/// The names that [`compile`] can print after, in the order in which they run.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    let lists = [OPTIMISE, RECURSE_BY_LOOPS, RECURSE_BY_CALLS, STOP_AT_PANICS, ASK_FOR_INLINING, FINISH];
    let mut seen = BTreeSet::new();
    lists.into_iter().flat_map(passes::names).filter(move |name| seen.insert(*name)).chain([passes::ALL])
}

struct Rust {
    route: Route,
    /// As rustc wrote it.
    bitcode: Vec<u8>,
    kernels: Vec<Entry>,
}

impl Pipeline for Rust {
    fn route(&self) -> &Route {
        &self.route
    }
}

impl Rust {
    fn unoptimised<'c>(&self, context: &'c Context) -> Result<Module<'c>> {
        let module = parse(context, &self.bitcode)?;
        entries::define(&module)?;
        prepare::prepare(&module, &self.route)?;
        Ok(module)
    }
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

/// `None` if the module has no kernel. The IR goes to standard error after each pass in `print_after`.
pub fn compile(bitcode: &[u8], print_after: &[String]) -> Result<Option<Compiled>> {
    isolate::guarded(|context| {
        let module = parse(context, bitcode)?;
        let kernels = entries::define(&module)?;
        if kernels.iter().all(features::is_collector) {
            return Ok(None);
        }
        // What is left must suit every target.
        let route = Route { source: Source::of(&module)?, target: Description::new("a kernel", Features::empty()) };
        run(&module, &Rust { route, bitcode: bitcode.to_vec(), kernels }, Watch { print_after, verify_each: false })
            .map(Some)
    })
}

fn run(module: &Module<'_>, rust: &Rust, watch: Watch<'_>) -> Result<Compiled> {
    let run = |lists: &[Passes<Rust>], module: &Module<'_>| {
        lists.iter().try_for_each(|list| passes::run(list, module, rust, watch))
    };
    run(&[OPTIMISE], module)?;
    let copy = stack::suits_real_calls(module).then(|| parse(module.context(), &module.to_bitcode())).transpose()?;
    run(&[RECURSE_BY_LOOPS], module)?;
    let warnings = warnings(module, &rust.kernels);

    let (mut kernels, mut with_real_calls) = (rust.kernels.clone(), None);
    if let Some(copy) = &copy {
        run(&[RECURSE_BY_CALLS], copy)?;
        let stack_margin = stack::margin(copy);
        run(&[STOP_AT_PANICS, FINISH], copy)?;
        features::record(copy, &mut kernels);
        with_real_calls = Some(RealCalls { bitcode: copy.to_bitcode(), stack_margin });
    }
    run(&[STOP_AT_PANICS, ASK_FOR_INLINING, FINISH], module)?;
    features::record(module, &mut kernels);
    Ok(Compiled { bitcode: module.to_bitcode(), with_real_calls, kernels, warnings })
}

fn warnings(module: &Module<'_>, kernels: &[Entry]) -> Vec<String> {
    let divergent = kernels.iter().filter(|entry| {
        let is_one_warp = entry.block.iter().product::<u64>() == warp::SIZE as u64;
        module.function(&*entry.name).is_some_and(|kernel| barriers::has_divergent_sync_point(kernel, is_one_warp))
    });
    divergent.map(|entry| format!("in kernel `{}`, {DIVERGENT_SYNC_POINT}", entry.name)).collect()
}

/// PoCL cannot load a kernel that leaves the reading of a position, or the use of a variable, to another function.
fn ask_for_inlining(module: &Module<'_>, _: &Route) -> Result<()> {
    let registers = module.functions().filter(|function| function.name().starts_with("llvm.nvvm.read.ptx.sreg."));
    let variables = module.globals().filter(|variable| !variable.is_read_only());
    let seeds = registers.map(|function| *function).chain(variables.map(|variable| *variable)).collect();
    let functions = analysis::with_users(seeds).into_iter().filter_map(Value::as_function);
    functions.filter(|function| !function.is_declaration() && !is_ptx_kernel(*function)).for_each(always_inline);
    Ok(())
}

fn clean_up(module: &Module<'_>, _: &Route) -> Result<()> {
    for function in module.definitions().filter(|function| !is_ptx_kernel(*function)) {
        function.set_linkage(Linkage::Internal);
    }
    optimize(module, "function(dce),globaldce")
}
