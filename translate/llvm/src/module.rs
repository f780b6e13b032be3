//! Modules: reading, verifying, writing, and their lists of globals.

use std::{
    borrow::Cow,
    fmt,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    marker::PhantomData,
    ptr,
};

use crate::{
    AddressSpace, Context, Function, Global, Layout, Linkage, Type, Value,
    context::tears_down,
    shim::{LLVMModuleRef, UNNAMED, append, array, contents, copied, message, terminated, walk},
};

/// An LLVM module. Like the handles into it, it is changed through shared references.
pub struct Module<'c>(LLVMModuleRef, PhantomData<&'c Context>);

impl Drop for Module<'_> {
    fn drop(&mut self) {
        if tears_down() {
            ffi!(LLVMDisposeModule(self.0));
        }
    }
}

/// Why LLVM could not read a module.
#[derive(Debug)]
pub struct ParseError {
    pub message: String,
    /// The one-based number and the text of the line at fault, if the input was text.
    pub line: Option<(usize, String)>,
}

/// Metadata of a function from typed bitcode: for each parameter, the name of the opaque struct that it pointed to.
pub const POINTEES: &str = "spirv.pointees";

/// Whether the bytes start as bitcode does, raw or in its wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"].iter().any(|magic| bytes.starts_with(*magic))
}

/// The major version of the LLVM that wrote some bitcode, if it says.
pub fn producer_version(bitcode: &[u8]) -> Option<u32> {
    let mut producer = Vec::<u8>::new();
    ffi!(ShimProducer(bitcode.as_ptr().cast(), bitcode.len(), append, ptr::from_mut(&mut producer).cast()));
    str::from_utf8(&producer).ok()?.strip_prefix("LLVM")?.split('.').next()?.parse().ok()
}

