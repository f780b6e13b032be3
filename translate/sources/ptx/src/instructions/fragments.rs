//! `mma` and `wmma`, by shuffles.
//!
//! A matrix is cut into bands of 8 rows, or for B of 8 columns. The four lanes of a *quad* share one row of each band.
//! A register of a factor holds neighbours along `k`, so the quad's registers hold a *run* of four times as many. Of
//! each 8 by 8 square of a sum, a lane has two neighbours in its row. That is the layout which PTX specifies for `mma`.
//! `wmma` may have any, and gets the same.

use common::Result;
use intrinsics::nvvm::tiles::Role;
use llvm::{FastMath, FloatPredicate, Opcode, Value};
use ptx_text::{Class, Type};

use super::{memory::stated_space, minifloats, rounding::single};
use crate::{body::Site, invalid};

const BAND: u32 = 8;
const QUAD: u32 = 4;
const GREATEST_HALF: f64 = 65504.0;

/// A lane's row in a band, and its position in its quad.
#[derive(Clone, Copy)]
pub struct Place<'c> {
    pub row: Value<'c>,
    position: Value<'c>,
}

impl<'c> Place<'c> {
    pub fn of_lane(site: &Site<'_, '_, 'c>) -> Self {
        let lane = site.nvvm("read.ptx.sreg.laneid", &[]);
        Self { row: site.by(Opcode::LShr, lane, QUAD.ilog2()), position: site.by(Opcode::And, lane, QUAD - 1) }
    }

    /// The first or the second of the lane's columns in a square.
    pub fn column(self, site: &Site<'_, '_, 'c>, next: u32) -> Value<'c> {
        site.by(Opcode::Add, site.by(Opcode::Shl, self.position, 1u32), next)
    }

    /// The lane that has this place.
    pub fn holder(site: &Site<'_, '_, 'c>, row: Value<'c>, position: Value<'c>) -> Value<'c> {
        site.add(site.by(Opcode::Mul, row, QUAD), position)
    }
}

/// Another lane's integer of 32 or 64 bits.
pub fn from_lane<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
    let word = |index| site.nvvm("shfl.sync.idx.i32", &[site.int(!0), site.part(value, index, 32), lane, site.int(31)]);
    site.join(&(0..value.ty().width().unwrap_or(32) / 32).map(word).collect::<Vec<_>>())
}

pub fn synchronise(site: &Site<'_, '_, '_>) {
    site.nvvm("bar.warp.sync", &[site.int(!0)]);
}

pub fn require_warp(site: &Site<'_, '_, '_>) -> Result<()> {
    site.has("aligned");
    site.require(site.one_of(&["sync"])).map(drop)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Float,
    BFloat,
    TensorFloat,
    /// The name of the format's pairs.
    Minifloat(&'static str),
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq)]
struct Element {
    kind: Kind,
    width: u32,
}

const HALF: Element = Element { kind: Kind::Float, width: 16 };

const ELEMENTS: &[(&str, Element)] = {
    const fn of(kind: Kind, width: u32) -> Element {
        Element { kind, width }
    }
    &[
        ("f16", HALF),
        ("f32", of(Kind::Float, 32)),
        ("f64", of(Kind::Float, 64)),
        ("bf16", of(Kind::BFloat, 16)),
        ("tf32", of(Kind::TensorFloat, 32)),
        ("e4m3", of(Kind::Minifloat("e4m3x2"), 8)),
        ("e5m2", of(Kind::Minifloat("e5m2x2"), 8)),
        ("s32", of(Kind::Signed, 32)),
        ("s8", of(Kind::Signed, 8)),
        ("u8", of(Kind::Unsigned, 8)),
        ("s4", of(Kind::Signed, 4)),
        ("u4", of(Kind::Unsigned, 4)),
        ("b1", of(Kind::Unsigned, 1)),
    ]
};

impl Element {
    fn register(self) -> Type {
        Type::new(Class::Bits, self.width.max(32))
    }

    fn can_be_sum(self) -> bool {
        self.kind == Kind::Float || self.kind == Kind::Signed && self.width == 32
    }

    fn per_register(self) -> u32 {
        self.register().width / self.width
    }

