//! A formula over slices has the bits of the same formula on single numbers.

use gentype::{Element, f16};
use oxclc_slice::real::*;
use oxclc_slice::{self as slice, map};

/// Every operator, an integer for each lane, and rare paths. Nothing asks for it to be inlined.
fn formula<T: Real>(x: T, y: T) -> [T; 2] {
    let (fraction, exponent) = frexp(x);
    let mut sum = exp(-y) / (x - T::constant(0.1));
    sum += ldexp(fraction * y, exponent);
    [sum, if_less(x, y, log(x), pown(y, 3))]
}

/// Ordinary numbers, and from row 300 on also any bits.
fn column<T: Real + Element>(random: &mut fastrand::Rng) -> Vec<T> {
    let number = |row| match row >= 300 && random.u8(..40) == 0 {
        true => T::from_raw(random.u64(..) >> (64 - 8 * size_of::<T>())),
        false => T::constant(random.f64() * 8.0),
    };
    (0..2000).map(number).collect()
}

fn bits<T: Element>(numbers: impl IntoIterator<Item = T>) -> Vec<Option<u64>> {
    let bits = numbers.into_iter().map(T::to_raw);
    bits.map(|bits| (!T::TYPE.decode(bits).is_nan()).then_some(bits)).collect()
}

fn check<T: Real + Element>() {
    let mut random = fastrand::Rng::with_seed(3);
    let (x, y) = (column::<T>(&mut random), column::<T>(&mut random));
    let untouched = T::constant(-7.0);
    for rows in (0..140).map(|count| count % 5..count % 5 + count).chain([0..2000, 290..433]) {
        let [mut a, mut b] = [(); 2].map(|()| vec![untouched; 2000]);
        let (xs, ys) = (&x[rows.clone()], &y[rows.clone()]);
        map!(|x, y| formula(x, y), xs, ys => &mut a[rows.clone()], &mut b[rows.clone()]).unwrap();
        for (at, found) in [a, b].into_iter().enumerate() {
            let expected = (0..2000).map(|row| {
                if rows.contains(&row) { formula(x[row], y[row])[at] } else { untouched }
            });
            assert_eq!(bits(found), bits(expected), "result {at} in {rows:?}");
        }
    }
}

#[test]
fn generic_code_has_the_same_bits_at_every_length() {
    check::<f16>();
    check::<f32>();
    check::<f64>();
}

#[test]
fn numbers_mix_with_elements_and_a_result_may_replace_an_argument() {
    let (mut x, y, scale) = (vec![0.5_f32, 1e30, -3.0], [1.0, 2.0, 3.0], 2.5);
    let expected = [0, 1, 2].map(|at| 1.0 - scale * fmod(x[at], 0.3) / exp(y[at]));
    map!(|x, y| 1.0 - scale * fmod(x, 0.3) / exp(y), &mut x, &y).unwrap();
    assert_eq!(x, expected);
}

#[test]
fn generic_code_converts_a_number_and_a_pair_is_two_results() {
    fn scaled<T: Real>(x: &[T], base: T, results: [&mut [T]; 2]) {
        let [a, b] = results;
        map!(|x| modf(pow(base.into(), x) * base), x => a, b).unwrap();
    }
    let (mut fractions, mut wholes) = ([0.0; 2], [0.0; 2]);
    scaled(&[1.0_f64, 2.0], 1.5, [&mut fractions, &mut wholes]);
    assert_eq!((fractions, wholes), ([0.25, 0.375], [2.0, 3.0]));
}

#[test]
fn a_formula_refuses_unequal_lengths() {
    let (mut x, mut result) = ([1.0_f64; 3], [7.0; 2]);
    let error = map!(|x| -x, &x => &mut result).unwrap_err();
    assert_eq!(error.to_string(), "`x` has 3 elements, but `result` has 2");
    let error = map!(|a, b| a + b, &mut x, &result).unwrap_err();
    assert_eq!(error.to_string(), "`a` has 3 elements, but `b` has 2");
    assert_eq!((x, result), ([1.0; 3], [7.0; 2]));
}

#[test]
fn a_number_stands_for_every_element_of_an_argument() {
    fn powers<T: Real>(x: &[T], base: T, result: &mut [T]) {
        slice::pow(&base, x, result).unwrap();
    }
    let x = Vec::from_iter((0..333).map(|at| at as f32 / 7.0));
    let mut result = std::cell::RefCell::new(x.clone());
    let mut other = x.clone();
    powers(&x, 1.5, &mut other);
    assert_eq!(other, Vec::from_iter(x.iter().map(|&x| pow(1.5, x))));
    slice::pow(&result.borrow(), &2.5, &mut other).unwrap();
    assert_eq!(other, Vec::from_iter(x.iter().map(|&x| pow(x, 2.5))));
    let result = result.get_mut();
    slice::in_place::ldexp(result, &3).unwrap();
    assert_eq!(*result, Vec::from_iter(x.iter().map(|&x| x * 8.0)));
}
