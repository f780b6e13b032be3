//! The passes, in their order.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeSet, hash_map::Entry::Vacant},
};

use common::{Description, Features, Result};
use kernels_host::bundle::{Entry, FIRST_ABI, USES_WARPS};
use llvm::{Context, Linkage, Module, Value};
use passes::{
    Pass::{Own, Shared},
    Passes, Pipeline, Route, Source, Watch, calls, control_flow, input,
};
use rustc_hash::FxHashMap;

use crate::{
    Api, Compiled, Finished, Form, always_inline, atomics, barriers,
    entries::{self, Program},
    features,
    forms::{self, Answers},
    is_ptx_kernel, maths, narrowing, native, optimize, parse, positions, prepare, recompute, refusals,
    reports::{self, Texts},
    stack, unrolling,
};

/// Leaves optimised code in which every call is direct. LLVM runs twice, since the passes between need its constants,
/// and give it more to do.
const OPTIMISE: Passes<Rust> = &[
    ("prepare", Shared(prepare::prepare)),
    ("answers", Own(|module, rust| forms::answer(module, rust.answers.get()))),
    ("block-sizes", Own(|module, rust| positions::fix_block_sizes(module, &rust.program))),
    ("simplify", Shared(reports::simplify_but_formatters)),
    ("messages", Own(|module, rust| reports::resolve_messages(module, &mut rust.texts.borrow_mut()))),
    ("present-lanes", Shared(barriers::resolve_present_lanes)),
    ("unrolling", Shared(unrolling::free_small_arrays)),
    ("maths", Own(|module, rust| maths::relax(module, &rust.program))),
    ("narrow", Own(|module, rust| positions::add_narrow_kernels(module, &rust.program))),
    ("optimise", Shared(|module, _| optimize(module, "globaldce,default<O3>"))),
    ("texts", Own(|module, rust| reports::resolve_texts(module, &mut rust.texts.borrow_mut()))),
    ("refusals", Own(|module, rust| refusals::check(module, || rust.unoptimised(module.context())))),
    ("black-boxes", Shared(native::remove_black_boxes)),
    ("atomics", Shared(atomics::lower)),
    ("panic-records", Own(|module, rust| reports::merge_records(module, &rust.program))),
    ("short-indices", Own(|module, rust| narrowing::shorten(module, &rust.program))),
    ("aliases", Shared(input::resolve_aliases)),
    ("constant-expressions", Shared(input::admit_bodies)),
    ("block-order", Shared(control_flow::order_blocks)),
    ("function-pointers", Shared(calls::dispatch_function_pointers)),
];

/// Each cycle of calls becomes a loop over an array, and running out of that is a trap.
const RECURSE_BY_LOOPS: Passes<Rust> =
    &[("recursion", Shared(calls::remove_recursion)), ("barriers", Shared(barriers::move_to_kernels))];

const RECURSE_BY_CALLS: Passes<Rust> =
    &[("barriers", Shared(barriers::move_to_kernels)), ("stack-checks", Shared(stack::add_checks))];

/// CPU drivers need these.
const FOR_OPENCL: Passes<Rust> = &[
    ("wide-only", Own(|module, rust| positions::drop_narrow_kernels(module, &rust.program))),
    ("recompute", Shared(recompute::recompute)),
];

const FINISH: Passes<Rust> = &[
    ("shared-memory", Shared(refusals::check_shared_memory)),
    (
        "panics",
        Own(|module, rust| reports::stop_threads(module, &rust.route, &rust.program, rust.api.get(), &rust.findings)),
    ),
    ("features", Own(|module, rust| features::record(module, &rust.program, &mut rust.entries.borrow_mut()))),
    ("reports", Own(|module, rust| reports::pass_buffer(module, &rust.program))),
    ("instructions", Own(|module, rust| native::lower(module, rust.api.get()))),
];

const LAST_FOR_OPENCL: Passes<Rust> = &[
    ("offsets", Own(|module, rust| entries::add_offsets(module, &rust.program))),
    ("inlining", Shared(ask_for_inlining)),
];

const CLEAN_UP: Passes<Rust> = &[("verify", Shared(passes::verify)), ("clean-up", Shared(clean_up))];

/// The names that [`crate::compile`] can print after, in the order in which they run.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    let lists = [OPTIMISE, RECURSE_BY_LOOPS, RECURSE_BY_CALLS, FOR_OPENCL, FINISH, LAST_FOR_OPENCL, CLEAN_UP];
    let mut seen = BTreeSet::new();
    lists.into_iter().flat_map(passes::names).filter(move |name| seen.insert(*name)).chain([passes::ALL])
}

