//! The element types of kernels, and values of them.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Scalar {
    pub name: &'static str,
    pub bits: u32,
}

pub const fn scalar(name: &'static str, bits: u32) -> Scalar {
    Scalar { name, bits }
}

pub const INTEGERS: [Scalar; 4] = [scalar("i8", 8), scalar("i16", 16), scalar("i32", 32), scalar("i64", 64)];
pub const FLOATS: [Scalar; 2] = [scalar("float", 32), scalar("double", 64)];
pub const OTHERS: [Scalar; 3] = [scalar("ptr", 64), scalar("i24", 24), scalar("half", 16)];

impl Scalar {
    pub fn bytes(self) -> usize {
        self.bits as usize / 8
    }

    pub fn is_int(self) -> bool {
        self.name.starts_with('i')
    }

    pub fn is_float(self) -> bool {
        FLOATS.contains(&self)
    }

    pub fn align(self) -> usize {
        if self.bits == 24 { 1 } else { self.bytes() }
    }

    pub fn suffix(self) -> String {
        format!("{}{}", if self.is_float() { 'f' } else { 'i' }, self.bits)
    }

    /// An edge value or a small one, as bits.
    pub fn sample(self, rng: &mut Rng) -> u64 {
        if self.is_float() {
            let edges = [
                0.0,
                -0.0,
                1.0,
                -1.0,
                0.5,
                f64::INFINITY,
                f64::NEG_INFINITY,
                f64::NAN,
                2_f64.powi(100),
                2_f64.powi(-140),
            ];
            let value = if rng.u8(..5) == 0 { edges[rng.usize(..edges.len())] } else { f64::from(rng.i8(..)) / 4.0 };
            return if self.bits == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
        }
        let least = 1_u64 << (self.bits - 1);
        let choices =
            [0, 1, u64::MAX, least, least - 1, 1 << rng.u32(..self.bits), rng.u64(..), rng.u64(..9), rng.u64(..100)];
        choices[rng.usize(..choices.len())] & (u64::MAX >> (64 - self.bits))
    }

    pub fn spell(self, bits: u64) -> String {
        match self.name {
            "ptr" => "null".into(),
            "half" => format!("0xH{bits:04X}"),
            "float" => format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits()),
            "double" => format!("0x{bits:016X}"),
            _ => ((bits as i64) << (64 - self.bits) >> (64 - self.bits)).to_string(),
        }
    }
}
