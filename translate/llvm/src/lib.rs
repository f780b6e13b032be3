//! A thin view of LLVM: copyable handles that live as long as their [`Context`].
//!
//! It goes through the C API and a small C++ shim, and hides what differs between LLVM's majors. Two duties fall on
//! callers, as they do in C++:
//!
//! - A handle is not used after what it names was erased. Nor is a name after its value was renamed.
//! - What is built is well typed. An accessor that meets the wrong kind of value returns `None` or panics.

#![allow(unsafe_code)]

/// Calls a function of the C API or the shim whose only demands are live handles of the right kind.
macro_rules! ffi {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: handles are live, by this crate's contract; the calling wrapper has checked their kinds; and
        // each pointer that comes with a length is taken from a slice that outlives the call.
        unsafe { crate::shim::$function($($argument),*) }
    };
}

mod address_space;
mod assembly;
mod attribute;
mod block;
mod builder;
mod codegen;
mod constant;
mod context;
mod debug;
mod dominators;
mod enums;
mod fields;
mod global;
mod instruction;
mod jit;
mod later_text;
mod layout;
mod metadata;
mod module;
mod properties;
mod recovery;
mod reshape;
mod shim;
mod stack;
mod types;
mod value;
mod versions;

pub use address_space::{AddressSpace, Nvptx, Spir};
pub use assembly::InlineAssembly;
pub use attribute::{Attribute, MemoryAccess, Place};
pub use block::Block;
pub use builder::Builder;
pub use context::{Context, OwnedContext, skip_teardown};
pub use debug::{DebugFields, DebugKind, DebugRecord};
pub use dominators::Dominators;
pub use enums::{
    CallingConvention, FastMath, FloatPredicate, GepFlags, IntPredicate, Linkage, Opcode, Ordering, RmwOp, TypeKind,
    ValueKind,
};
pub use global::{Function, Global};
pub use later_text::respell_later_text;
pub use layout::Layout;
#[cfg(feature = "llvm21")]
use llvm_sys_21 as llvm_sys;
#[cfg(not(feature = "without-22"))]
use llvm_sys_22 as llvm_sys;
#[cfg(feature = "llvm23")]
use llvm_sys_23 as llvm_sys;
pub use metadata::{Metadata, SourceLocation};
pub use module::{Module, POINTEES, ParseError, is_bitcode, producer_version};
pub use properties::Assembly;
pub use recovery::{Fault, is_recovering, out_of_memory, recover};
pub use types::Type;
pub use value::{Use, Value};
pub use versions::{HAS_BYTE_TYPES, LATEST, NVPTX_PASSES_NARROW_LANES, VERSION, install_command, rebuild_advice};
