//! The version, capabilities and extensions that a module needs, within what its consumer allows.

use std::{borrow::Cow, collections::BTreeSet, fmt::Display};

use common::{Error, ErrorKind, Extensions, Result, Version};
use spirv::{Capability, Op};
use spv::grammar::{self, OperandKind};

use crate::Instructions;

/// The version from which a capability is in the core. Others that have an extension always need it.
fn core_since(capability: Capability) -> Option<Version> {
    use Capability::*;
    Some(match capability {
        SubgroupDispatch | NamedBarrier | PipeStorage => Version::V1_1,
        GroupNonUniform | GroupNonUniformVote | GroupNonUniformArithmetic | GroupNonUniformBallot => Version::V1_3,
        GroupNonUniformShuffle | GroupNonUniformShuffleRelative | GroupNonUniformClustered | GroupNonUniformQuad => {
            Version::V1_3
        }
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ => {
            Version::V1_4
        }
        DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => Version::V1_6,
        UniformDecoration => Version::V1_6,
        // The core enumerants come before those of extensions.
        _ if (capability as u32) < 1000 => Version::V1_0,
        _ => return None,
    })
}

/// The extensions that give a capability, with the name that most consumers know first.
fn extensions_for(capability: Capability) -> Vec<&'static str> {
    let enumerant = grammar::enumerant(OperandKind::Capability, capability as u32);
    let mut names = enumerant.map(|enumerant| enumerant.required_extensions()).unwrap_or_default();
    names.sort_by_key(|name| name.starts_with("SPV_ALTERA_"));
    names
}

/// What a module may use.
#[derive(Clone, Copy)]
pub struct Allowed<'a> {
    pub extensions: &'a Extensions,
    /// The version of a module that needs no later one.
    pub earliest: Version,
    pub latest: Version,
    /// The latest version that is taken for something that may be left out.
    pub latest_for_hints: Version,
}

pub struct Features<'a> {
    allowed: Allowed<'a>,
    version: Version,
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<Cow<'static, str>>,
}

impl<'a> Features<'a> {
    /// `flavour` has the capabilities that the module declares in any case, `Kernel` or `Shader` among them.
    pub fn new(allowed: Allowed<'a>, flavour: &[Capability]) -> Self {
        let capabilities = flavour.iter().map(|capability| *capability as u32).collect();
        Self { allowed, version: allowed.earliest, capabilities, extensions: BTreeSet::new() }
    }

    /// Whether an extension may be declared.
    pub fn allows(&self, extension: &str) -> bool {
        self.allowed.extensions.allows(extension)
    }

    pub fn version(&self) -> Version {
        self.version
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub fn need_version(&mut self, version: Version, what: impl Display) -> Result<()> {
        if version > self.allowed.latest {
            let cause = format!("{what} needs SPIR-V {version}, but the latest allowed is {}", self.allowed.latest);
            return Err(Error::new(ErrorKind::NeedsVersion, cause)
                .with_help(format!("pass --spirv-max-version={version} if the consumer supports it")));
        }
        self.version = self.version.max(version);
        Ok(())
    }

    /// Takes a version for something that may be left out, and says whether it could.
    pub fn try_version(&mut self, version: Version) -> bool {
        let granted = version <= self.allowed.latest_for_hints;
        if granted {
            self.version = self.version.max(version);
        }
        granted
    }

    /// Declares an extension if it is allowed, and says whether it is.
    pub fn try_extension(&mut self, name: impl Into<Cow<'static, str>>) -> bool {
        let name = name.into();
        let allowed = self.allows(&name);
        if allowed {
            self.extensions.insert(name);
        }
        allowed
    }

    /// Declares an extension that comes with an option or with another extension.
    pub fn imply_extension(&mut self, name: &'static str) {
        self.extensions.insert(name.into());
    }

    /// To choose a non-semantic set is to allow its extension.
    pub fn need_non_semantic_sets(&mut self) {
        if self.version < Version::V1_6 {
            self.imply_extension("SPV_KHR_non_semantic_info");
        }
    }

    /// Declares a capability for something that has another form, and says whether it could.
    pub fn try_capability(&mut self, capability: Capability) -> bool {
        self.need(capability, "").is_ok()
    }

    pub fn need(&mut self, capability: Capability, what: impl Display) -> Result<()> {
        if self.has(capability) {
            return Ok(());
        }
        let core = core_since(capability);
        if core.is_none_or(|version| version > self.version) {
            let extensions = extensions_for(capability);
            if !extensions.iter().any(|name| self.try_extension(*name)) {
                match (core, extensions.first()) {
                    (Some(version), _) => self.need_version(version, what)?,
                    (None, Some(extension)) => return Err(Error::needs_extension(what, extension)),
                    (None, None) => {}
                }
            }
        }
        self.capabilities.insert(capability as u32);
        Ok(())
    }

    /// Declares a capability that the consumer is known to have. The caller declares its extension, if it needs one.
    pub fn assume(&mut self, capability: Capability) {
        self.capabilities.insert(capability as u32);
    }

    /// Declares a capability that is newer than the grammar.
    pub fn need_unlisted(&mut self, capability: u32, extension: &'static str, what: impl Display) -> Result<()> {
        if !self.try_extension(extension) {
            return Err(Error::needs_extension(what, extension));
        }
        self.capabilities.insert(capability);
        Ok(())
    }

    /// Declares one of the capabilities that enable something: one that is there, or else one of the core.
    pub(crate) fn need_any(&mut self, choices: &[Capability], what: impl Display) -> Result<()> {
        if choices.iter().any(|choice| self.has(*choice)) {
            return Ok(());
        }
        // The module's own flavour is there, so this would be the other.
        let is_flavour = |choice| matches!(choice, Capability::Kernel | Capability::Shader);
        let best = choices.iter().min_by_key(|choice| (is_flavour(**choice), core_since(**choice).is_none()));
        best.map_or(Ok(()), |best| self.need(*best, what))
    }

    /// Declares what an enumerant needs, or each bit of a mask.
    pub fn need_enumerant(&mut self, kind: OperandKind, value: u32) -> Result<()> {
        let values: Vec<_> = if grammar::is_mask(kind) { grammar::bits(value).collect() } else { vec![value] };
        values.into_iter().try_for_each(|value| {
            let unknown = || Error::invalid(format!("{value} is not a value of SPIR-V's {kind:?}"));
            let enumerant = grammar::enumerant(kind, value).ok_or_else(unknown)?;
            self.need_any(&enumerant.required_capabilities(), format_args!("{kind:?} {enumerant}"))
        })
    }

    /// Declares what an instruction needs, whatever its operands.
    pub fn need_op(&mut self, op: Op) -> Result<()> {
        let what = format_args!("Op{op:?}");
        match op {
            Op::SizeOf => self.need_version(Version::V1_1, what)?,
            Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => self.need_version(Version::V1_4, what)?,
            _ => {}
        }
        self.need_any(grammar::instruction(op).capabilities, what)
    }

    /// Takes back a capability that another has made redundant.
    pub fn withdraw(&mut self, capability: Capability) {
        self.capabilities.remove(&(capability as u32));
    }

    /// The capabilities and extensions.
    pub(crate) fn instructions(&self) -> Instructions {
        let mut instructions = Instructions::default();
        self.capabilities.iter().for_each(|capability| instructions.push(Op::Capability, &[*capability]));
        self.extensions.iter().for_each(|name| instructions.push_text(Op::Extension, &[], name.as_bytes()));
        instructions
    }
}
