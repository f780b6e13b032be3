//! Atomic functions: those of OpenCL 1.x, and those that OpenCL 2.0 took from C11.

use spirv::Op;

use crate::mangle::Type;

/// An atomic operation. Its names lack `atomic_` or `atom_`, and `_explicit`.
#[derive(Debug, PartialEq, Eq)]
pub struct Atomic {
    pub old_name: Option<&'static str>,
    pub c11_name: Option<&'static str>,
    /// The number of values after the pointer in the old function and in the instruction.
    pub values: usize,
    signed: Op,
    unsigned: Op,
    float: Option<Op>,
}

const fn row(old_name: &'static str, c11_name: &'static str, values: usize, op: Op, float: Option<Op>) -> Atomic {
    const fn name(name: &str) -> Option<&str> {
        if name.is_empty() { None } else { Some(name) }
    }
    Atomic { old_name: name(old_name), c11_name: name(c11_name), values, signed: op, unsigned: op, float }
}

/// A float is subtracted by adding its negation, and compared as its bits.
const ATOMICS: &[Atomic] = &[
    row("add", "fetch_add", 1, Op::AtomicIAdd, Some(Op::AtomicFAddEXT)),
    row("sub", "fetch_sub", 1, Op::AtomicISub, Some(Op::AtomicISub)),
    row("and", "fetch_and", 1, Op::AtomicAnd, None),
    row("or", "fetch_or", 1, Op::AtomicOr, None),
    row("xor", "fetch_xor", 1, Op::AtomicXor, None),
    Atomic { unsigned: Op::AtomicUMin, ..row("min", "fetch_min", 1, Op::AtomicSMin, Some(Op::AtomicFMinEXT)) },
    Atomic { unsigned: Op::AtomicUMax, ..row("max", "fetch_max", 1, Op::AtomicSMax, Some(Op::AtomicFMaxEXT)) },
    row("xchg", "exchange", 1, Op::AtomicExchange, Some(Op::AtomicExchange)),
    row("inc", "", 0, Op::AtomicIIncrement, None),
    row("dec", "", 0, Op::AtomicIDecrement, None),
    row("cmpxchg", "compare_exchange_strong", 2, Op::AtomicCompareExchange, Some(Op::AtomicCompareExchange)),
    row("", "compare_exchange_weak", 2, Op::AtomicCompareExchange, Some(Op::AtomicCompareExchange)),
    row("", "load", 0, Op::AtomicLoad, Some(Op::AtomicLoad)),
    row("", "store", 1, Op::AtomicStore, Some(Op::AtomicStore)),
    row("", "flag_test_and_set", 0, Op::AtomicFlagTestAndSet, None),
    row("", "flag_clear", 0, Op::AtomicFlagClear, None),
];

impl Atomic {
    /// The operation of a function such as `atom_add` or `atomic_add`.
    pub fn old(name: &str) -> Option<&'static Self> {
        let name = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"))?;
        ATOMICS.iter().find(|row| row.old_name == Some(name))
    }

    /// The operation of a function such as `atomic_fetch_add`, and whether its name ends in `_explicit`.
    pub fn c11(name: &str) -> Option<(&'static Self, bool)> {
        let name = name.strip_prefix("atomic_")?;
        let stem = name.strip_suffix("_explicit");
        Some((ATOMICS.iter().find(|row| row.c11_name == Some(stem.unwrap_or(name)))?, stem.is_some()))
    }

    /// The operation of an instruction.
    pub fn of(op: Op) -> Option<&'static Self> {
        let op = if op == Op::AtomicCompareExchangeWeak { Op::AtomicCompareExchange } else { op };
        ATOMICS.iter().find(|row| row.signed == op || row.unsigned == op || row.float == Some(op))
    }

    /// The instruction for an object of this type.
    pub fn op(&self, object: &Type) -> Option<Op> {
        match object {
            Type::Int { signed: true, .. } => Some(self.signed),
            Type::Int { signed: false, .. } => Some(self.unsigned),
            Type::Half | Type::BFloat | Type::Float | Type::Double => self.float,
            _ => None,
        }
    }
}
