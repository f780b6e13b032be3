//! Loads and stores of the lanes that a mask selects. No other lane's address is touched.

use common::{Error, Features, Result};
use llvm::{IntPredicate, Opcode, Type, Value};

use super::{
    Emitter,
    builtins::{has_legal_ints, has_legal_length, has_short_floats},
    integers::{Sign::Unsigned, add_saturating, pick},
    table::{Row, Rule::*},
    vectors::length,
};
use crate::edit::alignment_at;

pub const ROWS: &[Row] = &[
    ("masked.load", General(|e, ty, a| Ok(Lanes::adjacent(e, 0, ty)?.load(e, a[1], a[2])))),
    ("masked.store", Effect(|e, a| Lanes::adjacent(e, 1, a[0].ty()).map(|lanes| lanes.store(e, a[2], a[0])))),
    ("masked.gather", NativeWith(Features::POINTER_VECTORS, has_legal_data, &General(gather))),
    ("masked.scatter", NativeWith(Features::POINTER_VECTORS, has_legal_data, &Effect(scatter))),
    ("masked.expandload", General(|e, ty, a| Ok(Lanes::packed(e, 0, ty, a[1])?.load(e, a[1], a[2])))),
    ("masked.compressstore", Effect(|e, a| Lanes::packed(e, 1, a[0].ty(), a[2]).map(|it| it.store(e, a[2], a[0])))),
    ("masked.sdiv", General(|e, _, a| Ok(divide(e, Opcode::SDiv, a)))),
    ("masked.srem", General(|e, _, a| Ok(divide(e, Opcode::SRem, a)))),
    ("masked.udiv", General(|e, _, a| Ok(divide(e, Opcode::UDiv, a)))),
    ("masked.urem", General(|e, _, a| Ok(divide(e, Opcode::URem, a)))),
    ("experimental.vector.histogram.*", Effect(histogram)),
];

fn has_legal_data(call: Value<'_>) -> bool {
    let data = if call.ty().is_void() { call.operand(0).ty() } else { call.ty() };
    has_legal_length(data) && (has_legal_ints(data) || data.scalar().is_float() && !has_short_floats(data))
}

/// The address of each lane, with its alignment. Constructors take the number of the call's pointer argument.
pub struct Lanes<'c>(Vec<(Value<'c>, u32)>);

fn element_size<'c>(e: &Emitter<'_, 'c>, vector: Type<'c>) -> Result<u64> {
    let bits = e.layout().bit_size(vector.scalar());
    if !bits.is_multiple_of(8) {
        return Err(Error::unsupported(format!("the lanes of {vector} share bytes, so none can be accessed alone"))
            .with_help("use elements of whole bytes"));
    }
    Ok(bits / 8)
}

impl<'c> Lanes<'c> {
    pub fn adjacent(e: &Emitter<'_, 'c>, argument: usize, vector: Type<'c>) -> Result<Self> {
        let (base, size) = (e.site().operand(argument), element_size(e, vector)?);
        let alignment = e.promised_alignment(argument).unwrap_or(1);
        let at = |bytes| (e.offset(base, e.address_type(base.ty()).const_int(bytes)), alignment_at(alignment, bytes));
        Ok(Self((0..vector.member_count()).map(|lane| at(lane * size)).collect()))
    }

    pub fn scattered(e: &Emitter<'_, 'c>, argument: usize) -> Self {
        let alignment = e.promised_alignment(argument).unwrap_or(1);
        Self(e.lanes_of(e.site().operand(argument)).into_iter().map(|address| (address, alignment)).collect())
    }

    /// `stride` is in bytes.
    pub fn strided(e: &Emitter<'_, 'c>, argument: usize, vector: Type<'c>, stride: Value<'c>) -> Self {
        let (base, alignment) = (e.site().operand(argument), e.promised_alignment(argument).unwrap_or(1));
        let stride = e.resize(stride, e.address_type(base.ty()), true);
        let at = |lane| (e.offset(base, e.by(Opcode::Mul, stride, lane)), if lane == 0 { alignment } else { 1 });
        Self((0..vector.member_count()).map(at).collect())
    }

