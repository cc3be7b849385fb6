//! The same bits from the Rust crate, and from the C library through `bindgen`.

use oxclc_builtins::{f16, geometric};

#[allow(dead_code)]
mod c {
    include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
}

fn main() {
    let (half, mut vector, mut exponent) = (f16::from_f32(0.75), [3.0, 4.0, 12.0], 0);
    let unit = geometric::normalize(vector);
    // SAFETY: each pointer is to as much as the header asks for.
    unsafe {
        assert_eq!(1.0 / (1.0 + c::oxclc_exp_f32(-0.3)), host::logistic(0.3));
        assert_eq!(c::oxclc_sin_f16(half.to_bits()), host::sine(half).to_bits());
        assert_eq!((c::oxclc_frexp_f64(48.0, &mut exponent), exponent), (0.75, 6));
        let in_place = vector.as_mut_ptr();
        c::oxclc_normalize3_f64(in_place, in_place);
    }
    assert_eq!(vector, unit);
    println!("Rust and C agree");
}
