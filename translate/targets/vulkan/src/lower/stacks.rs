//! Recursion, within the private memory that a GPU has.

use common::{Options, Result};
use llvm::Module;
use passes::{Route, calls};
use rustc_hash::FxHashSet;

/// Apple's GPUs address 64 KiB of private memory, which must also hold other objects and spilled registers.
const ALL_STACKS: u32 = 48 << 10;

/// Unless the user has chosen a size, cycles that call one another share [`ALL_STACKS`].
pub fn remove_recursion(module: &Module<'_>, route: &Route) -> Result<()> {
    let groups = analysis::recursive_groups(module);
    if groups.is_empty() {
        return Ok(());
    }
    let mut route = route.clone();
    if route.target.stack_size == Options::default().stack_size {
        let leaders: FxHashSet<_> = groups.iter().map(|group| group[0]).collect();
        let nesting =
            |leader: &_| analysis::with_callers([*leader], |_| true).iter().filter(|at| leaders.contains(at)).count();
        // Each count is a walk of the call graph, so a module with very many cycles is judged by some of them.
        let deepest = groups.iter().map(|group| &group[0]).take(64).map(nesting).max().unwrap_or(1);
        route.target.stack_size = route.target.stack_size.min((ALL_STACKS / deepest as u32).next_multiple_of(1024));
    }
    calls::remove_recursion(module, &route)
}
