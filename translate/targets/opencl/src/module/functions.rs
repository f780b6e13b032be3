//! Functions: their types, headers and imports.

use std::rc::Rc;

use analysis::Shape;
use common::{Error, Result};
use llvm::{Function, Linkage, MemoryAccess, Place};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, FunctionControl, Op, StorageClass};

use crate::{
    output::{Id, Section},
    writer::{Words, Writer},
};

pub struct Signature {
    pub id: Id,
    pub ty: Id,
    pub result: Id,
    pub parameters: Words,
}

#[derive(Default)]
pub struct Functions<'c> {
    signatures: FxHashMap<Function<'c>, Rc<Signature>>,
    /// The declarations that are used, in the order of their first use.
    imports: Vec<Function<'c>>,
    /// The functions whose arithmetic must not be fused, or is unknown.
    pub strict: FxHashSet<Id>,
    pub variables: FxHashMap<Id, StorageClass>,
}

impl<'c> Functions<'c> {
    /// The id of a function that the module has.
    pub fn id(&self, function: Function<'c>) -> Option<Id> {
        self.signatures.get(&function).map(|signature| signature.id)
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
        let ty = self.function_type(result, &parameters)?;
        let signature = Rc::new(Signature { id: self.fresh(), ty, result, parameters });
        self.references.mark_special(signature.id);
        self.functions.signatures.insert(function, Rc::clone(&signature));
        if function.is_declaration() {
            self.functions.imports.push(function);
            self.functions.strict.insert(signature.id);
        }
        Ok(signature)
    }

    /// `ByVal` and `Sret` take their sizes from the pointee, so those pointers are typed even when others are not.
    fn parameter_type(&mut self, function: Function<'c>, index: usize) -> Result<Id> {
        let Some(parameter) = function.parameter(index) else { return self.ty(function.context().void()) };
        let is_sized = || ["byval", "sret"].iter().any(|name| function.has_attribute(Place::Parameter(index), name));
        match self.pointees.shape(parameter) {
            Shape::Pointer { address_space, pointee } if self.types.untyped_pointers && is_sized() => {
                let (class, pointee) = (self.storage_class(address_space)?, self.shape_type(&pointee)?);
                Ok(self.typed_pointer(class, pointee))
            }
            shape => self.shape_type(&shape),
        }
    }

    /// Writes a definition.
    pub fn function(&mut self, function: Function<'c>) -> Result<()> {
        let outer = self.references.begin();
        self.with_debug(|debug, host| debug.begin_function(host, function))?;
        let mut code = std::mem::take(&mut self.out.code);
        let id = self.header(function, &mut code)?;
        self.out.code = code;
        self.blocks(function)?;
        self.out.code.push(Op::FunctionEnd, &[]);
        self.references.end(outer, id);
        self.functions.strict.extend(self.body.forbids_contraction.then_some(id));
        // A kernel is reached as an entry point, and a body that is only offered for inlining belongs to another module.
        if !function.is_kernel() && function.linkage() != Linkage::AvailableExternally {
            self.link(*function, id, false)?;
        }
        Ok(())
    }

    /// Writes the declarations that the module uses.
    pub fn imports(&mut self) -> Result<()> {
        let mut section = Section::default();
        for function in std::mem::take(&mut self.functions.imports) {
            let id = self.header(function, &mut section).map_err(|error| error.in_function(function.name()))?;
            section.push(Op::FunctionEnd, &[]);
            self.link(*function, id, true)?;
        }
        self.out.imports = section;
        Ok(())
    }

    fn header(&mut self, function: Function<'c>, section: &mut Section) -> Result<Id> {
        self.body.reset();
        let signature = self.signature(function)?;
        let control = self.function_control(function);
        section.push(Op::Function, &[signature.result, signature.id, control.bits(), signature.ty]);
        self.name(signature.id, function.name_bytes());
        self.describe_result(function, signature.id)?;
        if self.types.holds_half(signature.result) {
            self.features.need(Capability::Float16, "half")?;
        }
        for (index, (parameter, ty)) in function.parameters().zip(&signature.parameters).enumerate() {
            let operand = self.fresh_value(*ty);
            section.push(Op::FunctionParameter, &[operand.ty, operand.id]);
            self.name(operand.id, parameter.name_bytes());
            self.describe_parameter(function, index, operand)?;
            self.body.values.insert(parameter, operand);
        }
        Ok(signature.id)
    }

    /// `Pure` is never written: some consumers take it to mean that no memory is read.
    fn function_control(&mut self, function: Function<'c>) -> FunctionControl {
        let has = |name: &str| function.has_attribute(Place::Function, name);
        let rows = mapping::FUNCTION_ATTRIBUTES.0.iter().filter(|row| has(row.0));
        let mut control = rows.fold(FunctionControl::NONE, |control, row| control | row.1);
        let is_const = function.memory_access() == MemoryAccess::None && has("willreturn") && !has("convergent");
        control.set(FunctionControl::CONST, is_const && !function.is_kernel());
        control
            .set(FunctionControl::OPT_NONE_EXT, has("optnone") && self.features.try_capability(Capability::OptNoneEXT));
        control
    }
}
