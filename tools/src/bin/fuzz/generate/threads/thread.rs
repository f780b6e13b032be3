//! What a thread has in each function: its numbers and its hash, and the operands that come from them.

use super::Company;
use super::plan::{Area, Plan};
use crate::generate::Generator;
use crate::generate::types::{I1, I8, I32, I64, Type, Value};
use crate::shape::SLOT_BYTES;

pub struct Thread<'a> {
    pub g: &'a Generator,
    pub plan: &'a Plan,
    /// Within the block, along rows first.
    pub number: Value,
    pub lane: Value,
    pub block_number: Value,
    pub may_return: bool,
    hash_slot: Value,
}

impl<'a> Thread<'a> {
    pub fn in_kernel(g: &'a Generator, plan: &'a Plan) -> Self {
        let thread = Self::in_function(g, plan, &I32.value(g.below(1 << 30)));
        for value in [&thread.number, &thread.block_number, &thread.input_word()] {
            thread.mix(value);
        }
        thread
    }

    pub fn in_function(g: &'a Generator, plan: &'a Plan, hash: &Value) -> Self {
        let (number, block_number) = (linear(g, "tid", plan.shape.block), linear(g, "ctaid", plan.shape.grid));
        let lane = if g.one_in(2) { special(g, "laneid") } else { g.with_literal("and", &number, 31) };
        let thread = Self { g, plan, number, lane, block_number, may_return: false, hash_slot: g.alloca(&I32, 4) };
        thread.set_hash(hash);
        thread
    }

    pub fn hash(&self) -> Value {
        self.g.load(&I32, &self.hash_slot, 4)
    }

    pub fn set_hash(&self, hash: &Value) {
        self.g.store(hash, &self.hash_slot, 4);
    }

    /// Makes every bit of an integer show in the thread's result.
    pub fn mix(&self, value: &Value) {
        let g = self.g;
        if value.ty == I64 {
            self.mix(&g.cast("trunc", &g.with_literal("lshr", value, 32), &I32));
        }
        let sum = g.binary("add", &self.hash(), &g.resize("zext", value, &I32));
        let scaled = g.with_literal("mul", &sum, 1_000_000_007);
        self.set_hash(&g.binary("xor", &scaled, &g.with_literal("lshr", &scaled, 15)));
    }

    /// Records that the thread came this way.
    pub fn mark(&self) {
        self.mix(&I32.value(1 + self.g.below(1000)));
    }

    /// An integer that differs from thread to thread.
    pub fn noise(&self, ty: &Type) -> Value {
        let g = self.g;
        self.mark();
        let value = g.resize("zext", &self.hash(), ty);
        if *ty == I64 { g.with_literal("mul", &value, 0x1e37_79b9_7f4a_7c15_u64) } else { value }
    }

    pub fn noise_below(&self, limit: u32) -> Value {
        self.g.with_literal("urem", &self.noise(&I32), limit)
    }

    fn input_word(&self) -> Value {
        let g = self.g;
        g.load(&I32, &g.offset(&g.input(), 4 * g.below(64)), 4)
    }

    /// The same in the whole block.
    pub fn block_below(&self, limit: u32) -> Value {
        let (g, word) = (self.g, self.input_word());
        let value = if g.one_in(2) { g.binary("add", &word, &self.block_number) } else { word };
        g.with_literal("urem", &value, limit)
    }

    /// The same in the whole warp.
    pub fn warp_below(&self, limit: u32) -> Value {
        let g = self.g;
        g.with_literal(
            "urem",
            &g.binary("add", &g.with_literal("lshr", &self.number, 5), &self.block_below(limit)),
            limit,
        )
    }

    /// A condition that may split a warp. Some hold in nearly every lane, and some in nearly none.
    pub fn condition(&self) -> Value {
        let g = self.g;
        let below = |value: &Value, limit| g.compare("icmp ult", value, &I32.value(limit));
        match g.below(7) {
            0 => below(&self.lane, g.pick(&[1, 8, 16, 1 + g.below(32)])),
            1 => below(&self.number, 1 + g.below(self.plan.shape.block_threads())),
            2 => g.cast("trunc", &g.with_literal("lshr", &self.number, g.below(6)), &I1),
            3 => below(&self.noise_below(40), g.pick(&[1, 39])),
            _ => below(&self.noise_below(4), 1 + g.below(3)),
        }
    }

    /// The lanes that exist in this thread's warp.
    pub fn existing_lanes(&self) -> Value {
        let (g, threads) = (self.g, self.plan.shape.block_threads());
        if self.plan.has_whole_warps() {
            return I32.value(-1);
        }
        let is_in_last = g.compare("icmp uge", &self.number, &I32.value(threads / 32 * 32));
        g.select(&is_in_last, &I32.value((1u32 << (threads % 32)) - 1), &I32.value(-1))
    }

    /// A mask may name lanes that do not exist, and in practice mostly does.
    pub fn block_mask(&self) -> Value {
        if self.g.one_in(4) { self.existing_lanes() } else { I32.value(-1) }
    }

    /// A flat pointer, as clang writes it.
    pub fn shared(&self, Area { variable, offset }: &Area) -> Value {
        self.g.offset(&Type::Pointer(0).value(format!("addrspacecast ({variable} to ptr)")), *offset)
    }

    /// This block's slots, among those that start at `offset` in the output.
    pub fn global_slots(&self, offset: u32) -> Value {
        let g = self.g;
        g.step(
            &I8.array(SLOT_BYTES * self.plan.shape.block_threads()),
            &g.offset(&g.output(), offset),
            &self.block_number,
        )
    }

    pub fn result_slot(&self) -> Value {
        self.g.step(&I64, &self.global_slots(self.plan.shape.results_offset()), &self.number)
    }

    pub fn store_result(&self) {
        self.g.store(&self.hash(), &self.result_slot(), 4);
    }
}

fn special(g: &Generator, name: &str) -> Value {
    g.intrinsic(&format!("nvvm.read.ptx.sreg.{name}"), &I32, &[])
}

/// The number of a thread in its block, or of a block in the grid. Like a programmer, it omits unused dimensions.
fn linear(g: &Generator, id: &str, sizes: [u32; 3]) -> Value {
    let dimensions = sizes.iter().rposition(|&size| size > 1).map_or(1, |axis| axis + 1);
    let (outermost, inner) = ["x", "y", "z"][..dimensions].split_last().expect("there is a dimension");
    inner.iter().rfold(special(g, &format!("{id}.{outermost}")), |outer, axis| {
        let start = g.binary("mul", &outer, &special(g, &format!("n{id}.{axis}")));
        g.binary("add", &start, &special(g, &format!("{id}.{axis}")))
    })
}

pub fn registers(t: &Thread, _: &Company) {
    let g = t.g;
    let name = match g.below(5) {
        0 => "laneid".to_owned(),
        1 | 2 => format!("lanemask.{}", g.pick(&["eq", "lt", "le", "gt", "ge"])),
        _ => format!("{}.{}", g.pick(&["tid", "ntid", "ctaid", "nctaid"]), g.pick(&["x", "y", "z"])),
    };
    t.mix(&special(g, &name));
}
