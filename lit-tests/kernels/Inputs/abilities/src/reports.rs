use core::fmt;

use kernels_device::{Print, prelude::*, println};

#[derive(Debug, Print)]
enum Shape<T> {
    Dot,
    Line(T, f32),
    Box { r#in: Option<T>, flag: bool },
}

/// The device formats this one.
struct Own(u8);

impl fmt::Display for Own {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.0 > 3 { "large" } else { "small" })
    }
}

/// The host calls it too, and must print the same.
pub fn show(n: i32, real: f32, bytes: &[u8]) {
    let (width, text) = (n.unsigned_abs() as usize, if n < 0 { "below\n" } else { "above" });
    println!("= {} {:?} {{{n:+05}}} {n:#x} {:#010b} {1:x?}", n, bytes.first(), n as u8);
    println!("= {real} {real:?} {real:>10.2} {real:<+9.1e}| {:é^width$.*} {:08.3}", 1, f64::from(real), -real);
    println!("= {text:?} {:>7.2}| {:?} {:5}| {:3?}| {big}", "short", 'é', true, 'a', big = i128::from(n) << 100);
    println!("= {bytes:02X?} {:?} {:?} {:?}", (n,), [(); 2], Ok::<_, ()>((u64::MAX, None::<u8>)));
    println!("= {:.1?}", [Shape::Dot, Shape::Line(n, real), Shape::Box { r#in: Some(n), flag: n > 0 }]);
    println!("= {:>6} {}", Own(bytes[0]), str::from_utf8(&[b'a' + bytes[0], b'b']).unwrap_or("?"));
    println!("= {:?} and {:3?}; {}, {} and {}", n.cmp(&0), 0..n, Own(1), Own(5), Own(bytes[0]));
    println!(concat!("= made by ", "{}"), "a macro");
}

#[kernel]
pub fn print(n: i32, real: f32, bytes: &[u8]) {
    show(n, real, bytes);
}

#[kernel]
pub fn flood(bytes: &[u8]) {
    println!("{bytes:?}");
}

#[derive(Debug)]
pub struct Opaque(pub u32, pub u32);

#[inline(never)]
#[track_caller]
fn insist(value: u32) {
    assert!(value != 7, "from a caller");
}

/// The host calls it too, and must panic with the same message but for the last.
pub fn fail(which: u32, values: &[u32]) -> u32 {
    let (value, real) = (values[0], values[1] as f32 / 8.0);
    match which {
        0 => return values.get(9).copied().expect("nine is there"),
        1 => assert!(value < 5, "{value:#x} is over {} by {real:.2}, {:?}", 5, "text"),
        2 => assert_eq!(value, values[1]),
        3 => assert_ne!(i64::from(value) - 9, -2, "for {}", values[1] > 2),
        4 => return values[1..value as usize].len() as u32,
        5 => return value / (values[1] - 3),
        6 => return value.checked_sub(8).ok_or(-1i8).expect("no room"),
        7 => insist(value),
        _ => panic!("{:?} and {value}", Opaque(value, value)),
    }
    value
}

#[kernel]
pub fn panics(which: u32, values: &[u32], mut out: Output2d<u32>) {
    if grid::thread_index() + 1 == grid::size().count() {
        let value = fail(which, values);
        out.own().into_iter().for_each(|out| *out = value);
    }
}
