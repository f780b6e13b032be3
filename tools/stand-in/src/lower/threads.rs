//! Special registers, barriers and warp operations.

use super::Emitter;
use crate::{
    runtime::{self, threads::REGISTERS},
    schedule::{barriers, warps::OPERATIONS},
};

/// Whether the site was one of this module's.
pub fn lower(e: &Emitter<'_>) -> bool {
    let Some(full_name) = e.intrinsic_called() else { return false };
    let (name, mut arguments) = (full_name.trim_start_matches("llvm.nvvm."), e.site.arguments().collect::<Vec<_>>());
    let register = name.strip_prefix("read.ptx.sreg.").and_then(|name| REGISTERS.iter().position(|row| row.0 == name));
    let is_in_family =
        |family: &str| name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let word = if let Some(index) = register {
        e.call_runtime(runtime::threads::read_register as _, &[e.word(index as u64)])
    } else if let Some(index) = OPERATIONS.iter().position(|row| is_in_family(row.0)) {
        // The runtime takes the members first.
        if name.starts_with("redux") {
            arguments.reverse();
        }
        arguments.resize(4, e.word(0u32));
        e.call_runtime(
            runtime::threads::meet_in_warp as _,
            &[&[e.word(index as u64), e.line()], &arguments[..]].concat(),
        )
    } else if let Some(index) = barriers::ACTIONS.iter().position(|row| is_in_family(row.0)) {
        if name.ends_with(".all") {
            arguments.insert(1, e.word(0u32));
        }
        arguments.resize(3, e.word(0u32));
        let description = [e.word(index as u64), e.word(name.contains(".aligned")), e.line()];
        e.call_runtime(runtime::threads::reach_barrier as _, &[&description, &arguments[..]].concat())
    } else {
        match name {
            "activemask" => e.call_runtime(runtime::threads::active_mask as _, &[e.line()]),
            "nanosleep" => e.call_runtime(runtime::threads::pause as _, &[]),
            "exit" => e.call_runtime(runtime::threads::exit as _, &[]),
            "llvm.trap" => e.call_runtime(runtime::threads::trap as _, &[e.line()]),
            "fns" => e.call_runtime(runtime::library::find_nth_bit as _, &arguments),
            _ => return false,
        }
    };
    e.finish(word);
    true
}
