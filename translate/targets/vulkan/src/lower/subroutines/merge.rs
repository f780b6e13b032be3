//! Copies subroutines into their root, and turns their calls and returns into jumps.

use llvm::{Block, Builder, Function, Opcode, Value};
use passes::{control_flow::order_function, edit::copy_body};
use rustc_hash::FxHashMap;

use super::frames::{Frames, Level, load, store};

/// A call, which now ends its block.
#[derive(Clone, Copy)]
struct Call<'c> {
    call: Value<'c>,
    continuation: Block<'c>,
}

#[derive(Default)]
struct Callers<'c> {
    calls: Vec<Call<'c>>,
    /// The variables that they, and their own callers, still need.
    level: Level<'c>,
}

struct Subroutine<'c> {
    entry: Block<'c>,
    returns: Vec<Value<'c>>,
    calls: Vec<Call<'c>>,
    /// The variable with the case at which its caller goes on.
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
        store(builder, case, self.next);
        builder.branch(self.switch.block());
    }
}

/// Each member comes after its callers.
pub(super) fn merge<'c>(root: Function<'c>, members: &[Function<'c>]) {
    let int = root.context().int(32);
    let body = root.instructions().next().expect("it has a body").split_block_before();
    let start = root.instructions().next().expect("splitting leaves a branch");
    let mut frames = Frames::new(root);
    let mut callers: FxHashMap<_, _> = members.iter().map(|member| (*member, Callers::default())).collect();
    take_in(root.blocks().skip(1).collect(), Level::default(), &mut frames, &mut callers);

    let mut subroutines = Vec::new();
    for member in members {
        let Callers { calls, mut level } = callers.remove(member).unwrap_or_default();
        let (entry, link) = (root.append_block(), frames.reserve(&mut level, int));
        let builder = Builder::at_end(entry);
        let arguments: Vec<_> = member
            .parameters()
            .enumerate()
            .map(|(at, parameter)| load(&builder, frames.passing(parameter.ty(), at)))
            .collect();
        let blocks = copy_body(*member, root, &arguments);
        builder.branch(blocks[0]);
        let returns = blocks.iter().filter_map(|block| block.terminator()).filter(|end| end.is(Opcode::Ret)).collect();
        take_in([vec![entry], blocks].concat(), level, &mut frames, &mut callers);
        subroutines.push(Subroutine { entry, returns, calls, link });
    }

    let (next, head) = (frames.variable(int), root.append_block());
    store(&Builder::before(start), int.zero(), next);
    start.set_successor(0, head);
    let builder = Builder::at_end(head);
    let dispatcher = Dispatcher { switch: builder.switch(load(&builder, next), body), next };
    subroutines.iter().for_each(|subroutine| subroutine.connect(&dispatcher, &mut frames));
    root.strip_debug_info();
    order_function(root);
}

/// Splits one function's blocks at its calls of subroutines, and keeps what lives across those in variables.
fn take_in<'c>(
    blocks: Vec<Block<'c>>,
    mut level: Level<'c>,
    frames: &mut Frames<'c>,
    callers: &mut FxHashMap<Function<'c>, Callers<'c>>,
) {
    let instructions: Vec<_> = blocks.into_iter().flat_map(Block::instructions).collect();
    let mut calls = Vec::new();
    // From the end, so that each instruction moves once.
    for &call in instructions.iter().rev() {
        if let Some((callee, next)) =
            call.called_function().filter(|callee| callers.contains_key(callee)).zip(call.next())
        {
            calls.push((callee, Call { call, continuation: next.split_block_before() }));
        }
    }
    let mut values = instructions;
    for (_, Call { call, continuation }) in calls.iter().filter(|(_, at)| at.call.has_uses()) {
        let builder = Builder::before(continuation.instructions().next().expect("a block has a terminator"));
        let result = load(&builder, frames.passing(call.ty(), 0));
        call.replace_uses_with(result);
        values.push(result);
    }
    frames.keep_across(&values, &calls.iter().map(|(_, call)| call.continuation).collect(), &mut level);
    for (callee, call) in calls {
        let known = callers.entry(callee).or_default();
        known.calls.push(call);
        known.level.raise_to(&level);
    }
}

impl<'c> Subroutine<'c> {
    /// With a single call, both jumps are direct.
    fn connect(&self, dispatcher: &Dispatcher<'c>, frames: &mut Frames<'c>) {
        let only_continuation = self.calls.first().filter(|_| self.calls.len() == 1).map(|call| call.continuation);
        let entry_case = only_continuation.is_none().then(|| dispatcher.case(self.entry));
        for &Call { call, continuation } in &self.calls {
            let builder = Builder::before(call);
            for (position, argument) in call.arguments().enumerate() {
                store(&builder, argument, frames.passing(argument.ty(), position));
            }
            call.block().terminator().into_iter().for_each(Value::erase);
            match entry_case {
                Some(case) => {
                    store(&builder, dispatcher.case(continuation), self.link);
                    dispatcher.jump(&builder, case);
                }
                None => _ = builder.branch(self.entry),
            }
            call.erase();
        }
        for &end in &self.returns {
            let builder = Builder::before(end);
            end.operands().for_each(|result| store(&builder, result, frames.passing(result.ty(), 0)));
            match only_continuation {
                Some(continuation) => _ = builder.branch(continuation),
                None => dispatcher.jump(&builder, load(&builder, self.link)),
            }
            end.erase();
        }
    }
}
