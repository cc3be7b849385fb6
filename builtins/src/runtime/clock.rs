//! The clocks of `cl_khr_kernel_clock`.

use std::format;

use gentype::record::routine::{Size, Word, obtain};
use gentype::record::{AsOperand, Clock, Effect, Formal, Type};
use gentype::{Scalar, Value};

use super::Library;

pub fn declare(library: &mut Library) {
    for (scope, clock) in [
        ("device", Clock::Device),
        ("work_group", Clock::WorkGroup),
        ("sub_group", Clock::SubGroup),
    ] {
        let read = move || obtain::<Size>(Effect::Clock(clock));
        library.function(format!("clock_read_{scope}"), &[], move |_| read());
        let halves = Formal::Value(Type::new(Scalar::UInt, 2));
        library.add(halves, format!("clock_read_hilo_{scope}"), &[], move |_| {
            let ticks = read();
            [ticks, ticks >> 32].map(|word| word.convert::<Word>().operand()).into()
        });
    }
}
