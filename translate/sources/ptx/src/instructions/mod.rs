//! What each instruction means, after the PTX ISA manual.
//!
//! The IR is plain LLVM where that has the same meaning, and NVVM's intrinsics elsewhere. It is never poison or
//! undefined where PTX gives a value, so shifts are clamped and divisors are checked.

mod asynchronous;
mod atomics;
mod bit_fields;
mod comparisons;
mod conversions;
mod floats;
mod fragments;
mod integers;
mod logic;
mod memory;
mod minifloats;
mod registers;
mod rounding;
mod squares;
mod threads;
mod tiles;
mod video;

use common::Result;
use llvm::Opcode;
use ptx_text::{Instruction, Type};
pub use registers::special_register;
pub use tiles::has_only_common_tiles;

use crate::body::Site;

pub type Meaning = fn(&Site<'_, '_, '_>) -> Result<()>;

/// These come first for an instruction whose last type is a floating-point one.
fn on_floats(opcode: &str) -> Option<Meaning> {
    Some(match opcode {
        "add" | "sub" | "mul" => floats::arithmetic,
        "fma" | "mad" => floats::multiply_add,
        "div" => floats::divide,
        "rcp" => floats::reciprocal,
        "sqrt" => floats::square_root,
        "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh" => floats::approximation,
        "abs" | "neg" => floats::change_sign,
        "copysign" => floats::copy_sign,
        "min" | "max" => floats::extreme,
        "testp" => comparisons::test_class,
        _ => return None,
    })
}

fn on_any(site: &Site<'_, '_, '_>) -> Option<Meaning> {
    Some(match site.opcode() {
        "add" | "addc" | "sub" | "subc" => integers::add_or_subtract,
        "mul" | "mul24" => integers::multiply,
        "mad" | "madc" | "mad24" => integers::multiply_add,
        "div" | "rem" => integers::divide,
        "abs" | "neg" => integers::change_sign,
        "min" | "max" => integers::extreme,
        "sad" => integers::add_difference,
        "dp4a" | "dp2a" => integers::dot_product,

        "and" => |site| logic::binary(site, Opcode::And),
        "or" => |site| logic::binary(site, Opcode::Or),
        "xor" => |site| logic::binary(site, Opcode::Xor),
        "not" | "cnot" => logic::negate,
        "lop3" => logic::look_up,
        "shl" | "shr" => logic::shift,
        "shf" => logic::funnel_shift,

        "popc" | "clz" => bit_fields::count,
        "brev" => bit_fields::reverse,
        "bfind" => bit_fields::find_highest,
        "fns" => bit_fields::find_nth,
        "bfe" => bit_fields::extract,
        "bfi" => bit_fields::insert,
        "bmsk" => bit_fields::mask,
        "szext" => bit_fields::extend,
        "prmt" => bit_fields::permute,

        "setp" => comparisons::set_predicate,
        "set" => comparisons::set_number,
        "selp" => comparisons::select,
        "slct" => comparisons::select_by_sign,
        "cvt" => conversions::convert,

        "mov" => registers::copy,
        "ld" | "ldu" => memory::load,
        "st" => memory::store,
        "cvta" => memory::convert_address,
        "isspacep" => memory::test_space,
        "cp" => asynchronous::copy,
        "mbarrier" => asynchronous::barrier,
        "prefetch" | "prefetchu" | "applypriority" | "discard" | "pmevent" | "setmaxnreg" | "griddepcontrol" => ignore,
        "createpolicy" => |site| site.set(site.llvm_type(Type::B64).zero()).and_then(|()| ignore(site)),
        "alloca" => memory::allocate,
        "stacksave" => memory::save_stack,
        "stackrestore" => memory::restore_stack,
        "atom" | "red" => atomics::update,
        "fence" | "membar" => atomics::fence,

        "bar" | "barrier" => threads::barrier,
        "shfl" => threads::shuffle,
        "vote" => threads::vote,
        "match" => threads::match_values,
        "redux" => threads::reduce,
        "elect" => threads::elect,
        "activemask" => threads::active_mask,
        "nanosleep" => threads::sleep,
        "wmma" if site.keeps_tiles() => tiles::as_intrinsic,
        "wmma" => fragments::operate,
        "mma" => fragments::multiply,
        "ldmatrix" | "stmatrix" | "movmatrix" => squares::transfer,

        // `.uni` promises that the warp stays together, which LLVM has no place for.
        "bra" => |site| {
            site.has("uni");
            site.jump()
        },
        "brx" => |site| {
            site.has("uni");
            site.require(site.one_of(&["idx"]))?;
            site.jump_by_index()
        },
        "call" => |site| {
            site.has("uni");
            site.call_function()
        },
        "ret" | "exit" | "trap" | "brkpt" => end,
        opcode if video::is_video(opcode) => video::compute,
        _ => return None,
    })
}

pub fn find(site: &Site<'_, '_, '_>) -> Option<Meaning> {
    on_floats(site.opcode()).filter(|_| site.works_on_floats()).or_else(|| on_any(site))
}

/// Whether a guard on the instruction may be a `select`, and need not be a branch.
pub fn only_writes_registers(instruction: &Instruction<'_>) -> bool {
    const CHEAP: &[&str] = &["mov", "add", "sub", "mul", "min", "max", "and", "or", "xor", "not", "shl", "shr", "setp"];
    CHEAP.contains(&instruction.opcode) && !instruction.modifiers.contains(&"cc")
}

/// Advice to caches, profilers and schedulers. A launch starts only when the last has ended, so none need wait for that.
fn ignore(site: &Site<'_, '_, '_>) -> Result<()> {
    while site.take(Some).is_some() {}
    (0..site.operand_count()).try_for_each(|index| site.operand(index).map(drop))
}

fn end(site: &Site<'_, '_, '_>) -> Result<()> {
    site.has("uni");
    match site.opcode() {
        "trap" | "brkpt" => site.stop("llvm.trap"),
        "exit" if !site.is_in_kernel() => site.stop("llvm.nvvm.exit"),
        _ => site.leave()?,
    }
    Ok(())
}
