//! Register classes and sub-registers. Everything about them is derived from their names.

/// The name of the sub-register for each *channel*, or 32 bits, of the widest register.
pub(crate) const CHANNELS: [&str; 32] = [
    "sub0", "sub1", "sub2", "sub3", "sub4", "sub5", "sub6", "sub7", "sub8", "sub9", "sub10", "sub11", "sub12", "sub13",
    "sub14", "sub15", "sub16", "sub17", "sub18", "sub19", "sub20", "sub21", "sub22", "sub23", "sub24", "sub25",
    "sub26", "sub27", "sub28", "sub29", "sub30", "sub31",
];

/// For each width in channels, a vector class and a scalar class that every operand of that bank accepts.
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
pub(crate) enum RegisterBank {
    /// The register holds one value for the whole wave.
    Scalar,
    /// The register holds one value for each lane.
    Vector,
    /// The class `vreg_1`, which holds one bit for each lane. A later pass puts it in scalar registers.
    LaneBits,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct RegisterClass<'s> {
    pub name: &'s str,
    pub bank: RegisterBank,
    /// The width in units of 32 bits.
    pub channels: usize,
}

impl<'s> RegisterClass<'s> {
    /// The class that a comparison writes and `V_CNDMASK` reads.
    pub const LANE_MASK: RegisterClass<'static> =
        RegisterClass { name: "sreg_64_xexec", bank: RegisterBank::Scalar, channels: 2 };

    pub fn named(name: &'s str) -> Self {
        let mut words = name.strip_prefix("ccr_").or(name.strip_prefix("gfx_ccr_")).unwrap_or(name).split('_');
        let family = words.next();
        let bits = words.next().and_then(|bits| bits.parse::<usize>().ok());
        let channels =
            bits.filter(|bits| CLASSES.iter().any(|class| class.0 * 32 == *bits)).map_or(0, |bits| bits / 32);
        let bank = match family {
            Some("vreg") if bits == Some(1) => RegisterBank::LaneBits,
            Some("sreg" | "sgpr") if channels > 0 => RegisterBank::Scalar,
            Some("vreg" | "vgpr" | "av") if channels > 0 => RegisterBank::Vector,
            _ => RegisterBank::Unknown,
        };
        Self { name, bank, channels }
    }

    /// Returns the narrowest general class of `bank` that has at least this many channels.
    pub fn of(bank: RegisterBank, channels: usize) -> Self {
        let widest = CLASSES[CLASSES.len() - 1];
        let (channels, vector, scalar) = CLASSES.into_iter().find(|class| class.0 >= channels).unwrap_or(widest);
        Self { name: if bank == RegisterBank::Vector { vector } else { scalar }, bank, channels }
    }
}
