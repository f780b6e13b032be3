//! Variables outside functions.

use common::{Error, Result};
use intrinsics::friendly::{Modifiers, Name};
use llvm::{Linkage, Spir, Type};
use spirv::{BuiltIn, Decoration, LinkageType, Op, StorageClass};

use crate::{
    entities::{Entity, Origin, Typed},
    reader::{Reader, needs},
    source::{Id, Inst, known},
};

/// The operands of `OpVariable` and `OpUntypedVariableKHR`.
pub struct Variable<'c> {
    pub data_type: Id,
    pub llvm: Type<'c>,
    pub class: StorageClass,
    pub initialiser: Option<Id>,
}

impl<'m, 'c> Reader<'m, 'c> {
    pub fn variable(&mut self, inst: Inst) -> Result<Variable<'c>> {
        let ([class], rest) = inst.split()?;
        let (data_type, rest) = match (inst.op, rest) {
            (Op::Variable, _) => (self.pointee(inst.ty)?, rest),
            (_, [data_type, rest @ ..]) => (*data_type, rest),
            _ => return Err(needs("a data type")),
        };
        let llvm = self.ty(data_type)?.llvm;
        let llvm = if llvm.is_struct() { llvm } else { self.sized(data_type)? };
        Ok(Variable {
            data_type,
            llvm,
            class: known(StorageClass::from_u32, class)?,
            initialiser: rest.first().copied(),
        })
    }

    /// The alignment that decorations give a pointer.
    pub fn stated_alignment(&mut self, id: Id) -> Result<Option<u32>> {
        let decorations = self.source.decorations(id);
        let by_id = decorations.word(Decoration::AlignmentId).map(|id| self.integer(id)).transpose()?;
        Ok(decorations.word(Decoration::Alignment).map(u64::from).or(by_id).and_then(alignment))
    }

    pub(super) fn declare_variable(&mut self, inst: Inst) -> Result<Entity<'c>> {
        let variable = self.variable(inst)?;
        let space = self.ty(inst.ty)?.llvm.address_space().ok_or_else(|| needs("a pointer type"))?;
        let decorations = self.source.decorations(inst.id);
        let builtin = decorations.word(Decoration::BuiltIn).map(|word| known(BuiltIn::from_u32, word)).transpose()?;
        let is_imported = matches!(decorations.linkage()?, Some((_, LinkageType::Import)));
        let (name, linkage) = match builtin {
            Some(builtin) if !self.keeps_builtin_variables() => {
                return Ok(Entity::BuiltIn(builtin, variable.data_type));
            }
            Some(builtin) => {
                let modifiers = Modifiers::default();
                let name = Name { instruction: builtin.into(), result: None, variant: None, modifiers };
                (name.to_string().into_bytes(), Linkage::External)
            }
            None if variable
                .initialiser
                .and_then(|id| self.source.global(id))
                .is_some_and(|first| first.op == Op::ConstantSampler) =>
            {
                return Ok(Entity::Deferred);
            }
            None => self.public_names.symbol(self.source, inst.id, !is_imported || variable.initialiser.is_some())?,
        };
        // Several ids may import one symbol.
        let imported = self.module.global(&name).filter(|global| {
            (is_imported || builtin.is_some()) && global.is_declaration() && global.address_space() == space
        });
        let global = imported.unwrap_or_else(|| self.module.add_global(&name, variable.llvm, space));
        // LLVM's own lists, such as `llvm.used`, must have this linkage.
        global.set_linkage(if name.starts_with(b"llvm.") { Linkage::Appending } else { linkage });
        global.set_read_only(decorations.has(Decoration::Constant) || builtin.is_some());
        if !is_imported && builtin.is_none() {
            global.set_externally_initialized(decorations.has(Decoration::Volatile));
            let ty = self.sized(variable.data_type)?;
            // OpenCL C starts variables as zero, and has no way to give local memory a first value.
            global.set_initializer(if variable.class == StorageClass::Workgroup { ty.undef() } else { ty.zero() });
        }
        let stated = self.stated_alignment(inst.id)?;
        stated.into_iter().for_each(|bytes| global.set_alignment(bytes));
        self.attach_decorations(*global, inst.id)?;
        let origin = Origin { alignment: stated.unwrap_or(u32::MAX), ..Origin::UNKNOWN };
        Ok(Entity::Value(Typed { value: *global, ty: inst.ty, origin }))
    }

    /// Runs once all variables exist, because initialisers may hold their addresses.
    pub(super) fn initialise(&mut self, inst: Inst) -> Result<()> {
        let variable = self.variable(inst)?;
        let (Entity::Value(address), Some(initialiser)) = (self.entity(inst.id)?, variable.initialiser) else {
            return Ok(());
        };
        if !matches!(self.entity(initialiser)?, Entity::Value(_)) {
            return Err(Error::unsupported(format!(
                "LLVM has no constant expression for the initialiser %{initialiser}"
            )));
        }
        let global = address.value.as_global().ok_or_else(|| needs("a variable"))?;
        global.set_initializer(self.value_of(initialiser, global.value_type())?);
        Ok(())
    }

    /// A variable that holds the packet size, the packet alignment and the capacity.
    pub(super) fn pipe_storage(&mut self, inst: Inst) -> Result<Typed<'c>> {
        let fields = inst.take::<3>()?.map(|word| self.context.const_i32(word));
        let ty = self
            .context
            .find_struct("spirv.ConstantPipeStorage")
            .filter(|ty| ty.fields().eq(fields.map(|field| field.ty())));
        let ty = ty.unwrap_or_else(|| {
            let ty = self.context.named_struct("spirv.ConstantPipeStorage");
            ty.set_body(&fields.map(|field| field.ty()), false);
            ty
        });
        // The C++ library makes one such object for each name, in whichever modules use it.
        let (name, _) = self.public_names.symbol(self.source, inst.id, true)?;
        let global = self.module.add_global(&name, ty, Spir::GLOBAL);
        global.set_linkage(if name.is_empty() { Linkage::Internal } else { Linkage::LinkOnceOdr });
        global.set_initializer(ty.const_composite(&fields));
        self.check_result(Typed::new(*global, inst.ty))
    }
}

/// The power of two that a stated alignment implies. Zero states none.
pub fn alignment(stated: u64) -> Option<u32> {
    (stated != 0).then(|| 1 << stated.trailing_zeros().min(31))
}
