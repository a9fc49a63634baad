//! Register classes and sub-registers, as far as their names tell.

/// A sub-register's name for each 32 bits of the widest register.
pub(super) const CHANNELS: [&str; 32] = [
    "sub0", "sub1", "sub2", "sub3", "sub4", "sub5", "sub6", "sub7", "sub8", "sub9", "sub10", "sub11", "sub12", "sub13",
    "sub14", "sub15", "sub16", "sub17", "sub18", "sub19", "sub20", "sub21", "sub22", "sub23", "sub24", "sub25",
    "sub26", "sub27", "sub28", "sub29", "sub30", "sub31",
];

/// For each width in channels, a vector class and a scalar class that every operand of its kind accepts.
const CLASSES: [(usize, &str, &str); 14] = [
    (1, "vgpr_32", "sgpr_32"),
    (2, "vreg_64", "sgpr_64"),
    (3, "vreg_96", "sgpr_96"),
    (4, "vreg_128", "sgpr_128"),
    (5, "vreg_160", "sgpr_160"),
    (6, "vreg_192", "sgpr_192"),
    (7, "vreg_224", "sgpr_224"),
    (8, "vreg_256", "sgpr_256"),
    (9, "vreg_288", "sgpr_288"),
    (10, "vreg_320", "sgpr_320"),
    (11, "vreg_352", "sgpr_352"),
    (12, "vreg_384", "sgpr_384"),
    (16, "vreg_512", "sgpr_512"),
    (32, "vreg_1024", "sgpr_1024"),
];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Bank {
    /// One value for the whole wave.
    Scalar,
    /// A value for each lane.
    Vector,
    /// `vreg_1`, a bit for each lane, which a later pass puts in scalar registers.
    Bits,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Class<'s> {
    pub name: &'s str,
    pub bank: Bank,
    /// The width in units of 32 bits.
    pub channels: usize,
}

impl<'s> Class<'s> {
    /// What a comparison writes and `V_CNDMASK` reads.
    pub const LANE_MASK: Class<'static> = Class { name: "sreg_64_xexec", bank: Bank::Scalar, channels: 2 };

    pub fn named(name: &'s str) -> Self {
        let mut words = name.strip_prefix("ccr_").or(name.strip_prefix("gfx_ccr_")).unwrap_or(name).split('_');
        let (family, bits) = (words.next(), words.next().and_then(|bits| bits.parse::<usize>().ok()));
        let channels =
            bits.filter(|bits| CLASSES.iter().any(|class| class.0 * 32 == *bits)).map_or(0, |bits| bits / 32);
        let bank = match family {
            Some("vreg") if bits == Some(1) => Bank::Bits,
            Some("sreg" | "sgpr") if channels > 0 => Bank::Scalar,
            Some("vreg" | "vgpr" | "av") if channels > 0 => Bank::Vector,
            _ => Bank::Unknown,
        };
        Self { name, bank, channels }
    }

    /// The plain class of a bank that is at least this wide.
    pub fn of(bank: Bank, channels: usize) -> Self {
        let (channels, vector, scalar) = CLASSES.into_iter().find(|class| class.0 >= channels).unwrap_or(CLASSES[13]);
        Self { name: if bank == Bank::Vector { vector } else { scalar }, bank, channels }
    }
}
