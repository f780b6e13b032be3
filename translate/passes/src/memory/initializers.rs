//! Addresses in initialisers that are stored once more, by the first work-item that runs.
//!
//! - An initialiser can name only earlier variables, so an address that closes a cycle is left out.
//! - PoCL moves writable variables when it loads a module, and spoils each initialiser that names one, unless it is just
//!   that address in another writable variable. Such initialisers stay, and are redone if a probe shows the fault.

use std::cell::RefCell;

use common::{Error, Faults, Result};
use llvm::{AddressSpace, Builder, Function, Global, IntPredicate, Layout, Module, Spir, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Address, Evaluator};
use crate::{
    Route,
    edit::{Once, add_helper, add_variable, at_start, copy_object, has_parts, is_compiler_data},
};

/// An address, or a number computed from one, and its place.
struct Patch<'c> {
    variable: Global<'c>,
    offset: u64,
    value: Value<'c>,
}

pub fn patch_initializers(module: &Module<'_>, route: &Route) -> Result<()> {
    if route.target.avoids(Faults::UNDERALIGNED_VECTORS) {
        align_vectors(module);
    }
    let mut edges = references(module);
    let has_cycles = !analysis::cycles(edges.iter().copied()).is_empty();
    if has_cycles {
        crate::input::drop_unused(module);
        edges = references(module);
    }
    let mut finder = Finder { layout: module.layout(), patches: Vec::new(), blanks: Vec::new() };
    for group in analysis::cycles(edges.iter().copied()) {
        let mut later: FxHashSet<_> = group.iter().copied().collect();
        for variable in group {
            if variable.address_space() != Spir::GLOBAL {
                return Err(Error::unsupported("initialisers in constant memory cannot name one another in a cycle")
                    .with_help("put the variables in the global address space")
                    .at(*variable));
            }
            finder.find(variable, true, &|part| variables_in(part).iter().any(|named| later.contains(named)));
            later.remove(&variable);
        }
    }
    let has_cycles = !finder.patches.is_empty();
    if route.target.avoids(Faults::MOVED_VARIABLES)
        && !edges.is_empty()
        && module.definitions().any(Function::is_kernel)
    {
        let moved = moved_variables(module, &edges, &finder.patches);
        for variable in module.globals().filter(|variable| moved.contains(variable)) {
            let is_corrected = !variable.is_read_only() && variable.value_type().member_count() == 0;
            let is_stale = |named: Global<'_>| !(is_corrected && moved.contains(&named));
            let is_spoilt = |named: Global<'_>| named.address_space() == Spir::GLOBAL && is_stale(named);
            finder.find(variable, has_cycles, &|part| variables_in(part).into_iter().any(is_spoilt));
        }
    }
    patch_on_entry(module, route, &finder, has_cycles)
}

/// For a target whose loader can only add a buffer's address to 64 bits of it.
pub fn patch_unrelocatable(module: &Module<'_>, route: &Route) -> Result<()> {
    let layout = module.layout();
    let address_of =
        |variable: Global<'_>| (variable.address_space() != Spir::LOCAL).then_some(Address { bases: 1, offset: 0 });
    let evaluator = RefCell::new(Evaluator::new(layout, &address_of));
    let is_relocatable =
        |part| evaluator.borrow_mut().scalar(part).is_some_and(|at| at.is_relocatable(layout.bit_size(part.ty())));
    let mut finder = Finder { layout, patches: Vec::new(), blanks: Vec::new() };
    for variable in module.globals().filter(|variable| !is_compiler_data(*variable)) {
        finder.find(variable, true, &|part| !variables_in(part).is_empty() && !is_relocatable(part));
    }
    patch_on_entry(module, route, &finder, true)
}

fn patch_on_entry<'c>(module: &Module<'c>, route: &Route, finder: &Finder<'c>, is_always_needed: bool) -> Result<()> {
    if finder.patches.is_empty() {
        return Ok(());
    }
    let entries: Vec<_> = module.definitions().filter(|at| at.is_kernel() || !at.linkage().is_local()).collect();
    let patcher = patcher(module, finder, is_always_needed);
    entries.into_iter().for_each(|entry| _ = at_start(entry).call(patcher, &[]));
    crate::input::admit_bodies(module, route)
}

/// PoCL initialises a writable variable with stores that need its type's alignment, and gives it only the one stated.
fn align_vectors(module: &Module<'_>) {
    let is_moved = |at: &Global<'_>| at.address_space() == Spir::GLOBAL && !at.is_read_only() && !at.is_declaration();
    for variable in module.globals().filter(is_moved) {
        let natural = module.layout().alignment(variable.value_type());
        if natural >= 16 && natural > variable.alignment() {
            variable.set_alignment(natural);
        }
    }
}

/// Each variable, with each that its initialiser names.
pub fn references<'c>(module: &Module<'c>) -> Vec<(Global<'c>, Global<'c>)> {
    let named =
        |holder: Global<'c>| holder.initializer().into_iter().flat_map(variables_in).map(move |at| (holder, at));
    module.globals().filter(|variable| !is_compiler_data(*variable)).flat_map(named).collect()
}

