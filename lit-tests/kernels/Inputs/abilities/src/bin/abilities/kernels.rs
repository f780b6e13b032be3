use std::{array, panic};

use abilities::{hardware::*, names, outputs::*, reports::*, threads::*, types::*};
use kernels_host::{Api, Device, Error, Grid, Module, Result};

use crate::show as show_error;

fn list<T>(len: usize, element: impl Fn(usize) -> T) -> Vec<T> {
    (0..len).map(element).collect()
}

#[allow(dead_code)]
#[path = "../../names.rs"]
mod included;

pub fn names(device: &Device, module: &Module) -> Result<()> {
    let (mut values, one) = (device.filled(0, 1)?, Grid::new(1, 1));
    for (init, scale, expected) in
        [(names::first::init as fn(_) -> _, names::scale as fn(_) -> _, 2), (names::second::init, library::scale, 6)]
    {
        module.launch(init, one, (&mut values,))?;
        module.launch(scale, one, (&mut values,))?;
        assert_eq!(values.to_vec()?, [expected]);
    }
    let mut pairs = device.filled((0, 0.0), 3)?;
    module.launch(library::set::<(u8, f64)>, one, ((7, 2.5), &mut pairs))?;
    assert_eq!(pairs.to_vec()?, [(7, 2.5); 3]);
    module.launch(included::second::init, one, (&mut values,))?;
    assert_eq!(values.to_vec()?, [2]);
    show_error(module.launch(crate::names::scale, one, (&mut values,)));
    show_error(module.launch(library::set::<u32>, one, (7, &mut values)));
    Ok(())
}

pub fn threads(device: &Device, module: &Module) -> Result<()> {
    let (values, mut sums) = (device.buffer(&list(300, |i| i as f32))?, device.filled(0.0, 6)?);
    module.launch(first_warp, Grid::new(2, 128), (&values, sums.slice_mut(..2)))?;
    assert_eq!(sums.to_vec()?[..2], [8128.0, 24512.0]);
    show_error(module.launch(first_warp, Grid::new(3, 128), (&values, &mut sums)));
    sums.fill(0.0)?;
    module.launch(warp_per_row, Grid::new(2, 128), (values.as_rows(50), &mut sums))?;
    assert_eq!(sums.to_vec()?, list(6, |row| (2500 * row + 1225) as f32));

    let mut words = device.filled(1, 45)?;
    module.launch(tail, Grid::new(1, 64), (&mut words,))?;
    assert_eq!(words.to_vec()?, list(45, |i| if i < 32 { 32 } else { 13 }));
    module.launch(early_return, Grid::new(1, 64), (45, &mut words))?;
    assert_eq!(words.to_vec()?, list(45, |i| 44 - i as u32));
    module.launch(halvings, Grid::new(1, 64), (&mut words,))?;
    assert_eq!(words.to_vec()?, [5; 45]);
    module.launch(until_flag, Grid::new(1, 64), (&device.buffer(&[5, 5, 0])?, &mut words))?;
    assert_eq!(words.to_vec()?, [3; 45]);
    show_error(module.launch(until_flag, Grid::new(1, 64), (&device.buffer(&[5, 5])?, &mut words)));

    let (mut count, mut kept) = (device.filled(0, 1)?, device.filled(0, 100)?);
    module.launch(compact, Grid::new(2, 64), (&device.buffer(&list(300, |i| i as u32))?, &mut count, &mut kept))?;
    let mut kept = kept.to_vec()?;
    kept.sort();
    assert_eq!(kept, list(100, |i| 3 * i as u32));
    let mut best = device.filled((0.0, None, 0.0), 2)?;
    module.launch(largest, Grid::new(1, 64), (&device.buffer(&list(64, |i| (i % 40) as f32))?, &mut best))?;
    assert_eq!(best.to_vec()?, [(31.0, Some(31), 1056.0), (39.0, Some(39), 1056.0)]);

    module.launch(guarded, Grid::new(1, 64), (true, &values, &mut sums))?;
    assert_eq!(sums.slice(..1).to_vec()?, [496.0]);

    let mut out = device.filled([0; 4], 32)?;
    module.launch(masked, Grid::new(1, 32), (&mut out,))?;
    let expected = |lane: u32| {
        let low = 1000 * (lane / 4 * 16 + 6) + if lane < 8 { 70 } else { 0 };
        [if lane % 3 == 0 { 165 } else { 31 }, 31 << (lane / 5 * 5), lane % 5, low]
    };
    assert_eq!(out.to_vec()?, list(32, |lane| expected(lane as u32)));
    Ok(())
}