impl<'c> Module<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self::own(ffi!(LLVMModuleCreateWithNameInContext(UNNAMED, context.raw())))
    }

    fn own(raw: LLVMModuleRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(crate) fn raw(&self) -> LLVMModuleRef {
        self.0
    }

    /// Reads bitcode or text. The result must pass [`Self::verify`] before anything else looks at it.
    pub fn parse(context: &'c Context, input: &[u8]) -> Result<Self, ParseError> {
        // LLVM needs a NUL after text.
        let bytes = if is_bitcode(input) { Cow::Borrowed(input) } else { [input, &[0]].concat().into() };
        let (mut line, mut problem) = (0, Vec::<u8>::new());
        let out = ptr::from_mut(&mut problem).cast();
        let raw = ffi!(ShimParse(context.raw(), bytes.as_ptr().cast(), input.len(), &mut line, append, out));
        if !raw.is_null() {
            ffi!(ShimUpgrade(raw));
            return Ok(Self::own(raw));
        }
        let problem = String::from_utf8_lossy(&problem);
        let (message, text) = problem.rsplit_once('\n').unwrap_or((&problem, ""));
        let line = usize::try_from(line).ok().filter(|line| *line > 0).map(|line| (line, text.to_owned()));
        Err(ParseError { message: message.to_owned(), line })
    }

    /// Runs LLVM's verifier. Debug info that is broken is dropped, and is no error.
    pub fn verify(&self) -> Result<(), String> {
        let mut problem = Vec::<u8>::new();
        let valid = ffi!(ShimVerify(self.raw(), append, ptr::from_mut(&mut problem).cast()));
        if valid { Ok(()) } else { Err(String::from_utf8_lossy(&problem).trim_end().to_owned()) }
    }

    pub fn to_bitcode(&self) -> Vec<u8> {
        contents(ffi!(LLVMWriteBitcodeToMemoryBuffer(self.raw())))
    }

    pub fn context(&self) -> &'c Context {
        Context::new(ffi!(LLVMGetModuleContext(self.raw())))
    }

    pub fn triple(&self) -> String {
        copied(ffi!(LLVMGetTarget(self.raw())))
    }

    pub fn set_triple(&self, triple: &str) {
        ffi!(LLVMSetTarget(self.raw(), terminated(triple).as_ptr()));
    }

    pub fn layout(&self) -> Layout<'c> {
        Layout::new(ffi!(LLVMGetModuleDataLayout(self.raw())))
    }

    pub fn layout_text(&self) -> String {
        copied(ffi!(LLVMGetDataLayoutStr(self.raw())))
    }

    /// LLVM aborts on a malformed layout, so this is only for our own.
    pub fn set_layout(&self, layout: &'static str) {
        ffi!(LLVMSetDataLayout(self.raw(), terminated(layout).as_ptr()));
    }

    pub fn has_inline_assembly(&self) -> bool {
        !crate::shim::borrowed(|length| ffi!(LLVMGetModuleInlineAsm(self.raw(), length))).trim_ascii().is_empty()
    }

    pub fn strip_debug_info(&self) {
        ffi!(LLVMStripModuleDebugInfo(self.raw()));
    }

    /// The functions. The one in hand may be erased.
    pub fn functions(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        let first = Value::nullable(ffi!(LLVMGetFirstFunction(self.raw())));
        walk(first, |function| Value::nullable(ffi!(LLVMGetNextFunction(function.raw())))).map(Function)
    }

    /// The functions that have bodies.
    pub fn definitions(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        self.functions().filter(|function| !function.is_declaration())
    }

    /// The global variables. The one in hand may be erased.
    pub fn globals(&self) -> impl Iterator<Item = Global<'c>> + use<'c> {
        let first = Value::nullable(ffi!(LLVMGetFirstGlobal(self.raw())));
        walk(first, |global| Value::nullable(ffi!(LLVMGetNextGlobal(global.raw())))).map(Global)
    }

    /// The aliases. Operand 0 of each is what it names.
    pub fn aliases(&self) -> impl Iterator<Item = Value<'c>> + use<'c> {
        let first = Value::nullable(ffi!(LLVMGetFirstGlobalAlias(self.raw())));
        walk(first, |alias| Value::nullable(ffi!(LLVMGetNextGlobalAlias(alias.raw()))))
    }

    pub fn function(&self, name: impl AsRef<[u8]>) -> Option<Function<'c>> {
        let name = name.as_ref();
        Value::nullable(ffi!(LLVMGetNamedFunctionWithLength(self.raw(), name.as_ptr().cast(), name.len())))
            .map(Function)
    }

    pub fn global(&self, name: impl AsRef<[u8]>) -> Option<Global<'c>> {
        let name = name.as_ref();
        Value::nullable(ffi!(LLVMGetNamedGlobalWithLength(self.raw(), name.as_ptr().cast(), name.len()))).map(Global)
    }

    /// Adds an external function without a body. A name that is taken gets a suffix.
    pub fn add_function(&self, name: impl AsRef<[u8]>, signature: Type<'c>) -> Function<'c> {
        let function = Value::new(ffi!(LLVMAddFunction(self.raw(), UNNAMED, signature.raw())));
        function.set_name(name);
        Function(function)
    }

    /// The function of this name and type, declared with the `spir_func` convention if the name is free.
    ///
    /// If a function of another type has the name, the declaration is `name.1`, `name.2` and so on.
    pub fn declare(&self, name: &str, signature: Type<'c>) -> Function<'c> {
        self.find_or_declare(name, signature, |_| true)
    }

    /// The same, but never a function with a body: a library may define a builtin in terms of that very builtin.
    pub fn import(&self, name: &str, signature: Type<'c>) -> Function<'c> {
        self.find_or_declare(name, signature, |function| function.is_declaration())
    }

    fn find_or_declare(&self, name: &str, signature: Type<'c>, serves: fn(Function<'c>) -> bool) -> Function<'c> {
        const NUMBERED_IN_TURN: u64 = 64;
        // Trying every earlier overload would be quadratic, so later ones start from a number that their type gives.
        let scattered =
            std::iter::once_with(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(signature.to_string()) >> 34);
        let mut candidate = Cow::from(name);
        for suffix in (1..=NUMBERED_IN_TURN).chain(scattered.flat_map(|start| start..)) {
            match self.function(&*candidate) {
                Some(function) if function.signature() == signature && serves(function) => return function,
                Some(_) => candidate = format!("{name}.{suffix}").into(),
                None => break,
            }
        }
        let function = self.add_function(&*candidate, signature);
        function.set_calling_convention(crate::CallingConvention::SPIR_FUNC);
        function
    }

    /// Declares the intrinsic with this base name, such as `llvm.ctpop`, at the types on which it is overloaded.
    #[track_caller]
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'c>]) -> Function<'c> {
        intrinsic(self.raw(), name, overloads)
    }

    /// Adds a private constant that holds `text` and a NUL.
    pub fn add_string(&self, name: &str, text: &[u8], address_space: AddressSpace) -> Global<'c> {
        let bytes = self.context().const_bytes(&[text, &[0]].concat());
        let variable = self.add_global(name, bytes.ty(), address_space);
        variable.set_initializer(bytes);
        variable.set_linkage(Linkage::Private);
        variable.set_read_only(true);
        variable
    }

    /// Adds an external variable without an initialiser. A name that is taken gets a suffix.
    pub fn add_global(&self, name: impl AsRef<[u8]>, ty: Type<'c>, address_space: AddressSpace) -> Global<'c> {
        let global =
            Value::new(ffi!(LLVMAddGlobalInAddressSpace(self.raw(), ty.raw(), UNNAMED, address_space.number())));
        global.set_name(name);
        Global(global)
    }
}

#[track_caller]
pub(crate) fn intrinsic<'c>(module: LLVMModuleRef, name: &str, overloads: &[Type<'c>]) -> Function<'c> {
    let id = ffi!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()));
    assert!(id != 0, "{name} is no intrinsic");
    Function(Value::new(ffi!(LLVMGetIntrinsicDeclaration(module, id, array(overloads), overloads.len()))))
}

impl fmt::Display for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&message(ffi!(LLVMPrintModuleToString(self.raw()))))
    }
}
