//! Metadata, and the annotations that mark kernels.

use std::{cell::RefCell, fmt::Write};

use common::Result;
use llvm::{CallingConvention, Function, Metadata, Module, Place, Value};
use rustc_hash::FxHashMap;

use super::{Printer, list, quoted};

/// Alias scopes are not among them: they are safe only with their declarations, which libNVVM may not know.
const ATTACHMENTS: &[&str] =
    &["range", "nonnull", "align", "dereferenceable", "invariant.load", "nontemporal", "tbaa", "llvm.loop"];

/// The attributes that LLVM has made of annotations, and the annotation for each number in them.
const BOUNDS: &[(&str, &[&str])] = &[
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxclusterrank", &["cluster_max_blocks"]),
];

/// The nodes that have been named. The preamble has `!0`.
#[derive(Default)]
pub struct Nodes<'c> {
    numbers: RefCell<FxHashMap<Metadata<'c>, usize>>,
    in_order: RefCell<Vec<Metadata<'c>>>,
}

impl<'c> Nodes<'c> {
    pub fn name(&self, node: Metadata<'c>) -> String {
        let (mut numbers, mut in_order) = (self.numbers.borrow_mut(), self.in_order.borrow_mut());
        let number = numbers.entry(node).or_insert_with(|| {
            in_order.push(node);
            in_order.len()
        });
        format!("!{number}")
    }

    fn get(&self, index: usize) -> Option<Metadata<'c>> {
        self.in_order.borrow().get(index).copied()
    }
}

impl<'c> Printer<'c> {
    pub fn attachments(&self, instruction: Value<'c>) -> String {
        let attached = |kind: &&str| Some(format!(", !{kind} {}", self.nodes.name(instruction.metadata(kind)?)));
        let location = instruction.debug_location().map(|at| format!(", !dbg {}", self.nodes.name(at)));
        ATTACHMENTS.iter().filter_map(attached).chain(location).collect()
    }

    pub fn annotations_and_nodes(&self, module: &Module<'c>) -> Result<String> {
        let names_symbol =
            |node: &Metadata<'c>| node.operand(0).and_then(Metadata::value).is_some_and(|at| !at.is_undefined());
        let kept = module.named_metadata("nvvm.annotations").into_iter().filter(names_symbol);
        let names = list(kept.chain(module.definitions().flat_map(annotations)).map(|node| self.nodes.name(node)));
        let mut text = format!("\n!nvvm.annotations = !{{{names}}}\n{}", self.debug_lists(module));
        for (index, node) in (0..).map_while(|index| Some((index, self.nodes.get(index)?))) {
            if let Some(line) = self.debug_node(node) {
                let _ = writeln!(text, "!{} = {line}", index + 1);
                continue;
            }
            let operands = (0..node.operand_count()).map(|at| self.operand(node.operand(at)));
            let distinct = if node.operand(0) == Some(node) { "distinct " } else { "" };
            let _ = writeln!(text, "!{} = {distinct}!{{{}}}", index + 1, list(operands.collect::<Result<Vec<_>>>()?));
        }
        Ok(text)
    }

    fn operand(&self, operand: Option<Metadata<'c>>) -> Result<String> {
        let Some(operand) = operand else { return Ok("null".into()) };
        Ok(match (operand.bytes(), operand.value()) {
            (Some(bytes), _) => format!("!{}", quoted(bytes)),
            (_, Some(value)) => {
                let ty = self.types.of(value);
                format!("{ty} {}", self.constant(value, &ty, 0)?)
            }
            _ => self.nodes.name(operand),
        })
    }
}

fn annotations(function: Function<'_>) -> Vec<Metadata<'_>> {
    let context = function.context();
    let node =
        |key: &str, value| context.md_node(&[function.to_metadata(), context.md_string(key), context.md_i32(value)]);
    let mut nodes =
        Vec::from_iter((function.calling_convention() == CallingConvention::PTX_KERNEL).then(|| node("kernel", 1)));
    for (attribute, keys) in BOUNDS {
        let text = function.attribute(Place::Function, attribute).and_then(|at| at.text()).unwrap_or_default();
        nodes.extend(
            keys.iter().zip(text.split(',')).filter_map(|(key, value)| Some(node(key, value.trim().parse().ok()?))),
        );
    }
    // This one counts from 1.
    let is_constant =
        |number: &u32| function.has_attribute(Place::Parameter(*number as usize - 1), "nvvm.grid_constant");
    let constants: Vec<_> =
        (1..=function.parameters().len() as u32).filter(is_constant).map(|number| context.md_i32(number)).collect();
    if !constants.is_empty() {
        let key = context.md_string("grid_constant");
        nodes.push(context.md_node(&[function.to_metadata(), key, context.md_node(&constants)]));
    }
    nodes
}
