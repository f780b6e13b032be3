//! What the operations of a warp compute, as the PTX manual defines them.

pub const LANES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Operation {
    Synchronise,
    Up,
    Down,
    Butterfly,
    Index,
    Ballot,
    Any,
    All,
    Uniform,
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    UnsignedMin,
    UnsignedMax,
}

/// One lane's operands. Only shuffles have the last two.
#[derive(Clone, Copy)]
pub struct Request {
    pub operation: Operation,
    pub mask: u32,
    pub value: u32,
    pub distance: u32,
    pub bounds: u32,
}

/// The value of each lane that takes part.
pub type Values = [Option<u32>; LANES];

impl Request {
    /// The result for `lane`. Bit 32 is a shuffle's predicate, and `undefined` is what it reads from an absent lane.
    pub fn result(&self, lane: usize, values: &Values, undefined: u32) -> u64 {
        let present = || values.iter().flatten().copied();
        let reduce = |combine: fn(u32, u32) -> u32| present().reduce(combine).expect("the lane itself takes part");
        let (any, all) = (|| present().any(|vote| vote != 0), || present().all(|vote| vote != 0));
        u64::from(match self.operation {
            Operation::Synchronise => 0,
            Operation::Up | Operation::Down | Operation::Butterfly | Operation::Index => {
                return match self.source(lane as i32) {
                    Some(source) => 1 << 32 | u64::from(values[source].unwrap_or(undefined)),
                    None => self.value.into(),
                };
            }
            Operation::Ballot => (0..).zip(values).map(|(lane, vote)| vote.unwrap_or(0) << lane).sum(),
            Operation::Any => any().into(),
            Operation::All => all().into(),
            Operation::Uniform => (all() || !any()).into(),
            Operation::Add => reduce(u32::wrapping_add),
            Operation::And => reduce(|a, b| a & b),
            Operation::Or => reduce(|a, b| a | b),
            Operation::Xor => reduce(|a, b| a ^ b),
            Operation::Min => reduce(|a, b| (a as i32).min(b as i32) as u32),
            Operation::Max => reduce(|a, b| (a as i32).max(b as i32) as u32),
            Operation::UnsignedMin => reduce(u32::min),
            Operation::UnsignedMax => reduce(u32::max),
        })
    }

    /// The lane that a shuffle reads, if it is in range.
    fn source(&self, lane: i32) -> Option<usize> {
        let [distance, clamp, segment] = [self.distance, self.bounds, self.bounds >> 8].map(|bits| (bits & 31) as i32);
        let limit = lane & segment | clamp & !segment;
        let source = match self.operation {
            Operation::Up => return (lane - distance >= limit).then_some((lane - distance) as usize),
            Operation::Down => lane + distance,
            Operation::Butterfly => lane ^ distance,
            _ => lane & segment | distance & !segment,
        };
        (source <= limit).then_some(source as usize)
    }
}
