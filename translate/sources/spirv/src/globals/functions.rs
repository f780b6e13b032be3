//! Function declarations, their attributes, and kernels.

use common::{Error, Result};
use llvm::{Builder, CallingConvention, Function, Linkage, MemoryAccess, Place};
use spirv::{FunctionControl, FunctionParameterAttribute as Attribute, StorageClass};

use super::Shape;
use crate::{
    entities::Entity,
    reader::{Reader, require},
    source::{self, Id, Inst},
};

#[derive(Clone, Copy)]
pub struct Kernel<'c> {
    /// The function that it is or wraps.
    pub id: Id,
    pub llvm: Function<'c>,
}

/// In the order of their declaration.
#[derive(Default)]
pub struct Kernels<'c>(Vec<Kernel<'c>>);

impl<'c> Kernels<'c> {
    /// Makes a kernel of the function.
    fn add(&mut self, id: Id, llvm: Function<'c>) {
        llvm.set_calling_convention(CallingConvention::SPIR_KERNEL);
        self.0.push(Kernel { id, llvm });
    }

    pub fn all(&self) -> &[Kernel<'c>] {
        &self.0
    }
}

impl<'m, 'c> Reader<'m, 'c> {
    pub fn function(&mut self, id: Id) -> Result<Function<'c>> {
        match self.entity(id)? {
            Entity::Function(function) => Ok(function),
            _ => Err(Error::invalid(format!("%{id} is not a function"))),
        }
    }

    /// An entry point becomes the kernel itself if it can. LLVM allows no call of a kernel and one name for each
    /// function, so otherwise each of its names is a kernel that calls it.
    pub fn declare_function(&mut self, source: &source::Function) -> Result<Function<'c>> {
        let id = source.header.id;
        let names = self.source.entry_points.get(&id).map_or(&[][..], Vec::as_slice);
        let (name, linkage) = self.public_names.symbol(self.source, id, source.body.is_some())?;
        if let ([name], false) = (names, self.source.called.contains(&id))
            && (linkage == Linkage::Internal || source.body.is_none())
        {
            return self.add_kernel(source, name);
        }
        let function = self.add_function(source, &name)?;
        function.set_linkage(linkage);
        if source.body.is_some() {
            if self.options.code_address_space {
                function.set_type(self.context.pointer(self.address_space(StorageClass::CodeSectionINTEL as u32)?));
            }
            // Its entry marks it as defined, so that no instruction is taken for a call of it.
            function.append_block();
        }
        // Runtimes launch an enqueued function as a kernel, though older producers list no entry point for it.
        if names.is_empty() && self.source.enqueued.contains(&id) && !self.source.called.contains(&id) {
            self.kernels.add(id, function);
        }
        for name in names {
            let kernel = self.add_kernel(source, name)?;
            let builder = Builder::at_end(kernel.append_block());
            let result = self.call(&builder, function, &kernel.parameters().collect::<Vec<_>>())?;
            builder.ret(Some(result).filter(|result| !result.ty().is_void()));
        }
        Ok(function)
    }

    fn add_kernel(&mut self, source: &source::Function, name: &[u8]) -> Result<Function<'c>> {
        let kernel = self.add_function(source, name)?;
        self.kernels.add(source.header.id, kernel);
        Ok(kernel)
    }

    fn add_function(&mut self, source: &source::Function, name: &[u8]) -> Result<Function<'c>> {
        let header = source.header;
        let [control, ty] = header.take()?;
        let signature = self.ty(ty)?.llvm;
        let types = source.parameters.iter().map(|parameter| self.sized(parameter.ty)).collect::<Result<Vec<_>>>()?;
        let matches = signature.kind() == llvm::TypeKind::Function && signature.result() == self.ty(header.ty)?.llvm;
        // Some producers give a declaration no `OpFunctionParameter`.
        let is_bare = types.is_empty() && source.body.is_none();
        require(matches && (is_bare || signature.parameters() == types), "a result and parameters as its type says")?;

        // Several ids may import one symbol, and LLVM's calls need not agree with a declaration's type.
        let earlier =
            self.module.function(name).filter(|earlier| source.body.is_none() && earlier.signature() == signature);
        if let Some(earlier) = earlier.filter(|earlier| earlier.linkage() == Linkage::External && !earlier.is_kernel())
        {
            return Ok(earlier);
        }
        let function = self.module.add_function(name, signature);
        if name.starts_with(b"llvm.") {
            return Ok(function);
        }
        let decorations = source.parameters.iter().map(|parameter| self.source.decorations(parameter.id).0.len());
        self.source.budget.spend_on_attributes(decorations.sum(), types.len())?;
        function.set_calling_convention(CallingConvention::SPIR_FUNC);
        self.add_controls(function, FunctionControl::from_bits_truncate(control));
        self.add_attributes(function, Place::Result, header)?;
        for (index, (&inst, parameter)) in source.parameters.iter().zip(function.parameters()).enumerate() {
            self.add_attributes(function, Place::Parameter(index), inst)?;
            self.source.name(inst.id).into_iter().for_each(|name| parameter.set_name(name));
        }
        Ok(function)
    }

    fn add_controls(&self, function: Function<'c>, control: FunctionControl) {
        let add = |name| function.add_attribute(Place::Function, self.context.attribute(name, 0));
        add("nounwind");
        // Any function may reach a barrier. LLVM removes the attribute where it sees that one cannot.
        add("convergent");
        if control.contains(FunctionControl::OPT_NONE_EXT) {
            add("optnone");
        }
        if control.intersects(FunctionControl::DONT_INLINE | FunctionControl::OPT_NONE_EXT) {
            add("noinline");
        } else if control.contains(FunctionControl::INLINE) {
            add("alwaysinline");
        }
        // `Const` should mean no access at all, but producers write it for functions that read memory.
        if control.intersects(FunctionControl::PURE | FunctionControl::CONST) {
            function.add_attribute(Place::Function, self.context.memory_attribute(MemoryAccess::Read));
        }
    }

    /// Adds those attributes of a parameter or a result that its type can have.
    fn add_attributes(&mut self, function: Function<'c>, place: Place, inst: Inst) -> Result<()> {
        let (context, decorations) = (self.context, self.source.decorations(inst.id));
        if decorations.0.is_empty() {
            return Ok(());
        }
        let ty = self.ty(inst.ty)?;
        let is_parameter = inst.op == spirv::Op::FunctionParameter;
        let (is_int, is_pointer) = (ty.llvm.is_int(), ty.llvm.is_pointer());
        let choices: [(bool, &[(Attribute, &str)]); 4] = [
            (is_int, &[(Attribute::Zext, "zeroext"), (Attribute::Sext, "signext")]),
            (is_pointer, &[(Attribute::NoAlias, "noalias")]),
            (is_pointer && is_parameter, &[(Attribute::NoCapture, "captures")]),
            (is_pointer && is_parameter, &[(Attribute::NoReadWrite, "readnone"), (Attribute::NoWrite, "readonly")]),
        ];
        for (_, rivals) in choices.iter().filter(|(applies, _)| *applies) {
            if let Some((_, name)) = rivals.iter().find(|(attribute, _)| decorations.has_attribute(*attribute)) {
                function.add_attribute(place, context.attribute(name, 0));
            }
        }
        if let Some(bytes) = self.stated_alignment(inst.id)?.filter(|_| is_pointer) {
            function.add_attribute(place, context.attribute("align", bytes.into()));
        }
        let by_memory = [(Attribute::ByVal, "byval"), (Attribute::Sret, "sret")];
        match (by_memory.iter().find(|(attribute, _)| is_parameter && decorations.has_attribute(*attribute)), ty.shape)
        {
            (Some((_, name)), Shape::Pointer(pointee)) => {
                function.add_attribute(place, context.type_attribute(name, self.sized(pointee)?));
            }
            (Some((Attribute::ByVal, _)), _) => {
                return Err(Error::invalid(format!("the ByVal parameter %{} does not say what it copies", inst.id)));
            }
            _ => {}
        }
        Ok(())
    }
}
