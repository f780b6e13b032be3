//! Calls of `__spirv_*` functions become NVVM's intrinsics, libdevice's functions and plain code.

mod device;
pub(super) mod images;
mod printf;
mod sampling;

use common::{Error, Result};
use intrinsics::friendly::Name;
use llvm::{Module, Nvptx, Opcode, Value};
use passes::{
    Route,
    builtins::{self, Absent, Lowering, Site, by_lane, core, execution_scope, fits, library, resized, widened},
    operations::width,
};
use spirv::{MemorySemantics, Op, OpenclStd100Op as Std};

use self::device::{Nvvm, libdevice, register};

pub(super) fn lower(module: &Module<'_>, route: &Route) -> Result<()> {
    let families = &[clock, fast_maths, pointer, images::lower, printf::lower];
    builtins::lower(module, route, &Lowering { device: &Nvvm, families, keeps: |_, _| false, refusal })
}

fn refusal(name: &str) -> Error {
    let (what, help) = match Absent::named(name) {
        Some(Absent::Images) => {
            return Error::unsupported(format!("CUDA's textures and surfaces cannot do this {name}")).with_help(
                "read only read_only images, at level 0, and pass their format as an argument if the kernel needs it",
            );
        }
        Some(Absent::Pipes) => ("pipes", "pass a buffer, and index it with an atomic counter"),
        Some(Absent::Queues) => ("device queues", "launch the kernel from the host"),
        None => {
            return Error::unsupported(format!("{name} has no translation to PTX with these operands"))
                .with_help("use plain code or another builtin, and constant scopes");
        }
    };
    Error::unsupported(format!("CUDA has nothing like OpenCL's {what}")).with_help(help)
}

/// The cycle counter belongs to one multiprocessor, so a whole device reads the timer.
fn clock<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (&[scope], ty) = (arguments, e.site().ty()) else { return None };
    (core(name)? == Op::ReadClockKHR && ty.scalar().is_int() && e.layout().bit_size(ty) == 64).then_some(())?;
    Some(e.bitcast(register(e, if execution_scope(scope).is_some() { "clock64" } else { "globaltimer" }), ty))
}

/// The functions that libdevice has a fast `float` version of.
fn fast_maths<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    use Std::*;
    const FAST: &[Std] =
        &[native_cos, native_sin, native_tan, native_exp, native_exp10, native_log, native_log2, native_log10];
    let op = library(name).filter(|op| FAST.contains(op) && width(e.site().ty()) < 64)?;
    by_lane(e, "ff", arguments, |ty, a, _| {
        let wide = widened(e, a[0]);
        Some(resized(e, libdevice(e, &format!("{op:?}").replace("native", "fast"), wide.ty(), &[wide]), ty))
    })
}

/// Questions about the memory that a generic pointer points into.
fn pointer<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (op, ty) = (core(name)?, e.site().ty());
    matches!(op, Op::GenericCastToPtrExplicit | Op::GenericCastToPtr | Op::GenericPtrMemSemantics).then_some(())?;
    let address = *arguments.first().filter(|address| address.ty().address_space() == Some(Nvptx::GENERIC))?;
    let is_in = |space| e.intrinsic(&format!("llvm.nvvm.isspacep.{space}"), &[], &[address]);
    if op == Op::GenericPtrMemSemantics {
        fits("np", ty, arguments).then_some(())?;
        let flag = |semantics: MemorySemantics| ty.const_int(semantics.bits().into());
        let others = e.select(is_in("global"), flag(MemorySemantics::CROSS_WORKGROUP_MEMORY), ty.zero());
        return Some(e.select(is_in("shared"), flag(MemorySemantics::WORKGROUP_MEMORY), others));
    }
    let space = match ty.address_space()? {
        Nvptx::GLOBAL => "global",
        Nvptx::SHARED => "shared",
        _ => "local",
    };
    let cast = e.cast(Opcode::AddrSpaceCast, address, ty);
    Some(if op == Op::GenericCastToPtr { cast } else { e.select(is_in(space), cast, ty.zero()) })
}
