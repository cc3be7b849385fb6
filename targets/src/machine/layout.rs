//! Checking a data layout against a target.

use gentype::record::AddressSpace;

use crate::machine::Machine;

/// The reason, if the machine's layout is malformed or contradicts what its library assumes. An empty
/// one leaves all to LLVM.
pub fn check(machine: &Machine) -> Result<(), String> {
    let parts = Vec::from_iter(machine.data_layout.split_terminator('-'));
    if let Some(part) = parts.iter().find(|part| !is_well_formed(part)) {
        return Err(format!("LLVM has no `{part}`"));
    }
    let number = |starts: &[&str]| {
        let mut rests = starts
            .iter()
            .flat_map(|start| parts.iter().filter_map(move |part| part.strip_prefix(start)));
        rests.find_map(|rest| rest.split(':').next()?.parse().ok())
    };
    let bits = (machine.family.address_bits)(machine);
    let stack = machine.family.address_space(AddressSpace::Private);
    match () {
        () if parts.is_empty() => Ok(()),
        () if parts.contains(&"E") => Err("it is big-endian".into()),
        () if number(&["p:", "p0:"]).unwrap_or(64) != bits => {
            Err(format!("its pointers must have {bits} bits"))
        }
        () if number(&["A"]).unwrap_or(0) != stack => {
            Err(format!("its stack must be in address space {stack}"))
        }
        () => Ok(()),
    }
}

/// Most parts are a few letters, and then numbers with colons between them.
fn is_well_formed(part: &str) -> bool {
    let numbers = part.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    match &part[..part.len() - numbers.len()] {
        "e" | "E" | "ve" => numbers.is_empty(),
        "m" => numbers.len() == 2 && numbers.starts_with(':'),
        "a" | "f" | "i" | "n" | "ni" | "p" | "pe" | "pu" | "pz" | "po" | "s" | "v" | "A" | "Fi"
        | "Fn" | "G" | "P" | "S" => {
            let numbers = numbers.strip_prefix(':').unwrap_or(numbers);
            numbers.split(':').all(|number| number.parse::<u32>().is_ok())
        }
        _ => false,
    }
}
