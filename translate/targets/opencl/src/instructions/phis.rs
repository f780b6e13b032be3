//! Phis. One may name values that come later, so its operands are filled in when the function ends.

use common::Result;
use llvm::{Block, Function, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use spirv_builder::{Id, MOST_OPERANDS, Operand, Words};

use super::FunctionWriter;
use crate::writer::not_legal;

/// The words of an `OpPhi` before its first value: the header, the type and the result.
const HEAD_WORDS: usize = 3;

/// The value that a phi takes from one block.
#[derive(Clone, Copy)]
struct Incoming<'c> {
    phi: Value<'c>,
    value: Value<'c>,
    from: Block<'c>,
}

/// An operand that is still to be filled in.
struct Hole<'c> {
    /// Among the function's words.
    position: usize,
    incoming: Incoming<'c>,
}

pub struct Phis<'c> {
    holes: Vec<Hole<'c>>,
    /// The pointers that a block hands to phis, which it must cast to their types before it branches.
    handed: FxHashMap<Block<'c>, Vec<Incoming<'c>>>,
    /// Those pointers once cast, by phi and block.
    cast: FxHashMap<(Value<'c>, Block<'c>), Id>,
}

impl<'c> Phis<'c> {
    pub fn of(function: Function<'c>) -> Self {
        let mut handed = FxHashMap::<_, Vec<_>>::default();
        for phi in function.blocks().flat_map(Block::phis).filter(|phi| phi.ty().is_pointer()) {
            phi.incoming()
                .for_each(|(value, from)| handed.entry(from).or_default().push(Incoming { phi, value, from }));
        }
        Self { holes: Vec::new(), handed, cast: FxHashMap::default() }
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn phi(&mut self, phi: Value<'c>) -> Result<Operand> {
        let ty = self.writer.chosen_type(phi)?;
        let (mut operands, mut seen) = (Words::new(), FxHashSet::default());
        let first = self.code.words().len() + HEAD_WORDS;
        // LLVM has an entry for each edge, and SPIR-V for each block.
        let is_short = phi.operand_count() <= 2;
        for (value, from) in phi.incoming() {
            let label = self.labels[&from];
            if if is_short { operands.get(1) != Some(&label) } else { seen.insert(label) } {
                let incoming = Incoming { phi, value, from };
                self.phis.holes.push(Hole { position: first + operands.len(), incoming });
                operands.extend([0, label]);
            }
        }
        if operands.len() + 2 > MOST_OPERANDS {
            return Err(not_legal(format_args!("a phi of {} blocks", operands.len() / 2)));
        }
        Ok(self.emit(Op::Phi, ty, &operands))
    }

    /// Comes before the block's terminator.
    pub(super) fn cast_for_phis(&mut self, block: Block<'c>) -> Result<()> {
        for Incoming { phi, value, .. } in self.phis.handed.remove(&block).unwrap_or_default() {
            let ty = self.writer.chosen_type(phi)?;
            let id = self.id_as(value, ty)?;
            self.phis.cast.insert((phi, block), id);
        }
        Ok(())
    }

    pub(super) fn complete_phis(&mut self) -> Result<()> {
        for Hole { position, incoming: Incoming { phi, value, from } } in std::mem::take(&mut self.phis.holes) {
            let id = match self.phis.cast.get(&(phi, from)) {
                Some(id) => *id,
                None => self.id(value).map_err(|error| error.at(phi))?,
            };
            self.code.patch(position, id);
        }
        Ok(())
    }
}
