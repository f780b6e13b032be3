//! Arranges any graph of blocks as nested branches and loops, and copies no block.
//!
//! A block that has one predecessor goes inside that predecessor's branch. Any other follows the branch of its dominator,
//! so all threads that will run it have met by then. A jump to it sets the *label*, and falls out of every construct in
//! between; the block is *guarded* by a test of the label, unless every jump that is still *open* is to it.

mod dominators;
mod scopes;

use analysis::{LoopNest, Member};
use llvm::{Block, Opcode, Value};

pub use self::scopes::Scopes;

/// Blocks are named by their indices in the [`LoopNest`].
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// A block, but for its terminator.
    Code(usize),
    /// Gives the phis of `to` their values.
    Edge {
        from: usize,
        to: usize,
    },
    /// Gives the function its result.
    Return(usize),
    SetLabel(u32),
    If(Condition),
    Else,
    /// On the operand of this block's terminator.
    Switch(usize),
    /// All the cases that lead to this block.
    Case(usize),
    /// One of the nest's. Its body repeats until a `Break`.
    Loop(usize),
    Break,
    /// Of the innermost `If`, `Switch` or `Loop`.
    End,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    /// That of this block's terminator.
    Branch(usize),
    LabelIn(Labels),
    LabelOutside(Labels),
}

#[derive(Clone, Copy, Debug)]
pub struct Labels {
    pub first: u32,
    pub count: u32,
}

#[derive(Clone, Copy)]
pub struct Rules {
    /// Past this depth, blocks are guarded one after another. Loops still nest.
    pub deepest: usize,
    /// Vulkan keeps the threads of a case together only if they had the same selector, and a guard keeps them all.
    pub guards_cases: bool,
}

pub struct Plan {
    pub steps: Vec<Step>,
    /// The constructs around each block.
    pub depths: Vec<usize>,
}

pub fn plan(nest: &LoopNest<'_>, rules: Rules) -> Plan {
    let mut planner = Planner::new(nest, rules);
    planner.body(0, 0);
    let Planner { mut steps, depths, .. } = planner;
    if !steps.iter().any(|step| matches!(step, Step::If(Condition::LabelIn(_) | Condition::LabelOutside(_)))) {
        steps.retain(|step| !matches!(step, Step::SetLabel(_)));
    }
    Plan { steps, depths }
}

/// Where a jump leads, as one loop's body sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    /// An index among the loop's members.
    Member(usize),
    Header,
    Outside,
}

/// One loop's members, as a graph without cycles.
struct Body {
    index: usize,
    /// How many jumps lead to each member. A header counts the start of an iteration.
    jumps: Vec<usize>,
    /// The members that each is the immediate dominator of, in order. The last entry is for the start.
    dominated: Vec<Vec<usize>>,
}

struct Planner<'a, 'c> {
    nest: &'a LoopNest<'c>,
    rules: Rules,
    /// Of each block. A loop's headers have consecutive ones.
    labels: Vec<u32>,
    /// Among the members of its loop.
    place_of_block: Vec<usize>,
    place_of_loop: Vec<usize>,
    /// The blocks that each loop leaves for.
    exits: Vec<Vec<usize>>,
    /// A jump to a block that is only `unreachable` never happens.
    is_dead: Vec<bool>,
    steps: Vec<Step>,
    depths: Vec<usize>,
}

