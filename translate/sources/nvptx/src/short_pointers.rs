//! Pointers of 32 bits, which `-fcuda-short-ptr` gives to shared, constant and local memory. They become 64 bits wide
//! in registers, and keep their size wherever it can be seen.

use common::{Error, Result};
use llvm::{AddressSpace, Builder, Function, Module, Nvptx, Opcode, Type, Value};
use passes::{
    edit::{Search, after},
    operations::locate,
};

const WIDTH: u32 = 32;

/// The address spaces whose pointers are short.
pub struct ShortPointers(Vec<AddressSpace>);

impl ShortPointers {
    /// Those that may be. A generic or global pointer must reach all memory.
    pub const ALLOWED: [AddressSpace; 3] = [Nvptx::SHARED, Nvptx::CONSTANT, Nvptx::LOCAL];

    /// To be asked before the layout changes.
    pub fn of(module: &Module<'_>) -> Self {
        Self(Self::ALLOWED.into_iter().filter(|space| module.layout().pointer_width(*space) == WIDTH).collect())
    }

    /// The integers that stand for a short pointer, or for a vector of them.
    fn bits<'c>(&self, ty: Type<'c>) -> Option<Type<'c>> {
        self.0.contains(&ty.scalar().address_space()?).then(|| ty.with_scalar(ty.context().int(WIDTH)))
    }

    /// To be called once the layout has changed, which splits each access to a struct that holds one.
    pub fn widen(&self, module: &Module<'_>) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let short = Search::new(|ty| self.bits(ty).is_some());
        for kernel in module.definitions().filter(|at| at.is_kernel()) {
            if kernel.parameters().any(|parameter| short.finds_in(parameter.ty())) {
                return Err(Error::unsupported("a kernel's parameter is a pointer of 32 bits")
                    .with_help("pass an integer or a generic pointer")
                    .in_function(kernel.name()));
            }
        }
        module
            .definitions()
            .flat_map(Function::instructions)
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|at| self.instruction(at).map_err(|error| locate(error, at)))
    }

    fn instruction(&self, at: Value<'_>) -> Result<()> {
        let narrow = |index: usize| {
            let integer = at.operand(index);
            if integer.ty().scalar().int_width().is_some_and(|width| width > WIDTH) {
                let ty = integer.ty().with_scalar(at.context().int(WIDTH));
                at.set_operand(index, Builder::before(at).cast(Opcode::Trunc, integer, ty));
            }
        };
        let is_short = self.bits(at.ty()).is_some();
        match at.opcode() {
            Some(Opcode::Load) => self.receive(at),
            Some(Opcode::Store) => self.send(at, 0),
            Some(Opcode::ICmp) => (0..2).for_each(|index| self.send(at, index)),
            Some(Opcode::AtomicRmw) => {
                self.send(at, 1);
                self.receive(at);
            }
            Some(Opcode::CmpXchg) if self.bits(at.operand(1).ty()).is_some() => {
                return Err(Error::unsupported("this exchanges pointers of 32 bits").with_help("exchange integers"));
            }
            Some(Opcode::GetElementPtr) if is_short => (1..at.operand_count()).for_each(narrow),
            Some(Opcode::IntToPtr) if is_short => narrow(0),
            Some(Opcode::PtrToInt | Opcode::PtrToAddr) => {
                if let Some(bits) = self.bits(at.operand(0).ty()).filter(|bits| *bits != at.ty()) {
                    let builder = Builder::before(at);
                    let address = builder.cast(Opcode::PtrToInt, at.operand(0), bits);
                    at.replace_and_erase(builder.resize(address, at.ty(), false));
                }
            }
            Some(Opcode::Call) if at.callee().as_assembly().is_some() => self.assembly(at),
            _ => {}
        }
        Ok(())
    }

    /// Its text and its constraints were written for registers of 32 bits.
    fn assembly<'c>(&self, call: Value<'c>) {
        let Some(assembly) = llvm::Assembly::of(call.callee()) else { return };
        let old = call.call_signature();
        let parameters: Vec<_> = old.parameters().into_iter().map(|ty| self.bits(ty).unwrap_or(ty)).collect();
        let signature = self.bits(old.result()).unwrap_or(old.result()).function(&parameters, false);
        let Some(callee) = assembly.callee(signature).filter(|_| signature != old) else { return };
        let builder = Builder::before(call);
        let cast = |(value, ty): (Value<'c>, _)| builder.cast(Opcode::PtrToInt, value, ty);
        let new =
            builder.call_indirect(signature, callee, &call.arguments().zip(parameters).map(cast).collect::<Vec<_>>());
        call.attributes(llvm::Place::Function).into_iter().for_each(|at| new.add_attribute(llvm::Place::Function, at));
        call.replace_and_erase(builder.cast(Opcode::IntToPtr, new, call.ty()));
    }

    fn send(&self, user: Value<'_>, index: usize) {
        let pointer = user.operand(index);
        if let Some(bits) = self.bits(pointer.ty()) {
            user.set_operand(index, Builder::before(user).cast(Opcode::PtrToInt, pointer, bits));
        }
    }

    fn receive(&self, value: Value<'_>) {
        let (ty, uses): (_, Vec<_>) = (value.ty(), value.uses().collect());
        let Some(bits) = self.bits(ty) else { return };
        for promise in ["nonnull", "align", "dereferenceable", "dereferenceable_or_null"] {
            value.set_metadata(promise, None);
        }
        value.set_type(bits);
        let pointer = after(value).cast(Opcode::IntToPtr, value, ty);
        uses.into_iter().for_each(|at| at.user.set_operand(at.index, pointer));
    }
}
