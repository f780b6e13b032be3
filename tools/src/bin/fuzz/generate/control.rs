//! Random graphs of blocks, with irreducible loops, repeated edges and unreachable blocks.
//!
//! The same few variables pass along every edge, through phis. One counts down, and when it is spent only forward
//! edges are taken, so every graph ends.

use super::types::{I32, Type, Value, list};
use super::{Generator, integers};

struct Node {
    label: String,
    /// The count, then the other variables.
    phis: Vec<Value>,
    /// For each edge, its source and the values that it carries.
    incoming: Vec<(String, Vec<Value>)>,
}

pub fn fragment(g: &Generator) {
    let shared = g.any_type();
    let types = [I32, shared.clone(), if g.one_in(2) { shared } else { g.any_type() }];
    let node =
        |_| Node { label: g.name("b"), phis: types.iter().map(|ty| g.register(ty)).collect(), incoming: Vec::new() };
    let mut nodes: Vec<_> = (0..3 + g.below(4)).map(node).collect();
    let exit = nodes.len() - 1;

    let initial = vec![I32.value(2 + g.below(8)), g.operand(&types[1]), g.operand(&types[2])];
    leave(g, &mut nodes, 0, initial);
    for index in 0..exit {
        g.start_block(&nodes[index].label);
        let values = g.scoped(|| body(g, index, &nodes[index].phis));
        leave(g, &mut nodes, index + 1, values);
    }
    g.start_block(&nodes[exit].label);
    for node in &nodes {
        write_phis(g, node);
    }
    nodes[exit].phis.iter().for_each(|phi| g.keep(phi));
}

/// Writes a block, and returns the variables' new values.
fn body(g: &Generator, index: usize, phis: &[Value]) -> Vec<Value> {
    g.observe(&I32.value(index + 1));
    phis[1..].iter().for_each(|phi| g.remember(phi));
    g.nested_fragment();
    let mut values = vec![g.with_literal("sub", &phis[0], 1), phis[1].clone(), phis[2].clone()];
    match g.below(3) {
        0 if phis[1].ty == phis[2].ty => values.swap(1, 2),
        0 | 1 => {}
        _ => {
            let changed = g.pick(&[1, 2]);
            values[changed] = next_value(g, &phis[changed]);
        }
    }
    values
}

fn next_value(g: &Generator, old: &Value) -> Value {
    let other = g.operand(&old.ty);
    if matches!(old.ty.scalar(), Type::Int(_)) { g.binary("add", old, &other) } else { other }
}

/// Ends the current block. The nodes from `forward` on come later.
fn leave(g: &Generator, nodes: &mut [Node], forward: usize, values: Vec<Value>) {
    let any_from = |first: usize| first + g.below((nodes.len() - first) as u32) as usize;
    let onward = if g.one_in(3) { any_from(forward) } else { forward };
    let label = |target: usize| format!("label %{}", nodes[target].label);
    let may_loop = || g.compare("icmp sgt", &values[0], &I32.value(0));
    let mut targets = vec![onward];
    match g.below(5) {
        0 => g.line(format!("br {}", label(onward))),
        1..3 => {
            targets.push(any_from(0));
            let condition = if g.one_in(3) { may_loop() } else { g.binary("and", &may_loop(), &g.condition()) };
            g.line(format!("br {condition}, {}, {}", label(targets[1]), label(onward)));
        }
        _ => {
            let ty = g.integer_type();
            let cases = integers::cases(g, &ty);
            let noise = g.binary("xor", &g.index(&I32, 4), &g.with_literal("and", &values[0], 3));
            let selector = g.select(&may_loop(), &g.resize("zext", &noise, &ty), &cases[0]);
            targets.push(any_from(forward));
            targets.extend(cases[1..].iter().map(|_| any_from(0)));
            let edges: String =
                cases.iter().zip(&targets[1..]).map(|(case, to)| format!(" {case}, {}", label(*to))).collect();
            g.line(format!("switch {selector}, {} [{edges} ]", label(onward)));
        }
    }
    for target in targets {
        nodes[target].incoming.push((g.current_block(), values.clone()));
    }
}

fn write_phis(g: &Generator, node: &Node) {
    for (index, phi) in node.phis.iter().enumerate() {
        let instruction = if node.incoming.is_empty() {
            format!("freeze {} poison", phi.ty)
        } else {
            let edges = node.incoming.iter().map(|(source, values)| format!("[{}, %{source}]", values[index].text));
            format!("phi {} {}", phi.ty, list(edges))
        };
        g.prepend(&node.label, phi, instruction);
    }
}
