use core::{array, fmt::Write};

use heapless::{BinaryHeap, FnvIndexMap, String, Vec, binary_heap::Max};

use crate::{WORDS, Words};

fn bytes<const N: usize>(words: &[u32]) -> [u8; N] {
    array::from_fn(|at| words[at / 4].to_le_bytes()[at % 4])
}

/// Folds any number of bytes into the output, so that each counts.
fn fold(bytes: &[u8]) -> Words {
    let mut words = [bytes.len() as u32; WORDS];
    for (at, &byte) in bytes.iter().enumerate() {
        words[at % WORDS] = words[at % WORDS].wrapping_mul(257).wrapping_add(byte.into());
    }
    words
}

/// A number between -8 and 8.
fn real(word: u32) -> f32 {
    (word as i32 >> 8) as f32 / 1_048_576.0
}

pub fn sha2(input: &Words) -> Words {
    use sha2::{Digest, Sha256, Sha512};
    fold(&Sha512::digest(Sha256::digest(&bytes::<64>(input)[..input[0] as usize % 65])))
}

pub fn blake2(input: &Words) -> Words {
    use blake2::{Blake2s256, Digest};
    fold(&Blake2s256::digest(bytes::<61>(input)))
}

pub fn xxhash(input: &Words) -> Words {
    let data = bytes::<64>(input);
    input.map(|word| (xxhash_rust::xxh3::xxh3_128(&data[..word as usize % 65]) >> (word % 97)) as u32)
}

pub fn crc(input: &Words) -> Words {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let data = bytes::<64>(input);
    input.map(|word| CRC.checksum(&data[..word as usize % 65]))
}

pub fn aes(input: &Words) -> Words {
    use aes::cipher::{BlockEncrypt, KeyInit};
    let mut block = bytes::<16>(&input[4..]).into();
    aes::Aes128::new(&bytes::<16>(input).into()).encrypt_block(&mut block);
    fold(&block)
}

pub fn chacha20(input: &Words) -> Words {
    use chacha20::cipher::{KeyIvInit, StreamCipher};
    let mut text = [0x5a; 100];
    chacha20::ChaCha20::new(&bytes::<32>(input).into(), &bytes::<12>(&input[8..]).into()).apply_keystream(&mut text);
    fold(&text)
}

pub fn crypto_bigint(input: &Words) -> Words {
    use crypto_bigint::{Encoding, U256};
    let (left, right) = (U256::from_le_bytes(bytes(input)), U256::from_le_bytes(bytes(&input[8..])));
    let (low, high) = left.mul_wide(&right);
    fold(&low.wrapping_rem(&(high >> 70 | U256::ONE)).wrapping_sub(&left).to_le_bytes())
}

pub fn libm(input: &Words) -> Words {
    array::from_fn(|at| {
        let x = f64::from(real(input[at]));
        let y = match at % 6 {
            0 => libm::sin(x * 1e12),
            1 => libm::exp(x),
            2 => libm::pow(x.abs(), 1.7),
            3 => libm::atan2(x, 0.3),
            4 => libm::erff(x as f32 / 4.0).into(),
            _ => libm::fmod(x * 1e9, 3.7),
        };
        (y.to_bits() ^ y.to_bits() >> 32) as u32
    })
}

pub fn fixed(input: &Words) -> Words {
    use fixed::types::{I16F16, I64F64};
    input.map(|word| {
        let x = I64F64::from_num(I16F16::from_bits(word as i32));
        let y = x.saturating_mul(x).sqrt().saturating_div(I64F64::from_num(real(input[0])) + I64F64::from_num(9));
        (y.to_bits() >> 48) as u32
    })
}

pub fn half(input: &Words) -> Words {
    use half::{bf16, f16};
    input.map(|word| {
        let (x, y) = (f16::from_f32(real(word)), bf16::from_f32(real(word)));
        u32::from((x * x + f16::ONE).to_bits()) << 16 | u32::from((y * y).to_bits())
    })
}

pub fn glam(input: &Words) -> Words {
    use glam::{DMat4, DQuat};
    let matrix = DMat4::from_cols_array(&input.map(|word| real(word).into()));
    let turn = DMat4::from_quat(DQuat::from_rotation_y(real(input[0]).into()));
    (matrix.inverse() * turn).to_cols_array().map(|x| (x as f32).to_bits())
}

