//! Floating-point arithmetic.

use common::Result;
use llvm::{FastMath, FloatPredicate, IntPredicate, Opcode, TypeKind, Value};
use ptx_text::Type;

use super::rounding::{Format, single, widened};
use crate::body::Site;

/// What `.ftz`, `.sat` and `.relu` do around an operation.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub flushes: bool,
    pub saturates: bool,
    pub rectifies: bool,
}

impl Modes {
    pub fn flushing(site: &Site<'_, '_, '_>) -> Self {
        Self { flushes: site.has("ftz"), ..Self::default() }
    }

    pub fn all(site: &Site<'_, '_, '_>) -> Self {
        Self { flushes: site.has("ftz"), saturates: site.has("sat"), rectifies: site.has("relu") }
    }

    pub fn input<'c>(self, site: &Site<'_, '_, 'c>, value: Value<'c>) -> Value<'c> {
        if !self.flushes {
            return value;
        }
        let (format, bits) = (Format::of(value.ty()), site.bits(value));
        let is_tiny = site.is(site.by(Opcode::And, bits, format.infinity()), IntPredicate::Eq, 0u32);
        site.bitcast(site.select(is_tiny, site.by(Opcode::And, bits, format.sign()), bits), value.ty())
    }

    /// Saturation makes a NaN zero, and rectifying keeps it.
    pub fn output<'c>(self, site: &Site<'_, '_, 'c>, value: Value<'c>) -> Value<'c> {
        let (mut value, zero, one) = (self.input(site, value), value.ty().zero(), value.ty().const_float(1.0));
        if self.saturates {
            value = site.select(site.fcmp(FloatPredicate::Ogt, value, one), one, value);
            value = site.select(site.fcmp(FloatPredicate::Ogt, value, zero), value, zero);
        }
        if self.rectifies {
            value = site.select(site.fcmp(FloatPredicate::Ugt, value, zero), value, zero);
        }
        value
    }
}

/// Sets the destination to an operation's result, lane by lane, under the modes that the instruction states.
fn compute<'c, const N: usize>(
    site: &Site<'_, '_, 'c>,
    operation: impl Fn([Value<'c>; N]) -> Result<Value<'c>>,
) -> Result<()> {
    let (ty, modes) = (site.require(Some(site.ty()?).filter(|ty| ty.is_float()))?, Modes::all(site));
    site.set_by_lane(ty, |sources| Ok(modes.output(site, operation(sources.map(|it| modes.input(site, it)))?)))
}

/// Calls `llvm.nvvm.NAME.MODE.f` or its twin for `double`.
fn nvvm<'c>(site: &Site<'_, '_, 'c>, name: &str, mode: &str, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let suffix = match arguments[0].ty().kind() {
        TypeKind::Float => 'f',
        TypeKind::Double => 'd',
        _ => return Err(site.no_such_form()),
    };
    Ok(site.intrinsic(&format!("llvm.nvvm.{name}.{mode}.{suffix}"), &[], arguments))
}

const EXACT: &[&str] = &["rn", "rz", "rm", "rp"];

/// Only an operation that states no rounding may be fused.
pub fn arithmetic(site: &Site<'_, '_, '_>) -> Result<()> {
    let rounding = site.one_of(EXACT);
    compute(site, |[a, b]| match (site.opcode(), rounding) {
        (opcode, None | Some("rn")) => {
            let result = match opcode {
                "add" => site.fadd(a, b),
                "sub" => site.fsub(a, b),
                _ => site.fmul(a, b),
            };
            if rounding.is_none() {
                result.add_fast_math(FastMath::CONTRACT);
            }
            Ok(result)
        }
        ("sub", Some(mode)) => nvvm(site, "add", mode, &[a, site.fneg(b)]),
        (opcode, Some(mode)) => nvvm(site, opcode, mode, &[a, b]),
    })
}

pub fn multiply_add(site: &Site<'_, '_, '_>) -> Result<()> {
    let rounding = site.require(site.one_of(EXACT))?;
    compute(site, |sources: [_; 3]| match rounding {
        "rn" => Ok(site.apply("llvm.fma", &sources)),
        mode => nvvm(site, "fma", mode, &sources),
    })
}

