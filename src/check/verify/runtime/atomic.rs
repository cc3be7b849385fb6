//! The atomics. All work-items that can see an object work on it at once.
//!
//! Each notes what it found there. If no step was lost or torn, then what they found and the last
//! value are, in some order, the first value and what they left.

use fastrand::Rng;

use super::collective::combine;
use super::{Case, Launch, Table, bits_type, column, from_word, to_word};
use crate::{AddressSpace, Formal, Pointee, Routine};

pub fn case(routine: &Routine, launch: Launch, random: &mut Rng) -> Option<Case> {
    let name = routine.name.strip_prefix("atom")?.trim_end_matches("_explicit");
    let &Formal::Pointer { pointee, space, .. } = routine.parameters.first()? else { return None };
    let (Pointee::Atomic(scalar) | Pointee::Value(crate::Type { scalar, .. })) = pointee else {
        return None;
    };
    let operation = name.rsplit('_').next()?.to_owned();
    let (local, bits, place) = (space == AddressSpace::Local, bits_type(scalar), space.name());

    // These leave nothing to note, so each work-item has an object of its own.
    let alone = ["init", "store", "load", "clear"].contains(&&*operation);
    let word = match (alone, local) {
        (true, true) => "((local ulong *)room + here)",
        (true, false) => "&out[2][me]",
        (false, true) => "cell",
        (false, false) => "&out[2][0]",
    };
    let plain = format!("*(volatile {} {bits} *){word}", if local { "local" } else { place });
    let mut orders = match &*operation {
        "load" => ["relaxed", "acquire", "seq_cst"],
        "store" | "clear" => ["relaxed", "release", "seq_cst"],
        _ => ["relaxed", "acq_rel", "seq_cst"],
    }
    .map(Some)[random.usize(..3)];
    let mut argument = |(index, &formal): (usize, &Formal)| match formal {
        _ if index == 0 => format!("({}){word}", formal.declare("")),
        Formal::Pointer { .. } => format!("({})expected", formal.declare("")),
        Formal::Value(_) if operation == "cmpxchg" && index == 1 => from_word(scalar, "guess"),
        Formal::Value(ty) => from_word(ty.scalar, "in[0][me]"),
        Formal::Enumeration("memory_order") => {
            format!("memory_order_{}", orders.take().unwrap_or("relaxed"))
        }
        _ => format!("memory_scope_{}", ["device", "all_svm_devices"][random.usize(..2)]),
    };
    let arguments: Vec<_> = routine.parameters.iter().enumerate().map(&mut argument).collect();
    let call = format!("CALL({})", arguments.join(", "));

    // The second input column spoils some guesses.
    let guess = format!("{bits} guess = {plain} ^ ({bits})in[1][me]; out[1][me] = guess;");
    let code = match (&*operation, routine.parameters.get(1)) {
        ("load", _) => format!("{plain} = in[0][me]; out[0][me] = {};", to_word(scalar, &call)),
        _ if alone => format!("{plain} = 7; {call}; out[0][me] = {plain};"),
        ("set", _) => format!("out[0][me] = {call};"),
        ("cmpxchg", _) => format!("{guess} out[0][me] = {};", to_word(scalar, &call)),
        (_, Some(&Formal::Pointer { space, .. })) => {
            let room = match space {
                AddressSpace::Global => "&out[0][me]",
                AddressSpace::Local => "((local ulong *)room + here)",
                _ => "&variable",
            };
            format!(
                "{guess} ulong variable; {0} {bits} *expected = ({0} {bits} *){room}; *expected = guess; \
                 bool equal = {call}; out[0][me] = *expected; out[1][me] ^= equal != (*expected == guess);",
                space.name()
            )
        }
        _ => format!("out[0][me] = {};", to_word(scalar, &call)),
    };

    let number = |random: &mut Rng| match scalar.is_float() {
        true => {
            scalar.encode(f64::from(random.i32(1..=6)) * if random.bool() { 1.0 } else { -1.0 })
        }
        false => scalar.truncate(random.u64(..)),
    };
    let input =
        [column(|_| number(random)), column(|_| u64::from(random.u32(..4) == 0)), column(|_| 0)];
    if alone {
        let expected =
            move |input: &Table, item| Some(if operation == "clear" { 0 } else { input[0][item] });
        return Some(Case::by_row(launch, code, input, expected));
    }

    // An object starts as zero. A local one's last value goes to its group's first row.
    let [before, after] = ["if (here == 0) *cell = 0;", "if (here == 0) out[2][me] = *cell;"]
        .map(|code| if local { code.into() } else { String::new() });
    let sharers = if local { launch.size() } else { launch.items() };
    let judge = move |input: &Table, output: &Table| {
        let leaves = |item: usize| {
            let (found, operand) = (output[0][item], input[0][item]);
            match &*operation {
                "set" => 1,
                "inc" => combine("add", scalar, found, 1),
                "dec" => combine("sub", scalar, found, 1),
                "cmpxchg" | "strong" | "weak" if found != output[1][item] => found,
                operation => combine(operation, scalar, found, operand),
            }
        };
        (0..launch.items()).step_by(sharers).find_map(|first| {
            let items = first..first + sharers;
            let mut found: Vec<_> =
                output[0][items.clone()].iter().copied().chain([output[2][first]]).collect();
            let mut left: Vec<_> = items.map(leaves).chain([0]).collect();
            found.sort_unstable();
            left.sort_unstable();
            (found != left).then(|| "loses or invents a value".into())
        })
    };
    Some(Case { code: [before, code, after], input, judge: Box::new(judge) })
}