pub fn core_fmt(input: &Words) -> Words {
    let mut text = String::<256>::new();
    let (wide, pair) = (u128::from(input[0]).pow(3), Some((input[1] as i8, "é\n")));
    write!(text, "{wide:>40} {:#010x} {pair:?} {:.3} {:e}", input[2], real(input[3]), f64::from(real(input[4])))
        .unwrap();
    fold(text.as_bytes())
}

pub fn core_parse(input: &Words) -> Words {
    input.map(|word| {
        let mut text = String::<32>::new();
        write!(text, "{}.{}e{}", word as i16, word, word as i8 / 5).unwrap();
        let (whole, _) = text.split_once('.').unwrap();
        text.parse::<f32>().unwrap().to_bits() ^ whole.parse::<i32>().unwrap() as u32
    })
}

pub fn itoa_ryu(input: &Words) -> Words {
    let mut text = String::<128>::new();
    text.push_str(itoa::Buffer::new().format(i128::from(input[0] as i32).pow(3))).unwrap();
    text.push_str(ryu::Buffer::new().format(f64::from_bits(u64::from(input[1]) << 31 | 12345))).unwrap();
    text.push_str(ryu::Buffer::new().format(real(input[2]))).unwrap();
    fold(text.as_bytes())
}

pub fn httparse(input: &Words) -> Words {
    let mut text = *b"GET /index.html HTTP/1.1\r\nAccept: text/plain\r\nX-Count: 12345\r\n\r\n";
    input.map(|word| {
        let at = word as usize % text.len();
        let before = core::mem::replace(&mut text[at], (word >> 24) as u8 & 0x7f);
        let mut headers = [httparse::EMPTY_HEADER; 4];
        let mut request = httparse::Request::new(&mut headers);
        let result = match request.parse(&text) {
            Ok(_) => request.headers.iter().fold(1, |sum, header| sum * 31 + fold(header.value)[0]),
            Err(error) => error as u32,
        };
        text[at] = before;
        result
    })
}

pub fn base64(input: &Words) -> Words {
    use base64::{Engine, engine::general_purpose::STANDARD};
    let mut both = [0; 160];
    let (text, back) = both.split_at_mut(88);
    let length = STANDARD.encode_slice(&bytes::<64>(input)[..input[0] as usize % 65], text).unwrap();
    STANDARD.decode_slice(&text[..length], back).unwrap();
    fold(&both)
}

pub fn miniz_oxide(input: &Words) -> Words {
    use miniz_oxide::inflate::decompress_slice_iter_to_slice;
    let packed = *b"\x78\xda\xcb\xcf\x4b\x55\x48\xcb\x2c\xce\xd0\x51\x28\x29\xcf\x87\xb2\x8a\x52\x53\
        \xa0\xac\xa4\x9c\x52\x98\x74\x3e\xd5\x15\x02\x00\x25\x10\x29\x86";
    let mut text = [0; 128];
    let (first, second) = packed.split_at(input[0] as usize % packed.len());
    let length = decompress_slice_iter_to_slice(&mut text, [first, second].into_iter(), true, false).unwrap();
    fold(&text[..length])
}

pub fn heapless(input: &Words) -> Words {
    let (mut heap, mut counts) = (BinaryHeap::<u32, Max, WORDS>::new(), FnvIndexMap::<u32, u32, 8>::new());
    for &word in input {
        heap.push(word).unwrap();
        counts.insert(word % 7, counts.get(&(word % 7)).unwrap_or(&0) + 1).unwrap();
    }
    let mut sorted: Vec<u32, WORDS> = core::iter::from_fn(|| heap.pop()).collect();
    sorted[4..].sort_unstable_by_key(|word| (counts[&(word % 7)], *word));
    sorted.into_array().unwrap()
}

pub fn rand(input: &Words) -> Words {
    use rand::{Rng, SeedableRng, seq::SliceRandom};
    let mut random = rand_pcg::Pcg64::from_seed(bytes(input));
    let mut words = input.map(|word| random.gen_range(0..=word) ^ random.r#gen::<f32>().to_bits());
    words.shuffle(&mut random);
    words
}
