//! What holds throughout one kernel: its shape, its features and its shared memory.

use std::cell::RefCell;

use super::atomics::{self, Counter};
use crate::generate::Generator;
use crate::generate::types::{I8, Type, Value};
use crate::shape::{SLOT_BYTES, Shape};

const WHOLE_WARPS: &[[u32; 3]] = &[
    [32, 1, 1],
    [64, 1, 1],
    [96, 1, 1],
    [128, 1, 1],
    [256, 1, 1],
    [32, 2, 1],
    [16, 4, 1],
    [8, 8, 1],
    [24, 4, 1],
    [48, 2, 1],
    [1, 32, 1],
    [4, 4, 4],
    [2, 8, 6],
];

/// Each kernel has a random subset, since a translator treats a kernel by what it finds in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Barriers,
    Warps,
    /// Without it, the whole block runs each warp operation together, with every lane in the mask.
    Divergence,
    Reductions,
    WarpExchanges,
    Atomics,
    FlatPointers,
    Calls,
    Returns,
}

/// Each feature, and the percentage of kernels that have it.
const FEATURES: [(Feature, u32); 9] = [
    (Feature::Barriers, 70),
    (Feature::Warps, 90),
    (Feature::Divergence, 70),
    (Feature::Reductions, 60),
    (Feature::WarpExchanges, 60),
    (Feature::Atomics, 40),
    (Feature::FlatPointers, 50),
    (Feature::Calls, 60),
    (Feature::Returns, 40),
];

/// Bytes of shared memory, aligned to 8.
pub struct Area {
    pub variable: Value,
    pub offset: u32,
}

pub struct Plan {
    pub shape: Shape,
    features: Vec<Feature>,
    /// A slot for each thread, used only between two barriers.
    pub block_area: Area,
    /// A `lane_type` for each thread, which others read only between two synchronisations of their warp.
    pub lane_area: Area,
    pub lane_type: Type,
    pub counter_area: Area,
    /// A word of dynamic shared memory that nothing else uses, if the kernel has any.
    pub dynamic: Option<Area>,
    pub counters: Vec<Counter>,
    /// The finished functions that take a mask, which any lanes may call.
    pub warp_functions: RefCell<Vec<String>>,
}

impl Plan {
    pub fn new(g: &Generator) -> Self {
        let features = FEATURES.iter().filter(|(_, percent)| g.below(100) < *percent).map(|(feature, _)| *feature);
        let features = features.collect();
        let grid = g.pick(&[[1, 1, 1], [1, 1, 1], [2, 1, 1], [3, 1, 1], [2, 2, 1], [1, 2, 2]]);
        let mut shape = Shape { block: block(g), grid, dynamic_bytes: 0 };
        let slots = SLOT_BYTES * shape.block_threads();
        let (dynamic, has_dynamic) = (Type::Pointer(3).value(g.symbol("dynamic")), g.one_in(3));
        let [block_area, lane_area, counter_area] = [slots, slots, atomics::AREA_BYTES].map(|bytes| {
            if has_dynamic && !g.one_in(3) {
                shape.dynamic_bytes += bytes;
                return Area { variable: dynamic.clone(), offset: shape.dynamic_bytes - bytes };
            }
            let element = any_width(g);
            let contents = element.clone().array(8 * bytes / element.width()).value("undef");
            Area { variable: g.global("global", 3, &contents, 8), offset: 0 }
        });
        let spare = has_dynamic.then(|| Area { variable: dynamic.clone(), offset: shape.dynamic_bytes });
        if has_dynamic {
            shape.dynamic_bytes += 8;
            g.define(format!("{} = external addrspace(3) global {}, align 16", dynamic.text, I8.array(0)));
        }
        let (lane_type, counters) = (any_width(g), atomics::counters(g));
        Self {
            shape,
            features,
            block_area,
            lane_area,
            lane_type,
            counter_area,
            dynamic: spare,
            counters,
            warp_functions: RefCell::default(),
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn has_whole_warps(&self) -> bool {
        self.shape.block_threads().is_multiple_of(32)
    }
}

pub fn any_width(g: &Generator) -> Type {
    Type::Int(g.pick(&[8, 16, 32, 64]))
}

fn block(g: &Generator) -> [u32; 3] {
    match g.below(6) {
        0 => [1 + g.below(100), 1, 1],
        1 => [1 + g.below(40), 2 + g.below(3), 1],
        2 => [1 + g.below(7), 1 + g.below(5), 2 + g.below(3)],
        _ => g.pick(WHOLE_WARPS),
    }
}