impl<'a, 'c> Planner<'a, 'c> {
    fn new(nest: &'a LoopNest<'c>, rules: Rules) -> Self {
        let count = nest.blocks.len();
        let is_dead = |block: &Block<'c>| block.first_non_phi().is_some_and(|first| first.is(Opcode::Unreachable));
        let mut this = Self {
            nest,
            rules,
            labels: vec![0; count],
            place_of_block: vec![0; count],
            place_of_loop: vec![0; nest.loops.len()],
            exits: vec![Vec::new(); nest.loops.len()],
            is_dead: nest.blocks.iter().map(is_dead).collect(),
            steps: Vec::new(),
            depths: vec![0; count],
        };
        nest.blocks_in(0).into_iter().zip(0..).for_each(|(block, label)| this.labels[block] = label);
        // An inner loop has a greater index.
        for (index, body) in nest.loops.iter().enumerate().rev() {
            for (place, member) in body.members.iter().enumerate() {
                match *member {
                    Member::Block(block) => this.place_of_block[block] = place,
                    Member::Loop(inner) => this.place_of_loop[inner] = place,
                }
            }
            let targets = body.members.iter().flat_map(|member| this.targets(*member));
            let mut exits: Vec<_> = targets.filter(|to| this.destination(index, *to) == Destination::Outside).collect();
            exits.sort_unstable();
            exits.dedup();
            this.exits[index] = exits;
        }
        this
    }

    fn targets(&self, member: Member) -> impl Iterator<Item = usize> {
        let all = match member {
            Member::Block(block) => &self.nest.successors[block],
            Member::Loop(inner) => &self.exits[inner],
        };
        all.iter().copied().filter(|target| !self.is_dead[*target])
    }

    fn destination(&self, from_loop: usize, block: usize) -> Destination {
        let owner = self.nest.owner[block];
        match self.nest.is_header[block] {
            true if owner == from_loop => Destination::Header,
            true if self.nest.loops[owner].parent == from_loop => Destination::Member(self.place_of_loop[owner]),
            false if owner == from_loop => Destination::Member(self.place_of_block[block]),
            _ => Destination::Outside,
        }
    }

    fn labels_of(&self, member: Member) -> Labels {
        match member {
            Member::Block(block) => Labels { first: self.labels[block], count: 1 },
            Member::Loop(inner) => {
                let body = &self.nest.loops[inner];
                Labels { count: body.header_count as u32, ..self.labels_of(body.members[0]) }
            }
        }
    }

    fn body(&mut self, index: usize, depth: usize) {
        let of_loop = &self.nest.loops[index];
        let mut predecessors = vec![Vec::new(); of_loop.members.len()];
        for (place, member) in of_loop.members.iter().enumerate() {
            for target in self.targets(*member) {
                if let Destination::Member(later) = self.destination(index, target) {
                    predecessors[later].push(place);
                }
            }
        }
        let headers = 0..of_loop.header_count;
        let jumps =
            predecessors.iter().enumerate().map(|(place, from)| from.len() + usize::from(headers.contains(&place)));
        let body = Body { index, jumps: jumps.collect(), dominated: dominators::children(&predecessors, headers.end) };
        let first = body.dominated[of_loop.members.len()].iter().rev().copied().collect();
        self.sequence(&body, first, headers.end, depth);
    }

    /// Places the members on the stack, and those that they dominate. Returns how many jumps are then open.
    fn sequence(&mut self, body: &Body, mut stack: Vec<usize>, mut open: usize, depth: usize) -> usize {
        while let Some(place) = stack.pop() {
            open -= body.jumps[place];
            if open == 0 {
                open = self.member(body, place, &mut stack, depth);
                continue;
            }
            let labels = self.labels_of(self.nest.loops[body.index].members[place]);
            self.steps.push(Step::If(Condition::LabelIn(labels)));
            open += match depth + 1 < self.rules.deepest {
                true => self.sequence(body, vec![place], body.jumps[place], depth + 1),
                false => self.member(body, place, &mut stack, depth + 1),
            };
            self.steps.push(Step::End);
        }
        open
    }

    /// Places one member, and pushes those that it dominates and did not take in. Returns the jumps that it leaves open.
    fn member(&mut self, body: &Body, place: usize, stack: &mut Vec<usize>, depth: usize) -> usize {
        let (open, has_arms) = match self.nest.loops[body.index].members[place] {
            Member::Block(block) => self.block(body, block, depth),
            Member::Loop(inner) => (self.inner_loop(inner, depth), false),
        };
        stack.extend(body.dominated[place].iter().rev().filter(|child| !has_arms || body.jumps[**child] > 1));
        open
    }

