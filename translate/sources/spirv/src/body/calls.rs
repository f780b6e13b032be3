//! Calls: of the module's functions, of LLVM's intrinsics, and of `__spirv_*` for every other instruction.

use common::{Error, Result, TargetEnv};
use intrinsics::{
    friendly::{self, Instruction, Modifiers},
    mangle,
};
use llvm::{
    Attribute, Builder, CallingConvention, Function, MemoryAccess, Module, Opcode, Place, Spir, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Op, OpenclStd100Op as Std};
use spv::grammar::{self, OperandKind};

use super::{conversions, operators::Class, pointees};
use crate::{
    entities::Entity,
    globals::Shape,
    limits,
    reader::{Reader, expect_type, needs, require},
    source::{Id, Inst, InstructionSet, known},
};

/// The words of an instruction's operands, each with whether it is an id.
type Words = SmallVec<[(bool, u32); 8]>;

/// An operand of a friendly call, as far as the callee's name depends on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Parameter {
    Typed(Id),
    /// An untyped pointer's type, and what it is known to point to.
    Untyped(Id, Option<Id>),
    Literal(u32),
    Function,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Overload {
    instruction: Instruction,
    modifiers: Modifiers,
    /// The result type, or 0.
    result: Id,
    parameters: SmallVec<[Parameter; 6]>,
}

/// The declarations made so far, since mangling a name costs more than the call.
#[derive(Default)]
pub struct Callees<'c> {
    overloads: FxHashMap<Overload, Function<'c>>,
    passing: FxHashMap<Function<'c>, Vec<(Place, Attribute<'c>)>>,
}

impl<'m, 'c> Reader<'m, 'c> {
    pub(super) fn function_call(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([callee], ids) = inst.split()?;
        if inst.op == Op::FunctionCall {
            let callee = self.function(callee)?;
            require(callee.parameters().len() == ids.len(), "one argument for each parameter")?;
            let arguments =
                ids.iter().zip(callee.parameters()).map(|(&id, parameter)| self.passed(builder, id, parameter.ty()));
            let arguments = arguments.collect::<Result<SmallVec<[_; 8]>>>()?;
            return self.call(builder, callee, &arguments);
        }
        let (callee, result) = (self.value(callee)?, self.result_type(inst)?);
        require(callee.ty().is_pointer(), "a pointer to a function")?;
        let arguments = ids.iter().map(|&id| self.value(id)).collect::<Result<Vec<_>>>()?;
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let call = builder.call_indirect(result.function(&types, false), callee, &arguments);
        call.set_calling_convention(CallingConvention::SPIR_FUNC);
        Ok(call)
    }

