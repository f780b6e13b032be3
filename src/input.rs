//! Recognises an input by its content, and reads it.

use std::borrow::Cow;

use common::{Error, Result};
use isolate::contained;
use llvm::{Context, Module, ParseError, VERSION};

/// Raw bitcode, and bitcode in its wrapper.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

enum Input<'a> {
    Bitcode,
    LlvmText(Cow<'a, [u8]>),
    SpirvBinary,
    SpirvAssembly(Cow<'a, [u8]>),
    Spt(Cow<'a, [u8]>),
}

fn recognise(input: &[u8]) -> Result<Input<'_>> {
    if BITCODE_MAGIC.iter().any(|magic| input.starts_with(magic)) {
        return Ok(Input::Bitcode);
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
    Ok(if spv::is_assembly(&text) { Input::SpirvAssembly(text) } else { Input::LlvmText(text) })
}

/// Reads and verifies LLVM IR.
pub fn read_llvm<'c>(context: &'c Context, input: &[u8]) -> Result<Module<'c>> {
    let bytes = match recognise(input)? {
        Input::Bitcode => input.into(),
        Input::LlvmText(text) => text,
        Input::SpirvBinary | Input::SpirvAssembly(_) | Input::Spt(_) => {
            return Err(
                Error::invalid("the input is SPIR-V, not LLVM IR").with_help("pass -r to translate it to LLVM IR")
            );
        }
    };
    contained(
        || parse_and_verify(context, &bytes),
        |cause| {
            Error::invalid(format!("cannot read the LLVM IR, which must be damaged: LLVM's reader failed: {cause}"))
                .with_help("write the file again")
        },
    )
    .map_err(|error| too_new(input).unwrap_or(error))
}

/// Newer bitcode is read if it uses nothing new. If it fails, its age is the likely cause, whatever the symptom.
fn too_new(input: &[u8]) -> Option<Error> {
    let producer = contained(|| Ok(llvm::producer_version(input)), |cause| Error::invalid(cause));
    let version = producer.ok()?.filter(|version| *version > VERSION)?;
    let cause = format!("the bitcode is from LLVM {version}, and this translator reads LLVM {VERSION} or earlier");
    Some(Error::unsupported(cause).with_help(rebuild_for(version)))
}

fn rebuild_for(major: u32) -> String {
    format!("build a translator for LLVM {major}: in its checkout, run `{}`", llvm::install_command(major, "."))
}

fn parse_and_verify<'c>(context: &'c Context, bytes: &[u8]) -> Result<Module<'c>> {
    let module = Module::parse(context, bytes).map_err(|problem| {
        let later_writer = problem.later_writer();
        let ParseError { message, line } = problem;
        let error = Error::invalid(format!("cannot read the LLVM IR: {message}"));
        let Some((number, text)) = line else {
            return error.with_help("the file may be cut short, damaged, or followed by other bytes");
        };
        let error = error.at_line(number).at(&text);
        if let Some(major) = later_writer {
            return error
                .with_help(format!("this is text of LLVM {major}, and ours is {VERSION}; {}", rebuild_for(major)));
        }
        if !text.contains('*') {
            return error;
        }
        error.with_help("compile source with clang -emit-llvm; assemble an older LLVM's text with its own llvm-as")
    })?;
    module.verify().map_err(|problem| Error::invalid(format!("the LLVM IR is not valid: {problem}")))?;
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
        Input::Bitcode | Input::LlvmText(_) => Err(Error::invalid("the input is not SPIR-V")
            .with_help("leave out -r, --to-text or --to-binary to translate LLVM IR to SPIR-V")),
    }
}