    /// A register's elements, each as a `float`, a `double` or an `i32`. Bits stay together.
    fn unpack<'c>(self, site: &Site<'_, '_, 'c>, register: Value<'c>) -> Vec<Value<'c>> {
        if self.width == 1 {
            return vec![register];
        }
        let number = |index| {
            let bits = || site.part(register, index, self.width);
            match self.kind {
                Kind::Float => {
                    let real = site.bitcast(bits(), site.llvm_type(Type::new(Class::Float, self.width)));
                    super::rounding::widened(site, real)
                }
                Kind::BFloat => {
                    site.bitcast(site.by(Opcode::Shl, site.to_width(bits(), 32, false), 16u32), single(site))
                }
                Kind::TensorFloat => site.bitcast(site.by(Opcode::And, bits(), !0x1fffu32), single(site)),
                Kind::Minifloat(name) => minifloats::named(name).decode(site, bits()),
                Kind::Signed | Kind::Unsigned => {
                    // No device has four-bit integers.
                    let at_top = site.by(Opcode::Shl, register, 32 - self.width * (index + 1));
                    site.by(
                        if self.kind == Kind::Signed { Opcode::AShr } else { Opcode::LShr },
                        at_top,
                        32 - self.width,
                    )
                }
            }
        };
        (0..self.per_register()).map(number).collect()
    }
}

/// `D = A * B + C`, where A has `m` rows, B has `n` columns, and `k` products make an element.
#[derive(Clone, Copy)]
struct Shape {
    m: u32,
    n: u32,
    k: u32,
}

impl Shape {
    fn of(site: &Site<'_, '_, '_>) -> Result<Self> {
        site.require(site.take(|text| {
            let ((m, rest), size) = (text.strip_prefix('m')?.split_once('n')?, |digits: &str| digits.parse().ok());
            let (n, k) = rest.split_once('k')?;
            let shape = Self { m: size(m)?, n: size(n)?, k: size(k)? };
            ([shape.m, shape.n].iter().all(|side| matches!(side, 8 | 16 | 32)) && shape.k <= 256).then_some(shape)
        }))
    }

    /// Volta's `m8n8k4` of `half`s has none, since each of its quads works alone.
    fn runs(self, site: &Site<'_, '_, '_>, factor: Element) -> Result<u32> {
        let length = QUAD * factor.per_register();
        site.require((self.k > 0 && self.k.is_multiple_of(length)).then_some(self.k / length))
    }

    /// The elements that a lane has of a sum.
    fn sums(self) -> u32 {
        self.m * self.n / 32
    }
}

/// The first registers of a list. Those of `wmma`'s `half` factors repeat, to fill eight.
fn read<'c>(site: &Site<'_, '_, 'c>, index: usize, count: u32, element: Element) -> Result<Vec<Value<'c>>> {
    let registers = site.registers(index)?;
    let repeats = site.opcode() == "wmma" && element == HALF && registers.len() == 8;
    if registers.len() != count as usize && !(repeats && count < 8) {
        return Err(invalid(format!("expected {count} registers")));
    }
    registers[..count as usize].iter().map(|register| site.value(register, element.register())).collect()
}

fn write<'c>(site: &Site<'_, '_, 'c>, values: &[Value<'c>], repeats: bool) -> Result<()> {
    let registers = site.registers(0)?;
    if registers.len() != values.len() && !(repeats && registers.len() == 8) {
        return Err(invalid(format!("expected {} registers", values.len())));
    }
    registers.iter().zip(values.iter().cycle()).try_for_each(|(register, value)| site.assign(register, *value, false))
}

fn element(site: &Site<'_, '_, '_>) -> Result<Element> {
    site.require(site.lookup(ELEMENTS))
}

pub fn operate(site: &Site<'_, '_, '_>) -> Result<()> {
    match site.require(site.one_of(&["load", "store", "mma"]))? {
        "mma" => multiply(site),
        action => access(site, action == "load"),
    }
}

