//! CUDA's SIMD intrinsics: words of two shorts or four bytes.

use gentype::{Int, Mask, gentype};

/// How the fields are read, and what becomes of their results.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    SignedSaturating,
    UnsignedSaturating,
    SignedSum,
    UnsignedSum,
}

/// Each field is computed in a whole `int`, where nothing overflows.
fn by_fields<I: Int, const N: usize>(
    count: i64,
    kind: Kind,
    words: [I; N],
    operation: impl Fn([I; N]) -> I,
) -> I {
    let size = I::BITS / count;
    let signed = matches!(kind, Kind::Signed | Kind::SignedSaturating | Kind::SignedSum);
    let (all, least) = ((1 << size) - 1, if signed { -1 << (size - 1) } else { 0 });
    let field = |index: i64| {
        let at_top = words.map(|word| word << (I::BITS - size * (index + 1)));
        let result =
            operation(at_top.map(|x| {
                if signed { x >> (I::BITS - size) } else { x.shr_unsigned(I::BITS - size) }
            }));
        match kind {
            Kind::SignedSum | Kind::UnsignedSum => result,
            Kind::Signed | Kind::Unsigned => (result & all) << (size * index),
            _ => (result.confine(least, least + all) & all) << (size * index),
        }
    };
    (1..count).fold(field(0), |sum, index| sum + field(index))
}

fn distance<I: Int>(a: I, b: I) -> I {
    a.at_least(b) - a.at_most(b)
}

/// Halves are rounded away from zero.
fn mean<I: Int>(a: I, b: I) -> I {
    (a + b + (a + b).lt(0).select(I::from(0), 1)) >> 1
}

macro_rules! packed {
    (
        $($name:ident($($x:ident),+) $kind:ident $what:literal = $value:expr;)+
        => $($relation:ident $sign:ident = $method:ident;)+
    ) => {pastey::paste! {
        packed!(@sized
            $($name ($($x),+) $kind $what ($value))+
            $([<vcmp $relation>] (a, b) $sign "all ones where the comparison holds" (a.$method(b).select(I::from(-1), 0)))+
            $([<vset $relation>] (a, b) $sign "1 where the comparison holds" (a.$method(b).select(I::from(1), 0)))+
        );
    }};
    (@sized $($name:ident ($($x:ident),+) $kind:ident $what:literal $value:tt)+) => {
        packed!(@each $($name 2 ($($x),+) $kind $what $value $name 4 ($($x),+) $kind $what $value)+);
    };
    (@each $($name:ident $count:literal ($($x:ident),+) $kind:ident $what:literal ($value:expr))+) => {pastey::paste! {
        gentype! {$(
            #[doc = "For " $count " fields: " $what "."]
            fn [<$name $count>]($($x: gentype),+) -> gentype for int { widths: [1] }
        )+}

        $(fn [<$name $count>]<I: Int>($($x: I),+) -> I {
            by_fields($count, Kind::$kind, [$($x),+], |[$($x),+]| $value)
        })+
    }};
}

packed! {
    vabs(a) Signed "the magnitude" = distance(a, 0.into());
    vabsss(a) SignedSaturating "the magnitude, kept in range" = distance(a, 0.into());
    vneg(a) Signed "the negation" = -a;
    vnegss(a) SignedSaturating "the negation, kept in range" = -a;
    vadd(a, b) Signed "the sum" = a + b;
    vaddss(a, b) SignedSaturating "the signed sum, kept in range" = a + b;
    vaddus(a, b) UnsignedSaturating "the unsigned sum, kept in range" = a + b;
    vsub(a, b) Signed "the difference" = a - b;
    vsubss(a, b) SignedSaturating "the signed difference, kept in range" = a - b;
    vsubus(a, b) UnsignedSaturating "the unsigned difference, kept in range" = a - b;
    vabsdiffs(a, b) Signed "the distance of signed numbers" = distance(a, b);
    vabsdiffu(a, b) Unsigned "the distance of unsigned numbers" = distance(a, b);
    vsads(a, b) SignedSum "the sum of the distances of signed numbers" = distance(a, b);
    vsadu(a, b) UnsignedSum "the sum of the distances of unsigned numbers" = distance(a, b);
    vavgs(a, b) Signed "the signed mean, rounded away from zero" = mean(a, b);
    vavgu(a, b) Unsigned "the unsigned mean, rounded up" = mean(a, b);
    vhaddu(a, b) Unsigned "the unsigned mean, rounded down" = (a + b) >> 1;
    vmaxs(a, b) Signed "the greater signed number" = a.at_least(b);
    vmaxu(a, b) Unsigned "the greater unsigned number" = a.at_least(b);
    vmins(a, b) Signed "the lesser signed number" = a.at_most(b);
    vminu(a, b) Unsigned "the lesser unsigned number" = a.at_most(b);
    =>
    eq Signed = eq;
    ne Signed = ne;
    ges Signed = ge;
    geu Unsigned = ge;
    gts Signed = gt;
    gtu Unsigned = gt;
    les Signed = le;
    leu Unsigned = le;
    lts Signed = lt;
    ltu Unsigned = lt;
}
