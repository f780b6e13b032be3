//! What a PTX file leaves unsaid, and other devices must be told: which numbers are pointers, and which data is fixed.

use common::{Error, Result};
use llvm::{Builder, Context, Function, Linkage, Module, Nvptx, Opcode, Value};
use passes::edit::{at_start, detach, replace_call, set_signature};
use ptx_text::Item;
use rustc_hash::FxHashSet;

use crate::body::as_pointer;

/// The functions of CUDA's driver that later passes know, and the positions of their pointers.
const SYSTEM_CALLS: [(&str, &[usize]); 2] = [("vprintf", &[0, 1]), ("__assertfail", &[0, 1, 3])];

/// How nvcc and LLVM start the names of string literals, and of the maths library's tables.
const CONSTANT_NAMES: [&str; 5] = ["$str", "_$_str", "__unnamed_", "__cudart_", "__PRETTY_FUNCTION___"];

/// Reads PTX into the IR that a CUDA compiler would have written for it.
pub fn read_for_other_devices<'c>(text: &str, context: &'c Context) -> Result<Module<'c>> {
    let source = ptx_text::parse(text)?;
    let module = crate::translate(&source, context)?;
    for (name, positions) in SYSTEM_CALLS {
        if let Some(function) = module.function(name).filter(|function| function.is_declaration()) {
            take_pointers(&module, function, positions);
        }
    }
    for item in &source.items {
        if let Item::Function(declared) = item
            && let Some(kernel) =
                module.function(declared.name).filter(|_| declared.is_kernel && declared.body.is_some())
        {
            let pointers = pointer_parameters(kernel, declared).map_err(|error| error.at_line(declared.line))?;
            take_pointers(&module, kernel, &pointers);
        }
    }
    for variable in module.globals().filter(|variable| variable.linkage() == Linkage::Internal) {
        if variable.is_externally_initialized() && CONSTANT_NAMES.iter().any(|start| variable.name().starts_with(start))
        {
            variable.set_externally_initialized(false);
            variable.set_read_only(true);
        }
    }
    Ok(module)
}

fn is_long(value: Value<'_>) -> bool {
    value.ty().int_width() == Some(64)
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

/// By the attribute `.ptr` and a C++ name, or else by what the kernel does with each parameter.
fn pointer_parameters(kernel: Function<'_>, declared: &ptx_text::Function<'_>) -> Result<Vec<usize>> {
    let parameters: Vec<_> = kernel.parameters().collect();
    let by_name = pointers_in_name(declared.name).filter(|pointers| pointers.len() == parameters.len());
    let is_stated = |position: usize| {
        declared.signature.parameters[position].is_pointer
            || by_name.as_ref().is_some_and(|pointers| pointers[position])
    };
    // The type that a signed number is declared with settles it too.
    let is_open = |position: usize| !is_stated(position) && !declared.signature.parameters[position].ty.is_signed();
    let open = (0..parameters.len()).filter(|at| is_long(parameters[*at]) && is_open(*at));
    let open: Vec<_> = open.map(|position| (position, sums_with(vec![parameters[position]]))).collect();
    let mut pointers: Vec<_> = (0..parameters.len()).filter(|at| is_stated(*at)).collect();

    // nvcc converts most pointers at once. An address that comes from those has no other base.
    let is_cast = |user: Value<'_>| user.is(Opcode::IntToPtr);
    pointers.extend(open.iter().map(|row| row.0).filter(|at| parameters[*at].users().any(is_cast)));
    let casts = kernel.instructions().filter(|at| at.is(Opcode::PtrToInt));
    let based = sums_with(casts.chain(pointers.iter().map(|at| parameters[*at])).collect());
    let is_unexplained = |value: &Value<'_>| value.users().any(is_cast) && !based.contains(value);
    let bases: Vec<_> = open.iter().filter(|(_, sums)| by_name.is_none() && sums.iter().any(is_unexplained)).collect();
    for (index, (position, sums)) in bases.iter().enumerate() {
        let is_added = |other: &FxHashSet<Value<'_>>, sum: &Value<'_>| {
            let has = |set: &FxHashSet<Value<'_>>, index| set.contains(&sum.operand(index));
            sum.is(Opcode::Add) && (0..2).any(|side| has(sums, side) && !has(other, side) && has(other, 1 - side))
        };
        if let Some((other, _)) = bases[..index].iter().find(|(_, other)| sums.iter().any(|sum| is_added(other, sum))) {
            let [first, second] = [other, position].map(|at| declared.signature.parameters[*at].name);
            return Err(Error::unsupported(format!(
                "{first} and {second} add up to an address, and either may be the pointer"
            ))
            .with_help("declare the pointer as `.param .u64 .ptr`, or compile without -G")
            .in_function(declared.name));
        }
        pointers.push(*position);
    }
    Ok(pointers)
}

/// These numbers, and all that they may be the base of, also in callees and in their results.
fn sums_with<'c>(seeds: Vec<Value<'c>>) -> FxHashSet<Value<'c>> {
    let onward = |at: llvm::Use<'c>| match at.user.opcode() {
        Some(Opcode::Add | Opcode::And | Opcode::Or | Opcode::Phi | Opcode::Select | Opcode::Freeze) => vec![at.user],
        Some(Opcode::Sub) if at.index == 0 => vec![at.user],
        Some(Opcode::Call) => {
            at.user.called_function().and_then(|callee| callee.parameter(at.index)).into_iter().collect()
        }
        Some(Opcode::Ret) => at.user.block().function().calls(),
        _ => Vec::new(),
    };
    analysis::closure(seeds, |value| value.uses().flat_map(onward))
}

/// For each parameter in a mangled name, whether it is a pointer or a reference.
fn pointers_in_name(name: &str) -> Option<Vec<bool>> {
    let text = cpp_demangle::Symbol::new(name.starts_with("_Z").then_some(name)?).ok()?.demangle().ok()?;
    let (mut pointers, mut depth) = (vec![false], 0usize);
    // Backwards from the closing parenthesis. An array's pointer has its star in parentheses.
    for (at, letter) in text.strip_suffix(')')?.char_indices().rev() {
        match letter {
            '(' if depth == 0 => return Some(pointers.into_iter().rev().collect()),
            ')' | '>' | ']' | '}' => depth += 1,
            '(' | '<' | '[' | '{' => depth = depth.checked_sub(1)?,
            ',' if depth == 0 => pointers.push(false),
            '*' | '&' if depth == 0 || depth == 1 && text[..at].ends_with('(') => *pointers.last_mut()? = true,
            _ => {}
        }
    }
    None
}
