//! Cuts the text into tokens, one at a time.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// A directive, a type or a modifier. Its text has the dot.
    Dotted,
    Number,
    Quoted,
    /// An operator or a delimiter, or any other character.
    Mark,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
    pub line: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

const LONG_MARKS: [&str; 8] = ["<<", ">>", "<=", ">=", "==", "!=", "&&", "||"];

#[derive(Clone)]
pub struct Tokens<'t> {
    source: &'t str,
    position: usize,
    line: usize,
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// Where the run of a name's characters that starts at `from` ends.
fn name_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|byte| is_in_name(**byte)).count()
}

fn number_end(bytes: &[u8]) -> usize {
    let mut end = name_end(bytes, 0);
    if bytes.get(end) == Some(&b'.') {
        end = name_end(bytes, end + 1);
    }
    let is_decimal = bytes[..end - 1].iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
    let has_signed_exponent = matches!(bytes[end - 1..], [b'e' | b'E', b'+' | b'-', ..]);
    if is_decimal && has_signed_exponent { name_end(bytes, end + 1) } else { end }
}

impl<'t> Tokens<'t> {
    pub fn new(source: &'t str) -> Self {
        Self { source, position: 0, line: 1 }
    }

    fn advance(&mut self, length: usize) -> &'t str {
        let text = &self.source[self.position..][..length];
        self.position += length;
        self.line += text.bytes().filter(|byte| *byte == b'\n').count();
        text
    }

    fn skip_blanks(&mut self) {
        loop {
            let rest = &self.source[self.position..];
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                // A cubin's copy of its PTX, like a C string, ends in NUL.
                bytes => bytes.iter().take_while(|byte| byte.is_ascii_whitespace() || **byte == 0).count(),
            };
            if length == 0 {
                return;
            }
            self.advance(length);
        }
    }

    pub fn next(&mut self) -> Token<'t> {
        let previous_end = self.position;
        self.skip_blanks();
        let (start, line, rest) = (self.position, self.line, &self.source[self.position..]);
        let follows_name = start == previous_end && self.source[..start].bytes().next_back().is_some_and(is_in_name);
        let bytes = rest.as_bytes();
        let (kind, length) = match bytes {
            [] => (Kind::End, 0),
            [b'0'..=b'9', ..] => (Kind::Number, number_end(bytes)),
            // `.5` is a number, but the `.2d` of `tex.2d` is a modifier.
            [b'.', b'0'..=b'9', ..] if !follows_name => (Kind::Number, number_end(bytes)),
            [b'.', next, ..] if is_in_name(*next) => {
                let mut end = name_end(bytes, 1);
                while bytes[end..].starts_with(b"::") {
                    end = name_end(bytes, end + 2);
                }
                (Kind::Dotted, end)
            }
            [b'%', next, ..] if is_in_name(*next) => (Kind::Name, name_end(bytes, 1)),
            [first, ..] if is_in_name(*first) => (Kind::Name, name_end(bytes, 1)),
            [b'"', ..] => (Kind::Quoted, rest[1..].find('"').map_or(rest.len(), |end| end + 2)),
            _ if LONG_MARKS.iter().any(|mark| rest.starts_with(mark)) => (Kind::Mark, 2),
            _ => (Kind::Mark, rest.ceil_char_boundary(1)),
        };
        Token { kind, text: self.advance(length), start, line }
    }
}
