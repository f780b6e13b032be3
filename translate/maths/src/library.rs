//! Finds a function in the module, or adds it.

use llvm::{CallingConvention, Function, Linkage, MemoryAccess, Module, Place, Type};

use crate::{Operation, code::Body, format::Format, tidy::tidy};

/// The attribute that tells our functions from a user's of the same name.
const MARK: &str = "llvm-spirv-maths";

/// The maths functions of one module. It has no state but the module's.
#[derive(Clone, Copy)]
pub struct Library<'m, 'c> {
    module: &'m Module<'c>,
    pub(crate) has_fma: bool,
}

impl<'m, 'c> Library<'m, 'c> {
    /// `has_fma` says that the device's `llvm.fma` is truly fused. Without it, no function calls that intrinsic.
    pub fn new(module: &'m Module<'c>, has_fma: bool) -> Self {
        Self { module, has_fma }
    }

    /// The internal function for scalar `float` or `double`, with OpenCL C's signature. It is built the first time.
    pub fn function(&self, operation: Operation, ty: Type<'c>) -> Option<Function<'c>> {
        let (format, definition) = (Format::of(ty)?, operation.definition()?);
        let signature = definition.signature(ty);
        let stem = format!("maths.{}.f{}{}", operation.name(), format.width(), if self.has_fma { ".fma" } else { "" });
        let (mut name, mut suffix) = (stem.clone(), 0);
        while self.is_taken(&name) {
            let found = self.module.function(&name);
            if found.is_some_and(|function| is_ours(function) && function.signature() == signature) {
                return found;
            }
            suffix += 1;
            name = format!("{stem}.{suffix}");
        }
        let function = self.add(&name, signature);
        definition.build(&Body::new(*self, format, function));
        tidy(function);
        Some(function)
    }

    fn is_taken(&self, name: &str) -> bool {
        self.module.function(name).is_some()
            || self.module.global(name).is_some()
            || self.module.aliases().any(|alias| alias.name() == name)
    }

    fn add(&self, name: &str, signature: Type<'c>) -> Function<'c> {
        let (context, function) = (self.module.context(), self.module.add_function(name, signature));
        function.set_linkage(Linkage::Internal);
        function.set_calling_convention(CallingConvention::SPIR_FUNC);
        for attribute in [
            context.string_attribute(MARK, ""),
            context.memory_attribute(MemoryAccess::None),
            context.attribute("nounwind", 0),
            context.attribute("willreturn", 0),
        ] {
            function.add_attribute(Place::Function, attribute);
        }
        function
    }
}

fn is_ours(function: Function) -> bool {
    !function.is_declaration() && function.has_attribute(Place::Function, MARK)
}
