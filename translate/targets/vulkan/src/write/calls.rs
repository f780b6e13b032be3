//! Calls: of the module's functions, and of the intrinsics and builtins that the passes leave.

use common::{Result, Version};
use intrinsics::friendly::Instruction;
use llvm::{Ordering, Type, Value};
use passes::builtins::name_of;
use spirv::{
    BuiltIn, Capability, GlslStd450Op as Glsl, GroupOperation, MemorySemantics as Semantics, Op, PackedVectorFormat,
    Scope,
};
use spirv_builder::{Id, Words};

use super::{
    arithmetic::SignChange,
    function::FunctionWriter,
    memory::{ALL_MEMORY, semantics},
    not_legal,
};
use crate::{inputs::Input, matrices::Transfer};

/// Those from `llvm.sqrt` on are estimates; the pass `floating-point` has replaced the calls that allow none.
const EXTENDED: &[(&str, Glsl)] = &[
    ("llvm.floor", Glsl::Floor),
    ("llvm.ceil", Glsl::Ceil),
    ("llvm.trunc", Glsl::Trunc),
    ("llvm.rint", Glsl::RoundEven),
    ("llvm.minnum", Glsl::NMin),
    ("llvm.maxnum", Glsl::NMax),
    ("llvm.fmuladd", Glsl::Fma),
    ("llvm.sqrt", Glsl::Sqrt),
    ("llvm.sin", Glsl::Sin),
    ("llvm.cos", Glsl::Cos),
    ("llvm.tan", Glsl::Tan),
    ("llvm.exp", Glsl::Exp),
    ("llvm.exp2", Glsl::Exp2),
    ("llvm.log", Glsl::Log),
    ("llvm.log2", Glsl::Log2),
];

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub fn call(&mut self, call: Value<'c>) -> Result<Option<Id>> {
        let callee = call.called_function().ok_or_else(|| not_legal("a call through a pointer"))?;
        if let Some(input) = Input::read_by(call) {
            return self.input(input).map(Some);
        }
        if let Some(transfer) = Transfer::of(call) {
            return self.transfer_matrix(transfer);
        }
        let mut arguments = call.arguments().map(|argument| self.value(argument)).collect::<Result<Words>>()?;
        if !callee.is_declaration() {
            arguments.insert(0, self.symbol(*callee));
            return self.emit(Op::FunctionCall, call.ty(), &arguments).map(Some);
        }
        if let Some(name) = callee.intrinsic_name() {
            return self.intrinsic(call, name, &arguments).map(Some);
        }
        match name_of(callee).map(|name| name.instruction) {
            Some(Instruction::Core(Op::ControlBarrier)) => {
                self.barrier(call);
                Ok(None)
            }
            Some(Instruction::Core(Op::SpecConstant)) => self.writer.source_constant(call).map(Some),
            Some(Instruction::Core(op @ (Op::SDot | Op::UDot | Op::SUDot))) => self.dot(call, op, &arguments).map(Some),
            Some(Instruction::Core(op @ Op::ReadClockKHR)) => {
                self.writer.spirv.features.assume(Capability::ShaderClockKHR);
                self.writer.spirv.features.imply_extension("SPV_KHR_shader_clock");
                self.emit(op, call.ty(), &arguments).map(Some)
            }
            Some(Instruction::Core(
                op @ (Op::CooperativeMatrixMulAddKHR | Op::CompositeInsert | Op::CompositeExtract),
            )) => self.compute_with_matrix(call, op, arguments).map(Some),
            Some(Instruction::Core(op)) => self.sub_group_operation(call, op, arguments).map(Some),
            Some(Instruction::Variable(variable @ BuiltIn::SubgroupLocalInvocationId)) => {
                self.input(Input::BuiltIn { variable, axis: 0 }).map(Some)
            }
            _ => Err(not_legal(format_args!("a call of {}", callee.name()))),
        }
    }

    pub fn extended(&mut self, op: Glsl, ty: Type<'c>, arguments: &[Id]) -> Result<Id> {
        let set = self.writer.spirv.instruction_set(b"GLSL.std.450");
        self.emit(Op::ExtInst, ty, &[&[set, op as u32], arguments].concat())
    }

    fn intrinsic(&mut self, call: Value<'c>, name: &str, arguments: &[Id]) -> Result<Id> {
        let ty = call.ty();
        match name {
            "llvm.fabs" => return self.change_sign(call, arguments[0], SignChange::Clear),
            "llvm.ctpop" => return self.emit(Op::BitCount, ty, arguments),
            "llvm.bitreverse" => return self.emit(Op::BitReverse, ty, arguments),
            // Both searches give all ones for 0.
            "llvm.ctlz" => {
                let operands = [self.writer.word(31), self.extended(Glsl::FindUMsb, ty, &arguments[..1])?];
                return self.emit(Op::ISub, ty, &operands);
            }
            "llvm.cttz" => {
                let operands = [self.writer.word(32), self.extended(Glsl::FindILsb, ty, &arguments[..1])?];
                return self.extended(Glsl::UMin, ty, &operands);
            }
            _ => self.admit_arithmetic(ty)?,
        }
        if name == "llvm.fma" {
            self.writer.spirv.features.assume(Capability::FMAKHR);
            self.writer.spirv.features.imply_extension("SPV_KHR_fma");
            return self.emit(Op::FmaKHR, ty, arguments);
        }
        let (_, op) = EXTENDED.iter().find(|row| row.0 == name).ok_or_else(|| not_legal(name))?;
        let id = self.extended(*op, ty, arguments)?;
        if *op == Glsl::Fma {
            self.keep_exact(call, id);
        }
        Ok(id)
    }

    /// Of two words with four bytes each.
    fn dot(&mut self, call: Value<'c>, op: Op, arguments: &[Id]) -> Result<Id> {
        let features = &mut self.writer.spirv.features;
        [Capability::DotProduct, Capability::DotProductInput4x8BitPacked]
            .into_iter()
            .for_each(|at| features.assume(at));
        if features.version() < Version::V1_6 {
            features.imply_extension("SPV_KHR_integer_dot_product");
        }
        self.emit(op, call.ty(), &[arguments[0], arguments[1], PackedVectorFormat::PackedVectorFormat4x8Bit as u32])
    }

    /// A scope or a set of memories that is known only at run time is taken for the widest.
    fn barrier(&mut self, call: Value<'c>) {
        let [execution, reach] = [0, 1].map(|index| call.operand(index).as_u32().and_then(Scope::from_u32));
        let execution = execution.unwrap_or(Scope::Workgroup);
        let reach = match reach {
            Some(Scope::Invocation | Scope::Subgroup) => execution,
            Some(Scope::Workgroup) => Scope::Workgroup,
            _ => Scope::Device,
        };
        let memory = call.operand(2).as_u32().map(Semantics::from_bits_retain).map_or(ALL_MEMORY, |stated| {
            let global = if stated.contains(Semantics::CROSS_WORKGROUP_MEMORY) {
                Semantics::UNIFORM_MEMORY
            } else {
                Semantics::empty()
            };
            stated & ALL_MEMORY | global
        });
        let operands = [
            self.writer.scope(execution),
            self.writer.scope(reach),
            self.writer.word(semantics(Ordering::AcqRel, memory).bits()),
        ];
        self.code.push(Op::ControlBarrier, &operands);
    }

    /// One of those that the pass `warps` calls.
    fn sub_group_operation(&mut self, call: Value<'c>, op: Op, mut arguments: Words) -> Result<Id> {
        let capability = match op {
            Op::GroupNonUniformBallot => Capability::GroupNonUniformBallot,
            Op::GroupNonUniformShuffle | Op::GroupNonUniformShuffleXor => Capability::GroupNonUniformShuffle,
            _ if arguments.len() == 4 && call.operand(1).as_u32() == Some(GroupOperation::ClusteredReduce as u32) => {
                arguments[1] = GroupOperation::ClusteredReduce as u32;
                Capability::GroupNonUniformClustered
            }
            _ => return Err(not_legal(format_args!("Op{op:?}"))),
        };
        self.writer.spirv.features.assume(capability);
        self.emit(op, call.ty(), &arguments)
    }
}