    /// An argument for a parameter of this type. Some producers pass a sampler as its bits.
    fn passed(&mut self, builder: &Builder<'c>, id: Id, ty: Type<'c>) -> Result<Value<'c>> {
        let value = self.value(id)?;
        if value.ty() != ty && value.ty().int_width() == Some(32) && ty.name().as_deref() == Some("spirv.Sampler") {
            return Ok(self.sampler(builder, value, ty));
        }
        expect_type(id, value, ty)
    }

    /// A call that repeats those attributes of the callee that are part of its calling convention.
    pub fn call(&mut self, builder: &Builder<'c>, callee: Function<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
        let passing = self.callees.passing.entry(callee).or_insert_with(|| {
            let places = (0..arguments.len()).map(Place::Parameter).chain([Place::Result]);
            places
                .flat_map(|place| callee.attributes(place).into_iter().map(move |attribute| (place, attribute)))
                .filter(|(_, attribute)| {
                    matches!(&*attribute.name(), "zeroext" | "signext" | "byval" | "sret" | "align")
                })
                .collect()
        });
        self.source.budget.spend_on_attributes(passing.len(), arguments.len())?;
        let call = builder.call(callee, arguments);
        passing.iter().for_each(|&(place, attribute)| call.add_attribute(place, attribute));
        Ok(call)
    }

    fn result_type(&mut self, inst: Inst) -> Result<Type<'c>> {
        if inst.ty == 0 || self.ty(inst.ty)?.llvm.is_void() { Ok(self.context.void()) } else { self.sized(inst.ty) }
    }

    pub(super) fn intrinsic(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let [first] = inst.take()?;
        let (name, operand) = match inst.op {
            Op::AssumeTrueKHR => {
                return Ok(builder.intrinsic("llvm.assume", &[], &[self.value_of(first, self.context.bool())?]));
            }
            Op::ExpectKHR => {
                let (value, expected) = self.pair(inst, Class::Int)?;
                return Ok(builder.intrinsic("llvm.expect", &[value.ty()], &[value, expected]));
            }
            Op::FmaKHR => {
                let (left, right) = self.pair(inst, Class::Float)?;
                let addend = self.value_of(inst.take::<3>()?[2], left.ty())?;
                return Ok(builder.intrinsic("llvm.fma", &[left.ty()], &[left, right, addend]));
            }
            Op::BitReverse => ("llvm.bitreverse", self.operand(first, Class::Int)?),
            _ => ("llvm.arithmetic.fence", self.operand(first, Class::Float)?),
        };
        Ok(builder.intrinsic(name, &[operand.ty()], &[operand]))
    }

    /// OpenCL C has no sampled images, so `OpImage` gives back the image itself where it can.
    pub(super) fn sampled_image(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Value<'c>> {
        let first = self.value(inst.take::<1>()?[0])?;
        if let (Op::Image, Some(image)) = (inst.op, self.current_body().scaffolding.member(first, 0)) {
            return Ok(image);
        }
        let call = self.friendly_call(builder, inst)?;
        if inst.op == Op::SampledImage && call.ty().kind() == TypeKind::TargetExt {
            let sampler = self.value(inst.take::<2>()?[1])?;
            self.current_body().scaffolding.add_pair(call, [first, sampler], &[]);
        }
        Ok(call)
    }

    /// The general rule: operands become arguments in their order, and literals become `i32`s. A vector of Booleans
    /// travels as bytes, an array by its address, and a struct comes back through a first `sret` argument.
    pub(super) fn friendly_call(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Value<'c>> {
        let (instruction, operands) = self.callable(inst)?;
        limits::BUILTIN_OPERANDS.check(operands.len() as u64)?;
        let modifiers =
            if conversions::is_conversion(inst.op) { self.modifiers(inst.id)? } else { Modifiers::default() };
        let mut overload = Overload { instruction, modifiers, result: inst.ty, parameters: SmallVec::new() };
        let result = self.result_type(inst)?;
        let slot = result.is_struct().then(|| self.temporary(inst.ty)).transpose()?;
        let mut arguments: SmallVec<[Value; 8]> = slot.into_iter().collect();
        for (is_id, word) in operands {
            let (parameter, argument) = match is_id {
                true => self.argument(builder, word)?,
                false => (Parameter::Literal(word), self.context.const_i32(word)),
            };
            overload.parameters.push(parameter);
            arguments.push(argument);
        }
        let returned = match arguments[..] {
            _ if slot.is_some() => self.context.void(),
            // OpenCL C counts bits in the operand's own width.
            [base] if inst.op == Op::BitCount && base.ty().lanes() == result.lanes() => {
                Class::Int.check(base.ty()).and(Class::Int.check(result)).map(|()| base.ty())?
            }
            _ => self.as_bytes(result),
        };
        let callee = match self.callees.overloads.get(&overload) {
            Some(&callee) => callee,
            None => {
                let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
                let is_pure = is_pure(instruction) && !types.iter().any(|ty| ty.is_pointer());
                let name = self.symbol_of(&overload)?;
                let callee = declare(self.module, &name, returned.function(&types, false), is_pure);
                if slot.is_some() {
                    callee.add_attribute(Place::Parameter(0), self.context.type_attribute("sret", result));
                }
                *self.callees.overloads.entry(overload).or_insert(callee)
            }
        };
        Ok(match slot {
            Some(slot) => {
                self.call(builder, callee, &arguments)?;
                builder.load(result, slot, slot.alignment())
            }
            None if returned == result => builder.call(callee, &arguments),
            None => builder.resize(builder.call(callee, &arguments), result, false),
        })
    }

    /// What to call, and with which operands.
    fn callable(&mut self, inst: Inst<'m>) -> Result<(Instruction, Words)> {
        if inst.op == Op::ExtInst {
            let ([set, number], words) = inst.split()?;
            match self.source.sets.get(&set) {
                Some(InstructionSet::OpenCl) => {}
                Some(InstructionSet::Unknown(name)) => {
                    return Err(Error::unsupported(format!(
                        "the extended instruction set '{name}' has no translation"
                    )));
                }
                _ => return Err(needs("an extended instruction set")),
            }
            let instruction = known(Std::from_u32, number)?;
            let slots = grammar::opencl_std(number).map_or(&[][..], |entry| entry.operands);
            // `printf` alone takes any number of operands.
            let fits = if instruction == Std::printf { !words.is_empty() } else { words.len() == slots.len() };
            require(fits, "the operands that OpenCL.std gives it")?;
            let is_id = |index: usize| slots.get(index).is_none_or(|slot| grammar::is_id(slot.kind));
            return Ok((
                instruction.into(),
                words.iter().enumerate().map(|(index, &word)| (is_id(index), word)).collect(),
            ));
        }
        if !is_callable(inst) {
            return Err(Error::unsupported("the instruction has no translation within a function"));
        }
        let mut operands = SmallVec::new();
        if inst.op == Op::CompositeConstruct {
            operands.extend(inst.operands.iter().map(|&id| (true, id)));
            return Ok((inst.op.into(), operands));
        }
        for operand in spv::Decoder::new(self.source.module).decode(inst.raw)? {
            match operand.kind {
                Some(OperandKind::IdResultType | OperandKind::IdResult) => {}
                None | Some(OperandKind::LiteralString) => return Err(needs("only the ids and numbers that it takes")),
                Some(kind) => operands.push((grammar::is_id(kind), operand.words[0])),
            }
        }
        let instruction = match inst.op {
            // The weak form is deprecated, and is defined to do the same.
            Op::AtomicCompareExchangeWeak => Op::AtomicCompareExchange.into(),
            // It is a prefetch of `char`s. OpenCL C has no place for the hints that may follow their number.
            Op::UntypedPrefetchKHR if self.is_untyped(inst.take::<1>()?[0])? => {
                if self.options.target_env != TargetEnv::SpirvIr {
                    operands.truncate(2);
                }
                Std::prefetch.into()
            }
            op => op.into(),
        };
        Ok((instruction, operands))
    }

    fn is_untyped(&mut self, pointer: Id) -> Result<bool> {
        let ty = self.typed(pointer)?.ty;
        Ok(self.ty(ty)?.shape == Shape::UntypedPointer)
    }

    fn argument(&mut self, builder: &Builder<'c>, id: Id) -> Result<(Parameter, Value<'c>)> {
        match self.entity(id)? {
            Entity::Function(function) => {
                return Ok((
                    Parameter::Function,
                    builder.cast(Opcode::AddrSpaceCast, *function, self.context.pointer(Spir::PRIVATE)),
                ));
            }
            Entity::Type(_) => return Ok((Parameter::Typed(id), self.sized(id)?.poison())),
            _ => {}
        }
        let typed = self.typed(id)?;
        let (value, ty) = (typed.value, typed.value.ty());
        let argument = if ty.is_array() {
            let copy = self.temporary(typed.ty)?;
            builder.store(value, copy, copy.alignment());
            copy
        } else {
            builder.cast(Opcode::SExt, value, self.as_bytes(ty))
        };
        Ok(match self.ty(typed.ty)?.shape {
            Shape::UntypedPointer => (Parameter::Untyped(typed.ty, typed.origin.element), argument),
            _ => (Parameter::Typed(typed.ty), argument),
        })
    }

    /// C has no vector of Booleans.
    fn as_bytes(&self, ty: Type<'c>) -> Type<'c> {
        if ty.is_vector() && ty.scalar().is_bool() { ty.with_scalar(self.context.int(8)) } else { ty }
    }

    fn symbol_of(&mut self, overload: &Overload) -> Result<String> {
        let bytes = |ty| match ty {
            mangle::Type::Vector(lanes, element) if *element == mangle::Type::Bool => {
                mangle::Type::Vector(lanes, mangle::Type::int(8).into())
            }
            ty => ty,
        };
        let result = if overload.result == 0 { mangle::Type::Void } else { bytes(self.mangled(overload.result)?) };
        let (mut operands, mut untyped) = (Vec::<friendly::Operand>::new(), Vec::new());
        for &parameter in &overload.parameters {
            operands.push(match parameter {
                Parameter::Literal(word) => {
                    friendly::Operand { ty: mangle::Type::int(32), constant: Some(word.into()) }
                }
                Parameter::Function if overload.instruction == Op::TaskSequenceCreateALTERA.into() => {
                    mangle::Type::pointer(mangle::Type::int(32), 0).into()
                }
                Parameter::Function => mangle::Type::pointer(mangle::Type::Void, 0).into(),
                Parameter::Typed(ty) => bytes(self.mangled(ty)?).into(),
                Parameter::Untyped(ty, element) => {
                    untyped.push((operands.len(), element.map(|element| self.mangled(element)).transpose()?));
                    self.mangled(ty)?.into()
                }
            });
        }
        for (index, element) in untyped {
            let size_bits = self.module.layout().pointer_width(Spir::PRIVATE);
            let pointee = pointees::of_untyped(overload.instruction, index, element, &result, &operands, size_bits);
            if let (mangle::Type::Pointer(pointer), Some(pointee)) = (&mut operands[index].ty, pointee) {
                pointer.pointee = pointee;
            }
        }
        if let (Instruction::Std(Std::printf), Some(format)) = (overload.instruction, operands.first_mut()) {
            pointees::decay(&mut format.ty);
        }
        let spell =
            if self.options.target_env == TargetEnv::SpirvIr { friendly::symbol } else { friendly::symbol_in_opencl };
        Ok(spell(overload.instruction, &result, &operands, overload.modifiers))
    }
}

