//! Dot products of four bytes that are packed into a word.

use gentype::{Int, Of, gentype};

macro_rules! packed {
    ($($signs:ident: $A:ty, $B:ty => $result:ident;)+) => {pastey::paste! {
        gentype! {$(
            /// `dot` of the bytes of `a` and `b`, each signed or unsigned as the name says.
            fn [<dot_4x8packed_ $signs _ $result>](a: gentype, b: gentype) -> $result for uint {
                widths: [1],
            }

            /// `dot_acc_sat` of the bytes of `a` and `b`, each signed or unsigned as the name says.
            fn [<dot_acc_sat_4x8packed_ $signs _ $result>](a: gentype, b: gentype, acc: $result)
            -> $result for uint {
                widths: [1],
            }
        )+}

        $(
            fn [<dot_4x8packed_ $signs _ $result>]<I: Int>(a: I, b: I) -> Of<I, gentype!(@type $result)> {
                dot::<Of<I, $A>, Of<I, $B>, _>(a.convert(), b.convert())
            }

            fn [<dot_acc_sat_4x8packed_ $signs _ $result>]<I: Int>(
                a: I,
                b: I,
                acc: Of<I, gentype!(@type $result)>,
            ) -> Of<I, gentype!(@type $result)> {
                [<dot_4x8packed_ $signs _ $result>](a, b).add_saturating(acc)
            }
        )+
    }};
}

packed! {
    uu: u32, u32 => uint;
    ss: i32, i32 => int;
    us: u32, i32 => int;
    su: i32, u32 => int;
}

/// The bytes of each word have the sign of its type.
fn dot<A: Int, B: Int<Instance = A::Instance>, R: Int<Instance = A::Instance>>(a: A, b: B) -> R {
    let product =
        |above: i64| ((a << above) >> 24).convert::<R>() * ((b << above) >> 24).convert::<R>();
    product(24) + product(16) + product(8) + product(0)
}
