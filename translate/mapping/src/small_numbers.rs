//! Numbers of 4 and 8 bits. LLVM IR holds them in integers, and converts them by calling `__builtin_spirv_Convert*`.

use std::fmt;

use spirv::FPEncoding;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Integer,
    /// With the encoding that `OpTypeFloat` names, if any.
    Float(Option<u32>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    pub name: &'static str,
    pub width: u32,
    pub kind: Kind,
}

/// The capability and the encoding of `SPV_EXT_ocp_microscaling_types`, which is newer than the grammar.
pub const FLOAT4_CAPABILITY: u32 = 4229;
const E2M1: u32 = 4225;

const FORMATS: [Format; 7] = [
    Format { name: "FP32", width: 32, kind: Kind::Float(None) },
    Format { name: "FP16", width: 16, kind: Kind::Float(None) },
    Format { name: "BF16", width: 16, kind: Kind::Float(Some(FPEncoding::BFloat16KHR as u32)) },
    Format { name: "E4M3", width: 8, kind: Kind::Float(Some(FPEncoding::Float8E4M3EXT as u32)) },
    Format { name: "E5M2", width: 8, kind: Kind::Float(Some(FPEncoding::Float8E5M2EXT as u32)) },
    Format { name: "E2M1", width: 4, kind: Kind::Float(Some(E2M1)) },
    Format { name: "Int4", width: 4, kind: Kind::Integer },
];

impl Format {
    pub fn find(width: u32, kind: Kind) -> Option<Self> {
        FORMATS.into_iter().find(|format| (format.width, format.kind) == (width, kind))
    }

    /// Whether this is a floating-point format that LLVM has no type for.
    pub fn is_small_float(self) -> bool {
        self.width <= 8 && self.kind != Kind::Integer
    }
}

/// A name such as `__builtin_spirv_ClampConvertFP16ToE4M3INTEL`. `Display` writes it.
pub struct Conversion {
    pub from: Format,
    pub to: Format,
    /// Whether a value out of range becomes the largest finite one.
    pub clamps: bool,
}

impl Conversion {
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix("__builtin_spirv_")?;
        let plain = name.strip_prefix("Clamp").unwrap_or(name);
        let pair = plain.strip_prefix("Convert")?;
        let (from, to) = pair.strip_suffix("EXT").or(pair.strip_suffix("INTEL"))?.split_once("To")?;
        let format = |name| FORMATS.into_iter().find(|format| format.name == name);
        let (from, to, clamps) = (format(from)?, format(to)?, plain != name);
        (from != to && (!clamps || to.width == 8)).then_some(Self { from, to, clamps })
    }

    pub fn op(&self) -> spirv::Op {
        match (self.from.kind, self.to.kind) {
            (Kind::Integer, _) => spirv::Op::ConvertSToF,
            (_, Kind::Integer) => spirv::Op::ConvertFToS,
            _ => spirv::Op::FConvert,
        }
    }
}

impl fmt::Display for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clamp = if self.clamps { "Clamp" } else { "" };
        let vendor = if self.clamps || self.op() != spirv::Op::FConvert { "INTEL" } else { "EXT" };
        write!(f, "__builtin_spirv_{clamp}Convert{}To{}{vendor}", self.from.name, self.to.name)
    }
}
