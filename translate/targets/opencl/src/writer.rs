//! The state that lasts as long as the module.

use analysis::Pointees;
use common::{Error, Options, Result};
use llvm::{Function, Layout, Module};
use spirv_builder::{Builder, Id};

use crate::{
    builtins::Builtins,
    extensions::{Enabled, Extensions},
    flavour,
    marks::Marks,
    module::{Constants, Functions, Types},
};

pub struct Writer<'m, 'c> {
    // These never change.
    pub module: &'m Module<'c>,
    pub options: &'m Options,
    pub enabled: Enabled,
    pub layout: Layout<'c>,
    pub pointees: Pointees<'c>,
    /// The id of OpenCL.std, which every module imports: it is part of the environment that consumers expect.
    pub opencl_std: Id,

    pub spirv: Builder<'m>,

    // What LLVM's objects have become. Each part's fields are private to the file that declares it.
    pub types: Types<'c>,
    pub constants: Constants<'c>,
    pub functions: Functions<'c>,
    pub builtins: Builtins<'c>,
    pub extensions: Extensions<'c>,
    pub marks: Marks,
}

impl<'m, 'c> Writer<'m, 'c> {
    pub fn new(module: &'m Module<'c>, options: &'m Options) -> Result<Self> {
        let mut spirv = flavour::begin(module, options)?;
        spirv.reserve(module.definitions().flat_map(Function::instructions).count());
        Ok(Self {
            module,
            options,
            enabled: Enabled::new(module, options),
            layout: module.layout(),
            pointees: Pointees::of(module),
            opencl_std: spirv.instruction_set(b"OpenCL.std"),
            spirv,
            types: Types::default(),
            constants: Constants::default(),
            functions: Functions::default(),
            builtins: Builtins::default(),
            extensions: Extensions::default(),
            marks: Marks::default(),
        })
    }

    pub fn finish(self) -> Result<spv::Module> {
        spv::Module::from_words(self.marks.attach(flavour::finish(self.spirv)?))
    }
}

/// The error for what has no SPIR-V form and that the legaliser left in place.
pub fn not_legal(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("{what} has no form in SPIR-V"))
        .with_help("rewrite the source without it; --emit legal-ir shows what the legaliser left")
}
