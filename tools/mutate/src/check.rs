//! What must hold for any input.

use anyhow::{Context, Result, ensure};
use llvm_spirv_rs::{Encoding, ErrorKind, to_llvm, to_spirv};
use spv::{Decoder, Module, grammar};

use crate::{draft::Operand, settings::Settings};

/// The good ends of a translation.
#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    Refused,
    Translated,
    /// The IR was also given to the other direction, which translated or refused it.
    Returned,
}

/// Whether an error is the input's fault.
fn refusal(error: llvm_spirv_rs::Error) -> Result<()> {
    ensure!(error.kind() != ErrorKind::Internal && !error.cause().is_empty(), "{error}");
    // The library survives these, but a limit should have come first.
    ensure!(!["out of memory", "out of stack"].iter().any(|start| error.cause().starts_with(start)), "{error}");
    Ok(())
}

/// Translates a binary with the options that its header chooses. An error is a fault in the translator.
pub fn check(binary: &[u8]) -> Result<Outcome> {
    let Settings { options, encoding, returns, prints } = Settings::of(binary);
    if prints {
        Module::from_bytes(binary).iter().try_for_each(check_printers)?;
    }
    let ir = match to_llvm(binary, encoding, &options) {
        Ok(ir) if returns => ir,
        Ok(_) => return Ok(Outcome::Translated),
        Err(error) => return refusal(error).map(|()| Outcome::Refused),
    };
    if let Err(error) = to_spirv(&ir, Encoding::Binary, &options) {
        // LLVM's readers notice ill-typed IR that its verifier takes for granted.
        ensure!(error.kind() != ErrorKind::InvalidInput || !error.cause().contains("the LLVM IR"), "{error}");
        refusal(error).context("on the way back")?;
    }
    Ok(Outcome::Returned)
}

/// Checks that what is printed in each text format reads back as the same instructions.
pub fn check_printers(module: &Module) -> Result<()> {
    let (Ok(assembly), Ok(spt)) = (module.disassemble(), module.to_spt()) else { return Ok(()) };
    let from_spt = Module::from_spt(spt.as_bytes()).context("the .spt does not read back")?;
    if has_spelling(module) {
        ensure!(from_spt == *module, "the .spt reads back as another module");
        let assembled = Module::assemble(&assembly).context("the assembly does not read back")?;
        ensure!(assembled.instructions().eq(module.instructions()), "the assembly reads back as another module");
    }
    Ok(())
}

/// Text loses what follows a string's terminator, and the assembler renumbers ids that no module may have.
fn has_spelling(module: &Module) -> bool {
    let mut decoder = Decoder::new(module);
    let is_plain = |&spv::Operand { kind, words }: &spv::Operand| match kind {
        Some(kind @ grammar::OperandKind::LiteralString) => {
            *Operand::string(&Operand { kind, words: words.into() }.text()).words == *words
        }
        Some(kind) if grammar::is_id(kind) => (1..module.bound().min(1 << 21)).contains(&words[0]),
        _ => true,
    };
    module.instructions().all(|raw| decoder.decode(raw).is_ok_and(|operands| operands.iter().all(is_plain)))
}
