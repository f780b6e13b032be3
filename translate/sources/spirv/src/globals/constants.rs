//! Constants, with specialisation applied.

use common::{Error, ErrorKind, Result};
use llvm::{Builder, Type, TypeKind, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op};

use crate::{
    entities::{Entity, Typed},
    reader::{Reader, needs, require},
    source::{Id, Inst, known},
};

/// LLVM walks and prints a constant expression as a tree, so one with more nodes than this becomes instructions.
const MOST_EXPRESSION_NODES: u32 = 250;

/// Follows the operands of the constant that is being defined.
#[derive(Default)]
pub struct Folding {
    /// The nodes of the expressions among them; `u32::MAX` if one is no constant.
    nodes: u32,
    expression_nodes: FxHashMap<Id, u32>,
}

impl Folding {
    pub fn note_use(&mut self, id: Id) {
        self.nodes = self.nodes.saturating_add(self.expression_nodes.get(&id).copied().unwrap_or(0));
    }

    pub fn give_up(&mut self) {
        self.nodes = u32::MAX;
    }
}

impl<'m, 'c> Reader<'m, 'c> {
    pub(super) fn define_constant(&mut self, inst: Inst<'m>) -> Result<Entity<'c>> {
        if inst.op == Op::ConstantSampler {
            return Ok(Entity::Deferred);
        }
        let outer = std::mem::take(&mut self.folding.nodes);
        let mut outcome = Err(needs("a value"));
        let folded = Builder::fold(self.context, |builder| {
            outcome = self.constant(builder, inst).and_then(|typed| self.check_result(typed));
            outcome.as_ref().ok().map(|typed| typed.value)
        });
        let nodes = std::mem::replace(&mut self.folding.nodes, outer);
        let typed = outcome?;
        let Some(value) = folded.filter(|_| nodes != u32::MAX) else { return Ok(Entity::Deferred) };
        if value.kind() == ValueKind::Expression || value.kind() == ValueKind::Vector {
            if nodes >= MOST_EXPRESSION_NODES {
                return Ok(Entity::Deferred);
            }
            self.folding.expression_nodes.insert(inst.id, nodes + 1);
        }
        Ok(Entity::Value(typed))
    }

    /// Computes a constant: as an LLVM constant under [`Builder::fold`], or else as instructions.
    pub fn constant(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Typed<'c>> {
        let ty = self.sized(inst.ty)?;
        let value = match inst.op {
            Op::Undef => ty.undef(),
            // LLVM gives images no zero.
            Op::ConstantNull if ty.kind() == TypeKind::TargetExt && ty.name().as_deref() == Some("spirv.Image") => {
                ty.undef()
            }
            Op::ConstantNull => ty.zero(),
            Op::ConstantTrue | Op::ConstantFalse => self.context.const_bool(inst.op == Op::ConstantTrue),
            Op::SpecConstantTrue | Op::SpecConstantFalse => {
                // OpenCL passes a Boolean as a byte.
                let given = self.specialisation(inst.id, &[1, 8])?;
                self.context.const_bool(given.map_or(inst.op == Op::SpecConstantTrue, |bits| bits != 0))
            }
            Op::Constant => literal(ty, inst.operands)?,
            Op::SpecConstant => {
                let default = literal(ty, inst.operands)?;
                self.specialisation(inst.id, ty.width().as_slice())?.map_or(default, |bits| ty.const_int(bits))
            }
            Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT => self.construct(builder, inst)?,
            Op::SpecConstantOp => {
                let ([op], operands) = inst.split()?;
                let inner = Inst { op: known(Op::from_u32, op)?, operands, ..inst };
                return self.operator(builder, inner)?.ok_or_else(|| needs("an opcode that constants may use"));
            }
            Op::SizeOf => self.size_of(inst)?,
            Op::ConstantFunctionPointerINTEL => {
                require(ty.is_pointer(), "a pointer type")?;
                builder.cast(llvm::Opcode::AddrSpaceCast, *self.function(inst.take::<1>()?[0])?, ty)
            }
            Op::ConstantSampler => {
                let [addressing, normalised, filter] = inst.take()?;
                require(addressing <= 4 && normalised <= 1 && filter <= 1, "known sampler modes")?;

                let bits = self.context.const_i32(normalised | addressing << 1 | (filter + 1) << 4);
                self.sampler(builder, bits, ty)
            }
            _ => return Err(Error::unsupported("the instruction has no translation outside a function")),
        };
        Ok(Typed::new(value, inst.ty))
    }

    /// The sampler that an `i32` of OpenCL C's `CLK_*` bits describes.
    pub fn sampler(&self, builder: &Builder<'c>, bits: Value<'c>, ty: Type<'c>) -> Value<'c> {
        builder.call(self.module.declare("__translate_sampler_initializer", ty.function(&[bits.ty()], false)), &[bits])
    }

    /// The bits that the options give a specialisation constant, which must have one of these widths.
    fn specialisation(&self, id: Id, widths: &[u32]) -> Result<Option<u64>> {
        let Some(spec_id) = self.source.decorations(id).word(Decoration::SpecId) else { return Ok(None) };
        match self.options.spec_constants.iter().rfind(|given| given.id == spec_id) {
            Some(given) if !widths.contains(&given.width) => Err(Error::new(
                ErrorKind::InvalidOption,
                format!(
                    "--spec-const gives {} bits for the id {spec_id}, whose constant has {}",
                    given.width, widths[0]
                ),
            )),
            given => Ok(given.map(|given| given.bits)),
        }
    }

    pub(super) fn check_spec_ids(&self) -> Result<()> {
        if self.options.spec_constants.is_empty() {
            return Ok(());
        }
        let globals = self.source.globals.iter();
        let ids: FxHashSet<_> =
            globals.filter_map(|inst| self.source.decorations(inst.id).word(Decoration::SpecId)).collect();
        match self.options.spec_constants.iter().find(|given| !ids.contains(&given.id)) {
            Some(given) => Err(Error::new(
                ErrorKind::InvalidOption,
                format!("--spec-const names the id {}, which no specialisation constant has", given.id),
            )),
            None => Ok(()),
        }
    }
}

/// The number that a literal's words spell.
pub fn literal<'c>(ty: Type<'c>, words: &[u32]) -> Result<Value<'c>> {
    let width = ty.width().ok_or_else(|| needs("an integer or floating-point type"))?;
    require(words.len() == width.div_ceil(32) as usize, "a literal as wide as its type")?;
    let pair = |pair: &[u32]| pair.iter().rev().fold(0, |bits: u64, &word| bits << 32 | u64::from(word));
    Ok(ty.const_words(&words.chunks(2).map(pair).collect::<smallvec::SmallVec<[u64; 2]>>()))
}
