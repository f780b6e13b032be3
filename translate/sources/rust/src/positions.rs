//! Tells the optimiser what is known of a launch's shape.
//!
//! `#[kernel(block = ...)]` fixes the size of a block. And a small kernel gets a second, *narrow* entry point, for the
//! usual launch: one that extends only along the axes that its parameters use, and whose sizes all fit in 31 bits.

use analysis::with_callers;
use common::Result;
use kernels_host::bundle::{NARROW_BLOCKS, NARROW_LIMIT};
use llvm::{Builder, CallingConvention, Function, Linkage, Module, Place, Value};
use passes::edit::inline_call;

use crate::{
    always_inline,
    entries::{self, Kernel, Program, Word},
    is_ptx_kernel, optimize,
};

const AXES: [&str; 3] = ["x", "y", "z"];

/// A function of runtime.ll that is kept as a call until each kernel has chosen between its two forms.
pub struct TwoForms {
    pub general: &'static str,
    pub narrow: &'static str,
}

pub const SIZED: [TwoForms; 2] = [
    TwoForms { general: "__kernels_thread_in_grid", narrow: "__kernels_narrow_thread_in_grid" },
    TwoForms { general: "__kernels_grid_size", narrow: "__kernels_narrow_grid_size" },
];

/// It changes no size, and tells the optimiser so much.
pub const SIZE_MASK: u32 = NARROW_LIMIT as u32 - 1;

/// A longer kernel would gain little, and take twice as long to compile.
const LONGEST_NARROW: usize = 3000;

fn register<'c>(module: &Module<'c>, name: &str, axis: &str) -> Function<'c> {
    module.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.{axis}"), &[])
}

/// A function may serve kernels of several shapes, so each kernel gets its own copy of the reads.
fn inline_readers(module: &Module<'_>) -> Result<()> {
    let is_free = |function: Function<'_>| !function.has_attribute(Place::Function, "noinline");
    let sized = SIZED
        .iter()
        .filter_map(|row| module.function(row.general))
        .flat_map(Function::calls)
        .filter_map(|at| at.parent_function());
    let registers = ["tid", "ntid"].into_iter().flat_map(|name| AXES.map(|axis| register(module, name, axis)));
    let readers = with_callers(sized.chain(registers), is_free);
    readers
        .into_iter()
        .filter(|at| is_free(*at) && !at.is_declaration() && !is_ptx_kernel(*at))
        .for_each(always_inline);
    optimize(module, "globaldce,always-inline")
}

pub fn fix_block_sizes(module: &Module<'_>, program: &Program) -> Result<()> {
    if program.kernels.iter().any(|kernel| kernel.entry.block != [0; 3]) {
        inline_readers(module)?;
        specialise(module, program);
    }
    Ok(())
}

/// Replaces each read of a size or a position that an entry point's shape decides.
pub fn specialise(module: &Module<'_>, program: &Program) {
    let context = module.context();
    for kernel in &program.kernels {
        for function in kernel.entry_points(module) {
            let is_narrow = kernel.narrow_entry_point(module) == Some(function);
            let axes = if is_narrow { kernel.entry.narrow_axes as usize } else { AXES.len() };
            if kernel.entry.block != [0; 3] {
                let sizes = kernel.entry.block.map(|size| size.to_string()).join(",");
                function.add_attribute(Place::Function, context.string_attribute("nvvm.reqntid", &sizes));
            }
            for (index, axis) in AXES.into_iter().enumerate() {
                let (is_flat, size) = (index >= axes, kernel.entry.block[index] as u32);
                fix_size(module, function, ["tid", "ntid"], axis, if is_flat { 1 } else { size });
                fix_size(module, function, ["ctaid", "nctaid"], axis, is_flat.into());
            }
            if is_narrow && axes > 1 {
                let (block, most) = (Some(register(module, "ctaid", "x")), NARROW_BLOCKS as u32);
                function.instructions().filter(|at| at.called_function() == block).for_each(|call| limit(call, most));
            }
        }
    }
}

fn limit(call: Value<'_>, end: u32) {
    let context = call.context();
    call.set_metadata("range", context.md_node(&[context.md_i32(0), context.md_i32(end)]));
}

/// A size of 0 is unknown.
fn fix_size<'c>(module: &Module<'c>, function: Function<'c>, registers: [&str; 2], axis: &str, size: u32) {
    let (context, [position, count]) = (module.context(), registers.map(|name| Some(register(module, name, axis))));
    for call in function.instructions().filter(|_| size != 0) {
        match call.called_function() {
            callee if callee == count => call.replace_and_erase(context.const_i32(size)),
            callee if callee == position && size == 1 => call.replace_and_erase(context.const_i32(0)),
            callee if callee == position => limit(call, size),
            _ => {}
        }
    }
}

pub fn add_narrow_kernels(module: &Module<'_>, program: &Program) -> Result<()> {
    inline_readers(module)?;
    for kernel in program.kernels.iter().filter(|kernel| kernel.entry.narrow_axes > 0) {
        let general = module.function(&kernel.entry.name).filter(|at| at.instructions().nth(LONGEST_NARROW).is_none());
        if let Some(general) = general {
            add_narrow_kernel(module, kernel, general);
        }
    }
    for function in SIZED.iter().flat_map(|row| [row.general, row.narrow]).filter_map(|name| module.function(name)) {
        function.set_linkage(Linkage::Internal);
        always_inline(function);
    }
    optimize(module, "always-inline")?;
    specialise(module, program);
    Ok(())
}

fn add_narrow_kernel<'c>(module: &Module<'c>, kernel: &Kernel, general: Function<'c>) {
    let (context, wide) = (module.context(), general.signature().parameters());
    let mut types = wide.clone();
    types
        .iter_mut()
        .zip(&kernel.words)
        .filter(|(_, word)| **word == Word::Size)
        .for_each(|(ty, _)| *ty = context.int(32));
    let narrow = module.add_function(kernel.entry.narrow_name(), context.void().function(&types, false));
    narrow.set_calling_convention(CallingConvention::PTX_KERNEL);
    general.attributes(Place::Function).into_iter().for_each(|at| narrow.add_attribute(Place::Function, at));
    entries::promise(narrow, &kernel.words);

    let builder = Builder::at_end(narrow.append_block());
    let widen = |(parameter, ty): (Value<'c>, _)| match parameter.ty() == ty {
        true => parameter,
        false => builder.resize(builder.and(parameter, context.const_i32(SIZE_MASK)), ty, false),
    };
    let call = builder.call(general, &narrow.parameters().zip(wide).map(widen).collect::<Vec<_>>());
    builder.ret(None);
    inline_call(module, call, general);
    for row in SIZED {
        if let (Some(wide), Some(fitted)) = (module.function(row.general), module.function(row.narrow)) {
            narrow
                .instructions()
                .filter(|at| at.called_function() == Some(wide))
                .for_each(|call| call.retarget(fitted));
        }
    }
}

/// An OpenCL driver compiles every kernel when it loads a module, and a CPU gains nothing from 32 bits.
pub fn drop_narrow_kernels(module: &Module<'_>, program: &Program) -> Result<()> {
    program.kernels.iter().filter_map(|kernel| kernel.narrow_entry_point(module)).for_each(|narrow| narrow.erase());
    Ok(())
}
