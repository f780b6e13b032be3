//! Prints what kernels left in a module's `printf` buffer.
//!
//! Its first word counts the words that were reserved after it, which may be more than there are. A record is the id of
//! a format and then its arguments. One that did not fit was not written, so an id of zero ends the output.

mod format;

use std::collections::HashMap;
use std::io::{self, Write};

use super::{memory::Allocation, reflection::Format};
use crate::{Error, Memory, Result};

const WORD: usize = size_of::<u32>();

type Formats = HashMap<u32, Format>;

pub struct Printer {
    pub memory: Allocation,
    /// The buffer's size, which is at least a word.
    pub bytes: usize,
    pub formats: Formats,
}

impl Printer {
    /// Prints the records and erases them. The queue must be idle.
    pub fn flush(&self) -> Result<()> {
        let mut count = [0; WORD];
        // SAFETY: the buffer has a word.
        unsafe { self.memory.read(0, count.as_mut_ptr(), WORD)? };
        let reserved = u32::from_le_bytes(count) as usize;
        if reserved == 0 {
            return Ok(());
        }
        let length = self.bytes.min((1 + reserved) * WORD);
        let (mut used, zeros) = (vec![0; length], vec![0; length]);
        // SAFETY: the buffer and both vectors have this many bytes.
        unsafe {
            self.memory.read(0, used.as_mut_ptr(), length)?;
            self.memory.write(0, zeros.as_ptr(), length)?;
        }
        let text = text(&used[WORD..], &self.formats);
        let text = text.ok_or_else(|| Error::Invalid("a kernel has damaged the buffer of `printf`".into()))?;
        // As with the other drivers, output that cannot be written is not the kernel's failure.
        _ = io::stdout().write_all(&text).and_then(|()| io::stdout().flush());
        Ok(())
    }
}

fn text(mut records: &[u8], formats: &Formats) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    while let Some((&id, rest)) = records.split_first_chunk()
        && id != [0; WORD]
    {
        records = rest;
        let format = formats.get(&u32::from_le_bytes(id))?;
        let arguments =
            format.argument_bytes.iter().map(|&size| records.split_off(..size)).collect::<Option<Vec<_>>>()?;
        text.extend(format::expand(&format.text, &arguments, formats));
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_end_at_an_id_of_zero() {
        let formats = [(1, Format { text: b"%d;".into(), argument_bytes: vec![4] })].into();
        let printed = |words: &[u32]| text(&Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes())), &formats);
        assert_eq!(printed(&[1, 0, 1, 8, 0, 1, 9]).unwrap(), b"0;8;");
        assert_eq!(printed(&[2]), None);
        assert_eq!(printed(&[1]), None);
    }
}
