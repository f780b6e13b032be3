//! Reads the constants that rustc has laid out as bytes.

use llvm::{Module, Opcode, Type, Value};

/// A pointer, as a constant offset from some other.
#[derive(Clone, Copy, PartialEq)]
pub struct Address<'c> {
    pub base: Value<'c>,
    pub offset: i64,
}

impl<'c> Address<'c> {
    pub fn of(module: &Module<'c>, pointer: Value<'c>) -> Self {
        let mut address = Self { base: pointer, offset: 0 };
        while address.base.is(Opcode::GetElementPtr)
            && let Some(step) = module.layout().constant_offset(address.base)
        {
            address = Self { base: address.base.operand(0), offset: address.offset.wrapping_add(step) };
        }
        address
    }

    pub fn plus(self, bytes: usize) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }

    /// What is there, if it is within a constant.
    pub fn read(self, module: &Module<'c>, ty: Type<'c>) -> Option<Value<'c>> {
        let variable = self.base.as_global().filter(|variable| variable.is_read_only())?;
        let (contents, offset) = (variable.initializer()?, u64::try_from(self.offset).ok()?);
        let is_within = offset + module.layout().store_size(ty) <= module.layout().store_size(contents.ty());
        module.layout().fold_load(contents, ty, offset).filter(|_| is_within)
    }

    pub fn number(self, module: &Module<'c>, bytes: usize) -> Option<u64> {
        self.read(module, module.context().int(8 * bytes as u32))?.as_u64()
    }

    pub fn pointer(self, module: &Module<'c>) -> Option<Value<'c>> {
        self.read(module, self.base.ty())
    }

    pub fn string(self, module: &Module<'c>, len: usize) -> Option<String> {
        String::from_utf8((0..len).map(|at| Some(self.plus(at).number(module, 1)? as u8)).collect::<Option<_>>()?).ok()
    }
}
