//! Turns what `objdump -dr` or `llvm-objdump -dr` prints for one symbol into assembly without addresses. One inserted
//! instruction then makes one line differ, and not every later jump.

use std::collections::BTreeSet;

struct Instruction {
    address: u64,
    /// The text before the target, if the instruction has one.
    text: String,
    /// The target's address, and what objdump calls it.
    target: Option<(u64, String)>,
    relocations: Vec<String>,
}

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
}

/// Reads `jne 0x2a <f+0x2a>`. A comment is dropped, because it only works out an address.
fn read_instruction(address: u64, text: &str) -> Instruction {
    let text = Vec::from_iter(text.split_whitespace().take_while(|word| !["#", "//", ";"].contains(word))).join(" ");
    let jump = text.strip_suffix('>').and_then(|text| text.rsplit_once(" <")).and_then(|(before, name)| {
        let (before, target) = before.split_at(before.rfind([' ', ','])? + 1);
        Some((before.to_owned(), Some((hex(target)?, name.to_owned()))))
    });
    let (text, target) = jump.unwrap_or((text, None));
    Instruction { address, text, target, relocations: Vec::new() }
}

pub(crate) fn as_assembly(symbol: &str, listing: &str) -> String {
    let mut instructions: Vec<Instruction> = Vec::new();
    for line in listing.lines() {
        let Some((address, text)) = line.split_once(':').and_then(|(at, text)| Some((hex(at)?, text.trim()))) else {
            continue;
        };
        let is_relocation = text.starts_with("R_") || text.contains("_RELOC_") || text.starts_with("IMAGE_REL_");
        if !is_relocation {
            instructions.push(read_instruction(address, text));
        } else if let Some(last) = instructions.last_mut().filter(|last| last.address <= address) {
            // An offset into a section moves with all that comes before it in the section.
            let name = text.split_whitespace().last().unwrap_or_default().trim_end_matches("-0x4");
            let name = if name.starts_with('.') { name.split(['+', '-']).next().unwrap_or(name) } else { name };
            last.relocations.push(name.into());
        }
    }
    let addresses = BTreeSet::from_iter(instructions.iter().map(|instruction| instruction.address));
    let jumps = instructions.iter().filter(|instruction| instruction.relocations.is_empty());
    let labels =
        BTreeSet::from_iter(jumps.filter_map(|jump| Some(jump.target.as_ref()?.0)).filter(|to| addresses.contains(to)));
    let mut assembly = format!("{symbol}:\n");
    for Instruction { address, text, target, relocations } in &instructions {
        if labels.contains(address) {
            assembly += &format!(".L{address:x}:\n");
        }
        let operand = match target {
            _ if !relocations.is_empty() => {
                format!("{}<{}>", if target.is_some() { "" } else { " " }, relocations.join(", "))
            }
            Some((address, _)) if labels.contains(address) => format!(".L{address:x}"),
            Some((_, name)) => format!("<{name}>"),
            None => String::new(),
        };
        assembly += &format!("  {text}{operand}\n");
    }
    assembly
}

#[cfg(test)]
mod tests {
    use super::as_assembly;

    #[test]
    fn addresses_become_labels_and_relocations_become_operands() {
        let listing = "x.o:     file format elf64-x86-64\n0000000000000010 <f>:\n  10:\tlea    0x0(%rip),%rdi   # 17 <f+0x7>\n\
            \t\t\t3: R_X86_64_PC32\tearlier-0x4\n\t\t\t13: R_X86_64_PC32\t.rodata+0x1c\n  17:\tcall   1c <f+0xc>\n\
            \t\t\t18: R_X86_64_PLT32\tputs-0x4\n  1c:\tjne\t0x17 <f+0x7>\n  1e:\tjmp    0 <g>\n";
        let expected = "f:\n  lea 0x0(%rip),%rdi <.rodata>\n.L17:\n  call <puts>\n  jne .L17\n  jmp <g>\n";
        assert_eq!(as_assembly("f", listing), expected);
    }
}
