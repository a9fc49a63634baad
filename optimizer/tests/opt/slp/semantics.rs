//! What each operation gives for one lane, by LLVM's language reference.

/// The reason why the program's behaviour is undefined.
pub type Undefined = String;

/// Bits, or `None` for poison.
pub type Lane = Option<u64>;

#[derive(Clone, Copy)]
pub struct Type {
    pub bits: u32,
    is_float: bool,
}

impl Type {
    pub fn named(name: &str) -> Option<Self> {
        let (bits, is_float) = match name {
            "ptr" => (64, false),
            "half" => (16, false),
            "float" => (32, true),
            "double" => (64, true),
            _ => (name.strip_prefix('i')?.parse().ok()?, false),
        };
        Some(Self { bits, is_float })
    }

    pub fn parse(self, literal: &str) -> u64 {
        let hex = |digits| u64::from_str_radix(digits, 16).unwrap();
        match (literal.strip_prefix("0xH"), literal.strip_prefix("0x")) {
            (Some(digits), _) => hex(digits),
            (_, Some(digits)) => self.encode(f64::from_bits(hex(digits))),
            _ if self.is_float => self.encode(literal.parse().unwrap()),
            _ => self.wrap(literal.parse().unwrap()),
        }
    }

    fn wrap(self, number: i128) -> u64 {
        number as u64 & (u64::MAX >> (64 - self.bits))
    }

    fn signed(self, bits: u64) -> i128 {
        ((bits as i64) << (64 - self.bits) >> (64 - self.bits)).into()
    }

    fn decode(self, bits: u64) -> f64 {
        if self.bits == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    fn encode(self, float: f64) -> u64 {
        if self.bits == 32 { (float as f32).to_bits().into() } else { float.to_bits() }
    }

    fn computed(self, float: f64) -> u64 {
        if float.is_nan() { self.encode(f64::NAN) | 0x55 } else { self.encode(float) }
    }
}

pub fn lane_operation(
    name: &str,
    modifiers: &[&str],
    result: Type,
    operands: &[(Type, Lane)],
) -> Result<Lane, Undefined> {
    let ty = operands[0].0;
    match (name, operands) {
        ("freeze", _) => return Ok(operands[0].1.or(Some(0))),
        ("select", [(_, condition), (_, a), (_, b)]) => {
            return Ok(condition.and_then(|condition| if condition == 1 { *a } else { *b }));
        }
        ("udiv" | "sdiv" | "urem" | "srem", [_, (_, None | Some(0))]) => {
            return Err("division by zero or poison".into());
        }
        _ => {}
    }
    let Some(inputs) = operands.iter().map(|operand| operand.1).collect::<Option<Vec<u64>>>() else { return Ok(None) };
    Ok(match name {
        "getelementptr" => {
            Some(result.wrap(i128::from(inputs[0]) + operands[1].0.signed(inputs[1]) * i128::from(inputs[2])))
        }
        _ if ty.is_float => float_operation(name, modifiers, ty, result, &inputs),
        _ => integer_operation(name, modifiers, ty, result, &inputs),
    })
}

fn float_operation(name: &str, modifiers: &[&str], ty: Type, result: Type, inputs: &[u64]) -> Lane {
    let a = ty.decode(inputs[0]);
    let b = ty.decode(inputs[inputs.len() - 1]);
    let sign = 1 << (ty.bits - 1);
    let float = match (name, modifiers.last().copied()) {
        ("fneg", _) => return Some(inputs[0] ^ sign),
        ("fabs", _) => return Some(inputs[0] & !sign),
        ("fcmp", Some(predicate)) => {
            return Some(a.partial_cmp(&b).map_or(predicate.starts_with('u'), |order| holds(predicate, order)).into());
        }
        ("fadd", _) => a + b,
        ("fsub", _) => a - b,
        ("fmul", _) => a * b,
        ("fdiv", _) => a / b,
        ("maximum", _) if a.is_nan() || b.is_nan() => f64::NAN,
        ("maximum", _) => std::cmp::max_by(a, b, f64::total_cmp),
        ("sqrt", _) => a.sqrt(),
        ("floor", _) => a.floor(),
        ("fpext" | "fptrunc", _) => a,
        _ => panic!("the interpreter has no `{name}`"),
    };
    let all = [a, b, result.decode(result.encode(float))];
    let breaks = |flag, test: fn(f64) -> bool| modifiers.contains(&flag) && all.into_iter().any(test);
    if breaks("nnan", f64::is_nan) || breaks("ninf", f64::is_infinite) { None } else { Some(result.computed(float)) }
}

fn holds(predicate: &str, order: std::cmp::Ordering) -> bool {
    match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }
}

fn integer_operation(name: &str, modifiers: &[&str], ty: Type, result: Type, inputs: &[u64]) -> Lane {
    let first = inputs[0];
    let second = inputs.get(1).copied().unwrap_or(0);
    let [a, b] = [first, second].map(i128::from);
    let [sa, sb] = [first, second].map(|bits| ty.signed(bits));
    let bits = i128::from(ty.bits);
    let has = |flag| modifiers.contains(&flag);
    // Takes the results for unsigned and for signed operands. Gives poison if a result breaks a wrap flag.
    let checked = |unsigned: i128, signed: i128| {
        let wrapped = result.wrap(unsigned);
        let overflows = has("nuw") && i128::from(wrapped) != unsigned || has("nsw") && result.signed(wrapped) != signed;
        if overflows { None } else { Some(unsigned) }
    };
    let exact = |quotient: i128, rest: i128| if has("exact") && rest != 0 { None } else { Some(quotient) };
    let number = match name {
        "shl" | "lshr" | "ashr" if b >= bits => return None,
        "zext" | "uitofp" if has("nneg") && sa < 0 => return None,
        "or" if has("disjoint") && a & b != 0 => return None,
        "abs" if b == 1 && sa == -1 << (bits - 1) => return None,
        "ctlz" | "cttz" if b == 1 && a == 0 => return None,
        "sitofp" | "uitofp" => {
            let number = if name == "sitofp" { sa } else { a };
            return Some(if result.bits == 32 { (number as f32).to_bits().into() } else { (number as f64).to_bits() });
        }
        "icmp" => {
            let predicate = modifiers[modifiers.len() - 1];
            return Some(holds(predicate, if predicate.starts_with('s') { sa.cmp(&sb) } else { a.cmp(&b) }).into());
        }
        "add" => checked(a + b, sa + sb)?,
        "sub" => checked(a - b, sa - sb)?,
        "mul" => checked(a.wrapping_mul(b), sa * sb)?,
        "shl" => checked(a << b, sa << b)?,
        "trunc" => checked(a, sa)?,
        "udiv" => exact(a / b, a % b)?,
        "sdiv" => exact(sa / sb, sa % sb)?,
        "lshr" => exact(a >> b, a % (1 << b))?,
        "ashr" => exact(sa >> b, a % (1 << b))?,
        "urem" => a % b,
        "srem" => sa % sb,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "zext" => a,
        "sext" => sa,
        "smax" => sa.max(sb),
        "umin" => a.min(b),
        "uadd.sat" => (a + b).min((1 << bits) - 1),
        "abs" => sa.abs(),
        "ctpop" => a.count_ones().into(),
        "ctlz" => i128::from(a.leading_zeros()) - (128 - bits),
        "cttz" => i128::from(a.trailing_zeros()).min(bits),
        "fshl" => a << (i128::from(inputs[2]) % bits) | b >> (bits - i128::from(inputs[2]) % bits),
        _ => panic!("the interpreter has no `{name}`"),
    };
    Some(result.wrap(number))
}
