//! Checks results against the host, and prints errors for lit to check.

#![allow(deprecated, reason = "it keeps to the API of the first release")]

use checks::{features::*, panics::*, pointers::*};
use kernels_device::{Plain, Xyz};
use kernels_host::{Api, Buffer, Device, Grid, Module, Result, SharedLen};

struct Bench {
    device: Device,
    module: Module,
}

fn main() -> Result<()> {
    let device = Device::best()?;
    let stored = std::env::args().nth(1).map(|path| std::fs::read(path).unwrap());
    let bench = Bench { module: device.load(stored.as_deref().unwrap_or(kernels_host::bundle!()))?, device };
    bench.arguments()?;
    bench.threads()?;
    bench.numbers()?;
    bench.pointers()?;
    bench.panics()?;
    bench.recursion()?;
    bench.misuse()?;
    println!("all checks passed");
    Ok(())
}

fn show(outcome: Result<()>) {
    println!("error: {}", outcome.expect_err("it should fail"));
}

impl Bench {
    fn filled<T: Plain>(&self, value: T, len: usize) -> Result<Buffer<T>> {
        self.device.buffer(&vec![value; len])
    }

    fn arguments(&self) -> Result<()> {
        let shape = Shape::Box { width: 9, area: 2.5 };
        let first = Mixed { small: 1, wide: 7 << 100 | 50, flag: true, half: -3, shape, letter: Some('é') };
        let second = Mixed { small: 2, wide: 1 << 64, flag: false, half: 0, shape: Shape::Dot, letter: None };
        let aligned = Aligned([1.0, -2.0, 3.5]);
        let mut out = self.filled(Pair(Pair(second, Aligned([0.0; 3])), Pair(0, 0)), 2)?;
        self.module.launch(echo, Grid::new(1, 4), (200, (), first, aligned, &self.filled(second, 1)?, &mut out))?;
        let expected = [(Mixed { half: -3, ..second }, -3), (first, 47)];
        assert_eq!(out.to_vec()?, expected.map(|(mixed, sum)| Pair(Pair(mixed, aligned), Pair(200, sum))));
        self.module.launch(echo, Grid::new(1, 4), (200, (), first, aligned, &self.filled(second, 0)?, &mut out))?;
        assert_eq!(out.to_vec()?[0].0.0, first);
        self.module.launch(greet, Grid::new(2, 8), (Some(4),))
    }

    fn threads(&self) -> Result<()> {
        let xyz = |[x, y, z]: [usize; 3]| Xyz { x, y, z };
        let mut out = self.filled([xyz([0; 3]); 6], 12 * 6 * 4)?;
        self.module.launch(positions, Grid::new([3, 2, 2], [4, 3, 2]), (&mut out,))?;
        for (i, found) in out.to_vec()?.into_iter().enumerate() {
            let [x, y, z] = [i % 12, i / 12 % 6, i / 72];
            let expected = [[x % 4, y % 3, z % 2], [4, 3, 2], [x / 4, y / 3, z / 2], [3, 2, 2], [x, y, z], [12, 6, 4]];
            assert_eq!(found, expected.map(xyz));
        }

        let mut out = self.filled([0; 3], 61 * 3)?;
        self.module.launch(reverse, Grid::new(3, 61), (SharedLen(61), SharedLen(61), &mut out))?;
        let others = (0..61 * 3).map(|i| 60 - i % 61);
        assert_eq!(out.to_vec()?, others.map(|t| [t, t << 40, 0xffff_ffff - t]).collect::<Vec<_>>());

        let mut out = self.filled(0, 128)?;
        self.module.launch(divergent, Grid::new(2, 64), (&mut out,))?;
        let expected = (0..128).map(|i| i % 64).map(|t| if t % 3 == 0 { 1063 } else { 1000 + (t + 1) % 64 });
        assert_eq!(out.to_vec()?, expected.collect::<Vec<_>>());

        let mut out = self.filled(0, 1024)?;
        self.module.launch(tally, Grid::new(1, 1024), (100, &mut out))?;
        assert_eq!(out.to_vec()?, [2; 1024]);

        let mut out = self.filled([0; 8], 128)?;
        self.module.launch(warps, Grid::new(2, 64), (&mut out,))?;
        for (t, found) in (0..).zip(out.to_vec()?) {
            let (first, lane): (u64, _) = (t / 32 * 32, t % 32);
            let expected = [
                (first + 5) << 33 | 1,
                if lane < 3 { 999 } else { t - 3 },
                if lane > 29 { 999 } else { t + 2 },
                (t ^ 5).wrapping_neg(),
                (0..32).filter(|lane| (first + lane) % 3 == 0).map(|lane| 1 << lane).sum(),
                u64::from(first == 32) * 2 + u64::from(first < 64),
                (first..first + 32).sum(),
                first + 31,
            ];
            assert_eq!(found, expected, "thread {t}");
        }
        Ok(())
    }

