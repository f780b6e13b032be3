//! The unmangled names of the friendly form.

use std::{fmt, sync::LazyLock};

use rspirv::grammar::INSTRUCTION_TABLE;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, FPRoundingMode, Op, OpenclStd100Op as Std};

use crate::mangle::Type;

/// What a friendly name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// `__spirv_<Op>`
    Core(Op),
    /// `__spirv_ocl_<name>`, an instruction of OpenCL.std.
    Std(Std),
    /// `__spirv_BuiltIn<Name>`, a builtin variable or the function that reads it.
    Variable(BuiltIn),
}

impl From<Op> for Instruction {
    fn from(op: Op) -> Self {
        Self::Core(op)
    }
}

impl From<Std> for Instruction {
    fn from(op: Std) -> Self {
        Self::Std(op)
    }
}

impl From<BuiltIn> for Instruction {
    fn from(variable: BuiltIn) -> Self {
        Self::Variable(variable)
    }
}

/// The decorations of a conversion, which are spelt `_sat` and `_rte` here as in OpenCL C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub saturated: bool,
    pub rounding: Option<FPRoundingMode>,
}

const ROUNDINGS: [(FPRoundingMode, &str); 4] = [
    (FPRoundingMode::RTE, "_rte"),
    (FPRoundingMode::RTZ, "_rtz"),
    (FPRoundingMode::RTP, "_rtp"),
    (FPRoundingMode::RTN, "_rtn"),
];

impl Modifiers {
    /// Splits the modifiers off the end of a name.
    pub fn split(mut name: &str) -> (&str, Self) {
        let saturated_last = strip(&mut name, &[((), "_sat")]);
        let rounding = strip(&mut name, &ROUNDINGS);
        let saturated = saturated_last.or_else(|| strip(&mut name, &[((), "_sat")])).is_some();
        (name, Self { saturated, rounding })
    }
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.saturated { "_sat" } else { "" })?;
        f.write_str(spelling(self.rounding, &ROUNDINGS))
    }
}

/// A suffix that tells apart calls whose parameters mangle alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The dimensions of `OpBuildNDRange`, from 1 to 3.
    Dimensions(u32),
    /// The address space that `OpGenericCastToPtr` and `OpGenericCastToPtrExplicit` cast to.
    AddressSpace(u32),
    /// The access qualifier of the pipe that `OpCreatePipeFromPipeStorage` makes.
    Access(u32),
}

const VARIANTS: [(Variant, &str); 8] = [
    (Variant::Dimensions(1), "_1D"),
    (Variant::Dimensions(2), "_2D"),
    (Variant::Dimensions(3), "_3D"),
    (Variant::AddressSpace(0), "_ToPrivate"),
    (Variant::AddressSpace(1), "_ToGlobal"),
    (Variant::AddressSpace(3), "_ToLocal"),
    (Variant::Access(0), "_read"),
    (Variant::Access(1), "_write"),
];

fn strip<T: Copy>(name: &mut &str, table: &[(T, &str)]) -> Option<T> {
    let (value, rest) = table.iter().find_map(|(value, suffix)| Some((*value, name.strip_suffix(suffix)?)))?;
    *name = rest;
    Some(value)
}

fn spelling<T: Copy + PartialEq>(value: Option<T>, table: &[(T, &'static str)]) -> &'static str {
    table.iter().find(|row| Some(row.0) == value).map_or("", |row| row.1)
}

/// A name such as `__spirv_ConvertFToU_Ruint2_sat_rtn`. `Display` writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub instruction: Instruction,
    /// What follows `_R`: an OpenCL C type such as `uint2`, or a mangled one.
    pub result: Option<String>,
    pub variant: Option<Variant>,
    pub modifiers: Modifiers,
}

impl Name {
    /// Reads a [base name](crate::mangle::base_name). `None` if it names no instruction.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix("__spirv_")?;
        let (std, name) = name.strip_prefix("ocl_").map_or((false, name), |name| (true, name));
        let (mut name, modifiers) = match std_named(name) {
            // `s_add_sat` ends like a modifier.
            Some(_) if std => (name, Modifiers::default()),
            _ => Modifiers::split(name),
        };
        let variant = strip(&mut name, &VARIANTS);
        let (name, result) = name.split_once("_R").map_or((name, None), |(name, ty)| (name, Some(ty.to_owned())));
        // Some producers write `__R`.
        let name = name.strip_suffix('_').filter(|_| result.is_some()).unwrap_or(name);
        let instruction = match name.strip_prefix("BuiltIn") {
            _ if std => Instruction::Std(std_named(name)?),
            Some(variable) => Instruction::Variable(variable.parse().ok()?),
            None => Instruction::Core(op_named(name)?),
        };
        Some(Self { instruction, result, variant, modifiers })
    }

    /// The type after `_R`, if it is a scalar or a vector of OpenCL C.
    pub fn result_type(&self) -> Option<Type> {
        Type::from_opencl_name(self.result.as_ref()?)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use BuiltIn::{SubgroupEqMask, SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask};
        match self.instruction {
            Instruction::Core(op) => write!(f, "__spirv_{}", op_name(op))?,
            Instruction::Std(op) => write!(f, "__spirv_ocl_{op:?}")?,
            Instruction::Variable(
                mask @ (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask),
            ) => write!(f, "__spirv_BuiltIn{mask:?}KHR")?,
            Instruction::Variable(variable) => write!(f, "__spirv_BuiltIn{variable:?}")?,
        }
        self.result.iter().try_for_each(|result| write!(f, "_R{result}"))?;
        write!(f, "{}{}", spelling(self.variant, &VARIANTS), self.modifiers)
    }
}

/// An opcode's name without `Op`. Libraries define renamed instructions under their first names, so those are given.
pub fn op_name(op: Op) -> String {
    let name = format!("{op:?}");
    match op {
        Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => name + "KHR",
        _ => name.strip_suffix("ALTERA").map_or_else(|| name.clone(), |stem| format!("{stem}INTEL")),
    }
}

/// The opcode of this name, without `Op`, or of this former name.
pub fn op_named(name: &str) -> Option<Op> {
    static OPS: LazyLock<FxHashMap<&str, Op>> =
        LazyLock::new(|| INSTRUCTION_TABLE.iter().map(|row| (row.opname, row.opcode)).collect());
    let find = |name: &str| OPS.get(name).copied();
    find(name).or_else(|| match name.strip_suffix("INTEL") {
        Some(stem) => find(&format!("{stem}ALTERA")),
        None => find(name.strip_suffix("KHR")?).filter(|op| op_name(*op) == name),
    })
}

/// The OpenCL.std instruction of this name.
pub fn std_named(name: &str) -> Option<Std> {
    static OPS: LazyLock<FxHashMap<String, Std>> =
        LazyLock::new(|| (0..256).filter_map(Std::from_u32).map(|op| (format!("{op:?}"), op)).collect());
    OPS.get(name).copied()
}
