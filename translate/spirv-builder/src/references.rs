//! Which functions and constants refer to which others, so that an entry point can list the variables that it uses.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Id;

/// Special ids are those that are not plain numbers or composites of them. Only they can lead to a variable.
#[derive(Default)]
pub struct References {
    special: FxHashSet<Id>,
    of: FxHashMap<Id, Vec<Id>>,
    current: Vec<Id>,
}

impl References {
    pub fn mark_special(&mut self, id: Id) {
        self.special.insert(id);
    }

    #[inline]
    pub fn is_special(&self, id: Id) -> bool {
        self.special.contains(&id)
    }

    /// Records that what is being written uses `id`.
    #[inline]
    pub fn note(&mut self, id: Id) {
        if self.is_special(id) {
            self.current.push(id);
        }
    }

    /// Starts a function or a constant. The result goes to [`Self::end`].
    pub fn begin(&mut self) -> Vec<Id> {
        mem::take(&mut self.current)
    }

    pub fn end(&mut self, outer: Vec<Id>, id: Id) {
        let mut used = mem::replace(&mut self.current, outer);
        if !used.is_empty() {
            used.sort_unstable();
            used.dedup();
            self.of.entry(id).or_default().extend(used);
        }
    }

    /// `root` and all that it leads to, in ascending order.
    pub fn reachable(&self, root: Id) -> Vec<Id> {
        let (mut found, mut seen, mut next) = (vec![root], FxHashSet::from_iter([root]), 0);
        while let Some(id) = found.get(next) {
            found.extend(self.of.get(id).into_iter().flatten().filter(|used| seen.insert(**used)));
            next += 1;
        }
        found.sort_unstable();
        found
    }
}
