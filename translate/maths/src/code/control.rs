//! Conditions, branches and loops. All control flow is structured, and a function has one exit.

use llvm::{Block, Value};

use super::{Body, Like};

/// Scalars that travel together through a branch or a loop.
pub trait Values<'a>: Copy {
    fn flatten(self) -> Vec<Value<'a>>;
    fn gather(body: &'a Body<'a>, values: &mut impl Iterator<Item = Value<'a>>) -> Self;
}

impl<'a, A: Values<'a>, B: Values<'a>> Values<'a> for (A, B) {
    fn flatten(self) -> Vec<Value<'a>> {
        [self.0.flatten(), self.1.flatten()].concat()
    }

    fn gather(body: &'a Body<'a>, values: &mut impl Iterator<Item = Value<'a>>) -> Self {
        (A::gather(body, values), B::gather(body, values))
    }
}

impl<'a, T: Values<'a>, const N: usize> Values<'a> for [T; N] {
    fn flatten(self) -> Vec<Value<'a>> {
        self.into_iter().flat_map(T::flatten).collect()
    }

    fn gather(body: &'a Body<'a>, values: &mut impl Iterator<Item = Value<'a>>) -> Self {
        std::array::from_fn(|_| T::gather(body, values))
    }
}

scalar! {
    /// An `i1`.
    Bool
}

operators!(Bool: BitAnd bitand = and, BitOr bitor = or, BitXor bitxor = xor);

impl std::ops::Not for Bool<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.with(self.body.builder().not(self.value))
    }
}

impl<'a> Bool<'a> {
    pub fn select<T: Values<'a>>(self, yes: T, no: T) -> T {
        let choices = yes.flatten().into_iter().zip(no.flatten());
        T::gather(self.body, &mut choices.map(|(yes, no)| self.body.builder().select(self.value, yes, no)))
    }

    /// Like `select`, but runs only one side.
    pub fn branch<T: Values<'a>>(self, yes: impl FnOnce() -> T, no: impl FnOnce() -> T) -> T {
        let body = self.body;
        let start = body.builder();
        let (yes_start, yes, yes_end) = body.detached(yes);
        let (no_start, no, no_end) = body.detached(no);
        start.branch_if(self.value, yes_start, no_start);
        let merge = body.start_block();
        for end in [yes_end, no_end] {
            llvm::Builder::at_end(end).branch(merge);
        }
        let phis = body.phis(yes, yes_end);
        add_incoming(phis, no, no_end);
        phis
    }
}

impl<'a> Body<'a> {
    /// Applies `step` to the state for as long as `condition` holds.
    pub fn repeat_while<T: Values<'a>>(
        &'a self,
        initial: T,
        condition: impl FnOnce(T) -> Bool<'a>,
        step: impl FnOnce(T) -> T,
    ) -> T {
        let before = self.builder();
        let header = self.start_block();
        before.branch(header);
        let state = self.phis(initial, before.block());
        let (goes_on, test) = (condition(state), self.builder());
        let (step_start, next, step_end) = self.detached(|| step(state));
        self.builder().branch(header);
        add_incoming(state, next, step_end);
        test.branch_if(goes_on.value, step_start, self.start_block());
        state
    }

    fn start_block(&self) -> Block<'a> {
        self.block.set(self.function.append_block());
        self.block.get()
    }

    /// Builds in new blocks, and gives the first, the result and the last.
    fn detached<T>(&self, build: impl FnOnce() -> T) -> (Block<'a>, T, Block<'a>) {
        (self.start_block(), build(), self.block.get())
    }

    fn phis<T: Values<'a>>(&'a self, first: T, from: Block<'a>) -> T {
        let phis = T::gather(self, &mut first.flatten().into_iter().map(|value| self.builder().phi(value.ty())));
        add_incoming(phis, first, from);
        phis
    }
}

fn add_incoming<'a, T: Values<'a>>(phis: T, values: T, from: Block<'a>) {
    for (phi, value) in phis.flatten().into_iter().zip(values.flatten()) {
        phi.add_incoming(value, from);
    }
}
