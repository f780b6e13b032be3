//! What runs: every kernel of a module, on each of a fixed series of inputs.

use std::iter;

use fastrand::Rng;

use crate::shape::Shape;

/// The size of the input, and of a single thread's output. An output starts as zeros.
pub const BUFFER_BYTES: usize = 256;

#[derive(Clone)]
pub struct Kernel {
    pub name: String,
    /// Without one, the kernel has a single thread.
    pub shape: Option<Shape>,
}

#[derive(Clone)]
pub struct Launches {
    pub kernels: Vec<Kernel>,
    pub inputs: Vec<Vec<u8>>,
}

impl Kernel {
    pub fn output_bytes(&self) -> usize {
        self.shape.map_or(BUFFER_BYTES, |shape| shape.output_bytes() as usize)
    }
}

impl Launches {
    pub fn new(module: &str, count: usize) -> Self {
        let headers = module.lines().filter(|line| line.starts_with("define ") && line.contains("_kernel void @"));
        let names = headers.filter_map(|header| Some(header.split_once('@')?.1.split_once('(')?.0));
        let kernels = names.map(|name| Kernel { name: name.to_owned(), shape: Shape::from_name(name) });
        Self { kernels: kernels.collect(), inputs: (0..count).map(input).collect() }
    }

    /// Kernels and numbers of inputs, in the order in which they run and their outputs are joined.
    pub fn order(&self) -> impl Iterator<Item = (&Kernel, usize)> {
        self.kernels.iter().flat_map(|kernel| (0..self.inputs.len()).map(move |input| (kernel, input)))
    }

    /// Describes the first word in which two runs differ.
    pub fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<String> {
        if expected.len() != actual.len() {
            return Some(format!("the output has {} bytes, not {}", actual.len(), expected.len()));
        }
        let mut words = expected.as_chunks().0.iter().zip(actual.as_chunks().0).enumerate();
        let (word, (expected, actual)) = words.find(|(_, (expected, actual))| expected != actual)?;
        let mut places = self.order().flat_map(|(kernel, input)| {
            (0..kernel.output_bytes()).step_by(8).map(move |offset| (&kernel.name, input, offset))
        });
        let (kernel, input, offset) = places.nth(word)?;
        let [expected, actual] = [*expected, *actual].map(u64::from_le_bytes);
        Some(format!("{kernel} on input {input} writes {actual:#x} at byte {offset}, not {expected:#x}"))
    }
}

/// Noise, zeros, ones, and then in turn bytes at the edges, noise, and runs of one such byte.
fn input(number: usize) -> Vec<u8> {
    const EDGES: [u8; 8] = [0, 0, 0, 1, 0x7f, 0x80, 0xff, 0xff];
    let mut rng = Rng::with_seed(number as u64);
    let mut run = || match (number, number % 3) {
        (1, _) => vec![0],
        (2, _) => vec![0xff],
        (0, _) | (_, 1) => vec![rng.u8(..)],
        (_, 0) => vec![EDGES[rng.usize(..8)]],
        _ => vec![EDGES[rng.usize(..8)]; rng.usize(1..12)],
    };
    iter::repeat_with(&mut run).flatten().take(BUFFER_BYTES).collect()
}
