//! A function's loops, irreducible ones included, each with its body in an order that has no backward edge.
//!
//! A loop is a strongly connected component, and its *headers* are the blocks at which it is entered. Without the edges
//! to its headers, its body falls into further loops and single blocks.

use llvm::{Block, Function};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rustc_hash::FxHashMap;

/// Each level costs a walk of its blocks. A loop this deep has no loops inside: every block in it is a header.
pub const DEEPEST_LOOP: usize = 32;

/// An index into [`LoopNest::blocks`] or [`LoopNest::loops`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Block(usize),
    Loop(usize),
}

#[derive(Default)]
pub struct Loop {
    pub parent: usize,
    /// The headers come first.
    pub members: Vec<Member>,
    pub header_count: usize,
    /// Whether it stands for deeper loops too.
    pub is_flattened: bool,
}

pub struct LoopNest<'c> {
    /// The entry is first.
    pub blocks: Vec<Block<'c>>,
    pub index_of: FxHashMap<Block<'c>, usize>,
    /// Of each block, without repetition.
    pub successors: Vec<Vec<usize>>,
    /// The first stands for the function, and has the entry as its header.
    pub loops: Vec<Loop>,
    /// The innermost loop of each block.
    pub owner: Vec<usize>,
    pub is_header: Vec<bool>,
}

impl<'c> LoopNest<'c> {
    /// All the function's blocks must be reachable.
    pub fn of(function: Function<'c>) -> Self {
        let blocks: Vec<_> = function.blocks().collect();
        let index_of: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut last_source = vec![usize::MAX; blocks.len()];
        let mut targets = |(source, block): (usize, &Block<'c>)| {
            let all = block.successors().map(|target| index_of[&target]);
            all.filter(|target: &usize| std::mem::replace(&mut last_source[*target], source) != source).collect()
        };
        let successors = blocks.iter().enumerate().map(&mut targets).collect();
        let (owner, mut is_header) = (vec![0; blocks.len()], vec![false; blocks.len()]);
        is_header[0] = true;
        let mut nest = Self { blocks, index_of, successors, loops: vec![Loop::default()], owner, is_header };
        nest.split(0, &(0..nest.blocks.len()).collect::<Vec<_>>(), 0, &mut last_source);
        nest
    }

    /// The blocks of a loop and of those inside it. Only edges to headers lead backwards in this order.
    pub fn blocks_in(&self, index: usize) -> Vec<usize> {
        let (mut found, mut pending) = (Vec::new(), vec![Member::Loop(index)]);
        while let Some(member) = pending.pop() {
            match member {
                Member::Block(block) => found.push(block),
                Member::Loop(inner) => pending.extend(self.loops[inner].members.iter().rev()),
            }
        }
        found
    }

    /// `place` is scratch space, with an entry for each block.
    fn split(&mut self, index: usize, body: &[usize], depth: usize, place: &mut [usize]) {
        if depth == DEEPEST_LOOP && self.components(index, body, place).iter().any(|part| self.is_cycle(part)) {
            self.loops[index].is_flattened = true;
            body.iter().for_each(|block| self.is_header[*block] = true);
        }
        let mut parts = self.components(index, body, place);
        parts.sort_by_key(|part| !self.is_header[part[0]]);
        self.loops[index].header_count = parts.iter().take_while(|part| self.is_header[part[0]]).count();

        let mut inner_loops = Vec::new();
        for part in parts {
            if !self.is_cycle(&part) {
                self.loops[index].members.push(Member::Block(part[0]));
                continue;
            }
            let inner = self.loops.len();
            self.loops.push(Loop { parent: index, ..Loop::default() });
            self.loops[index].members.push(Member::Loop(inner));
            part.iter().for_each(|block| self.owner[*block] = inner);
            inner_loops.push((inner, part));
        }
        for &source in body {
            for &target in &self.successors[source] {
                let entered = self.owner[target];
                self.is_header[target] |=
                    entered > index && entered != self.owner[source] && self.loops[entered].parent == index;
            }
        }
        for (inner, part) in inner_loops {
            self.split(inner, &part, depth + 1, place);
        }
    }

    fn is_cycle(&self, part: &[usize]) -> bool {
        part.len() > 1 || !self.is_header[part[0]] && self.successors[part[0]].contains(&part[0])
    }

    /// Those of a loop's body without the edges to its headers, in topological order.
    fn components(&self, index: usize, body: &[usize], place: &mut [usize]) -> Vec<Vec<usize>> {
        let mut graph = DiGraph::<usize, ()>::with_capacity(body.len(), 2 * body.len());
        body.iter().for_each(|block| place[*block] = graph.add_node(*block).index());
        for &source in body {
            let inside = self.successors[source].iter().filter(|to| self.owner[**to] == index && !self.is_header[**to]);
            inside.for_each(|target| {
                _ = graph.add_edge((place[source] as u32).into(), (place[*target] as u32).into(), ())
            });
        }
        let parts = kosaraju_scc(&graph).into_iter().rev();
        parts.map(|part| part.into_iter().map(|node| graph[node]).collect()).collect()
    }
}