    /// The active lanes lie side by side.
    fn packed(e: &Emitter<'_, 'c>, argument: usize, vector: Type<'c>, mask: Value<'c>) -> Result<Self> {
        let (base, size) = (e.site().operand(argument), element_size(e, vector)?);
        let (alignment, offsets) =
            (alignment_at(e.promised_alignment(argument).unwrap_or(1), size), e.address_type(base.ty()));
        let addresses = e.lanes_of(mask).into_iter().scan(offsets.zero(), |offset, is_active| {
            let address = e.offset(base, *offset);
            *offset = e.add(*offset, e.select(is_active, offsets.const_int(size), offsets.zero()));
            Some((address, alignment))
        });
        Ok(Self(addresses.collect()))
    }

    pub fn load(self, e: &Emitter<'_, 'c>, mask: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
        let lanes = self.0.into_iter().zip(0..).map(|((address, alignment), lane)| {
            load_if(e, e.extract(mask, lane), address, alignment, e.extract(otherwise, lane))
        });
        e.composite(otherwise.ty(), &lanes.collect::<Vec<_>>())
    }

    pub fn store(self, e: &Emitter<'_, 'c>, mask: Value<'c>, vector: Value<'c>) {
        for ((address, alignment), lane) in self.0.into_iter().zip(0..) {
            store_if(e, e.extract(mask, lane), address, alignment, e.extract(vector, lane));
        }
    }
}

fn load_if<'c>(e: &Emitter<'_, 'c>, active: Value<'c>, address: Value<'c>, align: u32, other: Value<'c>) -> Value<'c> {
    match active.as_u64() {
        Some(0) => other,
        Some(_) => e.load(other.ty(), address, align),
        None => e.helper(&format!("load_if.align{align}"), other.ty(), &[active, address, other], |e, a| {
            e.return_unless(a[0], Some(a[2]));
            Some(e.load(other.ty(), a[1], align))
        }),
    }
}

fn store_if<'c>(e: &Emitter<'_, 'c>, active: Value<'c>, address: Value<'c>, align: u32, value: Value<'c>) {
    match active.as_u64() {
        Some(0) => return,
        Some(_) => e.store(value, address, align),
        None => e.helper(&format!("store_if.align{align}"), e.context().void(), &[active, address, value], |e, a| {
            e.return_unless(a[0], None);
            e.store(a[2], a[1], align);
            None
        }),
    };
}

/// A lane that is off must not divide by zero, or overflow.
fn divide<'c>(e: &Emitter<'_, 'c>, opcode: Opcode, arguments: &[Value<'c>]) -> Value<'c> {
    e.binary(opcode, arguments[0], e.select(arguments[2], arguments[1], arguments[1].ty().const_int(1)))
}

fn gather<'c>(e: &Emitter<'_, 'c>, _: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    Ok(Lanes::scattered(e, 0).load(e, arguments[1], arguments[2]))
}

fn scatter<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Result<()> {
    Lanes::scattered(e, 1).store(e, arguments[2], arguments[0]);
    Ok(())
}

/// Updates the buckets in turn, since several lanes may name the same one.
fn histogram<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Result<()> {
    let (buckets, amount, mask) = (arguments[0], arguments[1], arguments[2]);
    for lane in 0..length(buckets) {
        let (address, is_active) = (e.extract(buckets, lane), e.extract(mask, lane));
        let old = load_if(e, is_active, address, 1, amount);
        let new = match e.name_after("llvm.experimental.vector.histogram.") {
            "add" => e.add(old, amount),
            "umax" => pick(e, IntPredicate::Ugt, old, amount),
            "umin" => pick(e, IntPredicate::Ult, old, amount),
            _ => add_saturating(e, Unsigned, old, amount),
        };
        store_if(e, is_active, address, 1, new);
    }
    Ok(())
}
