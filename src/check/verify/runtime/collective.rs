//! The functions of a work-group or a sub-group.
//!
//! The input columns are each work-item's value, whether it makes the call, and a further argument.

use fastrand::Rng;

use super::{Case, Launch, Table, column, from_word, to_word};
use crate::{Formal, Routine, Scalar, Type};

const BALLOT: Formal = Formal::Value(Type::new(Scalar::UInt, 4));

pub fn case(routine: &Routine, launch: Launch, random: &mut Rng) -> Option<Case> {
    let name = routine.name.clone();
    let is_collective =
        ["work_group_", "sub_group_", "get_sub_group_"].iter().any(|s| name.starts_with(s));
    if !is_collective || name.ends_with("barrier") {
        return None;
    }
    let moves_vector = name.ends_with("broadcast");
    let scalar = match routine.parameters.first() {
        Some(&BALLOT) if !moves_vector => Scalar::ULong,
        Some(Formal::Value(ty)) => ty.scalar,
        _ => Scalar::Int,
    };
    let cluster = launch.wave.min(4);

    // Each lane of a vector is one step above the lane before it.
    let argument = |(index, &formal): (usize, &Formal)| match (index, formal) {
        (0, BALLOT) if !moves_vector => "(uint4)(as_uint2(in[0][me]), 0, 0)".into(),
        (0, Formal::Value(ty)) => {
            let lanes: Vec<_> =
                (0..ty.lanes).map(|n| from_word(scalar, &format!("in[0][me] + {n}"))).collect();
            format!("({ty})({})", lanes.join(", "))
        }
        _ if name.contains("clustered") && index + 1 == routine.parameters.len() => {
            format!("{cluster}u")
        }
        (_, Formal::Size) => {
            let (before, size) = (
                launch.work.size[..index - 1].iter().product::<usize>(),
                launch.work.size[index - 1],
            );
            format!("(size_t)(in[2][me] / {before} % {size})")
        }
        _ => format!("({})in[2][me]", formal.declare("")),
    };
    let arguments: Vec<_> = routine.parameters.iter().enumerate().map(argument).collect();
    let Some(result @ Formal::Value(ty)) = routine.result else { return None };
    let word = match ty.lanes {
        1 => to_word(ty.scalar, "r"),
        _ if !moves_vector => "as_ulong(r.xy) + r.z + r.w".into(),
        lanes => {
            let lane = |n| format!("({} - {n})", to_word(scalar, &format!("r.s{n:x}")));
            let strays = (1..lanes)
                .map(|n| format!(" + ({})({} ^ {})", super::bits_type(scalar), lane(n), lane(0)));
            lane(0) + &strays.collect::<String>()
        }
    };
    let code =
        format!("{} = CALL({}); out[0][me] = {word};", result.declare("r"), arguments.join(", "));

    let diverges = ["non_uniform", "clustered_reduce", "elect", "ballot", "_first"]
        .iter()
        .any(|word| name.contains(word));
    let active = column(|item| {
        let is_source = launch.sub_group(item).start + launch.wave.min(8) - 1 == item;
        u64::from(!diverges || is_source || random.u32(..3) > 0)
    });
    let further = further_arguments(routine, launch, random);
    let input = [values(&name, scalar, launch, random), active, further];
    let code = if diverges { format!("if (in[1][me]) {{ {code} }}") } else { code };
    let judge = move |input: &Table, item| {
        (input[1][item] != 0).then(|| expected(&name, (scalar, cluster), launch, input, item))?
    };
    Some(Case::by_row(launch, code, input, judge))
}

/// Floats are such that no order of combining them rounds. Predicates are mostly alike.
fn values(name: &str, scalar: Scalar, launch: Launch, random: &mut Rng) -> [u64; super::ROWS] {
    let votes = ["_all", "_any", "_equal", "_ballot"].iter().any(|end| name.ends_with(end))
        || name.contains("logical");
    column(|item| match () {
        () if votes => {
            let (group, rarity) =
                (item / launch.size(), if name.ends_with("ballot") { 2 } else { 40 });
            let exception = group >= 2 && random.u32(..rarity) == 0;
            scalar.encode(if (group % 2 == 0) == exception { 0.0 } else { 6.0 })
        }
        () if !scalar.is_float() => {
            scalar.truncate(random.u64(..) | u64::from(name.ends_with("mul")))
        }
        () if name.ends_with("mul") => {
            scalar.encode([2.0, 0.5, -1.0].get(random.usize(..16)).map_or(1.0, |&x| x))
        }
        () => scalar.encode(f64::from(random.i32(1..=12)) * if random.bool() { 1.0 } else { -1.0 }),
    })
}

fn further_arguments(routine: &Routine, launch: Launch, random: &mut Rng) -> [u64; super::ROWS] {
    let (name, common) = (&routine.name, random.usize(1..));
    column(|item| match () {
        () if name == "work_group_broadcast" => {
            common % launch.work.size[..routine.parameters.len() - 1].iter().product::<usize>()
        }
        () if name.ends_with("broadcast") => launch.wave.min(8) - 1,
        // Forward in one group and backward in the next, by any number of turns.
        () if name.ends_with("rotate") => (common % (1 << 31)) | (item / launch.size() % 2) << 31,
        () => random.usize(..launch.sub_group(item).len()),
    } as u64)
}

