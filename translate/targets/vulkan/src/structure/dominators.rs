//! The dominator tree of a graph whose edges all lead to later nodes.

#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    /// A farther ancestor, so chosen that any ancestor is a logarithmic number of steps away.
    skip: usize,
    depth: usize,
}

/// For each node, those that it immediately dominates, in order. One more entry follows, for a root that leads to the
/// first `entries` nodes. Any other node without a predecessor is left out.
pub(super) fn children(predecessors: &[Vec<usize>], entries: usize) -> Vec<Vec<usize>> {
    let root = predecessors.len();
    let mut nodes = vec![Node { parent: root, skip: root, depth: 0 }; root + 1];
    let mut children = vec![Vec::new(); root + 1];
    for (index, from) in predecessors.iter().enumerate() {
        let sources = from.iter().copied().chain((index < entries).then_some(root));
        let Some(parent) = sources.reduce(|a, b| common_ancestor(&nodes, a, b)) else { continue };
        let (near, far) = (nodes[parent], nodes[nodes[parent].skip]);
        let skip = if near.depth - far.depth == far.depth - nodes[far.skip].depth { far.skip } else { parent };
        nodes[index] = Node { parent, skip, depth: near.depth + 1 };
        children[parent].push(index);
    }
    children
}

fn common_ancestor(nodes: &[Node], mut a: usize, mut b: usize) -> usize {
    if nodes[a].depth < nodes[b].depth {
        (a, b) = (b, a);
    }
    while nodes[a].depth > nodes[b].depth {
        a = if nodes[nodes[a].skip].depth >= nodes[b].depth { nodes[a].skip } else { nodes[a].parent };
    }
    while a != b {
        (a, b) = if nodes[a].skip == nodes[b].skip {
            (nodes[a].parent, nodes[b].parent)
        } else {
            (nodes[a].skip, nodes[b].skip)
        };
    }
    a
}
