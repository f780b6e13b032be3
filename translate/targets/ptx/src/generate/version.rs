//! The lowest version of PTX that a module needs. A driver refuses a later version than its own, whatever the text.
//!
//! `ptxas` knows which version each instruction came with, so it is asked. That also proves that it takes the text.

use common::Result;
use llvm::{AddressSpace, Function, Module, Nvptx, Opcode, Place, Value};
use ptx_text::Version;

use super::ptxas::{self, Stage};
use crate::{Options, lower::Legal, toolkit::Toolkit};

const DIRECTIVE: &str = "\n.version ";
/// The bytes that every GPU takes, in any version.
const STATIC_SHARED: u64 = 48 << 10;
const CONSTANTS: u64 = 64 << 10;
const PARAMETERS: u64 = 4 << 10;

/// Without a `ptxas` that knows the target, the text stays as the generator wrote it.
pub fn lower(ptx: String, stage: Stage, toolkit: &Toolkit, options: &Options) -> Result<String> {
    let (Ok(assembler), Some((head, rest))) = (toolkit.ptxas(), ptx.split_once(DIRECTIVE)) else { return Ok(ptx) };
    let Some((number, tail)) = rest.split_once('\n') else { return Ok(ptx) };
    let Some(written) = Version::parse(number.trim()) else { return Ok(ptx) };
    let mut version = options.architecture.first_ptx_version().min(written);
    loop {
        let text = format!("{head}{DIRECTIVE}{version}\n{tail}");
        let Err(rejection) = ptxas::run(&assembler, &text, stage, options)? else { return Ok(text) };
        if stage == Stage::Cubin && rejection.needs_linking() {
            return lower(ptx, Stage::Object, toolkit, options);
        }
        // Inline PTX may need more than the generator knew of.
        version = match demanded(&rejection.log).filter(|at| *at > version).or((version < written).then_some(written)) {
            _ if rejection.is_from_older_toolkit() => return Ok(ptx),
            Some(next) => next,
            None => return Err(rejection.into_error(&text)),
        };
    }
}

/// The latest version that a log asks for.
fn demanded(log: &str) -> Option<Version> {
    let words = log.lines().filter(|line| line.contains("PTX ISA")).flat_map(str::split_whitespace);
    words.filter_map(|word| Version::parse(word.trim_end_matches('.'))).max()
}

/// How far `ptxas` must go to judge a module. Only one that may pass a limit is compiled.
pub fn stage_for(legal: &Legal<'_>) -> Stage {
    let module = legal.module();
    let fits = bytes_in(module, Nvptx::SHARED) <= STATIC_SHARED
        && bytes_in(module, Nvptx::CONSTANT) <= CONSTANTS
        && !module.definitions().flat_map(Function::instructions).any(declares_memory)
        && module.definitions().filter(|at| at.is_kernel()).all(|kernel| {
            let sizes = kernel.parameters().enumerate().map(|(index, parameter)| {
                let attribute = |name| kernel.attribute(Place::Parameter(index), name);
                let ty = attribute("byval").and_then(|byval| byval.ty()).unwrap_or(parameter.ty());
                let alignment = attribute("align").and_then(|align| align.int()).unwrap_or(0);
                module.layout().alloc_size(ty).saturating_add(alignment.max(module.layout().alignment(ty).into()))
            });
            sizes.fold(0, u64::saturating_add) <= PARAMETERS
        });
    if fits { Stage::Parse } else { Stage::Cubin }
}

/// Whether this is inline PTX with a shared or constant variable of its own.
fn declares_memory(instruction: Value<'_>) -> bool {
    let is_call = instruction.is(Opcode::Call);
    let Some(assembly) = is_call.then(|| instruction.callee().as_assembly()).flatten() else { return false };
    let mut words = assembly.text.split(|byte| byte.is_ascii_whitespace() || b"{;".contains(byte));
    words.any(|word| word.starts_with(b".shared") || word.starts_with(b".const"))
}

/// At most, with any padding. The dynamic block has no size here, but is padded too.
fn bytes_in(module: &Module<'_>, space: AddressSpace) -> u64 {
    let sizes = module.globals().filter(|at| at.address_space() == space).map(|variable| {
        let size = if variable.is_declaration() { 0 } else { module.layout().alloc_size(variable.value_type()) };
        size.saturating_add(variable.alignment().max(8).into())
    });
    sizes.fold(0, u64::saturating_add)
}
