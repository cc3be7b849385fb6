//! The `gentype!` macro.

use crate::{Element, Instance, Native, Variant};

/// A builtin for the element type `T`. Only [`gentype!`](crate::gentype) implements it.
#[diagnostic::on_unimplemented(message = "this builtin has no overload for `{T}`")]
pub trait Expansion<T: Element> {
    /// Converts the inputs to the body's types, runs it, and converts its results back.
    fn run<B: Instance>(inputs: &[B::Raw]) -> (B::Raw, Option<B::Raw>);

    /// Both instances.
    const VARIANT: Variant = Variant {
        element: T::TYPE,
        native: Self::run::<Native>,
        #[cfg(feature = "record")]
        record: Self::run::<crate::record::Recorded>,
    };
}

/// Declares the builtins of a file, whose bodies are the generic functions of the same names.
///
/// ```
/// use oxclc_gentype::{Float, gentype};
///
/// gentype! {
///     /// Twice `x`.
///     fn twice(x: gentype) -> gentype for half as float, float, double {
///         bound: Exact,
///         opencl: [0.5, 0.5, 0.5],
///         ordinary: [-10.0..10.0],
///     }
/// }
///
/// fn twice<F: Float>(x: F) -> F {
///     x + x
/// }
///
/// fn main() {
///     assert_eq!(native::twice(1.5_f32), 3.0);
///     assert_eq!(BUILTINS[0].variants.len(), 3);
/// }
/// ```
///
/// It defines `BUILTINS`, a [`Builtin`](crate::Builtin) for each (which explains the fields;
/// `thresholds` may be left out), and a module `native` of plain Rust functions.
///
/// | in the signature | means |
/// |---|---|
/// | `x: gentype` | the element type, at every width |
/// | `k: intn` | `int` at the same width; the body sees `F::Int` |
/// | `code: ugentype` | the unsigned integer of the element's size; the body sees `F::Int` |
/// | `k: intn \| scalar` | also overloads that take one scalar for all lanes |
/// | `; exp: *intn` | a pointer, in every address space; the body returns a pair |
/// | `half as float` | widen the inputs, run the body for float, narrow the results |
#[macro_export]
macro_rules! gentype {
    ($(
        $(#[doc = $doc:literal])+
        fn $name:ident $parameters:tt -> $result:ident
        for $($element:ident $(as $computed:ident)?),+ {
            bound: $bound:ident,
            opencl: $opencl:expr,
            ordinary: $ordinary:expr,
            $(thresholds: $thresholds:expr,)?
        }
    )+) => {
        /// The declarations of this family.
        pub const BUILTINS: &[$crate::Builtin] = &[$($crate::Builtin {
            name: stringify!($name),
            summary: concat!($($doc),+).trim_ascii(),
            inputs: $crate::gentype!(@inputs $parameters),
            output: $crate::gentype!(@output $parameters),
            result: $crate::gentype!(@kind $result),
            variants: &[$(
                <native::overloads::$name as $crate::Expansion<$crate::gentype!(@type $element)>>::VARIANT
            ),+],
            bound: $crate::Bound::$bound,
            opencl: &$opencl,
            ordinary: &$ordinary,
            thresholds: $crate::gentype!(@first $(&$thresholds,)? &[],),
        }),+];

        /// This family as plain Rust functions.
        pub mod native {
            #[allow(non_camel_case_types)]
            pub(super) mod overloads {
                $(pub struct $name;)+
            }
            $($crate::gentype!(@native [$($doc)+] $name $parameters $result);)+
        }

        $($(
            $crate::gentype!(@expansion $name $parameters $result $element [$($computed)? $element]);
        )+)+
    };

    (@first $first:expr, $($rest:expr,)*) => { $first };

    (@type half) => { $crate::f16 };
    (@type float) => { f32 };
    (@type double) => { f64 };
    (@type gentype of $T:ty) => { $T };
    (@type intn of $T:ty) => { i32 };
    (@type ugentype of $T:ty) => { <$T as $crate::Element>::Unsigned };

    (@kind gentype) => { $crate::Kind::Gentype };
    (@kind intn) => { $crate::Kind::Int };
    (@kind ugentype) => { $crate::Kind::Unsigned };

    (@parameter $name:ident $kind:ident $($scalar:ident)?) => {
        $crate::Parameter {
            name: stringify!($name),
            kind: $crate::gentype!(@kind $kind),
            also_scalar: !stringify!($($scalar)?).is_empty(),
        }
    };
    (@inputs ($($name:ident: $kind:ident $(| $scalar:ident)?),+ $(; $($output:tt)+)?)) => {
        &[$($crate::gentype!(@parameter $name $kind $($scalar)?)),+]
    };
    (@output ($($_name:ident: $($_kind:ident)|+),+ $(; $name:ident: *$kind:ident)?)) => {
        $crate::gentype!(@first $(Some($crate::gentype!(@parameter $name $kind)),)? None,)
    };

    (@native [$($doc:literal)+] $name:ident
        ($($input:ident: $kind:ident $(| $scalar:ident)?),+ $(; $output:ident: *$pointee:ident)?)
        $result:ident
    ) => {
        $(#[doc = $doc])+
        #[inline]
        #[allow(unused_parens)]
        pub fn $name<T: $crate::Element>(
            $($input: $crate::gentype!(@type $kind of T)),+
        ) -> ($crate::gentype!(@type $result of T) $(, $crate::gentype!(@type $pointee of T))?)
        where
            overloads::$name: $crate::Expansion<T>,
        {
            use $crate::{Element, Expansion, Native};
            let results = overloads::$name::run::<Native>(&[$($input.to_raw()),+]);
            (Element::from_raw(results.0) $(, Element::from_raw(results.1.expect(stringify!($output))))?)
        }
    };

    (@expansion $name:ident
        ($($input:ident: $kind:ident $(| $scalar:ident)?),+ $(; $output:ident: *$pointee:ident)?)
        $result:ident $element:ident [$computed:ident $($_element:ident)?]
    ) => {
        impl $crate::Expansion<$crate::gentype!(@type $element)> for native::overloads::$name {
            #[inline]
            #[allow(unused_parens)]
            fn run<B: $crate::Instance>(inputs: &[B::Raw]) -> (B::Raw, Option<B::Raw>) {
                use $crate::{Val, Value};
                type T = $crate::gentype!(@type $element);
                let &[$($input),+] = inputs else {
                    panic!(concat!("wrong number of inputs for ", stringify!($name)))
                };
                let (result $(, $output)?) = $name::<Val<B, $crate::gentype!(@type $computed)>>(
                    $(Val::<B, $crate::gentype!(@type $kind of T)>::from_raw($input).convert()),+
                );
                (
                    result.convert::<Val<B, $crate::gentype!(@type $result of T)>>().raw(),
                    $crate::gentype!(@first $(
                        Some($output.convert::<Val<B, $crate::gentype!(@type $pointee of T)>>().raw()),
                    )? None,),
                )
            }
        }
    };
}
