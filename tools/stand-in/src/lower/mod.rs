//! Rewrites the reader's IR so that the host can run it. What a GPU does differently becomes a call of `runtime`.

mod arithmetic;
mod memory;
mod threads;
mod tiles;
mod variables;

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Deref,
};

use llvm::{Builder, CallingConvention, Function, Module, Nvptx, Opcode, Place, Type, Value};
pub use variables::Variables;

use crate::{
    JUNK,
    device::GlobalMemory,
    fault::{Result, Status},
    runtime,
};

/// Gives the variables' places, and the function that stores their initial values.
pub fn lower<'c>(module: &Module<'c>, global: &mut GlobalMemory) -> Result<(Variables, Function<'c>)> {
    let functions: Vec<_> = module.definitions().collect();
    let placed = variables::place(module, global)?;
    for function in functions {
        arithmetic::fuse(function);
        let instructions: Vec<_> = function.instructions().collect();
        // Accesses come first, while it can still be seen which `alloca`s are in local memory.
        instructions.iter().for_each(|instruction| memory::check_access(module, *instruction));
        memory::use_local_stack(module, function);
        for instruction in function.instructions().collect::<Vec<_>>() {
            lower_instruction(&Emitter::before(instruction))?;
        }
        arithmetic::drop_unused_casts(function);
        function.set_calling_convention(CallingConvention::C);
        pass_arrays_by_address(*function, function.parameters().len());
    }
    for import in module.functions().filter(|at| at.is_declaration() && at.intrinsic_name().is_none()) {
        if import.has_uses() {
            return Err(Status::InvalidPtx.because(format!("Unresolved extern function '{}'", import.name())));
        }
    }
    Ok(placed)
}

fn lower_instruction(e: &Emitter<'_>) -> Result<()> {
    let site = e.site;
    if arithmetic::lower(e) || memory::lower(e) || threads::lower(e) || tiles::lower(e) {
        return Ok(());
    }
    if site.is(Opcode::Freeze) {
        site.replace_and_erase(site.ty().const_int(JUNK));
    } else if let Some(name) = e.intrinsic_called().filter(|name| name.starts_with("llvm.nvvm.")) {
        return Err(Status::InvalidPtx.because(format!("the stand-in driver lacks {name}")));
    } else if let Some(import) = site.called_function().filter(|callee| callee.is_declaration()) {
        if let Some(address) = runtime::library::find(&import.name()) {
            e.finish(e.call_runtime(address, &site.arguments().collect::<Vec<_>>()));
        }
    } else if site.is(Opcode::Call) && site.attribute(Place::Function, "convergent").is_some() {
        if site.called_function().is_none() {
            let key = e.word(signature_key(site, site.call_signature()));
            e.call_runtime(runtime::memory::check_callee as _, &[site.callee(), key, e.line()]);
        }
        pass_arrays_by_address(site, site.arguments().len());
    }
    Ok(())
}

/// The reader's functions copy an array parameter at once, so no other copy is needed.
fn pass_arrays_by_address(owner: Value<'_>, parameters: usize) {
    for place in (0..parameters).map(Place::Parameter) {
        ["byval", "sret", "align"].into_iter().for_each(|name| owner.remove_attribute(place, name));
    }
}

/// Equal for a call and a function that agree on the sizes and alignments of what they pass.
pub fn signature_key(owner: Value<'_>, signature: Type<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    signature.hash(&mut hasher);
    for place in (0..signature.parameters().len()).map(Place::Parameter) {
        owner.attributes(place).hash(&mut hasher);
    }
    hasher.finish()
}

/// A function that calls a kernel with the values that an array points to.
pub fn launcher<'c>(module: &Module<'c>, kernel: Function<'c>) -> Function<'c> {
    let (context, pointer) = (module.context(), module.context().pointer(Nvptx::GENERIC));
    let function = module.add_function("", context.void().function(&[pointer], false));
    let (builder, slots) = (Builder::at_end(function.append_block()), function.parameter(0).expect("one parameter"));
    let arguments = kernel.parameters().zip(0..).map(|(parameter, index)| {
        let address = builder.load(pointer, builder.offset(slots, context.int(64).const_int(8 * index)), 8);
        if parameter.ty().is_pointer() { address } else { builder.load(parameter.ty(), address, 1) }
    });
    builder.call(kernel, &arguments.collect::<Vec<_>>());
    builder.ret(None);
    function
}

/// Builds before an instruction. Every function of the runtime takes and gives 64-bit words.
struct Emitter<'c> {
    builder: Builder<'c>,
    site: Value<'c>,
}

impl<'c> Deref for Emitter<'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.builder
    }
}

impl<'c> Emitter<'c> {
    fn before(site: Value<'c>) -> Self {
        Self { builder: Builder::before(site), site }
    }

    fn intrinsic_called(&self) -> Option<&'c str> {
        let callee = self.site.called_function()?;
        // An LLVM that lacks an intrinsic has only its name.
        callee
            .intrinsic_name()
            .or_else(|| str::from_utf8(callee.name_bytes()).ok().filter(|name| name.starts_with("llvm.")))
    }

    fn word(&self, number: impl Into<u64>) -> Value<'c> {
        self.context().int(64).const_int(number.into())
    }

    fn line(&self) -> Value<'c> {
        self.word(self.site.metadata(from_ptx::LINE).and_then(|node| node.operand(0)?.as_u32()).unwrap_or(0))
    }

    fn to_word(&self, value: Value<'c>) -> Value<'c> {
        let word = self.context().int(64);
        match value.ty().width() {
            None => self.cast(Opcode::PtrToInt, value, word),
            Some(width) => self.resize(self.reinterpret(value, self.context().int(width)), word, false),
        }
    }

    fn word_as(&self, word: Value<'c>, ty: Type<'c>) -> Value<'c> {
        match ty.width() {
            None => self.cast(Opcode::IntToPtr, word, ty),
            Some(width) => self.bitcast(self.resize(word, self.context().int(width), false), ty),
        }
    }

    /// A `bitcast` that undoes an earlier one, where there is one.
    fn reinterpret(&self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        self.bitcast(arithmetic::without_casts(value), ty)
    }

    fn call_runtime(&self, function: *const (), arguments: &[Value<'c>]) -> Value<'c> {
        let (word, arguments) =
            (self.context().int(64), arguments.iter().map(|it| self.to_word(*it)).collect::<Vec<_>>());
        let callee =
            self.word_as(self.word(function.expose_provenance() as u64), self.context().pointer(Nvptx::GENERIC));
        self.call_indirect(word.function(&vec![word; arguments.len()], false), callee, &arguments)
    }

    /// Replaces the site with a word. A pair has its number in the low half, and its predicate in the next bit.
    fn finish(&self, word: Value<'c>) {
        let ty = self.site.ty();
        if ty.is_void() {
            return self.site.erase();
        }
        let result = match ty.fields().collect::<Vec<_>>()[..] {
            [number, predicate] => {
                let upper = self.lshr(word, self.word(32u32));
                self.composite(ty, &[self.word_as(word, number), self.word_as(upper, predicate)])
            }
            _ => self.word_as(word, ty),
        };
        self.site.replace_and_erase(result);
    }
}
