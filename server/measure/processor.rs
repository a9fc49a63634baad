//! The name of this machine's processor, for the setup.

use std::collections::BTreeSet;

pub(super) fn name() -> String {
    name_in(&std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default())
}

fn name_in(info: &str) -> String {
    // Each kind of core is named once.
    let names = BTreeSet::from_iter(info.split("\n\n").filter_map(name_of_core));
    if names.is_empty() { std::env::consts::ARCH.into() } else { Vec::from_iter(names).join(" and ") }
}

fn name_of_core(core: &str) -> Option<String> {
    let field = |name: &str| {
        let mut fields = core.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    // An Arm core is identified by numbers, because its name gives at most the architecture.
    if let Some((implementer, part)) = field("CPU implementer").zip(field("CPU part")) {
        return Some(format!("Arm implementer {implementer} part {part}"));
    }
    // These are the fields for x86, RISC-V and POWER.
    ["model name", "uarch", "cpu"].into_iter().find_map(field).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::name_in;

    #[test]
    fn processors_are_told_apart_on_every_architecture() {
        let arm = |part| format!("processor\t: 0\nCPU implementer\t: 0x41\nCPU variant\t: 0x3\nCPU part\t: {part}\n\n");
        assert_eq!(name_in(&arm("0xd0c").repeat(4)), "Arm implementer 0x41 part 0xd0c");
        assert_eq!(
            name_in(&(arm("0xd0b") + &arm("0xd05"))),
            "Arm implementer 0x41 part 0xd05 and Arm implementer 0x41 part 0xd0b"
        );
        assert_eq!(name_in(&"cpu family\t: 25\nmodel name\t: AMD EPYC\n\n".repeat(2)), "AMD EPYC");
        assert_eq!(name_in("processor\t: 0\ncpu\t\t: POWER9\n"), "POWER9");
    }
}
