//! The version, capabilities and extensions that a module needs, within what the options allow.

use std::{collections::BTreeSet, fmt::Display};

use common::{Error, ErrorKind, Extensions, Options, Result, Version};
use spirv::{Capability, Op};
use spv::grammar::{self, OperandKind};

use crate::output::Section;

/// Drivers in common use stop at this version, so nothing that is only a hint goes past it unasked.
const LATEST_FOR_HINTS: Version = Version::V1_4;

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

pub struct Features<'o> {
    allowed: &'o Extensions,
    ceiling: Version,
    hint_ceiling: Version,
    version: Version,
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<&'static str>,
}

impl<'o> Features<'o> {
    /// A triple such as `spirv64v1.3` asks for an exact version, unless the options do.
    pub fn new(options: &'o Options, triple: &str) -> Result<Self> {
        let architecture = triple.split('-').next().unwrap_or_default();
        let in_triple = architecture.find("1.").and_then(|start| architecture[start..].parse().ok());
        let exact = options.exact_version.or(in_triple);
        if let (Some(exact), Some(ceiling)) = (exact, options.max_version)
            && exact > ceiling
        {
            let cause = format!("SPIR-V {exact} is asked for, but the latest allowed is {ceiling}");
            return Err(Error::new(ErrorKind::InvalidOption, cause).with_help("raise or leave out --spirv-max-version"));
        }
        let stated = exact.or(options.max_version);
        Ok(Self {
            allowed: &options.extensions,
            ceiling: stated.unwrap_or(Version::LATEST),
            hint_ceiling: stated.unwrap_or(LATEST_FOR_HINTS),
            version: exact.unwrap_or(Version::V1_0),
            capabilities: [Capability::Addresses as u32, Capability::Kernel as u32].into(),
            extensions: BTreeSet::new(),
        })
    }

    pub fn version(&self) -> Version {
        self.version
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub fn need_version(&mut self, version: Version, what: impl Display) -> Result<()> {
        if version > self.ceiling {
            let cause = format!("{what} needs SPIR-V {version}, but the latest allowed is {}", self.ceiling);
            return Err(Error::new(ErrorKind::NeedsVersion, cause)
                .with_help(format!("pass --spirv-max-version={version} if the consumer supports it")));
        }
        self.version = self.version.max(version);
        Ok(())
    }

    /// Takes a version for something that may be left out, and says whether it could.
    pub fn try_version(&mut self, version: Version) -> bool {
        let granted = version <= self.hint_ceiling;
        if granted {
            self.version = self.version.max(version);
        }
        granted
    }

    /// Declares an extension if it is allowed, and says whether it is.
    pub fn try_extension(&mut self, name: &'static str) -> bool {
        let allowed = self.allowed.allows(name);
        if allowed {
            self.extensions.insert(name);
        }
        allowed
    }

    /// Declares an extension that comes with an option or with another extension.
    pub fn imply_extension(&mut self, name: &'static str) {
        self.extensions.insert(name);
    }

    /// To choose a non-semantic set is to allow its extension.
    pub fn need_non_semantic_sets(&mut self) {
        if self.version < Version::V1_6 {
            self.extensions.insert("SPV_KHR_non_semantic_info");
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
            if !extensions.iter().any(|name| self.try_extension(name)) {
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

    /// Declares a capability that is newer than the grammar.
    pub fn need_unlisted(&mut self, capability: u32, extension: &'static str, what: impl Display) -> Result<()> {
        if !self.try_extension(extension) {
            return Err(Error::needs_extension(what, extension));
        }
        self.capabilities.insert(capability);
        Ok(())
    }

    /// Declares one of the capabilities that enable something: one that is there, or else one of the core.
    pub fn need_any(&mut self, choices: &[Capability], what: impl Display) -> Result<()> {
        if choices.iter().any(|choice| self.has(*choice)) {
            return Ok(());
        }
        let best = choices.iter().min_by_key(|choice| (**choice == Capability::Shader, core_since(**choice).is_none()));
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

    /// The capabilities and extensions.
    pub fn section(&self) -> Section {
        let mut section = Section::default();
        let is_implied = |capability| capability == Capability::Float16Buffer as u32 && self.has(Capability::Float16);
        for capability in self.capabilities.iter().filter(|capability| !is_implied(**capability)) {
            section.push(Op::Capability, &[*capability]);
        }
        self.extensions.iter().for_each(|name| section.push_text(Op::Extension, &[], name.as_bytes()));
        section
    }
}