pub fn multiply<'c>(site: &Site<'_, '_, 'c>) -> Result<()> {
    require_warp(site)?;
    let shape = Shape::of(site)?;
    let layouts = [(); 2].map(|()| site.one_of(&["row", "col"]));
    site.require((site.opcode() == "wmma" || layouts == [Some("row"), Some("col")]).then_some(()))?;
    let (result, second) = (element(site)?, element(site)?);
    let [a, b, c] = match site.lookup(ELEMENTS) {
        Some(third) => [second, third, element(site)?],
        None => [HALF, HALF, second],
    };
    let is_integer = |element: Element| matches!(element.kind, Kind::Signed | Kind::Unsigned);
    let agree = |sum: Element| is_integer(sum) == is_integer(a) && (sum.width == 64) == (a.width == 64);
    site.require(
        (a.width == b.width && [b, c, result].into_iter().all(agree) && c.can_be_sum() && result.can_be_sum())
            .then_some(()),
    )?;
    let (runs, [row_bands, column_bands]) = (shape.runs(site, a)?, [shape.m / BAND, shape.n / BAND]);
    let (left, right) = (read(site, 1, row_bands * runs, a)?, read(site, 2, column_bands * runs, b)?);
    let addends = read(site, 3, shape.sums() / c.per_register(), c)?;
    let addends: Vec<_> = addends.into_iter().flat_map(|register| c.unpack(site, register)).collect();

    let (accumulate, place) = (accumulator(site, a)?, Place::of_lane(site));
    let saturates = is_integer(a) && site.has("satfinite");
    let initial = if saturates { vec![site.int(0); addends.len()] } else { addends.clone() };
    let mut sums = site.repeat(QUAD, &initial, |position, sums| {
        let fetch = |registers: &[Value<'c>], element: Element, row| -> Vec<Vec<Value<'c>>> {
            let lane = Place::holder(site, row, position);
            registers.iter().map(|register| element.unpack(site, from_lane(site, *register, lane))).collect()
        };
        let (rows, columns) =
            (fetch(&left, a, place.row), [0, 1].map(|next| fetch(&right, b, place.column(site, next))));
        let next = |(sum, index): (&Value<'c>, u32)| {
            let (row_band, column_band) = (index / 2 % row_bands, index / 2 / row_bands);
            (0..runs).fold(*sum, |sum, run| {
                let row = &rows[(row_band + row_bands * run) as usize];
                let column = &columns[index as usize % 2][(run + runs * column_band) as usize];
                row.iter().zip(column).fold(sum, |sum, (x, y)| accumulate(sum, *x, *y))
            })
        };
        sums.iter().zip(0..).map(next).collect()
    });
    if saturates {
        sums = sums.into_iter().zip(addends).map(|(sum, addend)| site.apply("llvm.sadd.sat", &[sum, addend])).collect();
    }
    if site.has("satfinite") {
        let greatest = if result == HALF { GREATEST_HALF } else { f32::MAX.into() };
        sums = sums.into_iter().map(|sum| finite(site, sum, greatest)).collect();
    }
    if result == HALF {
        let narrow = |sum| site.cast(Opcode::FPTrunc, sum, site.llvm_type(Type::new(Class::Float, 16)));
        sums = sums.chunks(2).map(|pair| site.join(&[narrow(pair[0]), narrow(pair[1])])).collect();
    }
    write(site, &sums, false)
}

/// A NaN becomes zero.
fn finite<'c>(site: &Site<'_, '_, 'c>, sum: Value<'c>, greatest: f64) -> Value<'c> {
    let capped = site.apply("llvm.minnum", &[sum, sum.ty().const_float(greatest)]);
    let bounded = site.apply("llvm.maxnum", &[capped, sum.ty().const_float(-greatest)]);
    site.select(site.fcmp(FloatPredicate::Uno, sum, sum), sum.ty().zero(), bounded)
}

/// What adds a product to a sum. The order and the rounding are open below `double`.
fn accumulator<'s, 'c>(
    site: &'s Site<'_, '_, 'c>,
    factor: Element,
) -> Result<impl Fn(Value<'c>, Value<'c>, Value<'c>) -> Value<'c> + 's> {
    let of_bits = match factor.width {
        1 => {
            Some(site.require(site.one_of(&["popc"]).and(site.lookup(&[("xor", Opcode::Xor), ("and", Opcode::And)])))?)
        }
        _ => None,
    };
    let rounding =
        if factor.width == 64 { Some(site.one_of(&["rn", "rz", "rm", "rp"]).unwrap_or("rn").to_owned()) } else { None };
    let builder: &llvm::Builder<'c> = site;
    Ok(move |sum: Value<'c>, x, y| match (of_bits, &rounding) {
        (Some(opcode), _) => {
            builder.add(sum, builder.intrinsic("llvm.ctpop", &[sum.ty()], &[builder.binary(opcode, x, y)]))
        }
        (_, Some(rounding)) => builder.intrinsic(&format!("llvm.nvvm.fma.{rounding}.d"), &[], &[x, y, sum]),
        _ if sum.ty().is_int() => builder.add(sum, builder.mul(x, y)),
        _ => {
            let product = builder.fmul(x, y);
            let total = builder.fadd(sum, product);
            [product, total].into_iter().for_each(|step| step.add_fast_math(FastMath::CONTRACT));
            total
        }
    })
}

