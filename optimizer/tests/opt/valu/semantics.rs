//! What gfx900's integer instructions compute, after AMD's "Vega" instruction set manual.
//!
//! Each gives its result and a flag: SCC for a scalar instruction, the carry or comparison for a vector one.

/// The one active lane. It is not lane 0, so that a 1 is not taken for a lane mask.
pub const EXEC: u64 = 1 << 37;

fn low(value: u64) -> u64 {
    value & 0xffff_ffff
}

fn signed(value: u64, bits: u64) -> i64 {
    (value as i64) << (64 - bits) >> (64 - bits)
}

/// `ty` is such as `I32`.
fn compare(relation: &str, ty: &str, a: u64, b: u64) -> Option<bool> {
    let order = match ty {
        "I32" => signed(a, 32).cmp(&signed(b, 32)),
        "I64" => signed(a, 64).cmp(&signed(b, 64)),
        "U32" => low(a).cmp(&low(b)),
        "U64" => a.cmp(&b),
        _ => return None,
    };
    Some(match relation {
        "EQ" => order.is_eq(),
        "LG" | "NE" => order.is_ne(),
        "LT" => order.is_lt(),
        "LE" => order.is_le(),
        "GT" => order.is_gt(),
        _ => order.is_ge(),
    })
}

/// Extracts `width` bits from `offset`, bit by bit. Above its top bit, the source is extended according to its sign.
fn field(source: u64, bits: u64, is_signed: bool, offset: u64, width: u64) -> u64 {
    let bit = |at: u64| if at < bits { source >> at & 1 } else { u64::from(is_signed) & source >> (bits - 1) };
    let fill = if is_signed && width > 0 { bit(offset + width - 1) } else { 0 };
    (0..bits).map(|at| (if at < width { bit(offset + at) } else { fill }) << at).sum()
}

/// The place of the first of these bits that is set, or all ones.
fn first_set(value: u64, mut bits: impl Iterator<Item = u64>) -> u64 {
    bits.position(|bit| value >> bit & 1 == 1).map_or(u64::MAX, |place| place as u64)
}

fn first_unlike_sign(value: u64) -> u64 {
    first_set(if signed(value, 32) < 0 { !value } else { value }, (0..32).rev())
}

fn carrying(subtracts: bool, a: u64, b: u64, carry: bool) -> (u64, bool) {
    let exact = low(a) as i64 + (low(b) + u64::from(carry)) as i64 * if subtracts { -1 } else { 1 };
    (exact as u64, exact >> 32 != 0)
}

pub fn scalar(opcode: &str, [a, b, c, ..]: [u64; 5], scc: bool) -> Option<(u64, bool)> {
    let words: Vec<&str> = opcode.split('_').collect();
    let bits = if opcode.contains("64") { 64 } else { 32 };
    let fit = |value: u64| if bits == 32 { low(value) } else { value };
    let (a, sa, sb, amount) = (fit(a), signed(a, bits), signed(b, 32), b % bits);
    let exact = |sum: i64| (sum as u64, sum != signed(sum as u64, 32));
    let value = match words[1..] {
        ["CMP", relation, ty] => return Some((0, compare(relation, ty, a, b)?)),
        ["ADD", "I32"] => return Some(exact(sa + sb)),
        ["SUB", "I32"] => return Some(exact(sa - sb)),
        ["ADD", "U64", _] => return Some(a.overflowing_add(b)),
        ["SUB", "U64", _] => return Some(a.overflowing_sub(b)),
        ["ADD" | "SUB" | "UADDO" | "USUBO", _] => return Some(carrying(opcode.contains("SUB"), a, b, false)),
        ["ADDC" | "SUBB", _] => return Some(carrying(opcode.contains("SUB"), a, b, scc)),
        ["ADD" | "SUB", "CO", _] => return Some(carrying(opcode.contains("SUB"), a, b, c != 0)),
        [extreme @ ("MIN" | "MAX"), ty] => {
            let is_first = compare(if extreme == "MIN" { "LT" } else { "GT" }, ty, a, b)?;
            return Some((if is_first { a } else { b }, is_first));
        }
        ["MOV", ..] => a,
        ["CSELECT", _] => [b, a][usize::from(scc)],
        [shift, "ADD", "U32"] => (a << shift[4..].parse::<u32>().ok()?) + low(b),
        ["MUL", "I32"] => (sa * sb) as u64,
        ["MUL", "HI", "I32"] => (sa * sb) as u64 >> 32,
        ["MUL", "HI", "U32"] => (a * low(b)) >> 32,
        ["ABS", _] => sa.unsigned_abs(),
        ["ABSDIFF", _] => signed((sa - sb) as u64, 32).unsigned_abs(),
        ["LSHL", _] => a << amount,
        ["LSHR", _] => a >> amount,
        ["ASHR", _] => (sa >> amount) as u64,
        ["BFM", _] => ((1 << (a % 32)) - 1) << amount,
        ["BFE", ty] => field(a, bits, ty.starts_with('I'), amount, b >> 16 & 127),
        ["SEXT", _, from] => signed(a, from[1..].parse().ok()?) as u64,
        ["BREV", _] => a.reverse_bits() >> (64 - bits),
        ["BCNT1", ..] => a.count_ones().into(),
        ["FF1", ..] => first_set(a, 0..bits),
        ["FLBIT", _] => first_unlike_sign(a),
        ["FLBIT", ..] => first_set(a, (0..bits).rev()),
        ["PACK", halves, ..] => {
            let half = |value: u64, at| value >> if halves.as_bytes()[at] == b'H' { 16 } else { 0 } & 0xffff;
            half(a, 0) | half(b, 1) << 16
        }
        _ => logic(words[1], a, b)?,
    };
    Some((value, fit(value) != 0))
}

