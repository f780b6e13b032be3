//! Special registers, barriers, fences and warp operations.

use spirv::{BuiltIn, Op, Scope, StorageClass};

use super::{Meaning, Shuffle, Table, Vote, WARP_SIZE};

const DIMENSIONS: [(&str, BuiltIn); 4] = [
    ("tid", BuiltIn::LocalInvocationId),
    ("ntid", BuiltIn::WorkgroupSize),
    ("ctaid", BuiltIn::WorkgroupId),
    ("nctaid", BuiltIn::NumWorkgroups),
];

const PLAIN: &[(&str, Meaning)] = &[
    ("read.ptx.sreg.warpsize", Meaning::Constant(WARP_SIZE)),
    ("read.ptx.sreg.laneid", Meaning::Warp(BuiltIn::SubgroupLocalInvocationId)),
    ("read.ptx.sreg.warpid", Meaning::Warp(BuiltIn::SubgroupId)),
    ("read.ptx.sreg.nwarpid", Meaning::Warp(BuiltIn::NumSubgroups)),
    ("read.ptx.sreg.lanemask.eq", Meaning::LaneMask(BuiltIn::SubgroupEqMask)),
    ("read.ptx.sreg.lanemask.ge", Meaning::LaneMask(BuiltIn::SubgroupGeMask)),
    ("read.ptx.sreg.lanemask.gt", Meaning::LaneMask(BuiltIn::SubgroupGtMask)),
    ("read.ptx.sreg.lanemask.le", Meaning::LaneMask(BuiltIn::SubgroupLeMask)),
    ("read.ptx.sreg.lanemask.lt", Meaning::LaneMask(BuiltIn::SubgroupLtMask)),
    ("barrier.cta.sync.aligned.all", Meaning::Barrier(Scope::Workgroup)),
    ("barrier.cta.sync.all", Meaning::Barrier(Scope::Workgroup)),
    ("bar.warp.sync", Meaning::Barrier(Scope::Subgroup)),
    ("membar.cta", Meaning::Fence(Scope::Workgroup)),
    ("membar.gl", Meaning::Fence(Scope::Device)),
    ("membar.sys", Meaning::Fence(Scope::CrossDevice)),
    ("fence.sc.cluster", Meaning::Fence(Scope::Device)),
    ("activemask", Meaning::Vote(Vote::Active)),
    ("redux.sync.add", Meaning::Reduce(Op::GroupNonUniformIAdd)),
    ("redux.sync.and", Meaning::Reduce(Op::GroupNonUniformBitwiseAnd)),
    ("redux.sync.or", Meaning::Reduce(Op::GroupNonUniformBitwiseOr)),
    ("redux.sync.xor", Meaning::Reduce(Op::GroupNonUniformBitwiseXor)),
    ("redux.sync.min", Meaning::Reduce(Op::GroupNonUniformSMin)),
    ("redux.sync.max", Meaning::Reduce(Op::GroupNonUniformSMax)),
    ("redux.sync.umin", Meaning::Reduce(Op::GroupNonUniformUMin)),
    ("redux.sync.umax", Meaning::Reduce(Op::GroupNonUniformUMax)),
    ("match.any.sync.i32", Meaning::Match),
    ("match.any.sync.i64", Meaning::Match),
    ("match.all.sync.i32p", Meaning::Match),
    ("match.all.sync.i64p", Meaning::Match),
    ("read.ptx.sreg.clock", Meaning::Clock),
    ("read.ptx.sreg.clock64", Meaning::Clock),
    ("read.ptx.sreg.globaltimer", Meaning::Clock),
    ("read.ptx.sreg.globaltimer.lo", Meaning::Clock),
    // As on a chip with one multiprocessor.
    ("read.ptx.sreg.smid", Meaning::Constant(0)),
    ("read.ptx.sreg.nsmid", Meaning::Constant(1)),
    ("elect.sync", Meaning::Elect),
    ("isspacep.global", Meaning::InSpace(StorageClass::CrossWorkgroup)),
    ("isspacep.shared", Meaning::InSpace(StorageClass::Workgroup)),
    ("isspacep.local", Meaning::InSpace(StorageClass::Function)),
    // Constant memory becomes global.
    ("isspacep.const", Meaning::Constant(0)),
    ("exit", Meaning::Exit),
    ("nanosleep", Meaning::Nothing),
    ("reflect", Meaning::Constant(0)),
];

pub(super) fn add_rows(table: &mut Table) {
    PLAIN.iter().for_each(|(name, meaning)| table.intrinsic(name, *meaning));
    for (register, variable) in DIMENSIONS {
        for (axis, dimension) in ["x", "y", "z"].into_iter().zip(0..) {
            table.intrinsic(&format!("read.ptx.sreg.{register}.{axis}"), Meaning::Dimension(variable, dimension));
        }
        table.intrinsic(&format!("read.ptx.sreg.{register}.w"), Meaning::Constant(0));
    }
    (0..32).for_each(|number| table.intrinsic(&format!("read.ptx.sreg.envreg{number}"), Meaning::Environment));
    for (name, op) in [("and", Op::GroupAll), ("or", Op::GroupAny), ("popc", Op::GroupIAdd)] {
        // LLVM 21's, whose predicate and result are `i32`.
        table.intrinsic(&format!("barrier0.{name}"), Meaning::ReducingBarrier(op));
        for form in ["aligned.all", "all"] {
            table.intrinsic(&format!("barrier.cta.red.{name}.{form}"), Meaning::ReducingBarrier(op));
        }
    }
    let shuffles =
        [("up", Shuffle::Up), ("down", Shuffle::Down), ("bfly", Shuffle::Butterfly), ("idx", Shuffle::Index)];
    for sync in [".sync", ""] {
        for (name, shuffle) in shuffles {
            for ty in ["i32", "f32", "i32p", "f32p"] {
                table.intrinsic(&format!("shfl{sync}.{name}.{ty}"), Meaning::Shuffle(shuffle));
            }
        }
        for (name, vote) in [("all", Vote::All), ("any", Vote::Any), ("uni", Vote::Uniform), ("ballot", Vote::Ballot)] {
            table.intrinsic(&format!("vote.{name}{sync}"), Meaning::Vote(vote));
        }
    }
    table.function("__nvvm_reflect", "ip", Meaning::Constant(0));
    table.function("vprintf", "ipp", Meaning::Printf);
}
