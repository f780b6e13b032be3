use kernels_device::prelude::*;

#[kernel]
pub fn index(values: &[u32], mut out: Output<u32>) {
    let value = values[grid::thread().x];
    out.own().into_iter().for_each(|out| *out = value);
}

#[inline(never)]
fn halve(value: usize) -> usize {
    value.is_multiple_of(2).then_some(value / 2).unwrap()
}

#[inline(never)]
fn refuse(value: usize) -> usize {
    assert!(value < 100, "{value} is too large");
    value
}

#[inline(never)]
pub fn depth(n: usize) -> usize {
    if n == 0 { 0 } else { depth(n - 1) * 3 % 1000 + 1 }
}

fn give_up(value: usize) -> usize {
    if value == 0 { loop {} } else { value }
}

/// Panics below calls, a function pointer and recursion.
#[kernel]
pub fn nested(which: usize, values: &[usize], mut out: Output<usize>) {
    let value = [halve, refuse, depth, give_up][which](values[grid::thread().x]);
    out.own().into_iter().for_each(|out| *out = value);
}

/// One thread panics in some round, while the others go on to one of several barriers, or to the end.
#[kernel]
pub fn rounds(count: usize, culprit: usize, round: usize, mut out: Output<u32>) {
    let (cells, t) = (shared![u32; 64], block::thread().x);
    let mut sum = 0;
    for now in 0..count {
        cells.set(t, (t + now) as u32);
        block::sync();
        sum += cells.get((t + 1) % 64);
        if now % 2 == 0 {
            block::sync();
            assert!(grid::thread().x != culprit || now != round, "in an even round");
        } else {
            assert!(grid::thread().x != culprit || now != round, "in an odd round");
            block::sync();
        }
    }
    out.own().into_iter().for_each(|out| *out = sum);
}

/// Each check has one next barrier, in the same round.
#[kernel(block = 64)]
pub fn tiles(count: usize, values: &[u32], mut out: Output<u32>) {
    let (tile, t) = (shared![u32; 64], block::thread().x);
    let mut sum = 0;
    for round in 0..count {
        tile.set(t, values[round * grid::size().x + grid::thread().x]);
        block::sync();
        sum += tile.get(63 - t);
        block::sync();
    }
    out.own().into_iter().for_each(|out| *out = sum);
}

#[kernel]
pub fn before_shuffle(values: &[u32], mut out: Output<u32>) {
    let sum = warp::sum(values[grid::thread().x]);
    out.own().into_iter().for_each(|out| *out = sum);
}

/// With `descend`, a cycle whose frames hold an array that the next call reads.
#[inline(never)]
pub fn spread(levels: usize, above: &[usize]) -> usize {
    let mut row = [0; 24];
    row.iter_mut().zip(above.iter().cycle()).for_each(|(own, other)| *own = (other * 7 + levels) % 1000);
    descend(levels, &row) * 3 % 1000 + row[levels % 24]
}

#[inline(never)]
fn descend(levels: usize, row: &[usize]) -> usize {
    if levels == 0 { depth(row[0] % 8) } else { spread(levels - 1, &row[levels % 5..]) ^ row[1] }
}

/// A thread that runs out of stack must not leave the others at the barrier.
#[kernel]
pub fn recurse(levels: &[usize], mut out: Output<usize>) {
    let value = spread(levels[grid::thread().x], levels);
    block::sync();
    out.own().into_iter().for_each(|out| *out = value);
}
