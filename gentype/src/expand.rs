//! The `gentype!` macro.

use crate::{Element, Instance, Scalar, Variant};

/// A builtin for the element type `T`. Only [`gentype!`](crate::gentype) implements it.
#[diagnostic::on_unimplemented(message = "this builtin has no overload for `{T}`")]
pub trait Expansion<T: Element> {
    /// The element types of the inputs.
    const INPUTS: &[Scalar];
    /// Those of the results.
    const RESULTS: &[Scalar];

    /// Converts the inputs to the body's types, runs it, and converts its results back.
    fn run<B: Instance>(inputs: &[B::Argument<'_>]) -> (B::Raw, Option<B::Raw>);

    /// Both instances.
    const VARIANT: Variant = Variant {
        element: T::TYPE,
        inputs: Self::INPUTS,
        results: Self::RESULTS,
        #[cfg(feature = "evaluate")]
        native: |inputs| Self::run::<crate::Native>(inputs),
        #[cfg(feature = "record")]
        record: |inputs| crate::record::operands(Self::run::<crate::record::Recorded>(inputs)),
    };

    /// The same for [`Tier::Spec`](crate::Tier::Spec).
    const SPEC: Variant = Variant {
        #[cfg(feature = "evaluate")]
        native: |inputs| Self::run::<crate::native::NativeSpec>(inputs),
        #[cfg(feature = "record")]
        record: |inputs| crate::record::at(crate::Tier::Spec, || (Self::VARIANT.record)(inputs)),
        ..Self::VARIANT
    };
}

/// All builtins share it, since a message for each would take much room.
#[cold]
#[doc(hidden)]
pub fn wrong_number_of_inputs() -> ! {
    panic!("a builtin was given the wrong number of inputs")
}

/// A scalar or an array, as the Rust functions take and give them.
pub trait Elements {
    /// The bit pattern of each lane.
    fn to_lanes(self) -> impl AsRef<[u64]>;
    /// Asks for the bit pattern of each lane.
    fn from_lanes(lane: impl Fn(usize) -> u64) -> Self;
}

impl<T: Element> Elements for T {
    #[inline]
    fn to_lanes(self) -> impl AsRef<[u64]> {
        [self.to_raw()]
    }

    #[inline]
    fn from_lanes(lane: impl Fn(usize) -> u64) -> Self {
        T::from_raw(lane(0))
    }
}

impl<T: Element, const N: usize> Elements for [T; N] {
    #[inline]
    fn to_lanes(self) -> impl AsRef<[u64]> {
        self.map(T::to_raw)
    }

    #[inline]
    fn from_lanes(lane: impl Fn(usize) -> u64) -> Self {
        core::array::from_fn(|position| T::from_raw(lane(position)))
    }
}

/// Declares the builtins of a file, whose bodies are the generic functions of the same names.
///
/// ```
/// use oxclc_gentype::{Float, gentype};
///
/// gentype! {
///     /// Twice `x`.
///     fn twice(x: gentype) -> gentype for half as float, float, double {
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
/// It defines `BUILTINS`, a [`Builtin`](crate::Builtin) for each, whose fields the braces may
/// set, `SPEC` for their forms in the spec tier, and a module `native` of plain Rust functions. Those take arrays if the body sees a whole
/// vector. Arguments are converted to the types that the body takes, and its results back.
///
/// | in the signature | means |
/// |---|---|
/// | `gentype` | the element type, at the overload's width |
/// | `igentype`, `ugentype` | the signed or unsigned integer of the element's size |
/// | `wide` | the integer of twice its size |
/// | `intn`, `floatn` and so on | that type, whatever the element type |
/// | `sgentype`, `int`, `uint` | a scalar, whatever the width |
/// | `truth` | a mask, which OpenCL C sees as 1 in a scalar and as -1 in a vector |
/// | `k: intn \| scalar` | also overloads that take one scalar for all lanes |
/// | `p: [gentype]` | the body sees all lanes, as a [`Vector`](crate::Vector) |
/// | `x: [gentypem]` | the same, with a width of its own |
/// | `; exp: *intn` | a pointer, in every address space; the body returns a pair |
/// | `for half as float` | the body runs for float |
/// | `for integers`, `for numbers` | the eight integer types; those and the three formats |
#[macro_export]
macro_rules! gentype {
    ($(
        $(#[doc = $doc:literal])+
        fn $name:ident $parameters:tt -> $result:ident
        for $($element:ident $(as $computed:ident)?),+ { $($field:ident: $value:expr),* $(,)? }
    )+) => {
        /// The declarations of this family.
        #[allow(dead_code)]
        pub const BUILTINS: &[$crate::Builtin] = &[$(native::overloads::$name::BUILTIN),+];
        /// Those of the spec tier, for the builtins that are `tiered`.
        #[allow(dead_code)]
        pub const SPEC: &[Option<&$crate::Builtin>] = &[$(
            if native::overloads::$name::BUILTIN.tiered { Some(native::overloads::$name::SPEC) } else { None }
        ),+];

        /// This family as plain Rust functions.
        pub mod native {
            #[allow(non_camel_case_types)]
            pub(super) mod overloads {
                $(pub struct $name;)+
            }
            $($crate::gentype!(@native [$($doc)+] $name $parameters $result);)+
        }

        $(
            impl native::overloads::$name {
                const SPEC: &$crate::Builtin = &$crate::Builtin {
                    bound: $crate::Bound::OpenCl,
                    variants: $crate::gentype!(@variants SPEC $name $($element)+),
                    ..Self::BUILTIN
                };
                const BUILTIN: $crate::Builtin = $crate::Builtin {
                    $($field: $crate::gentype!(@field $field $value),)*
                    ..$crate::Builtin {
                        name: stringify!($name),
                        summary: concat!($($doc),+).trim_ascii(),
                        inputs: $crate::gentype!(@inputs $parameters),
                        output: $crate::gentype!(@output $parameters),
                        result: $crate::gentype!(@shape $result),
                        variants: $crate::gentype!(@variants VARIANT $name $($element)+),
                        ..$crate::Builtin::DEFAULT
                    }
                };
            }
            $crate::gentype!(@expansions ($name $parameters $result) $([$element $($computed)?])+);
        )+
    };

    (@field bound $value:expr) => {{ use $crate::Bound::*; $value }};
    (@field access $value:expr) => {{ use $crate::Access::*; $value }};
    (@field name $value:expr) => { $value };
    (@field tiered $value:expr) => { $value };
    (@field numbered $value:expr) => { $value };
    (@field $list:ident $value:expr) => { &$value };

    (@first $first:expr, $($rest:expr,)*) => { $first };

    (@type char) => { i8 };
    (@type uchar) => { u8 };
    (@type short) => { i16 };
    (@type ushort) => { u16 };
    (@type int $(of $T:ty)?) => { i32 };
    (@type uint $(of $T:ty)?) => { u32 };
    (@type long) => { i64 };
    (@type ulong) => { u64 };
    (@type half) => { $crate::f16 };
    (@type bfloat16) => { $crate::bf16 };
    (@type float) => { f32 };
    (@type double) => { f64 };
    (@type charn of $T:ty) => { i8 };
    (@type ucharn of $T:ty) => { u8 };
    (@type shortn of $T:ty) => { i16 };
    (@type ushortn of $T:ty) => { u16 };
    (@type intn of $T:ty) => { i32 };
    (@type uintn of $T:ty) => { u32 };
    (@type longn of $T:ty) => { i64 };
    (@type ulongn of $T:ty) => { u64 };
    (@type halfn of $T:ty) => { $crate::f16 };
    (@type floatn of $T:ty) => { f32 };
    (@type doublen of $T:ty) => { f64 };
    (@type truth of $T:ty) => { bool };
    (@type gentype of $T:ty) => { $T };
    (@type sgentype of $T:ty) => { $T };
    (@type gentypem of $T:ty) => { $T };
    (@type igentype of $T:ty) => { <$T as $crate::Element>::Signed };
    (@type ugentype of $T:ty) => { <$T as $crate::Element>::Unsigned };
    (@type wide of $T:ty) => { <$T as $crate::Element>::Wide };
    (@type [$kind:ident] of $T:ty) => { $crate::gentype!(@type $kind of $T) };

    (@array sgentype of $T:ty, $N:ident) => { $T };
    (@array int of $T:ty, $N:ident) => { i32 };
    (@array uint of $T:ty, $N:ident) => { u32 };
    (@array $kind:tt of $T:ty, $N:ident) => { [$crate::gentype!(@type $kind of $T); $N] };

    (@shape sgentype) => { $crate::Shape::Scalar };
    (@shape int) => { $crate::Shape::Scalar };
    (@shape uint) => { $crate::Shape::Scalar };
    (@shape [gentypem]) => { $crate::Shape::Table };
    (@shape [$kind:ident]) => { $crate::Shape::Whole };
    (@shape $kind:ident scalar) => { $crate::Shape::LanesOrScalar };
    (@shape $kind:ident) => { $crate::Shape::Lanes };

    (@inputs ($($name:ident: $kind:tt $(| $scalar:ident)?),+ $(; $($output:tt)+)?)) => {
        &[$($crate::Parameter {
            name: stringify!($name),
            shape: $crate::gentype!(@shape $kind $($scalar)?),
        }),+]
    };
    (@output ($($_name:ident: $($_kind:tt)|+),+ $(; $name:ident: *$kind:ident)?)) => {
        $crate::gentype!(@first $(Some(stringify!($name)),)? None,)
    };

    (@variants $tier:ident $name:ident integers) => {
        $crate::gentype!(@variants $tier $name char uchar short ushort int uint long ulong)
    };
    (@variants $tier:ident $name:ident numbers) => {
        $crate::gentype!(@variants $tier $name char uchar short ushort int uint long ulong half float double)
    };
    (@variants $tier:ident $name:ident $($element:ident)+) => {
        &[$(<native::overloads::$name as $crate::Expansion<$crate::gentype!(@type $element)>>::$tier),+]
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
            use $crate::{Element, Lanes, Processor};
            Processor::find::<T, _>(#[inline(always)] move |processor| {
                let results = processor.run::<T, overloads::$name>(&[$(Lanes::new(&[$input.to_raw()], 0)),+]);
                (Element::from_raw(results.0) $(, Element::from_raw(results.1.expect(stringify!($output))))?)
            })
        }
    };
    (@native [$($doc:literal)+] $name:ident ($($input:ident: $kind:tt),+) $result:ident) => {
        $(#[doc = $doc])+
        #[inline]
        pub fn $name<T: $crate::Element, const N: usize>(
            $($input: $crate::gentype!(@array $kind of T, N)),+
        ) -> $crate::gentype!(@array $result of T, N)
        where
            overloads::$name: $crate::Expansion<T>,
        {
            use $crate::{Elements, Lanes, Processor};
            const { assert!(overloads::$name::BUILTIN.has_width(N), "no overload has this width") };
            $(let $input = $input.to_lanes();)+
            Elements::from_lanes(|position| {
                let inputs = [$(Lanes::new($input.as_ref(), position)),+];
                Processor::find::<T, _>(|processor| processor.run::<T, overloads::$name>(&inputs).0)
            })
        }
    };

    (@expansions $signature:tt [integers]) => {
        $crate::gentype!(@expansions $signature [char] [uchar] [short] [ushort] [int] [uint] [long] [ulong]);
    };
    (@expansions $signature:tt [numbers]) => {
        $crate::gentype!(@expansions $signature [integers]);
        $crate::gentype!(@expansions $signature [half] [float] [double]);
    };
    (@expansions $signature:tt $([$element:ident $($computed:ident)?])+) => {
        $($crate::gentype!(@expansion $signature $element [$($computed)? $element]);)+
    };
    (@expansion
        (
            $name:ident
            ($($input:ident: $kind:tt $(| $scalar:ident)?),+ $(; $output:ident: *$pointee:ident)?)
            $result:ident
        )
        $element:ident [$computed:ident $($_element:ident)?]
    ) => {
        const _: () = {
            use $crate::{Element, Instance, Scalar, Val, Value};
            type T = $crate::gentype!(@type $element);

            impl $crate::Expansion<T> for native::overloads::$name {
                const INPUTS: &[Scalar] = &[$(<$crate::gentype!(@type $kind of T) as Element>::TYPE),+];
                const RESULTS: &[Scalar] = &[
                    <$crate::gentype!(@type $result of T) as Element>::TYPE,
                    $(<$crate::gentype!(@type $pointee of T) as Element>::TYPE)?
                ];

                #[inline(always)]
                #[allow(unused_parens)]
                fn run<B: Instance>(inputs: &[B::Argument<'_>]) -> (B::Raw, Option<B::Raw>) {
                    let &[$($input),+] = inputs else { $crate::wrong_number_of_inputs() };
                    let (result $(, $output)?) = $name::<Val<B, $crate::gentype!(@type $computed)>>(
                        $($crate::gentype!(@argument $input: $kind of T in B)),+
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
    };
    (@argument $input:ident: [$kind:ident] of $T:ident in $B:ident) => {
        $crate::Whole::<$B, $crate::gentype!(@type $kind of $T)>::new($input)
    };
    (@argument $input:ident: $kind:ident of $T:ident in $B:ident) => {
        $crate::Val::<$B, $crate::gentype!(@type $kind of $T)>::from_raw($B::own($input)).convert()
    };
}
