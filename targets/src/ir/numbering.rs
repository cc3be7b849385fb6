//! The last step of writing a function. Bitcode keeps every name, which would be a third of a
//! library's size, and IR has no instruction that only copies.

use std::collections::HashMap;

/// The lines of a function, with a number for each result and block, and without the casts that
/// change nothing.
pub fn renumber(text: &str) -> String {
    let (mut names, mut count, mut kept) = (HashMap::new(), 0, Vec::new());
    for line in text.lines() {
        let definition = line.strip_prefix("  %").and_then(|rest| rest.split_once(" = "));
        let label = line.strip_suffix(':');
        if let Some((name, value)) = definition.and_then(|(name, rest)| Some((name, copied(rest)?)))
        {
            names.insert(name, substitute(value, &names));
            continue;
        }
        if let Some(name) = definition.map(|(name, _)| name).or(label) {
            names.insert(name, format!("%{count}"));
            count += 1;
        }
        kept.push((line, label));
    }
    let line = |(line, label): (&str, Option<&str>)| match label {
        Some(label) => format!("{}:\n", &names[label][1..]),
        None => substitute(line, &names) + "\n",
    };
    kept.into_iter().map(line).collect()
}

/// The operand of a cast to its own type.
fn copied(instruction: &str) -> Option<&str> {
    let (operand, ty) = instruction.strip_prefix("bitcast ")?.rsplit_once(" to ")?;
    operand.strip_prefix(ty)?.strip_prefix(' ').filter(|value| !value.starts_with("addrspace"))
}

fn substitute(text: &str, names: &HashMap<&str, String>) -> String {
    let mut parts = text.split('%');
    let mut result = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (name, rest) = part
            .split_at(part.find(|c: char| !c.is_alphanumeric() && c != '.').unwrap_or(part.len()));
        match names.get(name) {
            Some(replacement) => result.extend([replacement, rest]),
            None => result.extend(["%", part]),
        }
    }
    result
}