/// Whether a call can stand for the instruction: it declares nothing, transfers no control, and is not for shaders.
fn is_callable(inst: Inst) -> bool {
    use Op::*;
    let op = inst.op;
    let declares = op.is_type() || op.is_constant() || op.is_annotation() || inst.id != 0 && inst.ty == 0;
    let is_structural =
        matches!(op, Function | FunctionParameter | Capability | MemoryModel | ExecutionMode | ExecutionModeId);
    let is_for_shaders = grammar::instruction(op).capabilities == [spirv::Capability::Shader];
    !(declares || is_structural || is_for_shaders || op == ExtInstWithForwardRefsKHR)
}

/// Whether the result depends on the operands alone, provided that none is a pointer.
fn is_pure(instruction: Instruction) -> bool {
    use Op::*;
    match instruction {
        Instruction::Core(op) => {
            conversions::is_conversion(op)
                || matches!(op, SatConvertSToU | SatConvertUToS | Dot | BitCount | Any | All)
                || matches!(op, IsNan | IsInf | IsFinite | IsNormal | SignBitSet)
        }
        Instruction::Std(_) | Instruction::Variable(_) => true,
    }
}

/// What is not pure may be a barrier or a group operation.
pub fn declare<'c>(module: &Module<'c>, name: &str, signature: Type<'c>, is_pure: bool) -> Function<'c> {
    let (context, function) = (module.context(), module.import(name, signature));
    function.add_attribute(Place::Function, context.attribute("nounwind", 0));
    function.add_attribute(Place::Function, context.attribute(if is_pure { "willreturn" } else { "convergent" }, 0));
    if is_pure {
        function.add_attribute(Place::Function, context.memory_attribute(MemoryAccess::None));
    }
    function
}
