//! Functions: their types, headers and imports.

use std::rc::Rc;

use analysis::Shape;
use common::{Error, Result};
use llvm::{Function, MemoryAccess, Place};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, FunctionControl, Op};
use spirv_builder::{Id, Instructions, Operand, Section, Words};

use crate::writer::Writer;

pub struct Signature {
    pub id: Id,
    pub ty: Id,
    pub result: Id,
    pub parameters: Words,
}

/// The ids that a function's first instructions define.
pub struct Header {
    pub id: Id,
    pub parameters: Vec<Operand>,
}

#[derive(Default)]
pub struct Functions<'c> {
    signatures: FxHashMap<Function<'c>, Rc<Signature>>,
    /// The declarations that are used, in the order of their first use.
    imports: Vec<Function<'c>>,
    /// The functions whose arithmetic must not be fused, or is unknown.
    strict: FxHashSet<Id>,
}

impl<'c> Functions<'c> {
    /// The id of a function that the module has.
    pub fn id(&self, function: Function<'c>) -> Option<Id> {
        self.signatures.get(&function).map(|signature| signature.id)
    }

    pub fn forbid_contraction(&mut self, function: Id) {
        self.strict.insert(function);
    }

    pub fn forbids_contraction(&self, function: Id) -> bool {
        self.strict.contains(&function)
    }
}

impl<'c> Writer<'_, 'c> {
    pub fn signature(&mut self, function: Function<'c>) -> Result<Rc<Signature>> {
        if let Some(signature) = self.functions.signatures.get(&function) {
            return Ok(Rc::clone(signature));
        }
        if function.signature().is_variadic() {
            return Err(Error::unsupported(format!("{} takes a variable number of arguments", *function))
                .with_help("SPIR-V allows that of printf alone; pass the arguments in a struct"));
        }
        let result = self.shape_type(&self.pointees.result(function))?;
        let parameters = (0..function.parameters().len()).map(|index| self.parameter_type(function, index));
        let parameters = parameters.collect::<Result<Words>>()?;
        let ty = self.spirv.function_type(result, &parameters)?;
        let signature = Rc::new(Signature { id: self.spirv.fresh(), ty, result, parameters });
        self.spirv.references.mark_special(signature.id);
        self.functions.signatures.insert(function, Rc::clone(&signature));
        if function.is_declaration() {
            self.functions.imports.push(function);
            self.functions.forbid_contraction(signature.id);
        }
        Ok(signature)
    }

    /// `ByVal` and `Sret` take their sizes from the pointee, so those pointers are typed even when others are not.
    fn parameter_type(&mut self, function: Function<'c>, index: usize) -> Result<Id> {
        let Some(parameter) = function.parameter(index) else { return self.ty(function.context().void()) };
        let is_sized = || ["byval", "sret"].iter().any(|name| function.has_attribute(Place::Parameter(index), name));
        match self.pointees.shape(parameter) {
            Shape::Pointer { address_space, pointee } if self.enabled.untyped_pointers && is_sized() => {
                let (class, pointee) = (self.storage_class(address_space)?, self.shape_type(&pointee)?);
                Ok(self.spirv.typed_pointer(class, pointee))
            }
            shape => self.shape_type(&shape),
        }
    }

    /// Writes the declarations that the module uses.
    pub fn imports(&mut self) -> Result<()> {
        let mut code = Instructions::default();
        for function in std::mem::take(&mut self.functions.imports) {
            let header = self.header(function, &mut code).map_err(|error| error.in_function(function.name()))?;
            code.push(Op::FunctionEnd, &[]);
            self.link(*function, header.id, true)?;
        }
        self.spirv.section(Section::Declarations).append(code);
        Ok(())
    }

    /// Writes `OpFunction` and the parameters.
    pub fn header(&mut self, function: Function<'c>, code: &mut Instructions) -> Result<Header> {
        let signature = self.signature(function)?;
        let control = self.function_control(function);
        code.push(Op::Function, &[signature.result, signature.id, control.bits(), signature.ty]);
        self.spirv.name(signature.id, function.name_bytes());
        self.describe_result(function, signature.id)?;
        if self.spirv.holds_half(signature.result) {
            self.spirv.features.need(Capability::Float16, "half")?;
        }
        let mut parameters = Vec::with_capacity(signature.parameters.len());
        for (index, (parameter, ty)) in function.parameters().zip(&signature.parameters).enumerate() {
            let operand = self.spirv.fresh_value(*ty);
            code.push_value(Op::FunctionParameter, operand, &[]);
            self.spirv.name(operand.id, parameter.name_bytes());
            self.describe_parameter(function, index, operand)?;
            parameters.push(operand);
        }
        Ok(Header { id: signature.id, parameters })
    }

    /// `Pure` is never written: some consumers take it to mean that no memory is read.
    fn function_control(&mut self, function: Function<'c>) -> FunctionControl {
        let has = |name: &str| function.has_attribute(Place::Function, name);
        let rows = mapping::FUNCTION_ATTRIBUTES.0.iter().filter(|row| has(row.0));
        let mut control = rows.fold(FunctionControl::NONE, |control, row| control | row.1);
        let is_const = function.memory_access() == MemoryAccess::None && has("willreturn") && !has("convergent");
        control.set(FunctionControl::CONST, is_const && !function.is_kernel());
        control.set(
            FunctionControl::OPT_NONE_EXT,
            has("optnone") && self.spirv.features.try_capability(Capability::OptNoneEXT),
        );
        control
    }
}