fn logic(name: &str, a: u64, b: u64) -> Option<u64> {
    Some(match name {
        "NOT" => !a,
        "AND" => a & b,
        "OR" => a | b,
        "XOR" => a ^ b,
        "NAND" => !(a & b),
        "NOR" => !(a | b),
        "XNOR" => !(a ^ b),
        "ANDN2" => a & !b,
        "ORN2" => a | !b,
        _ => return None,
    })
}

pub fn vector(opcode: &str, [a, b, c, d, e]: [u64; 5]) -> Option<(u64, bool)> {
    let name = opcode.strip_prefix("V_")?.trim_end_matches("_e32").trim_end_matches("_e64");
    let sa = signed(a, 32);
    let sb = signed(b, 32);
    let value = match name {
        "ADD_CO_U32" | "SUB_CO_U32" => return Some(carrying(name.starts_with('S'), a, b, false)),
        "ADDC_U32" | "SUBB_U32" => return Some(carrying(name.starts_with('S'), a, b, c & EXEC != 0)),
        "MOV_B32" | "READFIRSTLANE_B32" => a,
        "CNDMASK_B32" => [b, d][usize::from(e & EXEC != 0)],
        "ADD_U32" if c == 0 => a.wrapping_add(b),
        "SUB_U32" if c == 0 => a.wrapping_sub(b),
        "MUL_LO_U32" => low(a) * low(b),
        "MUL_HI_U32" => (low(a) * low(b)) >> 32,
        "MUL_HI_I32" => (sa * sb) as u64 >> 32,
        "MIN_I32" => sa.min(sb) as u64,
        "MAX_I32" => sa.max(sb) as u64,
        "MIN_U32" => low(a).min(low(b)),
        "MAX_U32" => low(a).max(low(b)),
        "LSHLREV_B32" => b << (a % 32),
        "LSHRREV_B32" => low(b) >> (a % 32),
        "ASHRREV_I32" => (sb >> (a % 32)) as u64,
        "LSHLREV_B64" => b << (a % 64),
        "LSHRREV_B64" => b >> (a % 64),
        "ASHRREV_I64" => (b as i64 >> (a % 64)) as u64,
        "LSHL_ADD_U32" => (a << (b % 32)).wrapping_add(c),
        "LSHL_OR_B32" => a << (b % 32) | c,
        "AND_OR_B32" => a & b | c,
        "BFI_B32" => a & b | !a & c,
        "BFM_B32" => ((1 << (a % 32)) - 1) << (b % 32),
        "BFE_U32" | "BFE_I32" => field(low(a), 32, name == "BFE_I32", b % 32, c % 32),
        "BFREV_B32" => (a as u32).reverse_bits().into(),
        "BCNT_U32_B32" => u64::from(low(a).count_ones()) + low(b),
        "FFBL_B32" => first_set(a, 0..32),
        "FFBH_U32" => first_set(a, (0..32).rev()),
        "FFBH_I32" => first_unlike_sign(a),
        _ => match name.strip_prefix("CMP_").and_then(|rest| rest.split_once('_')) {
            Some((relation, ty)) => return Some((0, compare(relation, ty, a, b)?)),
            None => logic(name.strip_suffix("_B32")?, a, b)?,
        },
    };
    Some((value, false))
}
