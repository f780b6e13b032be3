//! A table by id. Ids are dense and are looked up nearly in order, so it is far quicker than a hash map.

use super::Id;

/// An index or an offset for some of the ids.
#[derive(Default)]
pub struct Places(Vec<u32>);

impl Places {
    pub fn get(&self, id: Id) -> Option<usize> {
        Some(self.0.get(id as usize)?.checked_sub(1)? as usize)
    }

    /// `id` must be below the module's bound, which limits the table's size.
    pub fn insert(&mut self, id: Id, place: usize) {
        self.0.resize(self.0.len().max(id as usize + 1), 0);
        self.0[id as usize] = place as u32 + 1;
    }
}
