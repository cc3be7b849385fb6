use crate::sheet::{Sheet, both};

pub fn recipe(sheet: &mut Sheet) {
    sheet.polynomial("CBRT", "`m^(-2/3) = P(m)`, roughly.", both(1.0..2.0), [6, 6], |m| {
        (m().cbrt() / m(), m() / m().cbrt())
    });
}
