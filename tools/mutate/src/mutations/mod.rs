//! The ways to damage a module. Each does nothing, and gives `None`, if the module has no place for it.

mod ids;
mod imports;
mod instructions;
mod invented;
mod literals;
mod strings;

use fastrand::Rng;

use crate::draft::{Draft, Instruction, Operand};

struct Mutator<'m> {
    draft: &'m mut Draft,
    /// Another module, to take parts from.
    donor: &'m Draft,
    rng: &'m mut Rng,
}

type Mutation = fn(&mut Mutator) -> Option<()>;

/// Each with its share of the choices.
const MUTATIONS: &[(usize, Mutation)] = &[
    (6, ids::swap_for_similar),
    (3, ids::swap_for_any),
    (4, ids::swap_in_extended_instruction),
    (2, ids::swap_type),
    (2, ids::retype_everywhere),
    (1, ids::swap_for_undefined),
    (5, literals::change_number),
    (3, literals::change_enumerant),
    (2, literals::change_extended_opcode),
    (3, strings::change),
    (3, imports::rename),
    (4, imports::call_instead),
    (3, instructions::change_opcode),
    (2, instructions::change_operand_count),
    (2, instructions::delete),
    (1, instructions::duplicate),
    (1, instructions::relocate),
    (4, instructions::splice),
    (5, invented::computation),
    (2, invented::global),
    (3, invented::annotation),
];

/// Makes a few changes to `draft`, and chooses the options of its translation.
pub fn mutate(draft: &mut Draft, donor: &Draft, rng: &mut Rng) {
    let choices = || MUTATIONS.iter().flat_map(|&(share, mutation)| std::iter::repeat_n(mutation, share));
    // Each change may get the module refused, which hides the others.
    let changes = [1, 1, 1, 2, 2, 3, 4, 8][rng.usize(..8)];
    draft.settings = rng.u32(..);
    let mut mutator = Mutator { draft, donor, rng };
    let attempts = std::iter::repeat_with(|| pick(mutator.rng, choices())?(&mut mutator));
    attempts.take(4 * changes + 16).flatten().take(changes).for_each(drop);
}

fn pick<T>(rng: &mut Rng, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
    let index = rng.choice(0..items.clone().count())?;
    items.nth(index)
}

impl Mutator<'_> {
    /// The index of an instruction that is `wanted`.
    fn instruction(&mut self, wanted: impl Fn(&Instruction) -> bool) -> Option<usize> {
        pick(self.rng, (0..self.draft.instructions.len()).filter(|&at| wanted(&self.draft.instructions[at])))
    }

    /// The indices of an instruction and of an operand that are `wanted`.
    fn operand(&mut self, wanted: impl Fn(&Instruction, &Operand) -> bool) -> Option<(usize, usize)> {
        let at = self.instruction(|it| it.operands.iter().any(|operand| wanted(it, operand)))?;
        let it = &self.draft.instructions[at];
        Some((at, pick(self.rng, (0..it.operands.len()).filter(|&slot| wanted(it, &it.operands[slot])))?))
    }

    fn at(&mut self, (at, slot): (usize, usize)) -> &mut Operand {
        &mut self.draft.instructions[at].operands[slot]
    }

    /// An id that is `wanted`, and that the instruction at this index may use.
    fn visible(&mut self, at: usize, wanted: impl Fn(&Instruction) -> bool) -> Option<u32> {
        pick(self.rng, self.draft.visible(at).filter(|it| wanted(it)))?.id()
    }
}
