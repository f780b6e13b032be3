use std::time::Duration;

use abilities::{names::scale, outputs::permute};
use cudarc::driver::{CudaContext, DevicePtr, result::memcpy_dtoh_sync};
use kernels_host::{Api, Device, Grid, Module, Result};

use crate::show;

pub fn parts(device: &Device, module: &Module) -> Result<()> {
    let mut words = device.buffer(&[1, 2, 3, 4, 5, 6])?;
    module.launch(scale, Grid::new(1, 2), (words.slice_mut(1..=3),))?;
    let (mut front, back) = words.split_at_mut(2);
    front.copy_from(&back.slice(1..3))?;
    words.slice_mut(4..).slice_mut(1..).write(&[9])?;
    let mut found = [0; 5];
    words.slice(1..).read(&mut found)?;
    assert_eq!((words.to_vec()?[0], found), (8, [5, 6, 8, 5, 9]));

    module.launch(library::set::<u8>, Grid::new(1, 2), (1, words.slice_mut(..2).cast::<u8>()?.slice_mut(3..6)))?;
    assert_eq!(words.slice(..2).to_vec()?, [0x0100_0008, 0x0101]);
    show(words.slice(1..5).cast::<u64>());
    show(words.copy_from(&device.zeroed(2)?));
    show(device.zeroed::<u64>(usize::MAX));
    words.slice_mut(6..).fill(0)?;

    // Several doublings, and a rest.
    let mut long = device.filled([1u8, 2, 3], 100_001)?;
    long.slice_mut(1..100_000).fill([7; 3])?;
    assert!(long.to_vec()? == [&[[1, 2, 3]][..], &[[7; 3]; 99_999], &[[1, 2, 3]]].concat());
    Ok(())
}

pub fn queues(device: &Device, module: &Module) -> Result<()> {
    const LEN: usize = 5000;
    let (first, second, grid) = (device.queue()?, device.queue()?, Grid::new(4, 32));
    let (mut words, mut copy) = (device.zeroed(LEN)?, device.zeroed(LEN)?);
    let start = first.event()?;
    // Each step conflicts with the last, in the other queue.
    first.fill(&mut words, 1)?;
    for _ in 0..5 {
        second.launch(module, scale, grid, (&mut words,))?;
        first.launch(module, library::scale, grid, (&mut words,))?;
    }
    second.copy(&mut copy, &words)?;
    first.fill(words.slice_mut(1..), 0)?;
    let end = first.event()?;
    second.after(&end)?;
    drop(words);
    assert!(copy.to_vec()? == [7776; LEN]);
    assert!(end.since(&start)? > Duration::ZERO && start.since(&end)?.is_zero() && end.has_happened()?);

    // A panic names its launch, and reaches whoever reads what came of it.
    let (mut pairs, mut later) = (device.filled((0, 0), 2)?, device.filled((0, 0), 2)?);
    for place in [0, 1, 2, 1] {
        first.launch(module, permute, grid, (&device.buffer(&[place])?, &mut pairs))?;
    }
    second.copy(&mut later, &pairs)?;
    show(later.to_vec());
    assert_eq!(later.to_vec()?, [(0, 0), (0, 1)]);
    first.wait()?;
    first.launch(module, permute, grid, (&device.buffer(&[5])?, &mut pairs))
}

/// cudarc and we each use memory that the other has allocated.
pub fn sharing(device: &Device, module: &Module) -> Result<()> {
    if device.info().api != Api::Cuda {
        // SAFETY: it is refused.
        assert!(unsafe { device.adopt::<u32>(0, 0) }.is_err() && device.queue()?.cuda_stream().is_none());
        return Ok(());
    }
    let stream = CudaContext::new(device.info().index).unwrap().default_stream();
    let theirs = stream.clone_htod(&[1u32, 2, 3]).unwrap();
    stream.synchronize().unwrap();
    // SAFETY: their memory outlives the buffer, and is not used meanwhile.
    let mut adopted = unsafe { device.adopt::<u32>(theirs.device_ptr(&stream).0, 3) }?;
    module.launch(scale, Grid::new(1, 2), (&mut adopted,))?;
    drop(adopted);
    assert_eq!(stream.clone_dtoh(&theirs).unwrap(), [2, 4, 6]);

    let (ours, mut found) = (device.buffer(&[4u32, 5, 6])?, [0u32; 2]);
    // SAFETY: the part has two elements.
    unsafe { memcpy_dtoh_sync(&mut found, ours.slice(1..).address()?) }.unwrap();
    assert_eq!(found, [5, 6]);
    assert!(device.queue()?.cuda_stream().is_some_and(|stream| !stream.is_null()));
    Ok(())
}
