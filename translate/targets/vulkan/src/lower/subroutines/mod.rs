//! Drivers inline every call, which makes millions of instructions of Rust's `core::fmt`.
//!
//! Where that would happen, the large functions are copied once each into their first caller, as *subroutines*. A call
//! and a return are then jumps through one switch, in one loop. No stack is needed, since there is no recursion.
//!
//! Threads go round that loop at their own pace, so a function in which they must meet takes no part.

mod frames;
mod merge;

use common::Result;
use llvm::{Function, Module};
use passes::Route;
use rustc_hash::{FxHashMap, FxHashSet};

use super::convergent_functions;

/// The instructions that a function may have once it is inlined. Drivers take seconds over this many.
const COMFORTABLE: u64 = 24_000;

/// A function that inlines to no more than one of these stays a function. The first that is comfortable is taken.
const THRESHOLDS: [u64; 5] = [8192, 2048, 512, 128, 48];

/// The instructions that all copies together may have. Past this, calls are left to the driver.
const MOST_COPIED: u64 = 1 << 20;

pub fn merge_subroutines(module: &Module<'_>, _: &Route) -> Result<()> {
    let order = analysis::callers_first(module);
    let sizes = Sizes::of(&order);
    if order.iter().all(|function| sizes.0[function].inlined <= COMFORTABLE) {
        return Ok(());
    }
    let (convergent, mut budget) = (convergent_functions(module), MOST_COPIED);
    let is_called_directly =
        |function: &Function<'_>| function.calls().iter().any(|call| convergent.contains(&call.block().function()));
    let is_root = |at: &&Function<'_>| !convergent.contains(*at) && (at.is_kernel() || is_called_directly(at));
    let ranks: FxHashMap<_, _> = order.iter().copied().zip(0usize..).collect();
    // Callers go first, so that what they copy is still as it was.
    for &root in order.iter().filter(is_root).collect::<Vec<_>>() {
        let Some(mut members) = sizes.choose(root) else { continue };
        let Some(rest) = budget.checked_sub(members.iter().map(|member| sizes.0[member].own).sum()) else { break };
        budget = rest;
        members.sort_by_key(|member| ranks[member]);
        merge::merge(root, &members);
    }
    passes::input::drop_unused(module);
    Ok(())
}

struct Size<'c> {
    own: u64,
    inlined: u64,
    /// One for each call.
    callees: Vec<Function<'c>>,
}

struct Sizes<'c>(FxHashMap<Function<'c>, Size<'c>>);

impl<'c> Sizes<'c> {
    fn of(callers_first: &[Function<'c>]) -> Self {
        let mut sizes = FxHashMap::<_, Size<'c>>::default();
        for &function in callers_first.iter().rev() {
            let (mut own, mut callees) = (0, Vec::new());
            for instruction in function.instructions() {
                own += 1;
                callees.extend(instruction.called_function().filter(|callee| !callee.is_declaration()));
            }
            let inlined = callees.iter().map(|callee| sizes[callee].inlined).fold(own, u64::saturating_add);
            sizes.insert(function, Size { own, inlined, callees });
        }
        Self(sizes)
    }

    /// The functions to merge into a root, unless that gains too little.
    fn choose(&self, root: Function<'c>) -> Option<Vec<Function<'c>>> {
        let whole = Some(self.0[&root].inlined).filter(|whole| *whole > COMFORTABLE)?;
        let merged = |threshold: u64| {
            let (mut members, mut seen, mut size, mut next) = (vec![root], FxHashSet::default(), 0, 0);
            while let Some(Size { own, callees, .. }) = members.get(next).map(|member| &self.0[member]) {
                size += own;
                for callee in callees {
                    match self.0[callee].inlined {
                        inlined if inlined <= threshold => size += inlined,
                        _ => members.extend(seen.insert(*callee).then_some(*callee)),
                    }
                }
                next += 1;
            }
            (size, members.split_off(1))
        };
        let (size, members) = THRESHOLDS.map(merged).into_iter().min_by_key(|(size, _)| COMFORTABLE.max(*size))?;
        (size < whole / 2).then_some(members)
    }
}
