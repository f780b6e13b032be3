//! The warp operations of the common dialect.

use intrinsics::mangle::base_name;
use llvm::{Builder, Function, Module, Place, Value};
use spirv::Op;

/// Each but `Active` first takes a mask of the lanes that take part, and waits for those that have not returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpOperation {
    /// Gives the lanes that are at this call together.
    Active,
    /// Orders the lanes' accesses to memory.
    Synchronise,
    /// Takes an `i1`, and gives the lanes where it holds. Bits outside the mask may be set too.
    Ballot,
    /// Takes an `i32` or a `float` and a lane below 32, and gives that lane's value.
    Shuffle,
    /// The same, for the lane that differs from this one in those bits.
    ShuffleXor,
    /// Combines an `i32` from each lane, as this sub-group instruction does.
    Reduce(Op),
    /// Takes an `i32`, and gives the lanes that take part and have the same.
    Match,
}

const NAMES: &[(WarpOperation, &str)] = &[
    (WarpOperation::Active, "__warp.active"),
    (WarpOperation::Synchronise, "__warp.synchronise"),
    (WarpOperation::Ballot, "__warp.ballot"),
    (WarpOperation::Shuffle, "__warp.shuffle"),
    (WarpOperation::ShuffleXor, "__warp.shuffle_xor"),
    (WarpOperation::Match, "__warp.match"),
    (WarpOperation::Reduce(Op::GroupNonUniformIAdd), "__warp.add"),
    (WarpOperation::Reduce(Op::GroupNonUniformBitwiseAnd), "__warp.and"),
    (WarpOperation::Reduce(Op::GroupNonUniformBitwiseOr), "__warp.or"),
    (WarpOperation::Reduce(Op::GroupNonUniformBitwiseXor), "__warp.xor"),
    (WarpOperation::Reduce(Op::GroupNonUniformSMin), "__warp.smin"),
    (WarpOperation::Reduce(Op::GroupNonUniformSMax), "__warp.smax"),
    (WarpOperation::Reduce(Op::GroupNonUniformUMin), "__warp.umin"),
    (WarpOperation::Reduce(Op::GroupNonUniformUMax), "__warp.umax"),
];

impl WarpOperation {
    pub fn of(function: Function<'_>) -> Option<Self> {
        (function.name_bytes().starts_with(b"__warp.") && function.is_declaration()).then_some(())?;
        NAMES.iter().find(|row| row.1 == base_name(&function.name())).map(|row| row.0)
    }

    pub fn called_by(call: Value<'_>) -> Option<Self> {
        Self::of(call.called_function()?)
    }

    pub fn call<'c>(self, module: &Module<'c>, builder: &Builder<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let context = module.context();
        let result = match self {
            Self::Synchronise => context.void(),
            Self::Shuffle | Self::ShuffleXor => arguments[1].ty(),
            _ => context.int(32),
        };
        let name = NAMES.iter().find(|row| row.0 == self).expect("each operation has a row").1;
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let function = module.import(name, result.function(&types, false));
        function.add_attribute(Place::Function, context.attribute("convergent", 0));
        builder.call(function, arguments)
    }
}