    fn inner_loop(&mut self, index: usize, depth: usize) -> usize {
        self.steps.push(Step::Loop(index));
        self.body(index, depth + 1);
        // A `Break` leaves one loop. A jump out of several falls to the end of each outer body.
        let mut inner_loops = self.nest.loops[index].members.iter().filter(|member| matches!(member, Member::Loop(_)));
        if inner_loops.any(|inner| self.targets(*inner).any(|to| self.destination(index, to) == Destination::Outside)) {
            let headers = self.labels_of(Member::Loop(index));
            self.steps.extend([Step::If(Condition::LabelOutside(headers)), Step::Break, Step::End]);
        }
        self.steps.push(Step::End);
        self.exits[index].len()
    }

    /// Returns the jumps that it leaves open, and whether its arms took in the members that only it leads to.
    fn block(&mut self, body: &Body, block: usize, depth: usize) -> (usize, bool) {
        self.steps.push(Step::Code(block));
        self.depths[block] = depth;
        let terminator = self.nest.blocks[block].terminator().expect("a block has a terminator");
        let targets: Vec<_> = self.targets(Member::Block(block)).collect();
        let is_exit = |target: usize| self.destination(body.index, target) == Destination::Outside;
        match targets[..] {
            [] if terminator.is(Opcode::Ret) => {
                self.steps.extend([Step::SetLabel(self.labels.len() as u32), Step::Return(block)]);
                (1, false)
            }
            [] => (0, false),
            [only] => (self.arm(body, block, only, None), false),
            [yes, no] if terminator.is(Opcode::Br) && (is_exit(yes) || is_exit(no)) => {
                // What stays in the loop follows the branch, which is the shape that drivers unroll.
                let (exit, stay) = if is_exit(yes) { (yes, no) } else { (no, yes) };
                self.steps.push(Step::If(Condition::Branch(block)));
                self.steps.extend((exit == no).then_some(Step::Else));
                self.arm(body, block, exit, None);
                self.steps.push(Step::End);
                (self.arm(body, block, stay, None), false)
            }
            _ => self.branch(body, block, terminator, &targets, depth),
        }
    }

    fn branch(
        &mut self,
        body: &Body,
        block: usize,
        terminator: Value<'c>,
        targets: &[usize],
        depth: usize,
    ) -> (usize, bool) {
        let is_switch = terminator.is(Opcode::Switch);
        // Drivers make a switch of a loop and branches.
        let inner = depth + if is_switch { 2 } else { 1 };
        let inside =
            Some(inner).filter(|inner| *inner <= self.rules.deepest && !(is_switch && self.rules.guards_cases));
        let mut open = 0;
        for (position, &target) in targets.iter().enumerate() {
            self.steps.extend((position == 0).then_some(if is_switch {
                Step::Switch(block)
            } else {
                Step::If(Condition::Branch(block))
            }));
            self.steps.extend(if is_switch { Some(Step::Case(target)) } else { (position == 1).then_some(Step::Else) });
            open += self.arm(body, block, target, inside);
        }
        self.steps.push(Step::End);
        (open, inside.is_some())
    }

    /// A jump. With a depth, it takes in a member that nothing else leads to. Returns the jumps that it leaves open.
    fn arm(&mut self, body: &Body, from: usize, to: usize, depth: Option<usize>) -> usize {
        self.steps.push(Step::Edge { from, to });
        let destination = self.destination(body.index, to);
        let inside = match destination {
            Destination::Member(place) if body.jumps[place] == 1 => depth.map(|depth| (place, depth)),
            _ => None,
        };
        if inside.is_none() || self.nest.is_header[to] {
            self.steps.push(Step::SetLabel(self.labels[to]));
        }
        if destination == Destination::Outside {
            self.steps.push(Step::Break);
            return 0;
        }
        inside.map_or(1, |(place, depth)| self.sequence(body, vec![place], 1, depth))
    }
}
