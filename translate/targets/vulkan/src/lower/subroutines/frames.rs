//! The variables in which values outlast a call of a subroutine.
//!
//! To a driver, each such variable is live all round the loop, and takes a register. So values share them: within a
//! function if they are never live in the same block, and between functions unless one may call the other.

use llvm::{Block, Builder, Function, Opcode, Type, Use, Value};
use passes::edit::{after, at_start};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of a function's variables are tried for a value, before it gets a new one.
const MOST_TRIED: usize = 64;

pub(super) fn load<'c>(builder: &Builder<'c>, variable: Value<'c>) -> Value<'c> {
    builder.load(variable.allocated_type(), variable, variable.alignment())
}

pub(super) fn store<'c>(builder: &Builder<'c>, value: Value<'c>, variable: Value<'c>) {
    builder.store(value, variable, variable.alignment());
}

/// How many variables of each type are taken.
#[derive(Default)]
pub(super) struct Level<'c>(FxHashMap<Type<'c>, usize>);

impl Level<'_> {
    pub fn raise_to(&mut self, other: &Self) {
        for (ty, count) in &other.0 {
            let own = self.0.entry(*ty).or_default();
            *own = *count.max(own);
        }
    }
}

pub(super) struct Frames<'c> {
    root: Function<'c>,
    stacked: FxHashMap<(Type<'c>, usize), Value<'c>>,
    passing: FxHashMap<(Type<'c>, usize), Value<'c>>,
}

impl<'c> Frames<'c> {
    pub fn new(root: Function<'c>) -> Self {
        Self { root, stacked: FxHashMap::default(), passing: FxHashMap::default() }
    }

    pub fn variable(&self, ty: Type<'c>) -> Value<'c> {
        at_start(self.root).alloca(ty, None)
    }

    /// For an argument or a result. It is read as soon as the jump has been made.
    pub fn passing(&mut self, ty: Type<'c>, position: usize) -> Value<'c> {
        *self.passing.entry((ty, position)).or_insert_with(|| at_start(self.root).alloca(ty, None))
    }

    /// The first that `level` leaves free.
    pub fn reserve(&mut self, level: &mut Level<'c>, ty: Type<'c>) -> Value<'c> {
        let count = level.0.entry(ty).or_default();
        *count += 1;
        *self.stacked.entry((ty, *count)).or_insert_with(|| at_start(self.root).alloca(ty, None))
    }

    /// Moves those of one function's values that are live at the start of a continuation to variables.
    pub fn keep_across(&mut self, values: &[Value<'c>], continuations: &FxHashSet<Block<'c>>, level: &mut Level<'c>) {
        let mut taken = FxHashMap::<Type<'c>, Vec<(Value<'c>, FxHashSet<Block<'c>>)>>::default();
        for &value in values.iter().filter(|_| !continuations.is_empty()) {
            let mut blocks = live_in(value);
            if !blocks.iter().any(|block| continuations.contains(block)) {
                continue;
            }
            blocks.insert(value.block());
            let candidates = taken.entry(value.ty()).or_default();
            let free = candidates.iter().take(MOST_TRIED).position(|(_, busy)| busy.is_disjoint(&blocks));
            let index = free.unwrap_or_else(|| {
                candidates.push((self.reserve(level, value.ty()), FxHashSet::default()));
                candidates.len() - 1
            });
            candidates[index].1.extend(blocks);
            move_to(value, candidates[index].0);
        }
    }
}

/// The instruction before which a use needs its value.
fn place_of<'c>(at: &Use<'c>) -> Value<'c> {
    match at.user.is(Opcode::Phi) {
        true => at.user.incoming_block(at.index).terminator().expect("a block has a terminator"),
        false => at.user,
    }
}

/// The blocks at whose start a value is live.
fn live_in(value: Value<'_>) -> FxHashSet<Block<'_>> {
    let home = value.block();
    let users = value.uses().map(|at| place_of(&at).block()).filter(|block| *block != home);
    analysis::closure(users.collect(), |block| block.predecessors().filter(move |before| *before != home))
}

fn move_to<'c>(value: Value<'c>, variable: Value<'c>) {
    let uses: Vec<_> = value.uses().filter(|at| place_of(at).block() != value.block()).collect();
    store(&after(value), value, variable);
    // A phi's entries for one block must agree.
    let mut loads = FxHashMap::default();
    for at in uses {
        let loaded = loads.entry(place_of(&at)).or_insert_with(|| load(&Builder::before(place_of(&at)), variable));
        at.user.set_operand(at.index, *loaded);
    }
}
