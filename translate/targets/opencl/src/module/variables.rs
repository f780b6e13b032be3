//! Global variables, and linkage.

use analysis::Shape;
use common::{Error, Result};
use intrinsics::{
    friendly::{Instruction, Name},
    mangle::base_name,
};
use llvm::{Linkage, Value};
use spirv::{Capability, Decoration, LinkageType, StorageClass};
use spirv_builder::{Id, Operand, Variable, is_text};

use super::pipe_storage::is_pipe_storage;
use crate::writer::{Writer, not_legal};

impl<'c> Writer<'_, 'c> {
    /// Declares the module's variables. Those that only describe the module are left to whatever uses them.
    pub fn variables(&mut self) -> Result<()> {
        for global in self.module.globals() {
            let is_metadata = global.name_bytes().starts_with(b"llvm.") || global.section() == "llvm.metadata";
            let name = global.is_declaration().then(|| Name::parse(base_name(&global.name()))).flatten();
            match name.map(|name| name.instruction) {
                Some(Instruction::Variable(builtin)) => self.builtin_variable(builtin, global.value_type()).map(drop),
                _ if is_metadata => Ok(()),
                _ => self.constant(*global).map(drop),
            }
            .map_err(|error| error.at(*global))?;
        }
        Ok(())
    }

    pub fn variable(&mut self, value: Value<'c>) -> Result<Operand> {
        let global = value.as_global().ok_or_else(|| not_legal(value))?;
        let class = self.storage_class(global.address_space())?;
        if matches!(class, StorageClass::Function | StorageClass::Generic) {
            return Err(not_legal(format_args!("a variable in address space {}", global.address_space())));
        }
        let is_defined = global.linkage() != Linkage::AvailableExternally;
        let initializer = global.initializer().filter(|initializer| is_defined && !initializer.is_undefined());
        let (content, initializer) = if is_pipe_storage(global.value_type()) {
            self.pipe_storage(value, initializer)?
        } else {
            let content = self.content_type(value, global.value_type())?;
            (content, initializer.map(|initializer| self.constant_as(initializer, content)).transpose()?)
        };
        let is_untyped = self.enabled.untyped_pointers;
        let variable = self.spirv.global_variable(class, Variable { content, initializer, is_untyped })?;

        self.spirv.name(variable.id, global.name_bytes());
        self.link(value, variable.id, !is_defined || global.is_declaration())?;
        if global.is_read_only() {
            self.spirv.decorate_once(variable.id, Decoration::Constant, &[]);
        }
        if global.is_externally_initialized() {
            self.spirv.decorate_once(variable.id, Decoration::Volatile, &[]);
        }
        if global.alignment() != 0 {
            self.spirv.decorate_once(variable.id, Decoration::Alignment, &[global.alignment()]);
        }
        self.stated_decorations_of(value, variable.id)?;
        self.symbol_properties(value, variable.id)?;
        Ok(variable)
    }

    /// The type of what a variable or an `alloca` holds, which the analysis chose if that is a pointer.
    pub fn content_type(&mut self, address: Value<'c>, declared: llvm::Type<'c>) -> Result<Id> {
        match declared.is_pointer().then(|| self.pointees.shape(address)) {
            Some(Shape::Pointer { pointee, .. }) => self.shape_type(&pointee),
            _ => self.ty(declared),
        }
    }

    /// Exports or imports a symbol that is not local. SPIR-V has no weak or common symbols; they are exported.
    pub fn link(&mut self, symbol: Value<'c>, id: Id, is_import: bool) -> Result<()> {
        let name = symbol.name_bytes();
        if !is_import && (symbol.linkage().is_local() || name.is_empty()) {
            return Ok(());
        }
        self.spirv.features.need(Capability::Linkage, "linking")?;
        let kind = match symbol.linkage() {
            _ if is_import => LinkageType::Import,
            Linkage::LinkOnceOdr if self.spirv.features.try_extension("SPV_KHR_linkonce_odr") => {
                LinkageType::LinkOnceODR
            }
            _ => LinkageType::Export,
        };
        let mut operands = Vec::new();
        spv::push_string(&mut operands, symbol_name(symbol)?);
        operands.push(kind as u32);
        self.spirv.decorate_once(id, Decoration::LinkageAttributes, &operands);
        Ok(())
    }
}

/// The name by which a symbol is found.
pub fn symbol_name(symbol: Value<'_>) -> Result<&[u8]> {
    if !is_text(symbol.name_bytes()) {
        let cause = format!("the name \"{}\" is not UTF-8, or holds a NUL", symbol.name_bytes().escape_ascii());
        return Err(Error::unsupported(cause).with_help("rename the symbol, or make it internal"));
    }
    Ok(symbol.name_bytes())
}
