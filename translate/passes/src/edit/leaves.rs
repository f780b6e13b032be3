//! The leaves of a type: all that it holds, but aggregates. The layout pass has bounded the depth of the recursion.
//!
//! Answers are remembered, since a few named structs can stand for any number of leaves.

use std::cell::RefCell;

use llvm::Type;
use rustc_hash::FxHashMap;

/// Looks for one kind of type, at any depth.
pub struct Search<'c, F> {
    is_sought: F,
    known: RefCell<FxHashMap<Type<'c>, bool>>,
}

impl<'c, F: Fn(Type<'c>) -> bool> Search<'c, F> {
    pub fn new(is_sought: F) -> Self {
        Self { is_sought, known: RefCell::default() }
    }

    pub fn finds_in(&self, ty: Type<'c>) -> bool {
        let is_sought = (self.is_sought)(ty);
        if is_sought || !ty.is_aggregate() {
            return is_sought;
        }
        if let Some(&answer) = self.known.borrow().get(&ty) {
            return answer;
        }
        let answer = match ty.element() {
            Some(element) => self.finds_in(element),
            None => ty.fields().any(|field| self.finds_in(field)),
        };
        self.known.borrow_mut().insert(ty, answer);
        answer
    }
}

/// Changes each leaf.
pub struct Substitution<'c> {
    change: fn(Type<'c>) -> Type<'c>,
    known: RefCell<FxHashMap<Type<'c>, Type<'c>>>,
}

impl<'c> Substitution<'c> {
    pub fn new(change: fn(Type<'c>) -> Type<'c>) -> Self {
        Self { change, known: RefCell::default() }
    }

    pub fn apply(&self, ty: Type<'c>) -> Type<'c> {
        if !ty.is_aggregate() {
            return (self.change)(ty);
        }
        if let Some(&changed) = self.known.borrow().get(&ty) {
            return changed;
        }
        let changed = if let Some(element) = ty.element() {
            self.apply(element).array(ty.member_count())
        } else {
            let fields: Vec<_> = ty.fields().map(|field| self.apply(field)).collect();
            if ty.fields().eq(fields.iter().copied()) { ty } else { ty.context().structure(&fields, ty.is_packed()) }
        };
        self.known.borrow_mut().insert(ty, changed);
        changed
    }
}
