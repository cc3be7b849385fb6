use crate::source::{Source, both};

pub fn recipe(source: &mut Source) {
    source.polynomial("CBRT", "`(1 - e)^(-2/3) = 1 + e P(e)`.", both(-0.11..0.11), [6, 13], |e| {
        let power = (1_u32 - e()).cbrt() / (1_u32 - e());
        ((power.clone() - 1) / e(), e() / power)
    });
}