pub fn divide(site: &Site<'_, '_, '_>) -> Result<()> {
    let mode = site.require(site.one_of(EXACT).or_else(|| site.one_of(&["approx", "full"])))?;
    compute(site, |[a, b]| match mode {
        "rn" => Ok(site.fdiv(a, b)),
        "approx" | "full" if a.ty() != single(site) => Err(site.no_such_form()),
        "full" => Ok(site.intrinsic("llvm.nvvm.div.full", &[], &[a, b])),
        mode => nvvm(site, "div", mode, &[a, b]),
    })
}

/// The exact reciprocal of a `float` is one that `.approx` allows.
pub fn reciprocal(site: &Site<'_, '_, '_>) -> Result<()> {
    let mode = site.require(site.one_of(EXACT).or_else(|| site.one_of(&["approx"])))?;
    compute(site, |[a]| match mode {
        "approx" if a.ty().kind() == TypeKind::Double => nvvm(site, "rcp", "approx.ftz", &[a]),
        "rn" | "approx" => Ok(site.fdiv(a.ty().const_float(1.0), a)),
        mode => nvvm(site, "rcp", mode, &[a]),
    })
}

pub fn square_root(site: &Site<'_, '_, '_>) -> Result<()> {
    let mode = site.require(site.one_of(EXACT).or_else(|| site.one_of(&["approx"])))?;
    compute(site, |[a]| match mode {
        "rn" => Ok(site.apply("llvm.sqrt", &[a])),
        "approx" if a.ty() != single(site) => Err(site.no_such_form()),
        mode => nvvm(site, "sqrt", mode, &[a]),
    })
}

/// 16-bit numbers are computed as `float`s.
pub fn approximation(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["approx"]))?;
    if site.opcode() == "rsqrt" && site.has("f64") {
        // With `.ftz` it reads and writes only the upper 32 bits.
        let mode = if site.has("ftz") { "approx.ftz" } else { "approx" };
        return site.set(nvvm(site, "rsqrt", mode, &site.sources::<1>(Type::new(ptx_text::Class::Float, 64))?)?);
    }
    compute(site, |[a]| {
        let wide = site.require(Some(widened(site, a)).filter(|wide| wide.ty() == single(site)))?;
        let result = match site.opcode() {
            // PTX bounds their error, so they get no `afn`.
            "tanh" => site.apply("llvm.tanh", &[wide]),
            "ex2" => site.apply("llvm.exp2", &[wide]),
            name => nvvm(site, name, "approx", &[wide])?,
        };
        Ok(site.cast(Opcode::FPTrunc, result, a.ty()))
    })
}

fn with_bits<'c>(site: &Site<'_, '_, 'c>, opcode: Opcode, value: Value<'c>, mask: u64) -> Value<'c> {
    site.bitcast(site.by(opcode, site.bits(value), mask), value.ty())
}

fn magnitude<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>) -> Value<'c> {
    with_bits(site, Opcode::And, value, Format::of(value.ty()).sign() - 1)
}

/// A number's magnitude with the sign bit of an integer.
fn with_sign<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>, sign: Value<'c>) -> Value<'c> {
    let sign = site.by(Opcode::And, sign, Format::of(value.ty()).sign());
    site.bitcast(site.or(site.bits(magnitude(site, value)), sign), value.ty())
}

pub fn change_sign(site: &Site<'_, '_, '_>) -> Result<()> {
    compute(site, |[a]| match site.opcode() {
        "abs" => Ok(magnitude(site, a)),
        _ => Ok(with_bits(site, Opcode::Xor, a, Format::of(a.ty()).sign())),
    })
}

/// The sign is the first source's.
pub fn copy_sign(site: &Site<'_, '_, '_>) -> Result<()> {
    compute(site, |[a, b]| Ok(with_sign(site, b, site.bits(a))))
}

/// Both kinds put -0 below +0.
pub fn extreme(site: &Site<'_, '_, '_>) -> Result<()> {
    let name = format!("llvm.{}imum{}", site.opcode(), if site.has("NaN") { "" } else { "num" });
    let (takes_magnitudes, joins_signs) = (site.has("abs"), site.has("xorsign"));
    let pick = |a, b| site.apply(&name, &[a, b].map(|it| if takes_magnitudes { magnitude(site, it) } else { it }));
    if site.operand_count() == 4 && !joins_signs {
        return compute(site, |[a, b, c]| Ok(pick(pick(a, b), c)));
    }
    compute(site, |[a, b]| match joins_signs {
        true => Ok(with_sign(site, pick(a, b), site.xor(site.bits(a), site.bits(b)))),
        false => Ok(pick(a, b)),
    })
}
