//! Which blocks still dominate which, once they are arranged. A value can be named only within the arm that defines it.

use std::ops::Range;

use super::Step;

/// For each block, the steps from its own to the end of its arm.
pub struct Scopes(Vec<Range<usize>>);

impl Scopes {
    pub fn of(steps: &[Step], block_count: usize) -> Self {
        let (mut ranges, mut arms) = (vec![0..0; block_count], vec![Vec::new()]);
        for (position, step) in steps.iter().enumerate() {
            if matches!(step, Step::Else | Step::Case(_) | Step::End) {
                arms.pop().into_iter().flatten().for_each(|block: usize| ranges[block].end = position);
            }
            match *step {
                Step::If(_) | Step::Else | Step::Switch(_) | Step::Case(_) | Step::Loop(_) => arms.push(Vec::new()),
                Step::Code(block) => {
                    ranges[block] = position..steps.len();
                    arms.last_mut().into_iter().for_each(|arm| arm.push(block));
                }
                _ => {}
            }
        }
        Self(ranges)
    }

    pub fn is_visible(&self, definition: usize, user: usize) -> bool {
        self.0[definition].contains(&self.0[user].start)
    }
}
