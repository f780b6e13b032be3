//! Splits assembly into words and quoted strings.

/// A run of text without spaces, or a string with its quotes.
#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t [u8],
    pub line: usize,
}

#[derive(Clone)]
pub struct Tokens<'t> {
    rest: &'t [u8],
    line: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { rest: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), line: 1 }
    }

    /// Takes text up to the first byte after the first that `ends` accepts.
    fn take_until(&mut self, mut ends: impl FnMut(u8) -> bool) -> &'t [u8] {
        let length = self.rest[1..].iter().position(|&byte| ends(byte)).map_or(self.rest.len(), |index| index + 1);
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.iter().filter(|&&byte| byte == b'\n').count();
        taken
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        loop {
            let line = self.line;
            match *self.rest.first()? {
                b';' => self.take_until(|byte| matches!(byte, b'\n' | b'\r')),
                first if first.is_ascii_whitespace() => self.take_until(|byte| !byte.is_ascii_whitespace()),
                b'"' => {
                    let (mut escaped, mut closed) = (false, false);
                    let text = self.take_until(|byte| {
                        let was_closed = std::mem::replace(&mut closed, byte == b'"' && !escaped);
                        escaped = byte == b'\\' && !escaped;
                        was_closed
                    });
                    return Some(Token { text, line });
                }
                _ => {
                    let text = self.take_until(|byte| byte.is_ascii_whitespace() || byte == b';');
                    return Some(Token { text, line });
                }
            };
        }
    }
}

/// The capital tells `OpCapability` from the enumerant `OpenCL`.
pub fn is_opcode(text: &[u8]) -> bool {
    matches!(text, [b'O', b'p', b'A'..=b'Z', ..])
}

/// The bytes that a quoted string stands for.
pub fn unquote(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = text.strip_prefix(b"\"")?.iter().copied();
    let mut string = Vec::with_capacity(text.len());
    loop {
        match bytes.next()? {
            b'"' => return (!string.contains(&0)).then_some(string),
            b'\\' => string.push(bytes.next()?),
            byte => string.push(byte),
        }
    }
}
