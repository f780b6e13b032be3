//! A block's barriers. They count warps, and a thread that has ended is not waited for.

use super::State;
use crate::{
    WARP_SIZE,
    fault::{Result, Status},
};

pub const BARRIERS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Wait,
    PassBy,
    Count,
    All,
    Any,
}

/// By the start of the intrinsic's name.
pub const ACTIONS: &[(&str, Action)] = &[
    ("barrier.cta.sync", Action::Wait),
    ("barrier.cta.arrive", Action::PassBy),
    ("barrier.cta.red.popc", Action::Count),
    ("barrier.cta.red.and", Action::All),
    ("barrier.cta.red.or", Action::Any),
];

#[derive(Clone, Copy)]
pub struct Arrival {
    pub action: Action,
    /// Whether the whole warp must be at this very instruction.
    pub is_aligned: bool,
    pub barrier: usize,
    /// How many threads take part; 0 for all.
    pub count: u32,
    pub vote: bool,
    pub line: u64,
}

#[derive(Clone, Copy, Default)]
struct Barrier {
    arrived: u32,
    count: u32,
}

#[derive(Default)]
pub struct Barriers([Barrier; BARRIERS]);

fn is_live(state: &State) -> bool {
    !matches!(state, State::Done)
}

impl Barriers {
    /// Counts a warp in, once all its threads are at one barrier.
    pub fn admit(&mut self, warp: &mut [State]) -> Result<()> {
        let Some(&State::Arriving(first)) = warp.iter().find(|state| is_live(state)) else { return Ok(()) };
        let is_there = |state: &State| matches!(state, State::Arriving(arrival) if arrival.barrier == first.barrier);
        if !warp.iter().filter(|state| is_live(state)).all(is_there) {
            return Ok(());
        }
        for state in warp {
            let State::Arriving(arrival) = *state else { continue };
            if arrival.is_aligned && arrival.line != first.line {
                let lines = [first.line, arrival.line];
                return Err(Status::IllegalInstruction
                    .because(format!("a warp is split over the aligned barriers at lines {lines:?} of the PTX")));
            }
            *state = if arrival.action == Action::PassBy { State::Ready(0) } else { State::Arrived(arrival) };
        }
        let barrier = &mut self.0[first.barrier];
        *barrier = Barrier { arrived: barrier.arrived + WARP_SIZE, count: first.count };
        Ok(())
    }

    pub fn release(&mut self, states: &mut [State]) {
        for (index, barrier) in self.0.iter_mut().enumerate().filter(|(_, barrier)| barrier.arrived > 0) {
            let live_warps = states.chunks(WARP_SIZE as usize).filter(|warp| warp.iter().any(is_live)).count() as u32;
            if barrier.arrived < if barrier.count == 0 { live_warps * WARP_SIZE } else { barrier.count } {
                continue;
            }
            *barrier = Barrier::default();
            let waiting = |state: &State| match *state {
                State::Arrived(arrival) if arrival.barrier == index => Some(arrival),
                _ => None,
            };
            let votes: Vec<_> = states.iter().filter_map(waiting).map(|arrival| arrival.vote).collect();
            let ayes = votes.iter().filter(|vote| **vote).count();
            for state in &mut *states {
                let Some(arrival) = waiting(state) else { continue };
                *state = State::Ready(match arrival.action {
                    Action::All => (ayes == votes.len()).into(),
                    Action::Any => (ayes > 0).into(),
                    _ => ayes as u64,
                });
            }
        }
    }
}
