//! Drivers inline every call, which makes millions of instructions of Rust's `core::fmt`.
//!
//! Where that would happen, the large functions are copied once each into their first caller, as *subroutines*. A call
//! and a return are then jumps through one switch, in one loop. No stack is needed, since there is no recursion.
//!
//! Threads go round that loop at their own pace, so a function in which they must meet takes no part.

use common::Result;
use llvm::{Block, Builder, Function, Module, Opcode, Value};
use passes::{
    Route,
    edit::{at_start, copy_body, restore_dominance},
};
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
    // Callers go first, so that what they copy is still as it was.
    for &root in order.iter().filter(is_root).collect::<Vec<_>>() {
        let Some(members) = sizes.choose(root) else { continue };
        let Some(rest) = budget.checked_sub(members.iter().map(|member| sizes.0[member].own).sum()) else { break };
        budget = rest;
        merge(root, &members);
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

struct Subroutine<'c> {
    entry: Block<'c>,
    returns: Vec<Value<'c>>,
    /// Variables, as are the next two.
    parameters: Vec<Value<'c>>,
    result: Option<Value<'c>>,
    /// The number of the case at which its caller goes on.
    link: Value<'c>,
}

/// The loop's switch, and the variable that it tests.
struct Dispatcher<'c> {
    switch: Value<'c>,
    next: Value<'c>,
}

impl<'c> Dispatcher<'c> {
    fn case(&self, target: Block<'c>) -> Value<'c> {
        let number = self.switch.context().const_i32(self.switch.successors().len() as u32);
        self.switch.add_case(number, target);
        number
    }

    /// Ends the builder's block.
    fn jump(&self, builder: &Builder<'c>, case: Value<'c>) {
        builder.store(case, self.next, 4);
        builder.branch(self.switch.block());
    }
}

fn merge<'c>(root: Function<'c>, members: &[Function<'c>]) {
    let (int, body) = (root.context().int(32), root.instructions().next().expect("it has a body").split_block_before());
    let start = root.instructions().next().expect("splitting leaves a branch");
    let variable = |ty| at_start(root).alloca(ty, None);
    let (next, head) = (variable(int), root.append_block());
    Builder::before(start).store(int.zero(), next, 4);
    start.set_successor(0, head);
    let builder = Builder::at_end(head);
    let dispatcher = Dispatcher { switch: builder.switch(builder.load(int, next, 4), body), next };

    let mut subroutines = FxHashMap::default();
    for &member in members {
        let (entry, result) = (root.append_block(), Some(member.signature().result()).filter(|ty| !ty.is_void()));
        let parameters: Vec<_> = member.parameters().map(|parameter| variable(parameter.ty())).collect();
        builder.position_at_end(entry);
        let blocks = copy_body(member, root, &parameters.iter().map(|at| load(&builder, *at)).collect::<Vec<_>>());
        builder.branch(blocks[0]);
        let returns = blocks.iter().filter_map(|block| block.terminator()).filter(|end| end.is(Opcode::Ret)).collect();
        subroutines.insert(
            member,
            Subroutine { entry, returns, parameters, result: result.map(variable), link: variable(int) },
        );
    }
    let mut calls = FxHashMap::<_, Vec<_>>::default();
    // Each call ends a block. They are split from the end, so that each instruction moves once.
    for call in root.instructions().collect::<Vec<_>>().into_iter().rev() {
        if let Some((callee, next)) =
            call.called_function().filter(|callee| subroutines.contains_key(callee)).zip(call.next())
        {
            calls.entry(callee).or_default().push((call, next.split_block_before()));
        }
    }
    members
        .iter()
        .for_each(|member| subroutines[member].connect(&dispatcher, &calls.remove(member).unwrap_or_default()));
    root.strip_debug_info();
    passes::control_flow::order_function(root);
    restore_dominance(root);
}

fn load<'c>(builder: &Builder<'c>, variable: Value<'c>) -> Value<'c> {
    builder.load(variable.allocated_type(), variable, variable.alignment())
}

impl<'c> Subroutine<'c> {
    /// Each call comes with the block that follows it. With a single call, both jumps are direct.
    fn connect(&self, dispatcher: &Dispatcher<'c>, calls: &[(Value<'c>, Block<'c>)]) {
        let only_continuation = calls.first().filter(|_| calls.len() == 1).map(|(_, continuation)| *continuation);
        let entry_case = only_continuation.is_none().then(|| dispatcher.case(self.entry));
        for &(call, continuation) in calls {
            let builder = Builder::before(call);
            call.block().terminator().into_iter().for_each(Value::erase);
            for (argument, parameter) in call.arguments().zip(&self.parameters) {
                builder.store(argument, *parameter, parameter.alignment());
            }
            match entry_case {
                Some(case) => {
                    builder.store(dispatcher.case(continuation), self.link, 4);
                    dispatcher.jump(&builder, case);
                }
                None => _ = builder.branch(self.entry),
            }
            builder.position_before(continuation.instructions().next().expect("a block has a terminator"));
            match self.result {
                Some(result) => call.replace_and_erase(load(&builder, result)),
                None => call.erase(),
            }
        }
        for &end in &self.returns {
            let builder = Builder::before(end);
            if let Some(result) = self.result {
                builder.store(end.operand(0), result, result.alignment());
            }
            match only_continuation {
                Some(continuation) => _ = builder.branch(continuation),
                None => dispatcher.jump(&builder, load(&builder, self.link)),
            }
            end.erase();
        }
    }
}
