//! Work that the first work-item of a program does, and that no other may overtake.

use llvm::{Builder, Global, IntPredicate, Module, Ordering, Spir};

const WAITING: u32 = 0;
const CLAIMED: u32 = 1;
const DONE: u32 = 2;

pub struct Once<'c> {
    pub state: Global<'c>,
    /// Whether many work-items may do the work at the same time. Otherwise one does, while the others wait.
    pub may_overlap: bool,
}

impl<'c> Once<'c> {
    pub fn new(module: &Module<'c>, name: &str) -> Self {
        let state = super::add_variable(module, name, module.context().const_i32(WAITING), Spir::GLOBAL);
        Self { state, may_overlap: false }
    }

    /// Ends the builder's function with `work`. That lies within the loop in which the others wait, since work-items
    /// that run in lockstep leave a loop together.
    pub fn finish_with(&self, builder: &Builder<'c>, work: impl FnOnce()) {
        let (state, function) = (*self.state, builder.block().function());
        let [waiting, claimed, done] = [WAITING, CLAIMED, DONE].map(|number| builder.context().const_i32(number));
        let [check, claim, act, exit] = [(); 4].map(|()| function.append_block());
        builder.branch(check);

        builder.position_at_end(check);
        let seen = builder.load(done.ty(), state, 4);
        seen.set_atomic(Ordering::Acquire, "device");
        builder.branch_if(builder.icmp(IntPredicate::Eq, seen, done), exit, claim);

        builder.position_at_end(claim);
        if self.may_overlap {
            builder.branch(act);
        } else {
            let exchange = builder.cmpxchg(state, waiting, claimed, [Ordering::Monotonic; 2], "device");
            builder.branch_if(builder.extract(exchange, 1), act, check);
        }

        builder.position_at_end(act);
        work();
        builder.store(done, state, 4).set_atomic(Ordering::Release, "device");
        builder.branch(check);

        builder.position_at_end(exit);
        builder.ret(None);
    }
}
