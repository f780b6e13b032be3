//! Runs the library's functions on this processor, under the device model of `host.c`.

use std::{ffi::c_void, process::Command, sync::LazyLock};

use llvm::{Builder, CallingConvention, Context, Function, Module, Opcode};
use llvm_spirv_maths::{Library, Operation};

use crate::numbers::Format;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Device {
    flushes: i32,
    fusion: i32,
    is_sloppy: i32,
}

impl Device {
    pub const ALL: [Self; 5] = [
        Self { flushes: 0, fusion: 4, is_sloppy: 0 },
        Self { flushes: 0, fusion: 0, is_sloppy: 1 },
        Self { flushes: 1, fusion: 0, is_sloppy: 1 },
        Self { flushes: 1, fusion: 2, is_sloppy: 1 },
        Self { flushes: 1, fusion: 4, is_sloppy: 1 },
    ];

    pub fn flushes(self) -> bool {
        self.flushes != 0
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub nearest: f64,
    pub ulps: f64,
}

static HOST: LazyLock<libloading::Library> = LazyLock::new(|| {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/accuracy/host.c");
    let output = format!("{}/maths-host-{}.so", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let flags = ["-O1", "-shared", "-fPIC", "-ffp-contract=off", source, "-lm", "-o", &output];
    assert!(Command::new("cc").args(flags).status().unwrap().success());
    // SAFETY: the library has no initialisers.
    let library = unsafe { libloading::Library::new(&output) }.unwrap();
    std::fs::remove_file(output).unwrap();
    library
});

/// # Safety
/// `T` must be a pointer that suits the function of this name in `host.c`.
unsafe fn symbol<T: Copy>(name: &str) -> T {
    // SAFETY: the caller's promise, and the library is never unloaded.
    *unsafe { HOST.get::<T>(name.as_bytes()) }.unwrap()
}

/// A compiled function and its oracle. Arguments and results of every type are held exactly in `f64`.
pub struct Compiled {
    format: Format,
    takes_int: bool,
    gives_int: bool,
    code: *const c_void,
    run: unsafe extern "C" fn(*const c_void, &[u64; 3], Device) -> u64,
    oracle: extern "C" fn(f64, f64, f64, f64, i32) -> Answer,
}

impl Compiled {
    pub fn new(name: &str, operation: Operation, format: Format, has_fma: bool) -> Self {
        let context = Context::create();
        let module = Module::new(&context);
        let ty = context.float(format.width).unwrap();
        let function = Library::new(&module, has_fma).function(operation, ty).unwrap();
        module.definitions().for_each(|function| use_device_model(function, format));
        add_entry(&module, function);
        module.verify().unwrap();
        Self {
            format,
            takes_int: function.parameter(1).is_some_and(|parameter| parameter.ty().is_int()),
            gives_int: function.signature().result().is_int(),
            code: module.compile_for_host(&["entry".into()]).unwrap()[0],
            // SAFETY: the field has the function's type.
            run: unsafe { symbol("run") },
            // SAFETY: the field has the type of every oracle.
            oracle: unsafe { symbol(&format!("oracle_{name}")) },
        }
    }

    pub fn run(&self, arguments: [f64; 3], device: Device) -> f64 {
        let mut words = arguments.map(|argument| self.format.encode(argument));
        if self.takes_int {
            words[1] = arguments[1] as i32 as u64;
        }
        // SAFETY: `code` takes three words, gives one, and touches no memory.
        let result = unsafe { (self.run)(self.code, &words, device) };
        if self.gives_int { (result as i32).into() } else { self.format.decode(result) }
    }

    pub fn judge(&self, [a, b, c]: [f64; 3], result: f64) -> Answer {
        (self.oracle)(a, b, c, result, (self.format.width == 32 && !self.gives_int).into())
    }
}

/// Replaces each instruction whose result is the device's choice with a call into `host.c`.
fn use_device_model(function: Function, format: Format) {
    let context = function.context();
    function.set_calling_convention(CallingConvention::C);
    function.calls().into_iter().for_each(|call| call.set_calling_convention(CallingConvention::C));
    for instruction in function.instructions() {
        let intrinsic = instruction.called_function().and_then(Function::intrinsic_name);
        let (name, arguments): (_, Vec<_>) = match intrinsic {
            Some("llvm.sqrt") => ("sqrt", instruction.arguments().collect()),
            Some("llvm.fmuladd") => ("fmuladd", instruction.arguments().collect()),
            _ if instruction.is(Opcode::FDiv) => ("divide", instruction.operands().collect()),
            _ => continue,
        };
        // SAFETY: any function has an address.
        let address: *const c_void = unsafe { symbol(&format!("{name}_f{}", format.width)) };
        let pointer = function.ty();
        let callee = context.int(64).const_int(address as u64).const_cast(Opcode::IntToPtr, pointer).unwrap();
        let signature = instruction.ty().function(&vec![instruction.ty(); arguments.len()], false);
        instruction.replace_and_erase(Builder::before(instruction).call_indirect(signature, callee, &arguments));
    }
}

/// Adds `i64 @entry(i64, i64, i64)`, which passes bits to and from the function.
fn add_entry<'c>(module: &Module<'c>, function: Function<'c>) {
    let (context, word) = (module.context(), module.context().int(64));
    let entry = module.add_function("entry", word.function(&[word; 3], false));
    let builder = Builder::at_end(entry.append_block());
    let as_int = |ty: llvm::Type| context.int(ty.width().unwrap());
    let arguments = function.signature().parameters().into_iter().zip(entry.parameters());
    let arguments: Vec<_> =
        arguments.map(|(ty, bits)| builder.bitcast(builder.resize(bits, as_int(ty), false), ty)).collect();
    let result = builder.call(function, &arguments);
    builder.ret(Some(builder.resize(builder.bitcast(result, as_int(result.ty())), word, false)));
}