pub(super) fn variables_in(root: Value<'_>) -> Vec<Global<'_>> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![root], FxHashSet::default());
    while let Some(constant) = pending.pop() {
        found.extend(constant.as_global());
        if has_parts(constant.kind()) {
            let may_name = |part: &Value<'_>| has_parts(part.kind()) || part.kind() == ValueKind::Variable;
            pending.extend(constant.operands().filter(|part| may_name(part) && seen.insert(*part)));
        }
    }
    found
}

/// The global variables that are writable, or will be because they are patched or hold the address of one that is.
fn moved_variables<'c>(
    module: &Module<'c>,
    edges: &[(Global<'c>, Global<'c>)],
    patches: &[Patch<'c>],
) -> FxHashSet<Global<'c>> {
    let mut holders: FxHashMap<_, Vec<_>> = FxHashMap::default();
    edges.iter().for_each(|(holder, named)| holders.entry(*named).or_default().push(*holder));
    let writable = module.globals().filter(|variable| !variable.is_read_only() && !is_compiler_data(*variable));
    let mut pending: Vec<_> = writable.chain(patches.iter().map(|patch| patch.variable)).collect();
    let mut moved = FxHashSet::default();
    while let Some(variable) = pending.pop() {
        if variable.address_space() == Spir::GLOBAL && moved.insert(variable) {
            pending.extend(holders.remove(&variable).into_iter().flatten());
        }
    }
    moved
}

struct Finder<'c> {
    layout: Layout<'c>,
    patches: Vec<Patch<'c>>,
    /// The aggregates whose initialisers keep their addresses, each with the rest of its initialiser.
    blanks: Vec<(Global<'c>, Value<'c>)>,
}

impl<'c> Finder<'c> {
    /// Adds a patch for each `chosen` part of an initialiser, and with `cuts` makes it zero.
    fn find(&mut self, variable: Global<'c>, cuts: bool, chosen: &dyn Fn(Value<'c>) -> bool) {
        let Some(initializer) = variable.initializer() else { return };
        let rest = self.visit(Patch { variable, offset: 0, value: initializer }, chosen);
        if cuts {
            variable.set_initializer(rest);
        } else if rest != initializer && rest.ty().is_aggregate() {
            self.blanks.push((variable, rest));
        }
    }

    /// The layout pass has bounded the depth of this recursion.
    fn visit(&mut self, at: Patch<'c>, chosen: &dyn Fn(Value<'c>) -> bool) -> Value<'c> {
        let Patch { variable, offset, value } = at;
        if matches!(value.kind(), ValueKind::Array | ValueKind::Struct) {
            let parts = value.operands().zip(0..).map(|(part, index)| {
                let offset = offset + self.layout.offset(value.ty(), index);
                self.visit(Patch { variable, offset, value: part }, chosen)
            });
            return value.ty().const_composite(&parts.collect::<Vec<_>>());
        }
        if !chosen(value) {
            return value;
        }
        self.patches.push(at);
        value.ty().zero()
    }
}

fn patcher<'c>(module: &Module<'c>, finder: &Finder<'c>, is_always_needed: bool) -> Function<'c> {
    let (context, layout) = (module.context(), module.layout());
    let Finder { patches, blanks, .. } = finder;
    // What the program never writes may be patched by many at once.
    let may_overlap = is_always_needed && patches.iter().all(|patch| patch.variable.is_read_only());
    let once = Once { may_overlap, ..Once::new(module, "patch.state") };
    let function = add_helper(module, "patch.initializers", context.void().function(&[], false));
    let builder = Builder::at_end(function.append_block());
    if !is_always_needed {
        let state = *once.state;
        let probe = add_variable(module, "patch.probe", state.ty().array(2).const_composite(&[state; 2]), Spir::GLOBAL);
        let second = builder.offset(*probe, context.int(32).const_int(layout.alloc_size(state.ty())));
        let seen = builder.load(state.ty(), second, probe.alignment());
        let [intact, spoilt] = [(); 2].map(|()| function.append_block());
        builder.branch_if(builder.icmp(IntPredicate::Eq, seen, state), intact, spoilt);
        Builder::at_end(intact).ret(None);
        builder.position_at_end(spoilt);
    }
    once.finish_with(&builder, || {
        for &(variable, rest) in blanks {
            let blank = add_variable(module, "patch.blank", rest, Spir::GLOBAL);
            blank.set_read_only(true);
            copy_object(&builder, *variable, *blank, rest.ty(), module);
        }
        for &Patch { variable, offset, value } in patches {
            if variable.alignment() == 0 {
                variable.set_alignment(layout.alignment(variable.value_type()));
            }
            variable.set_read_only(false);
            let address =
                builder.offset(*variable, context.int(layout.pointer_width(AddressSpace::DEFAULT)).const_int(offset));
            builder.store(value, address, crate::edit::alignment_at(variable.alignment(), offset));
        }
    });
    function
}
