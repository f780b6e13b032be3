//! DWARF expressions.

use common::Result;

use super::{Emitter, MOST_OPERANDS};
use crate::{
    Id,
    layout::Code,
    operations::{self, ARGUMENT, DEREF, FIRST_EXTRA, FRAGMENT},
};

impl Emitter<'_, '_> {
    /// `None` if the set lacks one of the operations.
    pub(super) fn expression(&mut self, words: &[u64]) -> Result<Option<Id>> {
        let Some(steps) = self.steps(words).filter(|steps| steps.len() <= MOST_OPERANDS) else { return Ok(None) };
        let mut ids = Vec::new();
        for (operation, operands) in steps {
            let operands = [operation].iter().chain(operands).map(|word| self.word(*word)).collect::<Result<_>>()?;
            ids.push(self.shared(Code::Operation, operands));
        }
        Ok(Some(self.shared(Code::Expression, ids)))
    }

    fn steps<'w>(&self, words: &'w [u64]) -> Option<Vec<(u64, &'w [u64])>> {
        // The only argument is on the stack from the start.
        let mut words = words.strip_prefix(&[ARGUMENT, 0]).unwrap_or(words);
        let mut steps = Vec::new();
        while let Some((first, rest)) = words.split_first() {
            let (operation, count) = operations::to_spirv(*first)?;
            let (operands, rest) = rest.split_at_checked(count)?;
            let is_known = operation < FIRST_EXTRA || self.state.has_extra_operations;
            (is_known && operands.iter().all(|word| u32::try_from(*word).is_ok())).then_some(())?;
            steps.push((operation, operands));
            words = rest;
        }
        Some(steps)
    }
}

/// An expression's operations, and the fragment that ends it.
pub fn split_fragment(words: &[u64]) -> (&[u64], &[u64]) {
    // An operand may have the number of an operation.
    let mut at = 0;
    while let Some(operation) = words.get(at).filter(|operation| **operation != FRAGMENT) {
        at += 1 + operations::operand_count(*operation);
    }
    words.split_at(at.min(words.len()))
}

/// The expression for the value that lies at the address which `words` compute.
pub fn dereferenced(words: &[u64]) -> Vec<u64> {
    let (address, fragment) = split_fragment(words);
    [address, &[DEREF], fragment].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operations::{CONSTU, STACK_VALUE};

    #[test]
    fn an_operand_is_no_fragment() {
        let masked = [CONSTU, FRAGMENT, 0x1a, STACK_VALUE];
        assert_eq!(split_fragment(&masked), (&masked[..], &[][..]));
        assert_eq!(dereferenced(&[CONSTU, FRAGMENT, FRAGMENT, 0, 32]), [CONSTU, FRAGMENT, DEREF, FRAGMENT, 0, 32]);
    }
}