struct Rust {
    route: Route,
    /// With its entry points, and otherwise as rustc wrote it.
    bitcode: Vec<u8>,
    program: Program,
    /// Of the form that is being compiled.
    answers: Cell<Answers>,
    api: Cell<Api>,
    findings: RefCell<barriers::Findings>,
    /// These two serve all forms.
    texts: RefCell<Texts>,
    entries: RefCell<Vec<Entry>>,
}

impl Pipeline for Rust {
    fn route(&self) -> &Route {
        &self.route
    }
}

impl Rust {
    fn unoptimised<'c>(&self, context: &'c Context) -> Result<Module<'c>> {
        let module = parse(context, &self.bitcode)?;
        prepare::prepare(&module, &self.route)?;
        Ok(module)
    }

    fn run(&self, lists: &[Passes<Self>], module: &Module<'_>, watch: Watch<'_>) -> Result<()> {
        lists.iter().try_for_each(|list| passes::run(list, module, self, watch))
    }

    fn finish(&self, module: &Module<'_>, watch: Watch<'_>) -> Result<Finished> {
        let api = self.api.get();
        let has_real_calls = api == Api::Cuda && stack::suits_real_calls(module);
        self.run(&[if has_real_calls { RECURSE_BY_CALLS } else { RECURSE_BY_LOOPS }], module, watch)?;
        let stack_margin = has_real_calls.then(|| stack::margin(module));
        match api {
            Api::OpenCl => self.run(&[FOR_OPENCL, FINISH, LAST_FOR_OPENCL, CLEAN_UP], module, watch)?,
            _ => self.run(&[FINISH, CLEAN_UP], module, watch)?,
        }
        if api != Api::OpenCl {
            let lacks_narrow = |entry: &&mut Entry| module.function(entry.narrow_name()).is_none();
            self.entries.borrow_mut().iter_mut().filter(lacks_narrow).for_each(|entry| entry.narrow_axes = 0);
        }
        let suits_sub_groups = self.findings.borrow().suits_sub_groups;
        Ok(Finished { bitcode: module.to_bitcode(), stack_margin, suits_sub_groups })
    }
}

/// Also gives a kernel whose matrices need the plain code, if there is one. The rest is then of no use.
pub fn compile(
    module: &Module<'_>,
    program: &Program,
    forms: &[Form],
    print_after: &[String],
) -> Result<(Compiled, Option<String>)> {
    let rust = Rust {
        // What is left must suit every target.
        route: Route { source: Source::of(module)?, target: Description::new("a kernel", Features::empty()) },
        bitcode: module.to_bitcode(),
        program: program.clone(),
        answers: Cell::default(),
        api: Cell::new(Api::Cuda),
        findings: RefCell::default(),
        texts: RefCell::default(),
        entries: RefCell::new(program.kernels.iter().map(|kernel| kernel.entry.clone()).collect()),
    };
    let (context, watch) = (module.context(), Watch { print_after, verify_each: false });
    let (mut optimised, mut finished) = (FxHashMap::<_, Vec<u8>>::default(), FxHashMap::<_, Finished>::default());
    let mut modules = Vec::new();
    for form in forms.iter().filter(|form| program.abi != FIRST_ABI || form.api != Api::Vulkan) {
        let answers = form.answers_for(module);
        rust.answers.set(answers);
        rust.api.set(form.api);
        if let Vacant(slot) = optimised.entry(answers) {
            let copy = parse(context, &rust.bitcode)?;
            rust.run(&[OPTIMISE], &copy, watch)?;
            slot.insert(copy.to_bitcode());
        }
        if let Vacant(slot) = finished.entry((answers, form.api)) {
            slot.insert(rust.finish(&parse(context, &optimised[&answers])?, watch)?);
        }
        modules.push(finished[&(answers, form.api)].clone());
    }
    let barriers::Findings { mut warnings, loose_matrices, .. } = rust.findings.into_inner();
    warnings.extend(features::formatting_warnings(module, program));
    let (kernels, texts) = (rust.entries.into_inner(), rust.texts.into_inner().into_list());
    for Entry { name, block: [width, ..], .. } in kernels.iter().filter(|entry| entry.flags & USES_WARPS != 0) {
        if width % 32 != 0 {
            warnings.insert(format!("`{name}` uses warps, and cannot be launched, since {width} is no multiple of 32"));
        }
    }
    Ok((
        Compiled { abi: program.abi, modules, kernels, texts, warnings: warnings.into_iter().collect() },
        loose_matrices,
    ))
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