/// An element's place in its matrix.
#[derive(Clone, Copy)]
struct Cell<'c> {
    row: Value<'c>,
    column: Value<'c>,
}

/// The first element of each of a lane's registers, or for a sum of each of its pairs.
fn corners<'c>(site: &Site<'_, '_, 'c>, role: Role, shape: Shape, element: Element) -> Result<Vec<Cell<'c>>> {
    let (place, row_bands) = (Place::of_lane(site), shape.m / BAND);
    let in_band = |band: u32| site.by(Opcode::Add, place.row, BAND * band);
    let in_run =
        |run: u32| site.by(Opcode::Mul, site.by(Opcode::Add, place.position, QUAD * run), element.per_register());
    let runs = if role == Role::Sum { 0 } else { shape.runs(site, element)? };
    let corner = |at: u32| match role {
        Role::A => Cell { row: in_band(at % row_bands), column: in_run(at / row_bands) },
        Role::B => Cell { row: in_run(at % runs), column: in_band(at / runs) },
        Role::Sum => Cell { row: in_band(at % row_bands), column: place.column(site, BAND * (at / row_bands)) },
    };
    let count = match role {
        Role::A => row_bands * runs,
        Role::B => shape.n / BAND * runs,
        Role::Sum => shape.sums() / 2,
    };
    Ok((0..count).map(corner).collect())
}

fn access<'c>(site: &Site<'_, '_, 'c>, is_load: bool) -> Result<()> {
    require_warp(site)?;
    let roles: &[_] = if is_load { &[("a", Role::A), ("b", Role::B), ("c", Role::Sum)] } else { &[("d", Role::Sum)] };
    let (role, shape, element) = (site.require(site.lookup(roles))?, Shape::of(site)?, element(site)?);
    site.require((role != Role::Sum || element.can_be_sum()).then_some(()))?;
    let is_by_rows = site.require(site.one_of(&["row", "col"]))? == "row";
    let (rows, columns, neighbours) = match role {
        Role::A => (shape.m, shape.k, element.per_register()),
        Role::B => (shape.k, shape.n, element.per_register()),
        Role::Sum => (shape.m, shape.n, 2),
    };
    let base = site.pointer(is_load.into(), stated_space(site), 0)?;
    let dense = site.int(if is_by_rows { columns } else { rows });
    let stride = if site.operand_count() > 2 { site.read(2, Type::B32)? } else { dense };

    // A register's elements are one access if they are neighbours in memory too.
    let are_in_a_row = role != Role::B;
    let together = if are_in_a_row == is_by_rows { element.per_register() } else { 1 };
    let width = site.require(Some(together * element.width).filter(|width| *width >= 8))?;
    let mut addresses = Vec::new();
    for corner in corners(site, role, shape, element)? {
        for step in (0..neighbours).step_by(together as usize) {
            let Cell { row, column } = match are_in_a_row {
                true => Cell { column: site.by(Opcode::Add, corner.column, step), ..corner },
                false => Cell { row: site.by(Opcode::Add, corner.row, step), ..corner },
            };
            let (outer, inner) = if is_by_rows { (row, column) } else { (column, row) };
            let long = |value| site.to_width(value, 64, false);
            let index = site.add(site.mul(long(outer), long(stride)), long(inner));
            addresses.push(site.offset(base, site.by(Opcode::LShr, site.by(Opcode::Mul, index, element.width), 3u32)));
        }
    }
    let per_register = addresses.chunks((element.register().width / width) as usize);
    synchronise(site);
    if is_load {
        let load = |address: &Value<'c>| site.mark(site.load(site.context().int(width), *address, width / 8));
        let registers: Vec<_> =
            per_register.map(|pieces| site.join(&pieces.iter().map(load).collect::<Vec<_>>())).collect();
        write(site, &registers, role != Role::Sum && element == HALF)?;
    } else {
        for (register, pieces) in read(site, 1, per_register.len() as u32, element)?.into_iter().zip(per_register) {
            for (address, index) in pieces.iter().zip(0..) {
                site.mark(site.store(site.part(register, index, width), *address, width / 8));
            }
        }
    }
    synchronise(site);
    Ok(())
}