pub fn types(device: &Device, module: &Module) -> Result<()> {
    let mut apart = device.zeroed::<Foreign>(2)?;
    module.launch(alike, Grid::new(1, 1), (&mut apart,))?;
    assert_eq!(apart.to_vec()?, [Foreign(0, [0; 2], 0.0), Foreign(1, [2, 3], 1.0)]);

    let (extra, mut out) = (Foreign(9, [0; 2], 0.5), device.zeroed(2)?);
    let inputs = device.pod_buffer(&[Foreign(1, [2, 3], 4.0), Foreign(5, [6, 7], 8.0)])?;
    module.launch(foreign, Grid::new(1, 1), (&extra, &inputs, &mut out))?;
    assert_eq!(out.to_vec()?, [Foreign(9, [2, 3], 2.0), Foreign(9, [6, 7], 4.0)]);

    let mut items =
        [Item::Nothing, Item::Letter('é', Some(false)), Item::Wrapped { foreign: extra, wide: (1, -5 << 90) }];
    let mut buffer = device.buffer(&items)?;
    module.launch(reverse::<Item, 3>, Grid::new(1, 3), (&mut buffer,))?;
    items.reverse();
    assert_eq!(buffer.to_vec()?, items);
    let mut buffer = device.buffer(&[[1.0, 2.0, 3.0, 4.0], [5.0; 4]])?;
    module.launch(reverse::<[f32; 4], 2>, Grid::new(1, 2), (&mut buffer,))?;
    assert_eq!(buffer.to_vec()?, [[5.0; 4], [1.0, 2.0, 3.0, 4.0]]);

    // Some are subnormal as an `f16`, some ties, and some too large.
    let inputs = [0.0, 1.0, -0.3, 1.0 + 1.0 / 2048.0, 1.0 + 3.0 / 256.0, 3e-6, -4e-8, 65_519.0, 65_520.0, 1e10];
    let mut out = device.filled(Default::default(), inputs.len())?;
    module.launch(halves, Grid::new(1, 4), (&device.buffer(&inputs)?, &mut out))?;
    assert_eq!(out.to_vec()?, inputs.map(in_halves));
    Ok(())
}

pub fn outputs(device: &Device, module: &Module) -> Result<()> {
    // The first takes the narrow entry point, and the second the general one.
    for grid in [Grid::new(3, 8), Grid::new([1, 2, 1], [2, 3, 2])] {
        let mut out = device.zeroed(100)?;
        module.launch(strided, grid, (&mut out,))?;
        assert_eq!(out.to_vec()?, list(100, |i| 1 + i % 24));
    }

    // A block's second warp has 8 lanes, and the last row of warps and of blocks has no owner.
    let [mut threads, mut warps, mut blocks] = [device.zeroed(70 * 3)?, device.zeroed(5 * 50)?, device.zeroed(3 * 50)?];
    module.launch(rows, Grid::new(2, 40), (threads.rows(3), warps.rows(50), blocks.rows(50)))?;
    assert_eq!(threads.to_vec()?, list(210, |i| 1 + i / 3));
    assert_eq!(warps.to_vec()?, list(250, |i| if i < 200 { 1 + 1000 * (i / 50) + i % 50 } else { 0 }));
    assert_eq!(blocks.to_vec()?, list(150, |i| if i < 100 { 1 + 1000 * (i / 50) + i % 50 % 40 } else { 0 }));

    let [mut threads, mut blocks] = [device.zeroed(11 * 7)?, device.zeroed(9 * 7)?];
    module.launch(tiles, Grid::new([2, 2, 2], [2, 3, 1]), (threads.rows(11), blocks.rows(9)))?;
    assert_eq!(threads.to_vec()?, list(77, |i| 1 + i % 11 / 3 + 10 * (i / 11 / 2)));
    assert_eq!(
        blocks.to_vec()?,
        list(63, |i| 1 + i % 9 % 5 + 10 * (i / 9 % 4) + 100 * (i % 9 / 5) + 1000 * (i / 9 / 4))
    );

    let mut out = device.filled((0, 0), 3)?;
    module.launch(permute, Grid::new(1, 2), (&device.buffer(&[2, 0, 1])?, &mut out))?;
    assert_eq!(out.to_vec()?, [(1, 0), (2, 1), (0, 2)]);
    show_error(module.launch(permute, Grid::new(1, 2), (&device.buffer(&[3])?, &mut out)));
    Ok(())
}

