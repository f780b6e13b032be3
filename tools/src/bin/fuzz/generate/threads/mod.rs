//! Seeded CUDA kernels of many threads, with no race or undefined behaviour under the rules of sm_70 and later.
//!
//! Each thread keeps a hash, which statements mix their results into and take their operands from. A statement knows
//! the [`Company`] that runs it, and uses only the barriers and masks that this allows. A kernel has two phases:
//! barriers are all in the first, and early returns in the second.

mod atomics;
mod control;
mod memory;
mod plan;
mod thread;
mod warps;

use fastrand::Rng;

use super::types::{I32, Value};
use super::{Flavour, Generator, Program};
use plan::{Feature, Plan};
use thread::Thread;

/// Statements hold others, to this depth.
const DEEPEST_NESTING: u32 = 3;

/// The threads that are sure to run a statement together.
#[derive(Clone)]
enum Company {
    /// The whole block.
    Block,
    /// The lanes of this mask, less those that have returned or never existed. They all have the same mask.
    Lanes(Value),
    /// No others.
    Alone,
}

type Statement = fn(&Thread, &Company);

/// A kernel of about three times `size` statements.
pub fn threads(seed: u64, size: u32) -> Program {
    let mut g = Generator::new(seed, Rng::with_seed(seed), Flavour::Nvptx64, Vec::new(), 0);
    g.is_convergent = true;
    let plan = Plan::new(&g);
    let mut thread = Thread::in_kernel(&g, &plan);
    memory::prepare(&thread);
    atomics::prepare(&thread);
    let second_phase = if plan.has(Feature::Returns) { 1 + g.below(2 * size + 1) } else { 0 };
    thread.phase(&Company::Block, (3 * size).saturating_sub(second_phase));
    atomics::observe_shared(&thread);
    thread.may_return = true;
    thread.phase(&Company::Lanes(I32.value(-1)), second_phase);
    thread.store_result();

    let [x, y, z] = plan.shape.block;
    let attributes = if g.one_in(2) { format!(" \"nvvm.reqntid\"=\"{x},{y},{z}\"") } else { String::new() };
    g.finish_as(&plan.shape.suffix(), &attributes)
}

impl Thread<'_> {
    fn phase(&self, company: &Company, statements: u32) {
        self.g.fuel.set(statements);
        while self.g.fuel.get() > 0 {
            self.statement(company);
        }
    }

    /// The statements inside another: at least one, even when the fuel has run out.
    fn body(&self, company: &Company) {
        let g = self.g;
        g.nesting.set(g.nesting.get() + 1);
        self.statement(company);
        while g.fuel.get() > 0 && g.one_in(3) {
            self.statement(company);
        }
        g.nesting.set(g.nesting.get() - 1);
    }

    fn statement(&self, company: &Company) {
        let g = self.g;
        g.fuel.set(g.fuel.get().saturating_sub(1));
        let has = |feature| self.plan.has(feature);
        let may_nest = g.fuel.get() > 0 && g.nesting.get() < DEEPEST_NESTING;
        let has_barriers = has(Feature::Barriers) && matches!(company, Company::Block);
        let has_warp = self.mask(company).is_some();
        let choices: [(Statement, usize, bool); 15] = [
            (thread::registers, 1, true),
            (memory::own_slot, 1, has(Feature::FlatPointers)),
            (atomics::update, 2, has(Feature::Atomics)),
            (memory::barrier, 2, has_barriers),
            (memory::block_exchange, 3, has_barriers),
            (warps::shuffle, 4, has_warp),
            (warps::vote, 2, has_warp),
            (warps::reduce, 2, has_warp && has(Feature::Reductions)),
            (memory::warp_exchange, 2, has_warp && has(Feature::WarpExchanges)),
            (warps::tiles, 1, has_warp && may_nest),
            (control::branch, 4, may_nest),
            (control::repeat, 3, may_nest),
            (control::switch, 1, may_nest),
            (control::call, 2, may_nest && has(Feature::Calls)),
            (control::leave, 3, self.may_return),
        ];
        let allowed = choices.into_iter().filter(|(_, _, is_allowed)| *is_allowed);
        let weighted: Vec<_> = allowed.flat_map(|(statement, weight, _)| vec![statement; weight]).collect();
        g.pick(&weighted)(self, company);
    }

    /// The mask for warp operations, if there may be any here.
    fn mask(&self, company: &Company) -> Option<Value> {
        match company {
            _ if !self.plan.has(Feature::Warps) => None,
            Company::Block => Some(self.block_mask()),
            Company::Lanes(mask) => self.plan.has(Feature::Divergence).then(|| mask.clone()),
            Company::Alone => None,
        }
    }

    /// The mask for warp operations inside a statement that splits the company, if there may be any there.
    fn divergent_mask(&self, company: &Company) -> Option<Value> {
        self.plan.has(Feature::Divergence).then(|| self.mask(company)).flatten()
    }
}
