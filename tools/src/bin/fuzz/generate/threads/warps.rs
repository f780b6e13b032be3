//! Shuffles, votes and reductions, and the masks that they take.

use super::{Company, Thread};
use crate::generate::types::{I1, I32, Type, Value};

impl Thread<'_> {
    /// The mask of a statement that is chosen only where there is one.
    pub(super) fn required_mask(&self, company: &Company) -> Value {
        self.mask(company).expect("warp operations are allowed here")
    }

    pub fn ballot(&self, mask: &Value, vote: &Value) -> Value {
        self.g.intrinsic("nvvm.vote.ballot.sync", &I32, &[mask, vote])
    }

    pub fn without(&self, mask: &Value, lanes: &Value) -> Value {
        self.g.binary("and", mask, &self.g.with_literal("xor", lanes, -1))
    }

    /// Whether `lane` runs this statement too. Only a vote can tell which lanes of a mask have returned.
    pub(super) fn is_present(&self, company: &Company, mask: &Value, lane: &Value) -> Value {
        let g = self.g;
        let present =
            if let Company::Block = company { self.existing_lanes() } else { self.ballot(mask, &I1.value(true)) };
        g.cast("trunc", &g.binary("lshr", &present, lane), &I1)
    }
}

pub fn shuffle(t: &Thread, company: &Company) {
    let (g, mask) = (t.g, t.required_mask(company));
    let (mode, width) = (g.pick(&["up", "down", "bfly", "idx"]), g.pick(&[32, 32, 32, 16, 8, 4, 2, 1]));
    let distance = match g.below(4) {
        0 => t.noise_below(if mode == "idx" { 64 } else { 32 }),
        1 => t.block_below(32),
        _ => I32.value(g.pick(&[1, 2, 4, 8, 16, g.below(32)])),
    };
    let bounds = I32.value((32 - width) << 8 | if mode == "up" { 0 } else { 31 });
    let (suffix, ty) = g.pick(&[("i32", I32), ("i32", I32), ("f32", Type::Float(32))]);
    let operands = [&mask, &g.cast("bitcast", &t.noise(&I32), &ty), &distance, &bounds];
    let read = if g.one_in(3) {
        let pair = g.intrinsic(&format!("nvvm.shfl.sync.{mode}.{suffix}p"), &Type::record([ty, I1]), &operands);
        t.mix(&g.member(&pair, 1));
        g.member(&pair, 0)
    } else {
        g.intrinsic(&format!("nvvm.shfl.sync.{mode}.{suffix}"), &ty, &operands)
    };
    let read = g.cast("bitcast", &read, &I32);
    if matches!(company, Company::Block) && t.plan.has_whole_warps() {
        return t.mix(&read);
    }
    // What a lane reads from an absent one is undefined.
    let is_defined = t.is_present(company, &mask, &source(t, mode, width, &distance));
    t.mix(&g.select(&is_defined, &read, &I32.value(0)));
}

/// The lane that a shuffle reads.
fn source(t: &Thread, mode: &str, width: u32, distance: &Value) -> Value {
    let g = t.g;
    let (first, last) = (g.with_literal("and", &t.lane, 32 - width), g.with_literal("or", &t.lane, width - 1));
    let (operation, test, limit) = match mode {
        "up" => ("sub", "icmp sge", &first),
        "down" => ("add", "icmp sle", &last),
        "bfly" => ("xor", "icmp sle", &last),
        _ => return g.binary("or", &first, &g.with_literal("and", distance, width - 1)),
    };
    let wanted = g.binary(operation, &t.lane, distance);
    g.select(&g.compare(test, &wanted, limit), &wanted, &t.lane)
}

pub fn vote(t: &Thread, company: &Company) {
    let (name, result) = t.g.pick(&[("ballot", I32), ("any", I1), ("all", I1), ("uni", I1)]);
    t.mix(&t.g.intrinsic(&format!("nvvm.vote.{name}.sync"), &result, &[&t.required_mask(company), &t.condition()]));
}

pub fn reduce(t: &Thread, company: &Company) {
    let g = t.g;
    let (name, noise) = (g.pick(&["add", "and", "or", "xor", "min", "max", "umin", "umax"]), t.noise(&I32));
    // Over many lanes, plain noise would clear or set every bit.
    let bit = || g.binary("shl", &I32.value(1), &g.with_literal("and", &noise, 31));
    let value = match name {
        "or" => bit(),
        "and" => g.with_literal("xor", &bit(), -1),
        _ => noise.clone(),
    };
    t.mix(&g.intrinsic(&format!("nvvm.redux.sync.{name}"), &I32, &[&value, &t.required_mask(company)]));
}

/// Parts of a warp run the same statements, each with its own mask.
pub fn tiles(t: &Thread, company: &Company) {
    let g = t.g;
    let Some(mask) = t.divergent_mask(company) else { return shuffle(t, company) };
    let own = if g.one_in(2) {
        let width = g.pick(&[16, 16, 8, 4, 1]);
        let tile = g.binary("shl", &I32.value((1 << width) - 1), &g.with_literal("and", &t.lane, 32 - width));
        g.binary("and", &mask, &tile)
    } else {
        let side = t.condition();
        let ayes = t.ballot(&mask, &side);
        g.select(&side, &ayes, &t.without(&mask, &ayes))
    };
    t.body(&Company::Lanes(own));
}
