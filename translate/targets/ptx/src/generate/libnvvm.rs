//! NVIDIA's code generator.

#![allow(unsafe_code)]

use std::{
    ffi::{CString, c_char, c_int, c_void},
    mem::ManuallyDrop,
    path::Path,
    ptr,
};

use common::{Error, ErrorKind, Result};
use llvm::{Function, Module, Place};

use crate::{
    Architecture, Dialect, Options,
    lower::{Legal, allows_contraction, flushes_subnormals},
    print::{FIRST_WITH_GEP_FLAGS, FIRST_WITH_OPAQUE_POINTERS, IR_VERSION, Syntax, preamble},
    toolkit::Toolkit,
};

const WHO: &str = "libNVVM";
const HELP: &str = "try --backend llvm; --emit nvvm-ir shows what libNVVM was given";

type Outcome<T> = std::result::Result<T, String>;
type Program = *mut c_void;

/// The syntax to write for this library and architecture, if it serves them.
pub fn syntax(toolkit: &Toolkit, options: &Options) -> Result<Syntax> {
    let (path, architecture) = (toolkit.libnvvm()?, options.architecture);
    let answer = super::run(WHO, options, || {
        let library = Library::open(&path)?;
        let [major, minor] = library.ir_version()?;
        Ok(vec![major, minor, library.llvm_version(architecture).unwrap_or(0)])
    })?;
    let refuse = |what: String, help: &str| {
        Err(Error::new(ErrorKind::Toolkit, format!("the libNVVM at {} {what}", path.display())).with_help(help))
    };
    let dialect = options.dialect.unwrap_or(architecture.dialect());
    match answer[..] {
        [major, minor, _] if major != IR_VERSION[0] => refuse(
            format!("reads NVVM IR {major}.{minor}, not {}.{}", IR_VERSION[0], IR_VERSION[1]),
            "use CUDA 12 or 13, or pass --backend llvm",
        ),
        [.., 0] => refuse(
            format!("cannot compile for {architecture}"),
            "use a toolkit that can, or pass --backend llvm; `llvm-ptx-rs doctor` lists what this one takes",
        ),
        [.., version] if dialect == Dialect::Opaque && version < FIRST_WITH_OPAQUE_POINTERS => refuse(
            format!("reads the typed dialect of LLVM {version} for {architecture}, not the opaque dialect"),
            "leave out --dialect",
        ),
        [.., FIRST_WITH_GEP_FLAGS..=u8::MAX] if dialect == Dialect::Opaque => Ok(Syntax::OpaqueWithGepFlags),
        _ => Ok(Syntax::of(dialect)),
    }
}

pub fn generate(legal: &Legal<'_>, text: &str, toolkit: &Toolkit, options: &Options) -> Result<String> {
    let (module, path) = (legal.module(), toolkit.libnvvm()?);
    let libdevice = toolkit.libdevice_for(module)?;
    check_byval(module, options)?;
    let switches = [
        ("fma", allows_contraction(module)),
        ("ftz", flushes_subnormals(module)),
        ("prec-div", !options.approximate),
        ("prec-sqrt", !options.approximate),
    ];
    let flags = switches.map(|(name, is_on)| format!("-{name}={}", u8::from(is_on)));
    let ptx = super::run(WHO, options, || {
        Library::open(&path)?.compile(text, libdevice.as_deref(), options.architecture, &flags)
    });
    super::finish(ptx, module, WHO, HELP, options.architecture)
}

/// The later reader takes the typed dialect too, except for its `byval`, which names no type.
fn check_byval(module: &Module<'_>, options: &Options) -> Result<()> {
    let has_byval =
        |at: &Function<'_>| (0..at.parameters().len()).any(|n| at.has_attribute(Place::Parameter(n), "byval"));
    let is_older = options.dialect == Some(Dialect::Typed) && options.architecture.dialect() == Dialect::Opaque;
    match module.functions().find(has_byval).filter(|_| is_older) {
        Some(function) => Err(Error::new(
            ErrorKind::Toolkit,
            format!("for {}, libNVVM reads no struct passed by value in the typed dialect", options.architecture),
        )
        .with_help("leave out --dialect")
        .in_function(function.name())),
        None => Ok(()),
    }
}

/// It is never unloaded: a child process is about to end, and any other will want it again.
pub struct Library(ManuallyDrop<libloading::Library>);