/// None where the result is undefined.
fn expected(
    name: &str,
    (scalar, cluster): (Scalar, usize),
    launch: Launch,
    input: &Table,
    item: usize,
) -> Option<u64> {
    let [values, active, further] = input;
    let all = if name.starts_with("work") { launch.group(item) } else { launch.sub_group(item) };
    let (lane, argument, value) = (item - all.start, further[item] as usize, values[item]);
    let members: Vec<_> = all.clone().filter(|&other| active[other] != 0).collect();
    let at = |lane: usize| (lane < all.len()).then(|| values[all.start + lane]);
    let lanes = |test: &dyn Fn(usize) -> bool| {
        (0..launch.widest()).filter(|&n| test(n)).map(|n| 1 << n).sum::<u64>()
    };
    let ballot = value & lanes(&|n| n < all.len());

    let function = name.split_once("_group_")?.1;
    let function = function.strip_prefix("non_uniform_").unwrap_or(function);
    Some(match function {
        "all" => members.iter().all(|&other| values[other] != 0).into(),
        "any" => members.iter().any(|&other| values[other] != 0).into(),
        "all_equal" => members.iter().all(|&other| values[other] == value).into(),
        "elect" => (members[0] == item).into(),
        "broadcast" | "shuffle" => at(argument)?,
        "broadcast_first" => values[members[0]],
        "shuffle_xor" => at(lane ^ argument)?,
        "shuffle_up" => at(lane.checked_sub(argument)?)?,
        "shuffle_down" => at(lane + argument)?,
        "rotate" => {
            at((lane as i64 + i64::from(argument as i32)).rem_euclid(launch.widest() as i64)
                as usize)?
        }
        "clustered_rotate" => at(lane - lane % cluster + (lane + argument) % cluster)?,
        "ballot" => lanes(&|n| members.contains(&(all.start + n)) && values[all.start + n] != 0),
        "inverse_ballot" => value >> lane & 1,
        "ballot_bit_extract" => value >> argument & 1,
        "ballot_bit_count" => ballot.count_ones().into(),
        "ballot_inclusive_scan" => (ballot & lanes(&|n| n <= lane)).count_ones().into(),
        "ballot_exclusive_scan" => (ballot & lanes(&|n| n < lane)).count_ones().into(),
        "ballot_find_lsb" => (0..64).find(|n| ballot >> n & 1 == 1)?,
        "ballot_find_msb" => ballot.checked_ilog2()?.into(),
        "eq_mask" => lanes(&|n| n == lane),
        "lt_mask" => lanes(&|n| n < lane),
        "le_mask" => lanes(&|n| n <= lane),
        "gt_mask" => lanes(&|n| n > lane),
        "ge_mask" => lanes(&|n| n >= lane),
        _ => {
            let counts = |&&other: &&usize| match () {
                () if function.starts_with("clustered") => {
                    (other - all.start) / cluster == lane / cluster
                }
                () if function.starts_with("scan_inclusive") => other <= item,
                () if function.starts_with("scan_exclusive") => other < item,
                () => true,
            };
            let prepared = |&other: &usize| {
                if name.contains("logical") { u64::from(values[other] != 0) } else { values[other] }
            };
            let operation = name.rsplit('_').next()?;
            let folded = members
                .iter()
                .filter(counts)
                .map(prepared)
                .reduce(|a, b| combine(operation, scalar, a, b));
            folded.unwrap_or(if name.ends_with("logical_and") {
                1
            } else {
                identity(operation, scalar)
            })
        }
    })
}

/// One step of a reduction, or what an atomic operation leaves.
pub fn combine(operation: &str, scalar: Scalar, a: u64, b: u64) -> u64 {
    let (x, y) = (scalar.decode(a), scalar.decode(b));
    let less = if scalar.is_float() { x < y } else { scalar.integer(a) < scalar.integer(b) };
    scalar.truncate(match (operation, scalar.is_float()) {
        ("add", true) => scalar.encode(x + y),
        ("sub", true) => scalar.encode(x - y),
        ("mul", true) => scalar.encode(x * y),
        ("add", false) => a.wrapping_add(b),
        ("sub", false) => a.wrapping_sub(b),
        ("mul", false) => a.wrapping_mul(b),
        ("and", _) => a & b,
        ("or", _) => a | b,
        ("xor", _) => a ^ b,
        ("min", _) if less => a,
        ("max", _) if !less => a,
        _ => b,
    })
}

fn identity(operation: &str, scalar: Scalar) -> u64 {
    match (operation, scalar.is_float()) {
        ("mul", _) => scalar.encode(1.0),
        ("and", _) => scalar.truncate(u64::MAX),
        ("min", true) => scalar.encode(f64::INFINITY),
        ("max", true) => scalar.encode(f64::NEG_INFINITY),
        ("min", false) => scalar.limits().1 as u64,
        ("max", false) => scalar.truncate(scalar.limits().0 as u64),
        _ => 0,
    }
}