    fn numbers(&self) -> Result<()> {
        let (mut words, mut longs, mut reals) = (self.filled(0u32, 5)?, self.filled(0i64, 2)?, self.filled(0f32, 1)?);
        self.module.launch(atomics, Grid::new(8, 25), (&mut words, &mut longs, &mut reals))?;
        assert_eq!(words.to_vec()?, [19_900, 199 << 24, (0..200).fold(0, |all, t| all ^ (t * t)), 400, 7]);
        assert_eq!((longs.to_vec()?, reals.to_vec()?), (vec![-199 << 32, -200 << 33], vec![100.0]));

        let mut out = self.filled(evaluate(0.5), 1)?;
        self.module.launch(maths, Grid::new(1, 1), (0.25, &mut out))?;
        let (found, expected) = (out.to_vec()?[0], evaluate(0.25));
        for i in 0..found.0.len() {
            assert!((found.0[i] / expected.0[i] - 1.0).abs() < 4e-6, "f32 function {i}: {found:?}");
            assert!((found.1[i] / expected.1[i] - 1.0).abs() < 1e-14, "f64 function {i}: {found:?}");
        }
        Ok(())
    }

    fn pointers(&self) -> Result<()> {
        let triples: Vec<Triple> = (0..16).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let (buffer, mut out) = (self.device.buffer(&triples)?, self.filled([0; RESULTS], 1)?);
        for (n, far) in [(0, 0), (3, isize::MAX), (7, isize::MIN), (5, -(1 << 40)), (1, 1 << 32)] {
            let expected = [distances(triples.as_ptr().wrapping_add(8), n, far)];
            self.module.launch(in_buffer, Grid::new(1, 1), (&buffer, n, far, &mut out))?;
            assert_eq!(out.to_vec()?, expected, "in a buffer");
            self.module.launch(in_shared, Grid::new(1, 1), (SharedLen(5), SharedLen(48), n, far, &mut out))?;
            assert_eq!(out.to_vec()?, expected, "in shared memory");
        }
        Ok(())
    }

    fn panics(&self) -> Result<()> {
        // Only the thread that panics stops, and the next launch is not affected.
        let mut out = self.filled(0, 64)?;
        show(self.module.launch(index, Grid::new(4, 16), (&self.filled(5, 63)?, &mut out)));
        assert_eq!(out.to_vec()?, [&[5; 63][..], &[0]].concat());
        self.module.launch(index, Grid::new(4, 16), (&self.filled(6, 64)?, &mut out))?;
        show(self.module.launch(index, Grid::new(4, 16), (&self.filled(6, 60)?, &mut out)));

        for (which, bad, good) in [(0, 3, 1), (1, 100, 2), (2, 10_000_000, 4), (3, 0, 2)] {
            let (values, mut out) = (self.device.buffer(&[2, bad, 2])?, self.filled(0, 3)?);
            show(self.module.launch(nested, Grid::new(1, 3), (which, &values, &mut out)));
            assert_eq!(out.to_vec()?, [good, 0, good]);
        }

        // The culprit's block stops at its next barrier, and the other blocks finish.
        let expected: Vec<u32> = (0..192).map(|t| (t + 1) % 64 * 5 + 10).collect();
        for round in [0, 3, 4, 5] {
            let mut out = self.filled(0, 192)?;
            let outcome = self.module.launch(rounds, Grid::new(3, 64), (5, 130, round, &mut out));
            let whole = if round < 5 { 128 } else { 192 };
            assert_eq!(out.to_vec()?[..whole], expected[..whole], "round {round}");
            if round < 5 { show(outcome) } else { outcome? }
        }
        let mut out = self.filled(0, 128)?;
        show(self.module.launch(tiles, Grid::new(2, 64), (3, &self.filled(1, 383)?, &mut out)));
        assert_eq!(out.to_vec()?, [[3; 64], [0; 64]].concat());
        show(self.module.launch(before_shuffle, Grid::new(2, 64), (&self.filled(1, 127)?, &mut out)));
        assert_eq!(out.to_vec()?, [[32; 64], [0; 64]].concat());
        Ok(())
    }

    fn recursion(&self) -> Result<()> {
        let run = |levels: [usize; 4]| {
            let mut out = self.filled(0, 4)?;
            self.module.launch(recurse, Grid::new(1, 4), (&self.device.buffer(&levels)?, &mut out))?;
            assert_eq!(out.to_vec()?, levels.map(|own| spread(own, &levels)));
            Ok(())
        };
        show(run([0, 1, 1_000_000, 2]));
        run([0, 1, 5, 2])?;
        self.module.set_stack_size(16 << 10);
        run([0, 1, 30, 2])?;
        if self.device.info().api == Api::Cuda {
            for bytes in [4 << 10, usize::MAX] {
                self.module.set_stack_size(bytes);
                show(run([0, 1, 30, 2]));
            }
        }
        Ok(())
    }

    fn misuse(&self) -> Result<()> {
        let (mut words, mut triples) = (self.filled(0, 8)?, self.filled([0; 3], 8)?);
        show(self.module.launch(divergent, Grid::new(1, 32), (&mut words,)));
        show(self.module.launch(before_shuffle, Grid::new(1, 48), (&self.filled(0, 48)?, &mut words)));
        show(self.module.launch(greet, Grid::new(1, [64, 64]), (None,)));
        show(self.module.launch(greet, Grid::new([1, 1 << 16], 1), (None,)));
        show(self.module.launch(reverse, Grid::new(1, 1), (SharedLen(1), SharedLen(1 << 27), &mut triples)));
        show(self.module.launch(index, Grid::new(1, 1), (&Device::best()?.buffer(&[0])?, &mut words)));
        show(words.write(&[1]));
        show(self.device.load(b"KERNELS\0").map(drop));
        self.module.launch(greet, Grid::covering(0, 8), (None,))
    }
}
