//! Loads and stores, plain and of halves.

use gentype::{Direction, Number, Of, Value, f16, gentype};

/// Every width but that of a scalar.
const VECTORS: [u32; 5] = [2, 3, 4, 8, 16];

macro_rules! transfers {
    ($(($($mode:ident)?) $direction:ident $how:literal,)+) => {pastey::paste! {
        gentype! {
            /// The `n` elements from `p + offset * n` on.
            fn vload(data: gentype) -> gentype for numbers {
                access: Load, numbered: true, widths: VECTORS,
            }

            /// Writes the `n` lanes of `data` from `p + offset * n` on.
            fn vstore(data: gentype) -> gentype for numbers {
                access: Store, numbered: true, widths: VECTORS,
            }

            /// The `n` halves from `p + offset * n` on, as floats.
            fn vload_half(data: gentype) -> floatn for half { access: Load, numbered: true }

            /// `vload_half` from an address that is aligned as the vector; 3 lanes are 4 apart.
            fn vloada_half(data: gentype) -> floatn for half {
                access: AlignedLoad, numbered: true, widths: VECTORS,
            }

            $(
                #[doc = "Writes `data` as `n` halves from `p + offset * n` on, rounded " $how "."]
                fn [<vstore_half $($mode)?>](data: gentype) -> halfn for float, double {
                    access: Store, numbered: true,
                }

                #[doc = "`vstore_half" $($mode)? "` to an address that is aligned as the vector."]
                fn [<vstorea_half $($mode)?>](data: gentype) -> halfn for float, double {
                    access: AlignedStore, numbered: true, widths: VECTORS,
                }
            )+
        }

        $(
            fn [<vstore_half $($mode)?>]<S: Number>(data: S) -> Of<S, f16> {
                data.to_float(Direction::$direction)
            }

            use [<vstore_half $($mode)?>] as [<vstorea_half $($mode)?>];
        )+
    }};
}

transfers! {
    () Nearest "to nearest",
    (_rte) Nearest "to nearest",
    (_rtz) TowardZero "toward zero",
    (_rtp) Up "up",
    (_rtn) Down "down",
}

use {vload as vload_half, vload as vloada_half, vload as vstore};

fn vload<V: Value>(data: V) -> V {
    data
}
