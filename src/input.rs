//! Recognises an input by its content, and reads it.

use std::borrow::Cow;

use common::{Error, Keep, Result};
use isolate::contained;
use llvm::{Context, Module, ParseError, VERSION, rebuild_advice, respell_later_text};

/// ELF, which a cubin is too, and nvcc's fat binary.
const CUDA_BINARY_MAGIC: [&[u8]; 2] = [b"\x7fELF", b"\x50\xed\x55\xba"];

enum Input<'a> {
    Bitcode,
    LlvmText(Cow<'a, [u8]>),
    Ptx(Cow<'a, [u8]>),
    SpirvBinary,
    SpirvAssembly(Cow<'a, [u8]>),
    Spt(Cow<'a, [u8]>),
}

fn recognise(input: &[u8]) -> Result<Input<'_>> {
    if llvm::is_bitcode(input) {
        return Ok(Input::Bitcode);
    }
    if CUDA_BINARY_MAGIC.iter().any(|magic| input.starts_with(magic)) {
        return Err(Error::invalid("the input is machine code or a fat binary, not LLVM IR, SPIR-V or PTX")
            .with_help("if it is CUDA's, `cuobjdump --extract-ptx all` writes the PTX that it holds"));
    }
    if input.starts_with(b"!<arch>\n") {
        return Err(Error::invalid("the input is an archive").with_help("pass its members, which `llvm-ar x` writes"));
    }
    if spv::is_binary(input) {
        return Ok(Input::SpirvBinary);
    }
    // Without a byte-order mark the bytes stand as they are: LLVM's strings need not be UTF-8.
    let text = match encoding_rs::Encoding::for_bom(input) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(input).0.into_owned().into_bytes().into(),
        None => Cow::from(input),
    };
    if text.trim_ascii().is_empty() {
        return Err(Error::invalid("the input is empty"));
    }
    if text.iter().take(64).any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        return Err(Error::invalid("the input is not LLVM bitcode or SPIR-V, and not text in UTF-8 or marked UTF-16"));
    }
    if spv::is_spt(&text) {
        return Ok(Input::Spt(text));
    }
    if is_ptx(&text) {
        return Ok(Input::Ptx(text));
    }
    Ok(if spv::is_assembly(&text) { Input::SpirvAssembly(text) } else { Input::LlvmText(text) })
}

/// No other input starts with a comment of C's or with a dot, so others are not decoded for this.
fn is_ptx(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b'/' | b'.', ..]) && ptx_text::is_ptx(&String::from_utf8_lossy(text))
}

/// Reads LLVM IR, or makes it from PTX.
pub fn read_llvm<'c>(context: &'c Context, input: &[u8], keep: &Keep, verify: bool) -> Result<Module<'c>> {
    let bytes = match recognise(input)? {
        Input::Bitcode => input.into(),
        Input::LlvmText(text) => text,
        Input::Ptx(text) => return from_ptx::read_for_other_devices(&String::from_utf8_lossy(&text), keep, context),
        Input::SpirvBinary | Input::SpirvAssembly(_) | Input::Spt(_) => {
            return Err(
                Error::invalid("the input is SPIR-V, not LLVM IR").with_help("pass -r to translate it to LLVM IR")
            );
        }
    };
    contained(
        || parse(context, &bytes, verify),
        |cause| {
            Error::invalid(format!("cannot read the LLVM IR, which must be damaged: LLVM's reader failed: {cause}"))
                .with_help("write the file again")
        },
    )
    .map_err(|error| blame_age(error, &bytes))
}

/// Newer IR is read if it uses nothing new. If it fails, its age is the likely cause, whatever the symptom.
fn blame_age(error: Error, input: &[u8]) -> Error {
    let is_newer = |version: &u32| *version > VERSION;
    let producer = contained(|| Ok(llvm::producer_version(input)), |cause| Error::invalid(cause));
    if let Some(version) = producer.ok().flatten().filter(is_newer) {
        let cause = format!("the bitcode is from LLVM {version}, and this translator's LLVM {VERSION} cannot read it");
        return Error::unsupported(cause).with_help(rebuild_advice(version));
    }
    match clang_version(input).filter(is_newer) {
        Some(version) => error
            .with_help(format!("clang {version} wrote this, and ours is LLVM {VERSION}; {}", rebuild_advice(version))),
        None => error,
    }
}

/// The major in the `llvm.ident` of text.
fn clang_version(text: &[u8]) -> Option<u32> {
    String::from_utf8_lossy(text).rsplit_once("clang version ")?.1.split('.').next()?.parse().ok()
}

fn parse<'c>(context: &'c Context, bytes: &[u8], verify: bool) -> Result<Module<'c>> {
    let respelt = |problem: ParseError| match problem.later_writer() {
        Some(_) => Module::parse(context, respell_later_text(&String::from_utf8_lossy(bytes)).as_bytes()),
        None => Err(problem),
    };
    let module = Module::parse(context, bytes).or_else(respelt).map_err(|problem| {
        let later_writer = problem.later_writer();
        let ParseError { message, line } = problem;
        let error = Error::invalid(format!("cannot read the LLVM IR: {message}"));
        let Some((number, text)) = line else {
            return error.with_help("the file may be cut short, damaged, or followed by other bytes");
        };
        let error = error.at_line(number).at(&text);
        if let Some(major) = later_writer {
            return error.with_help(format!(
                "this may be text of LLVM {major}, and ours is {VERSION}; if so, {}",
                rebuild_advice(major)
            ));
        }
        if !text.contains('*') {
            return error;
        }
        error.with_help("compile source with clang -emit-llvm; assemble an older LLVM's text with its own llvm-as")
    })?;
    // The writers trust debug info, which compilers often get wrong, and only the verifier can tell.
    if verify || module.has_named_metadata("llvm.dbg.cu") {
        module.verify().map_err(|problem| Error::invalid(format!("the LLVM IR is not valid: {problem}")))?;
    }
    Ok(module)
}

pub fn is_spirv(input: &[u8]) -> bool {
    matches!(recognise(input), Ok(Input::SpirvBinary | Input::SpirvAssembly(_) | Input::Spt(_)))
}

pub fn read_spirv(input: &[u8]) -> Result<spv::Module> {
    match recognise(input)? {
        Input::SpirvBinary => spv::Module::from_bytes(input),
        Input::SpirvAssembly(text) => spv::Module::assemble(&String::from_utf8_lossy(&text)),
        Input::Spt(text) => spv::Module::from_spt(&text),
        Input::Bitcode | Input::LlvmText(_) | Input::Ptx(_) => Err(Error::invalid("the input is not SPIR-V")
            .with_help("leave out -r, --to-text or --to-binary to translate LLVM IR to SPIR-V")),
    }
}
