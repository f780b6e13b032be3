//! Replaces the integer and vector types that SPIR-V lacks, and keeps `i1` out of memory and arithmetic.
//!
//! An illegal type has two legal forms:
//!
//! - Its *parts*, on which operations work. An integer's parts are its limbs, lowest first, with every bit above its
//!   width clear. A vector's parts are those of each lane in turn. An aggregate's one part is its stored form.
//! - Its *stored* form, one type of the same size and offsets. Memory, aggregates and signatures hold this.

mod bits;
mod calls;
mod constants;
mod encoding;
mod floats;
mod legality;
mod limbs;
mod memory;
mod products;
mod rewriter;
mod scalars;
mod storage;
mod vectors;

use common::Result;
use llvm::Module;

use self::{legality::Types, scalars::Helpers};
use crate::{Route, edit::Growth};

pub fn legalize(module: &Module<'_>, route: &Route) -> Result<()> {
    let types = Types::new(module, route);
    constants::rewrite_globals(module, &types)?;

    let (helpers, growth) = (Helpers::new(module), Growth::begin());
    for function in module.functions().collect::<Vec<_>>() {
        let located = |error: common::Error| error.in_function(function.name());
        calls::rewrite_pointee_attributes(&types, function).map_err(located)?;
        let successor = calls::redeclare(module, &types, function).map_err(located)?;
        if successor.is_some() || function.instructions().any(|instruction| !types.accepts(instruction)) {
            rewriter::rewrite_body(&types, &helpers, &growth, function, successor).map_err(located)?;
        }
        if let Some(successor) = successor {
            successor.take_name(*function);
            function.replace_and_erase(*successor);
        }
    }
    Ok(())
}
