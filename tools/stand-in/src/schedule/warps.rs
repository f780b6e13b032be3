//! What the lanes of a warp do together. Lanes that have ended are not waited for.

use super::State;
use crate::JUNK;

#[derive(Clone, Copy)]
pub struct Request {
    /// An index into [`OPERATIONS`].
    pub operation: usize,
    pub members: u32,
    pub value: u64,
    /// A shuffle's lane or distance, and its clamp and segment mask.
    pub other: u32,
    pub bounds: u32,
    pub line: u64,
}

/// The lanes that have met, as one of them sees it.
pub struct Meeting<'a> {
    lane: u32,
    own: Request,
    /// Each lane with its value, in order.
    values: &'a [(u32, u64)],
}

/// A number, and the predicate that goes with it.
fn pair(number: u32, predicate: bool) -> u64 {
    u64::from(number) | u64::from(predicate) << 32
}

impl Meeting<'_> {
    fn lanes_where(&self, holds: impl Fn(u64) -> bool) -> u32 {
        self.values.iter().filter(|(_, value)| holds(*value)).map(|(lane, _)| 1 << lane).sum()
    }

    fn agree(&self) -> bool {
        self.values.iter().all(|(_, value)| *value == self.own.value)
    }

    fn reduce(&self, combine: fn(u32, u32) -> u32) -> u64 {
        self.values.iter().map(|(_, value)| *value as u32).reduce(combine).unwrap_or(0).into()
    }

    /// `source` gives the lane to read from the own lane, the operand and the segment mask.
    fn shuffle(&self, looks_down: bool, source: fn(i32, i32, i32) -> i32) -> u64 {
        let [lane, operand, clamp, segment] =
            [self.lane, self.own.other, self.own.bounds, self.own.bounds >> 8].map(|field| field as i32 & 31);
        let (bound, wanted) = (lane & segment | clamp & !segment, source(lane, operand, segment));
        let is_in_range = if looks_down { wanted >= bound } else { wanted <= bound };
        let from = if is_in_range { wanted } else { lane } as u32;
        pair(self.values.iter().find(|row| row.0 == from).map_or(JUNK, |row| row.1) as u32, is_in_range)
    }
}

type Operation = fn(&Meeting<'_>) -> u64;

/// By the start of the intrinsic's name.
pub const OPERATIONS: &[(&str, Operation)] = &[
    ("bar.warp.sync", |_| 0),
    ("shfl.sync.up", |m| m.shuffle(true, |lane, distance, _| lane - distance)),
    ("shfl.sync.down", |m| m.shuffle(false, |lane, distance, _| lane + distance)),
    ("shfl.sync.bfly", |m| m.shuffle(false, |lane, bits, _| lane ^ bits)),
    ("shfl.sync.idx", |m| m.shuffle(false, |lane, index, segment| lane & segment | index & !segment)),
    ("vote.ballot.sync", |m| m.lanes_where(|vote| vote != 0).into()),
    ("vote.any.sync", |m| (m.lanes_where(|vote| vote != 0) != 0).into()),
    ("vote.all.sync", |m| (m.lanes_where(|vote| vote == 0) == 0).into()),
    ("vote.uni.sync", |m| m.agree().into()),
    ("match.any.sync", |m| m.lanes_where(|value| value == m.own.value).into()),
    ("match.all.sync", |m| pair(m.lanes_where(|_| m.agree()), m.agree())),
    ("elect.sync", |m| pair(m.values[0].0, m.values[0].0 == m.lane)),
    ("redux.sync.add", |m| m.reduce(u32::wrapping_add)),
    ("redux.sync.and", |m| m.reduce(|a, b| a & b)),
    ("redux.sync.or", |m| m.reduce(|a, b| a | b)),
    ("redux.sync.xor", |m| m.reduce(|a, b| a ^ b)),
    ("redux.sync.umin", |m| m.reduce(u32::min)),
    ("redux.sync.umax", |m| m.reduce(u32::max)),
    ("redux.sync.min", |m| m.reduce(|a, b| (a as i32).min(b as i32) as u32)),
    ("redux.sync.max", |m| m.reduce(|a, b| (a as i32).max(b as i32) as u32)),
];

/// Answers each group of lanes whose members all ask for the same operation under the same mask.
pub fn release(warp: &mut [State]) {
    for first in 0..warp.len() {
        let State::InWarp(request) = warp[first] else { continue };
        let members = warp
            .iter()
            .zip(0..)
            .filter(|(state, lane)| request.members >> lane & 1 != 0 && !matches!(state, State::Done));
        let joined = members.map(|(state, lane)| match *state {
            State::InWarp(own) if (own.operation, own.members) == (request.operation, request.members) => {
                Some((lane, own))
            }
            _ => None,
        });
        let Some(requests) = joined.collect::<Option<Vec<(u32, Request)>>>() else { continue };
        let values: Vec<_> = requests.iter().map(|(lane, own)| (*lane, own.value)).collect();
        for (lane, own) in requests {
            warp[lane as usize] = State::Ready(OPERATIONS[own.operation].1(&Meeting { lane, own, values: &values }));
        }
    }
}

/// Answers the lanes at the earliest `activemask`. The others may yet be joined by these.
pub fn converge(warp: &mut [State]) {
    let line_of = |state: &State| if let State::Converging { line } = state { Some(*line) } else { None };
    let Some(earliest) = warp.iter().filter_map(line_of).min() else { return };
    let lanes: Vec<_> = (0..warp.len()).filter(|lane| line_of(&warp[*lane]) == Some(earliest)).collect();
    let mask = lanes.iter().map(|lane| 1 << lane).sum();
    lanes.into_iter().for_each(|lane| warp[lane] = State::Ready(mask));
}
