//! Which LLVM is linked in, and what depends on that: the arguments of some intrinsics, and the text that it reads.

use crate::{Builder, Function, Module, ParseError, Place, Type, TypeKind, Value};

/// The major version of the LLVM that is linked in.
pub const VERSION: u32 = match u32::from_str_radix(env!("LLVM_MAJOR"), 10) {
    Ok(major) => major,
    Err(_) => panic!("the build script gives a number"),
};

/// The latest major that has a cargo feature.
pub const LATEST: u32 = 23;

pub const HAS_BYTE_TYPES: bool = VERSION >= 23;

/// LLVM 21's NVPTX target aborts on a call that returns a `<2 x i8>`.
pub const NVPTX_PASSES_NARROW_LANES: bool = VERSION >= 22;

/// Until LLVM 22 these took an alignment, as the argument after the pointer.
const MASKED_ACCESSES: [(&str, usize); 4] =
    [("llvm.masked.load", 1), ("llvm.masked.gather", 1), ("llvm.masked.store", 2), ("llvm.masked.scatter", 2)];

impl Type<'_> {
    /// The bits in a byte type, such as `b32`.
    pub fn byte_width(self) -> Option<u32> {
        (self.kind() == TypeKind::Byte).then(|| ffi!(ShimScalarBits(self.raw())))
    }
}

impl<'c> Value<'c> {
    /// The number of the argument that LLVM 21 has in a call of an intrinsic, and later ones do not.
    fn former_argument(self) -> Option<usize> {
        let name = (VERSION < 22).then(|| self.called_function().and_then(Function::intrinsic_name))??;
        let masked = MASKED_ACCESSES.iter().find(|row| row.0 == name).map(|row| row.1);
        masked.or(name.starts_with("llvm.lifetime.").then_some(0))
    }

    /// A call's arguments, without those that intrinsics have lost since LLVM 21.
    pub fn current_arguments(self) -> impl Iterator<Item = Self> {
        let former = self.former_argument();
        self.arguments().enumerate().filter(move |(index, _)| Some(*index) != former).map(|(_, argument)| argument)
    }

    /// Whether it is an `atomicrmw` of a vector that is atomic only lane by lane.
    pub fn is_elementwise(self) -> bool {
        VERSION >= 23 && ffi!(ShimIsElementwise(self.raw()))
    }

    /// The alignment that a call promises for a pointer argument.
    pub fn promised_alignment(self, argument: usize) -> Option<u64> {
        if self.former_argument() == Some(argument + 1) {
            return self.operand(argument + 1).as_u64().filter(|bytes| *bytes > 0);
        }
        self.attribute(Place::Parameter(argument), "align")?.int()
    }
}

impl<'c> Builder<'c> {
    /// Calls `llvm.lifetime.start` or `llvm.lifetime.end` for a whole variable.
    pub fn lifetime(&self, name: &str, variable: Value<'c>) -> Value<'c> {
        let size = (VERSION < 22).then(|| self.context().int(64).all_ones());
        self.intrinsic(name, &[variable.ty()], &size.into_iter().chain([variable]).collect::<Vec<_>>())
    }

    /// Calls one of `llvm.nvvm.barrier.cta.red.*`. LLVM 21 lacks them, so there it is a plain declaration.
    pub fn reducing_barrier(&self, module: &Module<'c>, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
        if VERSION >= 22 {
            return self.intrinsic(name, &[], arguments);
        }
        let result = self.context().int(if name.contains(".popc.") { 32 } else { 1 });
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        self.call(module.declare(name, result.function(&parameters, false)), arguments)
    }

    /// Calls a masked load, store, gather or scatter. `arguments` are those of LLVM 22.
    #[track_caller]
    pub fn masked(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>], alignment: u32) -> Value<'c> {
        let after_pointer = MASKED_ACCESSES.iter().find(|row| row.0 == name).expect("a masked access").1;
        let mut arguments = arguments.to_vec();
        if VERSION < 22 {
            arguments.insert(after_pointer, self.context().const_i32(alignment));
            return self.intrinsic(name, overloads, &arguments);
        }
        let call = self.intrinsic(name, overloads, &arguments);
        call.add_attribute(Place::Parameter(after_pointer - 1), self.context().attribute("align", alignment.into()));
        call
    }
}

/// Words of textual IR, with the first major that writes each.
const NEW_WORDS: [(u32, &[&str]); 2] = [
    (
        23,
        &["denormal_fpenv", "elementwise", "flatten", "noipa", "nooutline", "fmaximumnum", "fminimumnum", "target_mem"],
    ),
    (22, &["ptrtoaddr", "nocreateundeforpoison", "sanitize_alloc_token", "target_mem0", "target_mem1"]),
];

impl ParseError {
    /// The later major that writes such a line, if that would explain the error.
    pub fn later_writer(&self) -> Option<u32> {
        let line = self.line.as_ref()?.1.split(';').next()?;
        let words = || line.split(|letter| " \t,:()[]{}<>".contains(letter));
        // LLVM 23 spells floats by their bits, by name, or in the fewest decimal digits.
        let is_new_float = |word: &str| {
            word.starts_with("f0x")
                || matches!(word.strip_prefix(['+', '-']), Some("inf" | "qnan" | "snan" | "nan"))
                || matches!(word, "half" | "bfloat" | "float")
                    && self.message.contains("floating point constant invalid")
        };
        let lacks_type = self.message == "expected type";
        let is_byte_type =
            |word: &str| lacks_type && word.strip_prefix('b').is_some_and(|bits| bits.parse::<u32>().is_ok());
        // It also has fast-math flags on these conversions, and a size for this attribute.
        let has_new_operand =
            lacks_type && words().any(|word| matches!(word, "sitofp" | "uitofp")) || line.contains("dead_on_return(");
        let listed = NEW_WORDS.iter().find(|row| words().any(|word| row.1.contains(&word))).map(|row| row.0);
        let spelt = (has_new_operand || words().any(|word| is_new_float(word) || is_byte_type(word))).then_some(23);
        spelt.or(listed).filter(|major| *major > VERSION)
    }
}

/// The way out for an input that needs an LLVM of this major.
pub fn rebuild_advice(major: u32) -> String {
    let command = install_command(major, ".");
    format!("install LLVM {major}'s development files, and run `{command}` in a checkout of llvm-spirv-rs")
}

/// The command that installs the package in this folder of the checkout, for an LLVM of this major.
pub fn install_command(major: u32, folder: &str) -> String {
    let command = format!("cargo install --locked --path {folder}");
    match major {
        22 => command,
        ..=LATEST => format!("{command} --features llvm{major}"),
        _ => format!("LLVM_SYS_{LATEST}1_PREFIX=/usr/lib/llvm-{major} {command} --features llvm{LATEST}"),
    }
}
