//! Makes kernels of rustc's unoptimised module. Each result follows NVPTX's conventions, and is for one [`Form`].
//!
//! Forms that would be optimised alike share that work, and differ only in the last passes.

mod atomics;
mod barriers;
mod constants;
mod edit;
mod entries;
mod features;
mod forms;
mod maths;
mod narrowing;
mod native;
mod pipeline;
mod positions;
mod prepare;
mod recompute;
mod refusals;
mod reports;
mod stack;
mod unrolling;

use common::Result;
use edit::{add_attribute, always_inline, is_ptx_kernel, optimize, parse, rust_name};
pub use forms::{Api, Form};
use kernels_host::bundle::{Entry, Text};
pub use pipeline::pass_names;

/// The oldest architecture that we serve. Later ones read the same IR.
pub const PROCESSOR: &str = "sm_75";

pub struct Compiled {
    pub abi: u64,
    /// One for each form that was asked for. The first ABI has none for Vulkan, so those must be asked for last.
    pub modules: Vec<Finished>,
    pub kernels: Vec<Entry>,
    pub texts: Vec<Text>,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub struct Finished {
    pub bitcode: Vec<u8>,
    /// If it recurses by real calls.
    pub stack_margin: Option<u64>,
    /// Whether it has warp operations, and a device's own sub-groups would do for all of them.
    pub suits_sub_groups: bool,
}

/// `None` if the module has no kernel. The IR goes to standard error after each pass in `print_after`.
pub fn compile(bitcode: &[u8], forms: &[Form], print_after: &[String]) -> Result<Option<Compiled>> {
    isolate::guarded(|context| {
        let module = parse(context, bitcode)?;
        let Some(program) = entries::define(&module)? else { return Ok(None) };
        prepare::drop_unreachable(&module)?;
        let (compiled, loose) = pipeline::compile(&module, &program, forms, print_after)?;
        let Some(kernel) = loose else { return Ok(Some(compiled)) };
        let plain: Vec<_> = forms.iter().map(|form| Form { has_matrices: false, ..*form }).collect();
        let (mut compiled, _) = pipeline::compile(&module, &program, &plain, print_after)?;
        compiled.warnings.push(format!(
            "no kernel uses matrix hardware, since in {kernel} the compiler cannot see that the whole block reaches each \
             call of `mma`, and that a warp's threads name the same tiles"
        ));
        Ok(Some(compiled))
    })
}