pub fn hardware(device: &Device, module: &Module) -> Result<()> {
    let (inputs, one) = (array::from_fn::<u32, 40, _>(|i| (i as u32).wrapping_mul(0x9e37_79b9)), Grid::new(1, 1));
    let mut out = device.filled([0; 5], 40)?;
    module.launch(instructions, Grid::new(1, 32), (&device.buffer(&inputs)?, &mut out))?;
    assert_eq!(out.to_vec()?, inputs.map(portable));

    let (mut out, api) = (device.filled((1, None), 1)?, device.info().api);
    module.launch(about, one, (&mut out,))?;
    let (architecture, ticks) = out.to_vec()?[0];
    assert_eq!(architecture >= 75, api == Api::Cuda);
    assert!(ticks != Some(false) && (api != Api::Cuda || ticks.is_some()));

    #[cfg(not(feature = "narrow-atomics"))]
    {
        let mut reals = device.filled(0.0, 3)?;
        module.launch(extremes, Grid::new(4, 25), (&mut reals,))?;
        assert_eq!(reals.to_vec()?, [4925.0, -0.25, 98.75]);
    }

    let mut out = device.filled([0.0; 3], 1)?;
    module.launch(floats, one, (-7.5, &mut out))?;
    assert!(out.to_vec()?[0].iter().zip(methods(-7.5)).all(|(found, expected)| (found - expected).abs() < 1e-5));

    let mut out = device.filled(1.0, 2)?;
    module.launch(exact, one, (1.0 + 1.0 / 4096.0, out.slice_mut(..1)))?;
    module.launch(fused, one, (1.0 + 1.0 / 4096.0, out.slice_mut(1..)))?;
    let [exact_residue, fused_residue] = out.to_vec()?[..] else { unreachable!() };
    assert_eq!(exact_residue, 0.0);
    assert!(fused_residue == 2f32.powi(-24) || api != Api::Cuda && fused_residue == 0.0);
    Ok(())
}

pub fn reports(device: &Device, module: &Module) -> Result<()> {
    for (n, real, bytes) in [(-12, 1234.5678, &[4, 250][..]), (9, f32::NAN, &[1])] {
        module.launch(print, Grid::new(1, 1), (n, real, &device.buffer(bytes)?))?;
        show(n, real, bytes);
    }
    module.launch(flood, Grid::new(1, 2), (&device.zeroed(140_000)?,))?;

    panic::set_hook(Box::new(|info| println!("= {}: {:?}", info.location().unwrap(), info.payload_as_str().unwrap())));
    let (values, mut out) = ([7, 3], device.zeroed(1)?);
    for which in 0..9 {
        let outcome =
            module.launch(panics, Grid::new([2, 3, 2], [2, 1, 3]), (which, &device.buffer(&values)?, out.rows(1)));
        let Err(Error::Panic(found)) = outcome else { panic!("{outcome:?}") };
        assert_eq!(found.thread, [3, 2, 5]);
        if which == 8 {
            println!("error: {found}");
        } else {
            println!("= {}:{}:{}: {:?}", found.file, found.line, found.column, found.message);
            panic::catch_unwind(|| fail(which, &values)).expect_err("the host panics too");
        }
    }
    drop(panic::take_hook());
    Ok(())
}
