//! OpenCL's addressing and filtering, in code. A texture object has one fixed sampler, and an image may meet many.
//!
//! The texture itself gives the border's colour for a texel outside it.

use llvm::{
    IntPredicate::{Eq, Ne, Sge, Sgt, Slt},
    Opcode::And,
    Type, Value,
};
use passes::{builtins::Site, operations::pick};
use spirv::{OpenclStd100Op as Std, SamplerAddressingMode as Addressing};

use super::images::Image;

/// The bits of OpenCL C's `sampler_t`.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'c>(Value<'c>);

impl<'c> Sampler<'c> {
    const NORMALISED: u32 = 1;
    const ADDRESSING: u32 = 0xe;
    const NEAREST: u32 = 0x10;
    const LINEAR: u32 = 0x20;

    pub fn bits(addressing: u32, is_normalised: bool, is_linear: bool) -> u32 {
        u32::from(is_normalised)
            | addressing << 1 & Self::ADDRESSING
            | if is_linear { Self::LINEAR } else { Self::NEAREST }
    }

    fn has(self, e: &Site<'_, 'c>, bit: u32) -> Value<'c> {
        e.is(e.by(And, self.0, bit), Ne, 0)
    }

    fn is(self, e: &Site<'_, 'c>, mode: Addressing) -> Value<'c> {
        e.is(e.by(And, self.0, Self::ADDRESSING), Eq, (mode as u64) << 1)
    }

    /// A coordinate in texels.
    fn scaled(self, e: &Site<'_, 'c>, coordinate: Value<'c>, size: Value<'c>) -> Value<'c> {
        let ty = coordinate.ty();
        let maths = |op, value| e.device.maths(e, op, ty, &[value]);
        let repeated = e.fsub(coordinate, maths(Std::floor, coordinate));
        let nearest_even = e.fmul(maths(Std::rint, e.fmul(coordinate, ty.const_float(0.5))), ty.const_float(2.0));
        let mirrored = maths(Std::fabs, e.fsub(coordinate, nearest_even));
        let folded = e.select(self.is(e, Addressing::RepeatMirrored), mirrored, coordinate);
        let folded = e.select(self.is(e, Addressing::Repeat), repeated, folded);
        e.select(self.has(e, Self::NORMALISED), e.fmul(folded, e.cast(llvm::Opcode::SIToFP, size, ty)), coordinate)
    }

    /// The texel for an index that may lie outside the image.
    fn addressed(self, e: &Site<'_, 'c>, index: Value<'c>, size: Value<'c>) -> Value<'c> {
        let wrapped = e.select(e.is(index, Slt, 0), e.add(index, size), index);
        let wrapped = e.select(e.icmp(Sge, index, size), e.sub(index, size), wrapped);
        let inside = e.select(self.is(e, Addressing::Repeat), wrapped, clamped(e, index, size));
        e.select(self.is(e, Addressing::Clamp), index, inside)
    }
}

fn clamped<'c>(e: &Site<'_, 'c>, index: Value<'c>, size: Value<'c>) -> Value<'c> {
    pick(e, Sgt, pick(e, Slt, index, e.sub(size, size.ty().const_int(1))), size.ty().zero())
}

/// A whole number as an index. One that is far outside any image stays outside.
fn index_of<'c>(e: &Site<'_, 'c>, whole: Value<'c>) -> Value<'c> {
    const FAR: f64 = (1 << 30) as f64;
    let bound = |op, value, limit| e.device.maths(e, op, whole.ty(), &[value, whole.ty().const_float(limit)]);
    e.cast(llvm::Opcode::FPToSI, bound(Std::fmin, bound(Std::fmax, whole, -FAR), FAR), e.context().int(32))
}

/// `pair` has an image and a sampler. Gives four channels.
pub(super) fn sample<'c>(
    e: &Site<'_, 'c>,
    image: Image,
    pair: Value<'c>,
    place: Value<'c>,
    channel: Type<'c>,
) -> Option<Value<'c>> {
    let arguments = [vec![e.extract(pair, 0), e.extract(pair, 1)], image.coordinates(e, place)?].concat();
    let name = format!("sample.{}{}", image.axes, if image.is_array { ".array" } else { "" });
    Some(e.helper(&name, channel.vector(4), &arguments, |e, a| {
        let (handle, sampler, (along_axes, layer)) = (a[0], Sampler(a[1]), a[2..].split_at(image.axes as usize));
        let maths = |op, value: Value<'c>| e.device.maths(e, op, value.ty(), &[value]);
        let rounded = |op, value: Value<'c>| if value.ty().is_int() { value } else { index_of(e, maths(op, value)) };
        let layer =
            layer.first().map(|layer| clamped(e, rounded(Std::rint, *layer), image.size(e, handle, image.axes)));
        let sizes: Vec<_> = (0..image.axes).map(|axis| image.size(e, handle, axis)).collect();
        let fetch = |indices: Vec<Value<'c>>| {
            let addressed = indices.into_iter().zip(&sizes).map(|(index, size)| sampler.addressed(e, index, *size));
            image.fetch(e, handle, &addressed.chain(layer).collect::<Vec<_>>(), channel)
        };
        if a[2].ty().is_int() {
            return Some(fetch(along_axes.to_vec()));
        }
        let point: Vec<_> = along_axes.iter().zip(&sizes).map(|(at, size)| sampler.scaled(e, *at, *size)).collect();
        let nearest = || fetch(point.iter().map(|at| rounded(Std::floor, *at)).collect());
        if channel.is_int() {
            return Some(nearest());
        }
        let function = e.block().function();
        let [unfiltered, filtered] = [(); 2].map(|()| function.append_block());
        e.branch_if(sampler.has(e, Sampler::LINEAR), filtered, unfiltered);
        e.position_at_end(unfiltered);
        e.ret(Some(nearest()));

        e.position_at_end(filtered);
        let from_centre = point.iter().map(|at| e.fsub(*at, channel.const_float(0.5)));
        let axes: Vec<_> = from_centre.map(|at| (rounded(Std::floor, at), e.fsub(at, maths(Std::floor, at)))).collect();
        let corner = |corner: u32| {
            let (mut indices, mut weight) = (Vec::new(), channel.const_float(1.0));
            for (&(first, fraction), axis) in axes.iter().zip(0..) {
                let next = corner >> axis & 1;
                indices.push(e.by(llvm::Opcode::Add, first, next));
                weight = e.fmul(weight, if next == 1 { fraction } else { e.fsub(channel.const_float(1.0), fraction) });
            }
            e.fmul(fetch(indices), e.splat(weight, 4))
        };
        (0..1 << image.axes).map(corner).reduce(|sum, term| e.fadd(sum, term))
    }))
}
