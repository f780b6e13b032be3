//! Sets of pointers that share a type. The first fact about a set stands.

use llvm::{AddressSpace, Context, Type};

use super::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact<'c> {
    /// The pointee, which is no pointer.
    PointsTo(Type<'c>),
    /// The pointee is a pointer of this class, in this address space.
    Holds(Class, AddressSpace),
}

#[derive(Default)]
pub struct Classes<'c> {
    parents: Vec<u32>,
    facts: Vec<Option<Fact<'c>>>,
}

impl<'c> Classes<'c> {
    pub fn add(&mut self) -> Class {
        let class = self.parents.len() as u32;
        self.parents.push(class);
        self.facts.push(None);
        Class(class)
    }

    fn root(&mut self, class: Class) -> usize {
        let mut at = class.0 as usize;
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        at
    }

    /// Exact before any merge, and after [`Self::flatten`].
    pub fn fact(&self, class: Class) -> Option<Fact<'c>> {
        self.facts[class.0 as usize]
    }

    pub fn flatten(&mut self) {
        for class in 0..self.parents.len() {
            let root = self.root(Class(class as u32));
            self.facts[class] = self.facts[root];
        }
    }

    pub fn suggest(&mut self, class: Class, fact: Fact<'c>) {
        let root = self.root(class);
        self.facts[root].get_or_insert(fact);
    }

    /// Says that the pointers are addresses of objects of this type.
    pub fn define(&mut self, class: Class, pointee: Type<'c>) {
        let fact = pointee.address_space().map_or(Fact::PointsTo(pointee), |space| Fact::Holds(self.add(), space));
        self.suggest(class, fact);
    }

    /// Says that the pointers have this type.
    pub fn assign(&mut self, class: Class, shape: &Shape<'c>) {
        let Shape::Pointer { pointee, .. } = shape else { return };
        match **pointee {
            Shape::Plain(ty) => self.define(class, ty),
            Shape::Pointer { address_space, .. } => {
                let content = self.add();
                self.assign(content, pointee);
                self.suggest(class, Fact::Holds(content, address_space));
            }
        }
    }

    /// Makes what is still unknown a byte, so that no later evidence changes the type.
    pub fn settle(&mut self, mut class: Class, context: &'c Context) {
        while let Some(Fact::Holds(content, _)) = self.fact(class) {
            class = content;
        }
        self.suggest(class, Fact::PointsTo(context.int(8)));
    }

    pub fn suggest_content(&mut self, address: Class, content: Class, address_space: AddressSpace) {
        let root = self.root(address);
        if let Fact::Holds(held, space) = *self.facts[root].get_or_insert(Fact::Holds(content, address_space))
            && space == address_space
        {
            self.merge(held, content);
        }
    }

    /// Joins two sets, unless their facts differ.
    pub fn merge(&mut self, mut first: Class, mut second: Class) {
        loop {
            let (kept, joined) = (self.root(first), self.root(second));
            let facts = (self.facts[kept], self.facts[joined]);
            let contents = match facts {
                _ if kept == joined => return,
                (Some(Fact::Holds(a, space)), Some(Fact::Holds(b, other))) if space == other => Some((a, b)),
                (Some(a), Some(b)) if a != b => return,
                _ => None,
            };
            // The contents may turn out to differ, and then a settled type must not have moved.
            if let Some((a, b)) = contents {
                let (a, b) = (self.root(a), self.root(b));
                if a != b && self.facts[a].is_some() && self.facts[b].is_some() && self.facts[a] != self.facts[b] {
                    return;
                }
            }
            self.parents[joined] = kept as u32;
            self.facts[kept] = facts.0.or(facts.1);
            let Some(next) = contents else { return };
            (first, second) = next;
        }
    }
}