/// Calls a function of nvvm.h, which has these parameters and returns a status.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $ty:ty),*)) => {
        // SAFETY: the types are those of nvvm.h, and each pointer is to something live of the size that goes with it.
        unsafe {
            let function = $library.0.get::<unsafe extern "C" fn($($ty),*) -> c_int>(stringify!($name).as_bytes());
            function.map_err(|error| error.to_string()).map(|function| function($($argument),*) == 0)
        }
    };
}

impl Library {
    pub fn open(path: &Path) -> Outcome<Self> {
        // SAFETY: this is the toolkit's library, which is made to be loaded, or else one that the caller has named.
        unsafe { libloading::Library::new(path) }
            .map(|it| Self(ManuallyDrop::new(it)))
            .map_err(|error| error.to_string())
    }

    pub fn ir_version(&self) -> Outcome<[u8; 2]> {
        let [mut major, mut minor, mut debug_major, mut debug_minor] = [0; 4];
        call!(self, nvvmIRVersion(
            &mut major => *mut c_int, &mut minor => *mut c_int,
            &mut debug_major => *mut c_int, &mut debug_minor => *mut c_int
        ))?;
        Ok([major as u8, minor as u8])
    }

    /// The version of LLVM whose text it reads for an architecture, if it has that. Before CUDA 13 it cannot be asked,
    /// so this is the first version that has the latest syntax that it takes.
    pub fn llvm_version(&self, architecture: Architecture) -> Option<u8> {
        let (name, mut version) = (CString::new(format!("compute_{}", architecture.name)).ok()?, 0);
        if let Ok(is_known) = call!(self, nvvmLLVMVersion(name.as_ptr() => *const c_char, &mut version => *mut c_int)) {
            return is_known.then_some(version as u8);
        }
        let samples = [
            (FIRST_WITH_GEP_FLAGS, "define ptr @f(ptr %p) { %q = getelementptr nuw i8, ptr %p, i64 1 ret ptr %q }"),
            (FIRST_WITH_OPAQUE_POINTERS, "declare void @f(ptr)"),
            (7, "declare void @f(i8*)"),
        ];
        let reads = |sample| self.compile(&format!("{}{sample}", preamble()), None, architecture, &[]).is_ok();
        samples.into_iter().find(|row| reads(row.1)).map(|row| row.0)
    }

    fn compile(
        &self,
        text: &str,
        libdevice: Option<&[u8]>,
        target: Architecture,
        flags: &[String],
    ) -> Outcome<Vec<u8>> {
        let mut program: Program = ptr::null_mut();
        let flags = [&[format!("-arch=compute_{}", target.name)], flags].concat();
        let flags: Vec<_> = flags.into_iter().filter_map(|flag| CString::new(flag).ok()).collect();
        let flags: Vec<_> = flags.iter().map(|flag| flag.as_ptr()).collect();
        let mut succeeded = call!(self, nvvmCreateProgram(&mut program => *mut Program))?
            && call!(self, nvvmAddModuleToProgram(
                program => Program, text.as_ptr() => *const u8, text.len() => usize, c"module".as_ptr() => *const c_char
            ))?;
        if let Some(bitcode) = libdevice.filter(|_| succeeded) {
            succeeded = call!(self, nvvmLazyAddModuleToProgram(
                program => Program, bitcode.as_ptr() => *const u8, bitcode.len() => usize,
                c"libdevice".as_ptr() => *const c_char
            ))?;
        }
        succeeded = succeeded
            && call!(self, nvvmCompileProgram(
                program => Program, flags.len() as c_int => c_int, flags.as_ptr() => *const *const c_char
            ))?;

        let mut size = 0;
        match succeeded {
            true => call!(self, nvvmGetCompiledResultSize(program => Program, &mut size => *mut usize))?,
            false => call!(self, nvvmGetProgramLogSize(program => Program, &mut size => *mut usize))?,
        };
        let mut bytes = vec![0u8; size + 1];
        match succeeded {
            true => call!(self, nvvmGetCompiledResult(program => Program, bytes.as_mut_ptr() => *mut u8))?,
            false => call!(self, nvvmGetProgramLog(program => Program, bytes.as_mut_ptr() => *mut u8))?,
        };
        call!(self, nvvmDestroyProgram(&mut program => *mut Program))?;
        bytes.retain(|byte| *byte != 0);
        if succeeded { Ok(bytes) } else { Err(String::from_utf8_lossy(&bytes).into_owned()) }
    }
}
