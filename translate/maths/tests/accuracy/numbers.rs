//! The arguments that functions are tried on.

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub width: u32,
    pub precision: u32,
    pub min_normal: f64,
    max: f64,
}

impl Format {
    pub const BOTH: [Self; 2] = [
        Self { width: 32, precision: 24, min_normal: f32::MIN_POSITIVE as f64, max: f32::MAX as f64 },
        Self { width: 64, precision: 53, min_normal: f64::MIN_POSITIVE, max: f64::MAX },
    ];

    pub fn encode(self, x: f64) -> u64 {
        if self.width == 32 { (x as f32).to_bits().into() } else { x.to_bits() }
    }

    pub fn decode(self, bits: u64) -> f64 {
        if self.width == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    /// The number that is so many steps further from zero than the nearest to `x`.
    pub fn step(self, x: f64, steps: i64) -> f64 {
        self.decode(self.encode(x).wrapping_add_signed(steps))
    }

    pub fn specials(self) -> Vec<f64> {
        let (least, below_normal) = (self.decode(1), self.step(self.min_normal, -1));
        let ends = [0.0, least, 3.0 * least, below_normal, self.min_normal, self.max, f64::INFINITY];
        let middle =
            [0.5, self.step(1.0, -1), 1.0, self.step(1.0, 1), 2.0, 3.0, self.step(self.two_to_precision(), -1)];
        ends.into_iter().chain(middle).flat_map(|x| [x, -x]).chain([f64::NAN]).collect()
    }

    fn two_to_precision(self) -> f64 {
        (1u64 << self.precision) as f64
    }

    /// A huge number that is extremely near to a multiple of π/2.
    pub fn hardest_angle(self) -> f64 {
        if self.width == 32 { 16367173.0 * 2f64.powi(72) } else { 6381956970095103.0 * 2f64.powi(797) }
    }
}

/// SplitMix64.
pub struct Random {
    state: u64,
    format: Format,
}

impl Random {
    pub fn new(format: Format) -> Self {
        Self { state: 1, format }
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn between(&mut self, least: i64, most: i64) -> i64 {
        least + (self.bits() % (most - least + 1) as u64) as i64
    }

    /// From -1 to 1.
    fn unit(&mut self) -> f64 {
        self.bits() as i64 as f64 / i64::MAX as f64
    }

    fn scaled(&mut self, least: i64, most: i64) -> f64 {
        self.unit() * 2f64.powi(self.between(least, most) as i32)
    }

    fn near(&mut self, x: f64) -> f64 {
        self.format.step(x, self.between(-2, 2))
    }

    fn number(&mut self) -> f64 {
        let format = self.format;
        let x = match self.between(0, 11) {
            0 | 1 => format.decode(self.bits()),
            // Few bits make ties and exact results, and long runs of ones make carries.
            2 => format.decode(self.bits() & self.bits() & self.bits() ^ self.bits() << (format.precision - 1)),
            3 => format.decode(self.bits() << self.between(format.precision as i64 / 2, format.precision.into())),
            4 => format.min_normal * self.scaled(-i64::from(format.precision), 30),
            5 => 1.0 + self.scaled(-i64::from(format.precision), 0),
            6 if self.bits() & 1 == 0 => self.scaled(-130, 130),
            6 => self.scaled(-30, 30),
            7 => {
                let unit = if self.bits() & 1 == 0 { 0.5 } else { std::f64::consts::FRAC_PI_2 };
                let multiple = self.scaled(0, 28).round() * unit;
                self.near(multiple)
            }
            8 => self.scaled(3, 10),
            _ => self.scaled(0, 2),
        };
        format.step(x, 0)
    }

    /// Arguments for the function of this name. Half the time, later ones are chosen to make a hard case.
    pub fn arguments(&mut self, name: &str) -> [f64; 3] {
        let (format, [x, y, z]) = (self.format, [self.number(), self.number(), self.number()]);
        let is_aimed = self.bits() & 1 == 0;
        let log_of_result = self.unit() * format.max.ln() * 1.1;
        let arguments = match name {
            "pown" if is_aimed => return [x, f64::from((log_of_result / x.abs().ln()) as i32), 0.0],
            "ldexp" | "pown" | "rootn" => {
                let most = if is_aimed { 31 } else { 11 };
                return [x, f64::from(self.scaled(1, most) as i32), 0.0];
            }
            _ if !is_aimed => [x, y, z],
            "pow" => [x.abs(), log_of_result / x.abs().ln(), z],
            "fma" if self.bits() & 1 == 0 => [x, y, self.near(-x * y)],
            "fma" => [x, y, x * y * self.scaled(-60, 60)],
            // Quotients and roots of numbers beside powers of two are as near to ties as any can be.
            "divide" | "sqrt" if self.bits() & 3 == 0 => {
                [(); 3].map(|()| format.step(2f64.powi(self.between(-140, 140) as i32), self.between(-9, 9)))
            }
            "divide" | "fmod" | "remainder" => [self.near(x * y), y, z],
            "sqrt" => [self.near(x * x), y, z],
            _ => [x, x * self.scaled(-3, 3), z],
        };
        arguments.map(|argument| format.step(argument, 0))
    }
}
