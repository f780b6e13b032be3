//! The call graph, and cycles in any graph.

use std::hash::Hash;

use llvm::{Block, Function, Module, Opcode, Value};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rustc_hash::{FxHashMap, FxHashSet};

/// The strongly connected components that hold a cycle. Members come in the order in which `edges` first names them.
pub fn cycles<Node: Copy + Eq + Hash>(edges: impl IntoIterator<Item = (Node, Node)>) -> Vec<Vec<Node>> {
    let mut graph = DiGraph::<Node, ()>::new();
    let mut indices = FxHashMap::default();
    for (from, to) in edges {
        let [from, to] = [from, to].map(|node| *indices.entry(node).or_insert_with(|| graph.add_node(node)));
        graph.add_edge(from, to, ());
    }
    let mut groups = kosaraju_scc(&graph);
    groups.retain(|group| group.len() > 1 || graph.contains_edge(group[0], group[0]));
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.into_iter().map(|group| group.into_iter().map(|index| graph[index]).collect()).collect()
}

fn callers(function: Function<'_>) -> impl Iterator<Item = Function<'_>> {
    function.calls().into_iter().filter_map(Value::parent_function)
}

/// The sets of functions that call one another directly.
pub fn recursive_groups<'c>(module: &Module<'c>) -> Vec<Vec<Function<'c>>> {
    cycles(module.definitions().flat_map(|callee| callers(callee).map(move |caller| (callee, caller))))
}

/// `seeds`, then the callers of each function in the result that `spreads`.
pub fn with_callers<'c>(
    seeds: impl IntoIterator<Item = Function<'c>>,
    spreads: impl Fn(Function<'c>) -> bool,
) -> Vec<Function<'c>> {
    let mut seen = FxHashSet::default();
    let mut all: Vec<_> = seeds.into_iter().filter(|function| seen.insert(*function)).collect();
    let mut next = 0;
    while let Some(&function) = all.get(next) {
        if spreads(function) {
            all.extend(callers(function).filter(|caller| seen.insert(*caller)));
        }
        next += 1;
    }
    all
}

/// Whether every use of a function is a direct call in this module, so that its signature is free to change.
pub fn is_closed(function: Function<'_>) -> bool {
    function.linkage().is_local() && !function.is_kernel() && function.uses().count() == function.calls().len()
}

/// `loop {}`, which is how a Rust panic handler stops where it has no trap.
pub fn spins(block: Block<'_>) -> bool {
    block.instructions().next().is_some_and(|first| first.is(Opcode::Br) && first.successors().eq([block]))
}

/// The functions with bodies, each after all its callers. The module must have no recursion.
pub fn callers_first<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    let mut graph = DiGraph::<Function<'c>, ()>::new();
    let nodes: FxHashMap<_, _> = module.definitions().map(|function| (function, graph.add_node(function))).collect();
    for callee in module.definitions() {
        callers(callee).for_each(|caller| _ = graph.add_edge(nodes[&caller], nodes[&callee], ()));
    }
    kosaraju_scc(&graph).into_iter().rev().flatten().map(|node| graph[node]).collect()
}
