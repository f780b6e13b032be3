//! One walk finds the instructions that the emitter or a driver does not take as they are.

use common::{Faults, Features, Result};
use llvm::{AddressSpace, Function, Module, Opcode::*, Ordering, Spir, Value};
use spirv::OpenclStd100Op as Std;

use super::{
    Emitter, Helpers, atomics, bfloat,
    builtins::{has_bfloats, has_short_floats},
    freeze, locate, require_known_type,
};
use crate::Route;

/// In the order of their replacement. Each kind may make work of later kinds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    Elementwise,
    Atomic,
    Remainder,
    Bfloat,
    HalfVectorCast,
}

/// What a walk finds. A `freeze` goes last, since it must see what the other replacements build.
#[derive(Default)]
struct Survey<'c> {
    work: Vec<(Work, Value<'c>)>,
    freezes: Vec<Value<'c>>,
}

fn work_on(instruction: Value<'_>, route: &Route) -> Result<Option<Work>> {
    let target = &route.target;
    Ok(match instruction.opcode() {
        Some(AtomicRmw) if instruction.is_elementwise() => Some(Work::Elementwise),
        Some(AtomicRmw | CmpXchg) => Some(Work::Atomic),
        Some(Load | Store) => (instruction.ordering() != Ordering::NotAtomic).then_some(Work::Atomic),
        Some(
            opcode @ (FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP
            | SIToFP),
        ) => {
            let types = [instruction.ty(), instruction.operand(0).ty()];
            types.into_iter().try_for_each(require_known_type)?;
            match types.into_iter().find(|ty| has_short_floats(*ty)) {
                _ if opcode == FRem && target.avoids(Faults::FREM) && target.has(Features::MATHS_LIBRARY) => {
                    Some(Work::Remainder)
                }
                Some(short) if has_bfloats(short) => Some(Work::Bfloat),
                Some(short) if short.is_vector() && opcode.is_cast() && target.avoids(Faults::HALF_VECTOR_CASTS) => {
                    Some(Work::HalfVectorCast)
                }
                _ => None,
            }
        }
        _ => None,
    })
}

fn survey<'c>(module: &Module<'c>, route: &Route) -> Result<Survey<'c>> {
    let mut found = Survey::default();
    for instruction in module.definitions().flat_map(Function::instructions) {
        let work = work_on(instruction, route).map_err(|error| locate(error, instruction))?;
        found.work.extend(work.map(|work| (work, instruction)));
        found.freezes.extend(instruction.is(Freeze).then_some(instruction));
    }
    Ok(found)
}

/// Replaces `freeze`, `frem`, arithmetic on `bfloat`, and the atomic operations that the target lacks.
pub fn lower_instructions(module: &Module<'_>, route: &Route) -> Result<()> {
    lower_all_but_freeze(module, route, Some(Spir::PRIVATE)).map(|freezes| freeze::remove_all(&freezes))
}

/// Returns the `freeze` instructions. `private` is an address space that no other thread can reach.
pub fn lower_all_but_freeze<'c>(
    module: &Module<'c>,
    route: &Route,
    private: Option<AddressSpace>,
) -> Result<Vec<Value<'c>>> {
    let (helpers, mut found) = (Helpers::new(module, route), survey(module, route)?);
    for kind in [Work::Elementwise, Work::Atomic, Work::Remainder, Work::Bfloat, Work::HalfVectorCast] {
        let mut makes_work = false;
        for &(_, instruction) in found.work.iter().filter(|(work, _)| *work == kind) {
            // Only lanes and short floats do, so most modules are walked once.
            makes_work |= kind == Work::Elementwise || kind < Work::Bfloat && has_short_floats(instruction.ty());
            lower(&Emitter::replacing(&helpers, instruction), kind, private)
                .map_err(|error| locate(error, instruction))?;
        }
        if makes_work {
            found = survey(module, route)?;
        }
    }
    Ok(found.freezes)
}

fn lower(e: &Emitter<'_, '_>, kind: Work, private: Option<AddressSpace>) -> Result<()> {
    let (site, ty) = (e.site(), e.site().ty());
    match kind {
        Work::Elementwise => atomics::split_lanes(e),
        Work::Atomic => atomics::lower(e, private)?,
        Work::Remainder => e.finish(Some(e.maths(Std::fmod, ty, &[site.operand(0), site.operand(1)])?)),
        Work::Bfloat => bfloat::lower(e),
        Work::HalfVectorCast => {
            let lanes =
                e.lanes_of(site.operand(0)).into_iter().map(|lane| e.flagged(e.cast(e.opcode(), lane, ty.scalar())));
            e.finish(Some(e.composite(ty, &lanes.collect::<Vec<_>>())));
        }
    }
    Ok(())
}
