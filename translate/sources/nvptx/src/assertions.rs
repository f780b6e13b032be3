//! A failed `assert` prints what CUDA prints. The pass on traps then stops the thread.

use common::Result;
use llvm::{Function, Opcode, Value};
use passes::operations::Helpers;

use crate::{
    intrinsics::{Printed, Site},
    locate,
};

/// Both start with the expression, the file, the line and the function. clang's headers make the first call the second.
const HANDLERS: [&str; 2] = ["__assert_fail", "__assertfail"];

const FORMAT: &[u8] = b"%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n";

fn is_handler(function: Function<'_>) -> bool {
    let types = function.signature().parameters();
    let fits = matches!(types[..], [a, b, line, c, ..] if [a, b, c].iter().all(|ty| ty.is_pointer()) && line.int_width() == Some(32));
    fits && HANDLERS.contains(&intrinsics::mangle::base_name(&function.name()))
}

pub fn print_failed_assertions<'c>(helpers: &Helpers<'_, 'c>) -> Result<()> {
    let module = helpers.module();
    let calls =
        module.functions().filter(|at| at.name().contains("__assert") && is_handler(*at)).flat_map(Function::calls);
    let is_outermost = |call: &Value<'c>| call.is(Opcode::Call) && !is_handler(call.block().function());
    for call in calls.filter(is_outermost).collect::<Vec<_>>() {
        let site = Site::of(helpers, call);
        let position = ["ctaid", "tid"]
            .into_iter()
            .flat_map(|register| ["x", "y", "z"].map(|axis| format!("llvm.nvvm.read.ptx.sreg.{register}.{axis}")));
        let mut values = vec![call.operand(1), call.operand(2), call.operand(3)];
        values.extend(position.map(|name| site.intrinsic(&name, &[], &[])));
        values.push(call.operand(0));
        site.print(FORMAT, Printed::Values(&values)).map_err(|error| locate(error, call))?;
    }
    Ok(())
}
