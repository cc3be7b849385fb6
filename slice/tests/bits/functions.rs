//! Slices, arrays and scalar calls have the bits of the native instance.
//!
//! Each function takes time to compile, so these are some that use every operation and signature
//! between them. The feature `test-all` adds the rest.

use builtins::{exact, extra, math};
use gentype::{Builtin, Element, Lanes, Scalar, Tier, f16};
use oxclc_slice as slice;

const ROWS: usize = 4000;
const UNTOUCHED: u8 = 0x5a;

/// The arguments and then the results, of which a call sees some `rows`.
struct Columns {
    words: Vec<Vec<u64>>,
    rows: std::ops::Range<usize>,
}

impl Columns {
    /// The first columns, each as a slice of the type that is asked for.
    fn each(&mut self) -> impl Iterator<Item = Column<'_>> {
        self.words.iter_mut().map(|words| Column(words, self.rows.clone()))
    }
}

struct Column<'a>(&'a mut [u64], std::ops::Range<usize>);

impl<'a> Column<'a> {
    fn of<T: Element>(self) -> &'a mut [T] {
        // SAFETY: any bits are a number.
        unsafe { &mut self.0.align_to_mut().1[self.1] }
    }
}

/// The words of an array of these elements.
fn packed(ty: Scalar, elements: impl Iterator<Item = u64>) -> Vec<u64> {
    let bytes: Vec<_> =
        elements.flat_map(|bits| bits.to_le_bytes().into_iter().take(ty.bytes())).collect();
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

fn element(ty: Scalar, words: &[u64], row: usize) -> u64 {
    let bit = row * ty.bits() as usize;
    ty.truncate(words[bit / 64] >> (bit % 64))
}

/// Ordinary and special numbers, and any bits, so that registers mix them. In the later rows nearly
/// all are ordinary, or no group of registers would get past its tests.
fn argument(
    random: &mut fastrand::Rng,
    ty: Scalar,
    ordinary: &std::ops::Range<f64>,
    row: usize,
) -> u64 {
    let special = [0.0, -0.0, 1.0, -1.0, 0.5, -2.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    match random.u16(..if row < ROWS / 4 { 16 } else { 4096 }) {
        0 => ty.encode(special[random.usize(..special.len())]),
        1..4 if ty.is_float() => ty.truncate(random.u64(..)),
        4 if ty.is_float() => random.u64(..1 << (ty.digits() - 1)),
        _ => ty.encode(ordinary.start + random.f64() * (ordinary.end - ordinary.start)),
    }
}

/// Runs `call` on all rows, and on every number of them up to 100 from every alignment.
fn check(section: &str, name: &str, ty: Scalar, call: fn(&mut Columns)) {
    let builtin: &Builtin = builtins::all().find(|builtin| builtin.name == name).unwrap();
    let builtin = builtins::in_tier(
        builtin,
        ty,
        if section == "exact" { Tier::Exact } else { Tier::Precise },
    );
    let (variant, mut random) = (builtin.variant(ty).unwrap(), fastrand::Rng::with_seed(1));
    let column =
        |(&ty, range)| Vec::from_iter((0..ROWS).map(|row| argument(&mut random, ty, &range, row)));
    let inputs: Vec<_> = variant.inputs.iter().zip(builtin.ordinary_ranges()).map(column).collect();
    let natively = |row| {
        let lanes: Vec<_> = inputs.iter().map(|column| Lanes::new(column, row)).collect();
        let (result, output) = (variant.native)(&lanes);
        [result, output.unwrap_or_default()]
    };
    let native: Vec<_> = (0..ROWS).map(natively).collect();
    let blank = u64::from_le_bytes([UNTOUCHED; 8]);
    let given =
        variant.inputs.iter().zip(&inputs).map(|(&ty, all)| packed(ty, all.iter().copied()));
    let mut columns = Columns { words: given.collect(), rows: 0..0 };

    let starts = if std::env::var_os("EMULATED").is_some() { 1 } else { 16 };
    let parts = (0..101 * starts).map(|turn| turn % 16..turn % 16 + turn / starts);
    for rows in parts.chain(std::iter::once(0..ROWS)) {
        let seen = ROWS.min(rows.end + 16);
        columns.words.truncate(inputs.len());
        columns.words.extend(variant.results.iter().map(|_| vec![blank; seen]));
        columns.rows = rows.clone();
        call(&mut columns);
        for (at, (&ty, words)) in
            variant.results.iter().zip(&columns.words[inputs.len()..]).enumerate()
        {
            for (row, native) in native.iter().enumerate().take(seen) {
                let expected = if rows.contains(&row) { native[at] } else { ty.truncate(blank) };
                let found = element(ty, words, row);
                assert!(
                    found == expected || ty.decode(found).is_nan() && ty.decode(expected).is_nan(),
                    "{name} of {:x?} in row {row} of {rows:?} is the {ty:?} {found:x}, not {expected:x}",
                    Vec::from_iter(inputs.iter().map(|column| column[row]))
                );
            }
        }
    }
}

/// Checks the slices and the scalar function of each name and type, and gives the names.
macro_rules! check {
    ($($section:ident $inputs:tt -> $results:tt for $types:tt: $($name:ident)+;)+) => {
        [$($(check!(@one $section $name $inputs $results $types)),+),+]
    };
    (@one $section:ident $name:ident $inputs:tt $results:tt [$($T:ident)+]) => {{
        $(check!(@typed $section $name $inputs $results $T);)+
        stringify!($name)
    }};
    (@typed $section:ident $name:ident ($($x:ident)+) ($($r:ident)+) $T:ident) => {
        #[allow(unused_parens)]
        check(stringify!($section), stringify!($name), $T::TYPE, |columns| {
            let mut each = columns.each();
            $(let $x = check!(@next each $x);)+
            $(let $r = check!(@next each $r);)+
            if false {
                // This gives the columns their types.
                ($($r[0]),+) = $section::$name::<$T>($($x[0]),+);
            }
            check!(@slice $section $name)($($x,)+ $($r),+).unwrap();
        });
        #[allow(unused_parens)]
        check(stringify!($section), stringify!($name), $T::TYPE, |columns| {
            let (count, mut each) = (columns.rows.len(), columns.each());
            $(let $x = check!(@next each $x);)+
            $(let $r = check!(@next each $r);)+
            for row in 0..count {
                ($($r[row]),+) = $section::$name::<$T>($($x[row]),+);
            }
        });
    };
    (@slice exact $name:ident) => { slice::exact::$name };
    (@slice $section:ident $name:ident) => { slice::$name };
    (@next $each:ident $name:ident) => { $each.next().unwrap().of() };
}

#[test]
fn every_length_and_alignment_has_the_native_bits() {
    let _names = check! {
        math (x) -> (r) for [f16 f32 f64]: exp ilogb;
        math (x) -> (r) for [f32 f64]: log ceil trunc rint erfc cosh;
        math (x) -> (r s) for [f32 f64]: sincos;
        math (x) -> (r s) for [f16 f64]: fract;
        math (x y) -> (r) for [f16 f64]: ldexp nextafter;
        math (x y) -> (r) for [f32]: hypot;
        math (x y) -> (r) for [f32 f64]: pow;
        math (x y) -> (r s) for [f64]: remquo;
        math (x y z) -> (r) for [f16]: fma;
        extra (x) -> (r) for [f32]: lrint;
        exact (x) -> (r) for [f16 f32 f64]: exp;
        exact (x y) -> (r) for [f32 f64]: pown;
    };
    #[cfg(feature = "test-all")]
    {
        let others = include!("every_function.rs");
        let sections = [builtins::Section::Math, builtins::Section::Extra].into_iter();
        let mut declared = sections.flat_map(builtins::Section::builtins).map(|one| one.name);
        assert_eq!(declared.find(|name| !others.contains(name)), None);
    }
}

#[test]
fn arrays_and_results_in_place_have_them_too() {
    let x: [f32; 19] = std::array::from_fn(|index| 3_f32.powi(index as i32));
    let (mut sines, mut cosines) = (x, [0.0; 19]);
    slice::in_place::sincos(&mut sines, &mut cosines).unwrap();
    assert_eq!((sines, cosines), (x.map(|x| math::sincos(x).0), x.map(|x| math::sincos(x).1)));
    assert_eq!(slice::array::sincos(x), (sines, cosines));
    assert_eq!(
        slice::array::ldexp([1.5_f64; 4], [0, 1, -1, 2000]),
        [1.5, 3.0, 0.75, f64::INFINITY]
    );

    let mut halves = [0.0, 1.0, -2.0].map(f16::from_f32);
    let expected = halves.map(math::exp);
    slice::in_place::exp(&mut halves);
    assert_eq!(halves, expected);
}

#[test]
fn the_spec_tier_has_its_own_bits() {
    let precise = builtins::all().find(|builtin| builtin.name == "sin").unwrap();
    let native = builtins::in_tier(precise, Scalar::Float, Tier::Spec)
        .variant(Scalar::Float)
        .unwrap()
        .native;
    let mut x = Vec::from_iter((0..999).map(|at| at as f32 / 7.0));
    let spec = |x: &f32| f32::from_raw(native(&[Lanes::new(&[x.to_raw()], 0)]).0);
    let (expected, precise) =
        (Vec::from_iter(x.iter().map(spec)), Vec::from_iter(x.iter().map(|&x| math::sin(x))));
    slice::spec::in_place::sin(&mut x);
    assert!(x == expected && x != precise);
}

#[test]
fn unequal_lengths_are_an_error_and_nothing_is_written() {
    let mut result = [7.0_f32; 2];
    let error = slice::pow(&[1.0, 2.0], &[1.0], &mut result).unwrap_err();
    assert_eq!(error.to_string(), "`x` has 2 elements, but `y` has 1");
    assert!(
        slice::exp(&[1.0], &mut result).is_err() && slice::exp(&[1.0; 3], &mut result).is_err()
    );
    assert_eq!(result, [7.0; 2]);
}
