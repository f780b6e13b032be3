//! A line or a message, as the words from which the host formats it.
//!
//! Each *event* is a word with a [`Tag`] in its low byte and an operand above that, and for some tags further words.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// The operand is a string's number in the bundle's table.
    Literal = 1,
    /// The next value's [`Style`].
    Style,
    /// The operand is a size in bytes, and the value follows in as many words as it needs, the low one first.
    Unsigned,
    Signed,
    Float,
    Bool,
    Char,
    /// Like a number, whose value is that of a string in the table.
    Text,
    /// The operand is a string's length, and its bytes follow.
    Bytes,
    /// The same, for a value that the device has formatted.
    Formatted,
    /// The operand is the number of a name. Values follow, up to an `End`.
    Tuple,
    /// The same, with a `Literal` before each value.
    Struct,
    List,
    End,
    /// Values that are shown with nothing between them, up to an `End`.
    Joined,
}

impl Tag {
    const ALL: [Self; 15] = {
        use Tag::*;
        [Literal, Style, Unsigned, Signed, Float, Bool, Char, Text, Bytes, Formatted, Tuple, Struct, List, End, Joined]
    };

    #[inline(always)]
    pub const fn with(self, operand: u32) -> u32 {
        self as u32 | operand << 8
    }

    pub fn split(word: u32) -> Option<(Self, u32)> {
        Self::ALL.into_iter().find(|tag| *tag as u32 == word & 0xff).map(|tag| (tag, word >> 8))
    }
}

/// The trait that formats a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Display,
    Debug,
    DebugLowerHex,
    DebugUpperHex,
    LowerHex,
    UpperHex,
    Octal,
    Binary,
    LowerExp,
    UpperExp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
    Centre,
    Usual,
}

/// What a format string says after a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub form: Form,
    pub fill: char,
    pub align: Align,
    pub plus: bool,
    pub alternate: bool,
    pub zeros: bool,
    pub width: u16,
    pub precision: Option<u16>,
}

impl Style {
    pub const USUAL: Self = Self {
        form: Form::Display,
        fill: ' ',
        align: Align::Usual,
        plus: false,
        alternate: false,
        zeros: false,
        width: 0,
        precision: None,
    };

    #[inline(always)]
    pub fn to_words(self) -> [u32; 3] {
        let switches = self.plus as u32 | (self.alternate as u32) << 1 | (self.zeros as u32) << 2;
        let flags =
            self.form as u32 | (self.align as u32) << 4 | switches << 6 | (self.precision.is_some() as u32) << 9;
        let sizes = u32::from(self.width) | u32::from(self.precision.unwrap_or(0)) << 16;
        [Tag::Style.with(flags), self.fill as u32, sizes]
    }

    pub fn from_words(flags: u32, fill: u32, sizes: u32) -> Option<Self> {
        use Form::*;
        let forms =
            [Display, Debug, DebugLowerHex, DebugUpperHex, LowerHex, UpperHex, Octal, Binary, LowerExp, UpperExp];
        let has = |bit: u32| flags >> bit & 1 == 1;
        Some(Self {
            form: *forms.get(flags as usize & 15)?,
            fill: char::from_u32(fill)?,
            align: [Align::Left, Align::Right, Align::Centre, Align::Usual][flags as usize >> 4 & 3],
            plus: has(6),
            alternate: has(7),
            zeros: has(8),
            width: sizes as u16,
            precision: has(9).then_some((sizes >> 16) as u16),
        })
    }
}
