//! `SPV_INTEL_fp_max_error`.

use common::{Error, Result};
use intrinsics::friendly::{Instruction, Modifiers, Name, std_named};
use llvm::{Function, Place, Value};
use mapping::properties::MAX_ERROR;
use spirv::{Decoration, Op, OpenclStd100Op as Std};
use spirv_builder::{Id, Operand};

use crate::{instructions::FunctionWriter, module::Stated, writer::Writer};

const OPERATORS: [(&str, Op); 5] =
    [("fadd", Op::FAdd), ("fsub", Op::FSub), ("fmul", Op::FMul), ("fdiv", Op::FDiv), ("frem", Op::FRem)];

impl<'c> Writer<'_, 'c> {
    /// `!fpmath` only permits an error, so it is dropped where the extension is not allowed.
    pub(super) fn permitted_error(&mut self, instruction: Value<'c>, id: Id) -> Result<()> {
        let node = instruction.metadata("fpmath").filter(|_| self.enabled.max_error);
        let bits = node.and_then(|node| node.operand(0)?.value()?.words());
        bits.map_or(Ok(()), |bits| self.max_error(id, bits[0] as u32))
    }

    fn max_error(&mut self, id: Id, bits: u32) -> Result<()> {
        self.stated_decoration(id, Decoration::FPMaxErrorDecorationINTEL as u32, &[Stated::Number(bits)])
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// DPC++'s `llvm.fpbuiltin.NAME.TYPE`, whose bound on the error is a demand. `None` if it is to be imported.
    pub(super) fn bounded_operation(
        &mut self,
        call: Value<'c>,
        callee: Function<'c>,
        name: &str,
    ) -> Result<Option<Operand>> {
        let name = name.split('.').next().unwrap_or(name);
        let operator = OPERATORS.iter().find(|row| row.0 == name).map(|row| Instruction::Core(row.1));
        // Its `sincos` has two pointers, and OpenCL.std's has one.
        let function = std_named(name).filter(|function| *function != Std::sincos).map(Instruction::Std);
        let Some(instruction) = operator.or(function).filter(|_| call.ty().scalar().is_float()) else {
            let refusal = Error::unsupported(format!("SPIR-V has no instruction for {}", callee.name()))
                .with_help("pass --spirv-allow-unknown-intrinsics to import it");
            return if self.writer.options.may_import(callee.name_bytes()) { Ok(None) } else { Err(refusal) };
        };
        let name = Name { instruction, result: None, variant: None, modifiers: Modifiers::default() };
        let result = self.builtin_call(call, callee, &name)?;
        self.forbids_contraction |= operator.is_some();
        if let (Some(result), Some(bound)) = (result, call.attribute(Place::Function, MAX_ERROR)) {
            let bound = bound.text().and_then(|text| text.parse::<f32>().ok());
            let bound = bound.ok_or_else(|| Error::invalid(format!("{MAX_ERROR} is not a number")))?;
            self.writer.max_error(result.id, bound.to_bits())?;
        }
        Ok(result)
    }
}
