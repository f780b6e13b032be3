//! Loop hints.

use spirv::LoopControl as Control;

/// What a hint and its control say beyond their names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    None,
    Number,
    /// The hint has none, and the control has 0.
    Zero,
    /// The hint is one of [`COUNTS`], and the control has them all.
    Counts,
}

/// In the order of the bits. Where a bit has several rows, the first that fits counts.
pub const HINTS: &[(&str, Control, Operand)] = &[
    ("llvm.loop.unroll.enable", Control::UNROLL, Operand::None),
    ("llvm.loop.unroll.full", Control::UNROLL, Operand::None),
    ("llvm.loop.unroll.disable", Control::DONT_UNROLL, Operand::None),
    ("llvm.loop.ivdep.enable", Control::DEPENDENCY_INFINITE, Operand::None),
    ("llvm.loop.ivdep.safelen", Control::DEPENDENCY_LENGTH, Operand::Number),
    ("llvm.loop.unroll.count", Control::PARTIAL_COUNT, Operand::Number),
    ("llvm.loop.ii.count", Control::INITIATION_INTERVAL_ALTERA, Operand::Number),
    ("llvm.loop.max_concurrency.count", Control::MAX_CONCURRENCY_ALTERA, Operand::Number),
    ("llvm.loop.intel.pipelining.enable", Control::PIPELINE_ENABLE_ALTERA, Operand::Number),
    ("llvm.loop.coalesce.enable", Control::LOOP_COALESCE_ALTERA, Operand::Zero),
    ("llvm.loop.coalesce.count", Control::LOOP_COALESCE_ALTERA, Operand::Number),
    ("llvm.loop.max_interleaving.count", Control::MAX_INTERLEAVING_ALTERA, Operand::Number),
    ("llvm.loop.intel.speculated.iterations.count", Control::SPECULATED_ITERATIONS_ALTERA, Operand::Number),
    ("llvm.loop.fusion.disable", Control::NO_FUSION_ALTERA, Operand::None),
    (COUNTS[0], Control::LOOP_COUNT_ALTERA, Operand::Counts),
    (COUNTS[1], Control::LOOP_COUNT_ALTERA, Operand::Counts),
    (COUNTS[2], Control::LOOP_COUNT_ALTERA, Operand::Counts),
    ("llvm.loop.intel.max_reinvocation_delay.count", Control::MAX_REINVOCATION_DELAY_ALTERA, Operand::Number),
];

/// The hints that make the three 64-bit operands of `LoopCountALTERA`, in which -1 stands for one that is absent.
pub const COUNTS: [&str; 3] =
    ["llvm.loop.intel.loopcount_min", "llvm.loop.intel.loopcount_max", "llvm.loop.intel.loopcount_avg"];
