//! Operations on scalars: as they are if the types allow, or else on limbs.

use std::cell::RefCell;

use common::{Error, Result};
use llvm::{Builder, CallingConvention, Function, IntPredicate, Linkage, Module, Opcode, Place, Type, Value};
use rustc_hash::FxHashMap;

use super::{
    floats,
    legality::misuses_boolean,
    limbs::{self, Arithmetic, Limbs},
    products::MOST_UNROLLED_LIMBS,
    rewriter::{Parts, Rewriter, with_flags},
};

/// A scalar, or one lane of a vector.
pub struct Scalar<'c> {
    pub ty: Type<'c>,
    pub parts: Vec<Value<'c>>,
}

/// The functions that do long operations on wide integers, by opcode, operand type and result type.
pub struct Helpers<'a, 'c> {
    module: &'a Module<'c>,
    functions: RefCell<FxHashMap<(Opcode, Type<'c>, Type<'c>), Function<'c>>>,
}

impl<'a, 'c> Helpers<'a, 'c> {
    pub fn new(module: &'a Module<'c>) -> Self {
        Self { module, functions: RefCell::default() }
    }
}

impl<'c> Rewriter<'_, 'c> {
    pub fn scalar(&self, value: Value<'c>) -> Result<Scalar<'c>> {
        Ok(Scalar { ty: value.ty(), parts: self.parts(value)?.to_vec() })
    }

    /// The limbs of an integer; an `i1` has one of 8 bits.
    fn limbs(&self, integer: &Scalar<'c>) -> Limbs<'c> {
        let limb = limbs::limb_type(self.builder.context(), width(integer.ty));
        integer.parts.iter().map(|part| self.builder.resize(*part, limb, false)).collect()
    }

    /// An integer as it is if it is a legal number, or else truncated or extended to the legal width `to`.
    pub fn index(&self, integer: &Scalar<'c>, to: u32, signed: bool) -> Value<'c> {
        if self.types.is_storable(integer.ty) {
            return integer.parts[0];
        }
        Arithmetic(self.builder).resize(&self.limbs(integer), width(integer.ty), to, signed)[0]
    }

    /// Does one lane of `operation`, and gives the parts of the result.
    pub fn scalar_operation(&self, operation: Value<'c>, operands: &[Scalar<'c>]) -> Result<Vec<Value<'c>>> {
        let (ty, math) = (operation.ty().scalar(), Arithmetic(self.builder));
        let opcode = operation.opcode().ok_or_else(|| self.indivisible(operation))?;
        let is_legal = self.types.is_legal(ty) && operands.iter().all(|operand| self.types.is_legal(operand.ty));
        match (opcode, operands) {
            (Opcode::GetElementPtr, _) => Ok(vec![self.address(operation, operands)?]),
            _ if is_legal && !misuses_boolean(operation) => Ok(vec![self.native(operation, opcode, operands)]),
            (Opcode::Select, [condition, yes, no]) => Ok(math.select(condition.parts[0], &yes.parts, &no.parts)),
            (Opcode::ICmp, [left, right]) => {
                let predicate = operation.int_predicate();
                let [left, right] = [left, right].map(|operand| self.extended(operand, predicate.is_signed()));
                Ok(vec![math.compare(predicate, &left, &right)])
            }
            _ => match self.helpers.filter(|_| self.is_long(opcode, operands, ty)) {
                Some(helpers) => self.call_helper(helpers, opcode, operands, ty),
                None => self.on_limbs(opcode, operands, ty),
            },
        }
    }

    fn native(&self, operation: Value<'c>, opcode: Opcode, operands: &[Scalar<'c>]) -> Value<'c> {
        let (builder, operand) = (self.builder, |index: usize| operands[index].parts[0]);
        let new = match opcode {
            Opcode::Select => builder.select(operand(0), operand(1), operand(2)),
            Opcode::ICmp => builder.icmp(operation.int_predicate(), operand(0), operand(1)),
            Opcode::FCmp => builder.fcmp(operation.float_predicate(), operand(0), operand(1)),
            Opcode::FNeg => builder.fneg(operand(0)),
            _ if opcode.is_cast() => builder.cast(opcode, operand(0), operation.ty().scalar()),
            _ => builder.binary(opcode, operand(0), operand(1)),
        };
        new.copy_metadata_from(operation);
        with_flags(new, operation)
    }

    /// The limbs of an integer, with the spare bits set to its sign if it is `signed`.
    fn extended(&self, integer: &Scalar<'c>, signed: bool) -> Limbs<'c> {
        let limbs = self.limbs(integer);
        if signed { Arithmetic(self.builder).sign_extend(&limbs, width(integer.ty)) } else { limbs }
    }

    /// A binary operation or a cast with the result type `ty`.
    fn on_limbs(&self, opcode: Opcode, operands: &[Scalar<'c>], ty: Type<'c>) -> Result<Vec<Value<'c>>> {
        use Opcode::*;
        let (builder, math, first) = (self.builder, Arithmetic(self.builder), &operands[0]);
        let (from, to) = (width(first.ty), width(ty));
        let pointer_width =
            |pointer: Type<'c>| self.types.layout.pointer_width(pointer.address_space().unwrap_or_default());
        let signed = matches!(opcode, SDiv | SRem | AShr | SExt | SIToFP | FPToSI);
        let limbs = match opcode {
            Trunc | ZExt | SExt => math.resize(&self.limbs(first), from, to, signed),
            IntToPtr => return Ok(vec![builder.cast(opcode, self.index(first, pointer_width(ty), false), ty)]),
            PtrToInt | PtrToAddr => {
                let from = pointer_width(first.ty);
                math.resize(&[builder.cast(opcode, first.parts[0], builder.context().int(from))], from, to, false)
            }
            UIToFP | SIToFP => return Ok(vec![floats::from_integer(math, &self.extended(first, signed), ty, signed)?]),
            FPToUI | FPToSI => math.clear_spare(&floats::to_integer(math, first.parts[0], to, signed)?, to),
            _ => {
                let right = self.extended(&operands[1], matches!(opcode, SDiv | SRem));
                let result = math.binary(opcode, &self.extended(first, signed), &right);
                if matches!(opcode, And | Or | Xor | LShr | UDiv | URem) {
                    result
                } else {
                    math.clear_spare(&result, to)
                }
            }
        };
        Ok(limbs.into_iter().map(|limb| builder.resize(limb, self.types.part_type(ty), false)).collect())
    }

    /// Whether an operation needs a loop, or too much code to repeat.
    fn is_long(&self, opcode: Opcode, operands: &[Scalar<'c>], ty: Type<'c>) -> bool {
        use Opcode::*;
        let limbs = self.types.part_count(ty).max(operands[0].parts.len());
        match opcode {
            UDiv | SDiv | URem | SRem | UIToFP | SIToFP | FPToUI | FPToSI => limbs > 1,
            Mul => limbs > MOST_UNROLLED_LIMBS,
            Shl | LShr | AShr => limbs > MOST_UNROLLED_LIMBS && !operands[1].parts[0].is_constant(),
            _ => false,
        }
    }

    fn call_helper(
        &self,
        helpers: &Helpers<'_, 'c>,
        opcode: Opcode,
        operands: &[Scalar<'c>],
        ty: Type<'c>,
    ) -> Result<Vec<Value<'c>>> {
        let key = (opcode, operands[0].ty, ty);
        let known = helpers.functions.borrow().get(&key).copied();
        let helper = known.map_or_else(|| self.define_helper(helpers.module, key, operands.len()), Ok)?;
        helpers.functions.borrow_mut().insert(key, helper);
        let arguments: Vec<_> = operands.iter().map(|operand| self.encode(operand.ty, &operand.parts)).collect();
        Ok(self.decode(ty, self.builder.call(helper, &arguments)).to_vec())
    }

    fn define_helper(
        &self,
        module: &Module<'c>,
        (opcode, from, to): (Opcode, Type<'c>, Type<'c>),
        arity: usize,
    ) -> Result<Function<'c>> {
        let name = format!("wide.{opcode:?}.{from}").to_lowercase();
        let name = if from == to { name } else { format!("{name}.{to}") };
        let signature = self.types.stored(to).function(&vec![self.types.stored(from); arity], false);
        let helper = module.add_function(name, signature);
        helper.set_linkage(Linkage::Internal);
        helper.set_calling_convention(CallingConvention::SPIR_FUNC);
        helper.add_attribute(Place::Function, module.context().attribute("nounwind", 0));

        let builder = Builder::at_end(helper.append_block());
        let inner = Rewriter::new(self.types, &builder, None);
        let operand = |parameter| Scalar { ty: from, parts: inner.decode(from, parameter).to_vec() };
        let result = inner.on_limbs(opcode, &helper.parameters().map(operand).collect::<Vec<_>>(), to)?;
        builder.ret(Some(inner.encode(to, &result)));
        Ok(helper)
    }

    /// A wide selector becomes the number of the case that it matches, so the edges stay as they are.
    pub fn switch(&self, switch: Value<'c>) -> Result<Parts<'c>> {
        let (builder, context) = (self.builder, self.builder.context());
        let limbs = self.limbs(&self.scalar(switch.operand(0))?);
        let mut selector = if limbs.len() == 1 { limbs[0] } else { context.const_i32(0) };
        let mut cases = Vec::new();
        for ((value, target), number) in switch.cases().zip(1..) {
            let value = self.limbs(&self.scalar(value)?);
            if let [only] = *value {
                cases.push((only, target));
            } else {
                let matches = Arithmetic(builder).compare(IntPredicate::Eq, &limbs, &value);
                selector = builder.select(matches, context.const_i32(number), selector);
                cases.push((context.const_i32(number), target));
            }
        }
        let default = switch.successors().next().ok_or_else(|| Error::invalid("a switch has no default"))?;
        let new = builder.switch(selector, default);
        cases.into_iter().for_each(|(value, target)| new.add_case(value, target));
        new.copy_metadata_from(switch);
        Ok([new].into())
    }
}

/// The width of an integer; 0 for any other type.
fn width(ty: Type<'_>) -> u32 {
    ty.int_width().unwrap_or(0)
}
