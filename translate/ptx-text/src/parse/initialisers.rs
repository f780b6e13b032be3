//! Initial values, as bytes and addresses.

use common::Result;

use super::Parser;
use crate::{Address, Data, Literal, Type, tokens::Kind};

const ADDRESS_BYTES: u64 = 8;

struct Collector<'t> {
    ty: Type,
    data: Data<'t>,
    /// An address that is being spelt a byte at a time, as `0xFF(x), 0xFF00(x)` and so on.
    partial: Option<Address<'t>>,
}

impl<'t> Parser<'t> {
    /// Fills in the first length, if the declaration left it out.
    pub(super) fn initialiser(&mut self, ty: Type, lengths: &mut [u64]) -> Result<Data<'t>> {
        let mut collector = Collector { ty, data: Data::default(), partial: None };
        match lengths.split_first_mut() {
            None => self.element(&mut collector)?,
            Some((first, inner)) => {
                let count = self.rows(inner, &mut collector)?;
                if *first == 0 {
                    *first = count;
                } else if count > *first {
                    return Err(self.invalid("the array has more values than elements"));
                }
            }
        }
        if collector.partial.is_some() {
            return Err(self.unsupported("a part of an address"));
        }
        Ok(collector.data)
    }

    /// Reads a list in braces, and counts its members, which are arrays with these lengths.
    fn rows(&mut self, lengths: &[u64], collector: &mut Collector<'t>) -> Result<u64> {
        self.expect("{")?;
        let members = self.list("}", |parser| match lengths.split_first() {
            None => parser.element(collector),
            Some((length, inner)) if parser.rows(inner, collector)? == *length => Ok(()),
            // The manual pads a short row with zeros, and ptxas starts the next row at once.
            Some(_) => Err(parser.unsupported("a row that has more or fewer values than elements")),
        })?;
        Ok(members.len() as u64)
    }

    fn element(&mut self, collector: &mut Collector<'t>) -> Result<()> {
        let (place, size) = (collector.data.bytes.len() as u64, collector.ty.bits().div_ceil(8) as usize);
        let mut bits = 0;
        if self.next.kind == Kind::Number && self.second().text == "(" {
            bits = self.masked_byte(collector, place)?;
        } else if collector.partial.is_some() || self.is_at_address() && size as u64 != ADDRESS_BYTES {
            return Err(self.unsupported("a part of an address"));
        } else if self.is_at_address() {
            collector.data.addresses.push(self.address(place)?);
        } else {
            let literal = self.constant()?.bits(collector.ty);
            bits = literal.ok_or_else(|| self.invalid("this literal does not suit the variable's type"))?;
        }
        collector.data.bytes.extend(&u128::from(bits).to_le_bytes()[..size]);
        Ok(())
    }

    fn is_at_address(&self) -> bool {
        self.next.kind == Kind::Name && !self.is_at("WARP_SZ")
    }

    fn address(&mut self, place: u64) -> Result<Address<'t>> {
        let is_generic = self.second().text == "(" && self.accept("generic") && self.accept("(");
        let symbol = self.name()?;
        if is_generic {
            self.expect(")")?;
        }
        Ok(Address { place, symbol, is_generic, offset: self.offset()? })
    }

    /// Reads `0xFF00(value)`. An address's bytes are covered only if all eight stand in order.
    fn masked_byte(&mut self, collector: &mut Collector<'t>, place: u64) -> Result<u64> {
        let mask = self.lone_integer()?;
        let index = (0..ADDRESS_BYTES).find(|index| mask == 0xff << (8 * index));
        let index = index.ok_or_else(|| self.invalid("a mask must select one byte"))?;
        self.expect("(")?;
        let mut bits = 0;
        if self.is_at_address() {
            let address = self.address(place.wrapping_sub(index))?;
            if collector.ty.bits() != 8 || collector.partial != (index > 0).then_some(address) {
                return Err(self.unsupported("a part of an address"));
            }
            collector.partial = Some(address);
            if index + 1 == ADDRESS_BYTES {
                collector.data.addresses.extend(collector.partial.take());
            }
        } else if let (None, Literal::Integer(value)) = (collector.partial, self.constant()?) {
            bits = (value & mask) >> (8 * index);
        } else {
            return Err(self.unsupported("this use of a mask"));
        }
        self.expect(")")?;
        Ok(bits)
    }
}
