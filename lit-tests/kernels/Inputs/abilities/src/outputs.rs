//! Each kernel adds to an element a number that says who owns it, so an element with two owners or none is seen.

use kernels_device::prelude::*;

#[kernel]
pub fn strided(mut out: Output<usize>) {
    out.strided().for_each(|(_, own)| *own += 1 + grid::thread_index());
}

#[kernel]
pub fn rows(mut threads: ThreadRows<usize>, mut warps: WarpRows<usize>, mut blocks: BlockRows<usize>) {
    threads.own().into_iter().flatten().for_each(|own| *own += 1 + grid::thread_index());
    warps.own().for_each(|(column, own)| *own += 1 + 1000 * grid::warp_index() + column);
    blocks.own().for_each(|(_, own)| *own += 1 + 1000 * grid::block_index() + block::thread_index());
}

#[kernel]
pub fn tiles(mut threads: ThreadTiles<usize, 3, 2>, mut blocks: BlockTiles<usize, 5, 4>) {
    for (x, y) in (0..4).flat_map(|x| (0..3).map(move |y| (x, y))) {
        threads.own(x, y).into_iter().for_each(|own| *own += 1 + grid::thread().x + 10 * grid::thread().y);
    }
    blocks.own().for_each(|(x, y, own)| *own += 1 + x + 10 * y + 100 * grid::block().x + 1000 * grid::block().y);
}

#[kernel]
pub fn permute(places: &[u32], out: Scatter<(u8, u32)>) {
    grid::indices(places.len()).for_each(|i| out.set(places[i] as usize, (i as u8, places[i])));
}
