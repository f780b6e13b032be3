//! Leaves out the functions that are not wanted before they are read, so that their instructions need no meaning here.

use common::Keep;
use ptx_text::{Function, Item, Module, Operand, Statement};
use rustc_hash::FxHashMap;

/// Functions whose addresses are in variables stay, and so do aliased ones.
pub(super) fn drop_unwanted<'t>(module: &mut Module<'t>, keep: &Keep) {
    let is_wanted = |function: &Function<'_>| match keep {
        Keep::Named(names) => names.iter().any(|name| name == function.name),
        Keep::Kernels => function.is_kernel,
        _ => true,
    };
    let (mut roots, mut mentions) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for item in &module.items {
        match item {
            Item::Variable(variable) => roots.extend(variable.data.addresses.iter().map(|address| address.symbol)),
            Item::Alias { original, .. } => roots.push(original),
            Item::Function(function) => {
                roots.extend(is_wanted(function).then_some(function.name));
                mentions.entry(function.name).or_default().extend(function.body.iter().flatten().flat_map(names_in));
            }
        }
    }
    let reached = analysis::closure(roots, |name| mentions.get(name).into_iter().flatten().copied());
    for item in &mut module.items {
        if let Item::Function(function) = item
            && !reached.contains(function.name)
            && let Some(body) = &mut function.body
        {
            // It stays as a name, for the error that lists the kernels.
            body.clear();
        }
    }
}

fn names_in<'t>(statement: &Statement<'t>) -> Vec<&'t str> {
    let name = |operand: &Operand<'t>| if let Operand::Name { name, .. } = *operand { Some(name) } else { None };
    match statement {
        Statement::Instruction(instruction) => instruction.operands.iter().filter_map(name).collect(),
        Statement::CallTargets { functions, .. } => functions.clone(),
        Statement::Variable(variable) => variable.data.addresses.iter().map(|address| address.symbol).collect(),
        _ => Vec::new(),
    }
}
