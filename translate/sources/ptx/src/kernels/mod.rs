//! What a PTX file leaves unsaid, and other devices must be told: which numbers are pointers, and which data is fixed.

mod pointers;
mod selection;
mod variables;

use common::{Keep, Result};
use llvm::{Builder, Context, Function, Module, Nvptx, Opcode};
use passes::edit::{at_start, detach, replace_call, set_signature};
use ptx_text::Item;

use self::pointers::{Summaries, is_long};
use crate::body::as_pointer;

/// The functions of CUDA's driver that later passes know, and the positions of their pointers.
const SYSTEM_CALLS: [(&str, &[usize]); 2] = [("vprintf", &[0, 1]), ("__assertfail", &[0, 1, 3])];

/// Reads PTX into the IR that a CUDA compiler would have written for it. What `keep` leaves out is empty.
pub fn read_for_other_devices<'c>(text: &str, keep: &Keep, context: &'c Context) -> Result<Module<'c>> {
    let mut source = ptx_text::parse(text)?;
    selection::drop_unwanted(&mut source, keep);
    let module = crate::translate(&source, context)?;
    for (name, positions) in SYSTEM_CALLS {
        if let Some(function) = module.function(name).filter(|function| function.is_declaration()) {
            take_pointers(&module, function, positions);
        }
    }
    let (summaries, mut kernels) = (Summaries::of(&module), Vec::new());
    for item in &source.items {
        if let Item::Function(declared) = item
            && let Some(kernel) =
                module.function(declared.name).filter(|_| declared.is_kernel && declared.body.is_some())
        {
            kernels.push((kernel, summaries.pointers(kernel, declared).map_err(|error| error.at_line(declared.line))?));
        }
    }
    for (kernel, pointers) in kernels {
        take_pointers(&module, kernel, &Vec::from_iter(pointers));
    }
    variables::sort(&module);
    Ok(module)
}

/// Makes the 64-bit parameters at these positions generic pointers.
fn take_pointers<'c>(module: &Module<'c>, function: Function<'c>, positions: &[usize]) {
    let (context, calls) = (module.context(), function.calls());
    let positions: Vec<_> =
        positions.iter().copied().filter(|at| function.parameter(*at).is_some_and(is_long)).collect();
    let mut types = function.signature().parameters();
    positions.iter().for_each(|position| types[*position] = context.pointer(Nvptx::GENERIC));
    let used = positions.iter().filter_map(|at| Some((*at, function.parameter(*at).filter(|it| it.has_uses())?)));
    let held: Vec<_> = used.map(|(position, parameter)| (position, detach(function, parameter))).collect();
    let function = set_signature(module, function, function.signature().result().function(&types, false));
    for (position, held) in held {
        let pointer = function.parameter(position).expect("the parameters keep their positions");
        held.replace_and_erase(at_start(function).cast(Opcode::PtrToInt, pointer, held.ty()));
    }
    for call in calls {
        let (builder, mut arguments) = (Builder::before(call), call.arguments().collect::<Vec<_>>());
        positions.iter().for_each(|at| arguments[*at] = as_pointer(&builder, arguments[*at], Nvptx::GENERIC));
        replace_call(call, function, &arguments);
    }
}
