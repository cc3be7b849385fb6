//! Running the routines: as they are on a GPU, and elsewhere on top of the device's own barrier,
//! local memory and sub-groups.

mod atomic;
mod block;
mod clock;
mod collective;
mod memory;
mod position;

use std::collections::BTreeMap;

use fastrand::Rng;

use super::Report;
use crate::check::device::{Device, Supplier, Work};
use crate::check::harness::PRELUDE;
use crate::{Error, Formal, Pointee, Result, Routine, Scalar};

/// The length of a column: enough for all work-items, and a multiple of the largest alignment.
const ROWS: usize = 320;
/// How many cases share a program.
const BATCH: usize = 64;
/// How many do if they have barriers, which make a CPU device slow to compile.
const WITH_BARRIERS: usize = 4;

/// A launch in three dimensions.
const BOXES: Work = Work { groups: [2, 1, 2], size: [5, 3, 5] };

/// Three columns of words, each with a row for each work-item.
type Table = [[u64; ROWS]; 3];

/// How the work-items are arranged. No size is a power of two.
#[derive(Clone, Copy)]
struct Launch {
    work: Work,
    wave: usize,
    gpu: bool,
}

impl Launch {
    /// The number of work-items in a group.
    fn size(self) -> usize {
        self.work.size.iter().product()
    }

    /// The size of the largest sub-group.
    fn widest(self) -> usize {
        self.wave.min(self.size())
    }

    fn items(self) -> usize {
        self.size() * self.work.groups.iter().product::<usize>()
    }

    /// The work-items of the group of `item`.
    fn group(self, item: usize) -> std::ops::Range<usize> {
        let first = item - item % self.size();
        first..first + self.size()
    }

    /// Those of its sub-group.
    fn sub_group(self, item: usize) -> std::ops::Range<usize> {
        let first = item - item % self.size() % self.wave;
        first..(first + self.wave).min(self.group(item).end)
    }
}

/// Of the input and the output.
type Judge = Box<dyn Fn(&Table, &Table) -> Option<String>>;

/// A test of one routine.
struct Case {
    /// Three pieces of OpenCL C, between which the whole group waits. `CALL` is the routine's
    /// name, and `OUR_` goes before that of any other. `in` and `out` point to the tables, and `me`
    /// is the row, of which `here` is the part within the group. `cell` is a word of local memory,
    /// and `room` 4 KiB that cases share.
    code: [String; 3],
    input: Table,
    /// Says what is wrong with the output, which starts as zeros.
    judge: Judge,
}

impl Case {
    /// One whose first output column is `expected` in each row that has a value.
    fn by_row(
        launch: Launch,
        code: String,
        input: Table,
        expected: impl Fn(&Table, usize) -> Option<u64> + 'static,
    ) -> Self {
        let judge = move |input: &Table, output: &Table| {
            (0..launch.items()).find_map(|item| {
                let (found, right) = (output[0][item], expected(input, item)?);
                (found != right)
                    .then(|| format!("gives {found:#x} in work-item {item}, not {right:#x}"))
            })
        };
        Self { code: [String::new(), code, String::new()], input, judge: Box::new(judge) }
    }
}

/// The unsigned integer of a type's size, by its name.
fn bits_type(scalar: Scalar) -> String {
    format!("u{}", scalar.signed().name())
}

/// The value whose bits are in the word `word`.
fn from_word(scalar: Scalar, word: &str) -> String {
    format!("as_{}(({})({word}))", scalar.name(), bits_type(scalar))
}

/// The word that holds the bits of `value`.
fn to_word(scalar: Scalar, value: &str) -> String {
    format!("(ulong)as_{}({value})", bits_type(scalar))
}

fn column(mut value: impl FnMut(usize) -> u64) -> [u64; ROWS] {
    std::array::from_fn(&mut value)
}

fn case(routine: &Routine, launch: Launch, random: &mut Rng) -> Option<Case> {
    let makers =
        [position::case, collective::case, atomic::case, block::case, clock::case, memory::case];
    makers.iter().find_map(|make| make(routine, launch, random))
}

/// Whether [`verify`] has a check for `routine` on a GPU.
pub fn has_check(routine: &Routine) -> bool {
    case(routine, Launch { work: BOXES, wave: 32, gpu: true }, &mut Rng::with_seed(1)).is_some()
}

/// A report for each name among `routines` that has a check, and what the device lacks.
pub fn verify(device: &Device, routines: Vec<Routine>) -> Result<(Vec<Report>, Vec<&'static str>)> {
    verify_seeded(device, routines, 0)
}

/// The same with the operands of any seed.
pub fn verify_seeded(
    device: &Device,
    mut routines: Vec<Routine>,
    seed: u64,
) -> Result<(Vec<Report>, Vec<&'static str>)> {
    let line = Work { groups: [4, 1, 1], size: [77, 1, 1] };
    let within_wave = Work { groups: [4, 1, 1], size: [13, 1, 1] };
    let has_waves = ["cl_intel_required_subgroup_size", "cl_khr_subgroup_non_uniform_vote"]
        .map(|e| device.has(e));
    let (launches, mut lacking) = match () {
        () if device.is_gpu() => (vec![(BOXES, 32), (within_wave, 32)], vec![]),
        () if has_waves == [true; 2] => (vec![(line, 32), (line, 64), (within_wave, 32)], vec![]),
        () => (vec![(BOXES, 1)], vec!["sub-groups of more than one work-item"]),
    };

    routines.retain(|routine| obstacle(device, routine).map(|what| lacking.push(what)).is_none());
    let mut reports = BTreeMap::new();
    for (turn, (work, wave)) in launches.into_iter().enumerate() {
        let (launch, mut random) =
            (Launch { work, wave, gpu: device.is_gpu() }, Rng::with_seed(1 ^ seed));
        let again = |routine: &&Routine| {
            let has = |word| routine.name.contains(word);
            match launch.size() < wave {
                true => ["_mask", "rotate", "sub_group_size"].into_iter().any(has),
                false => turn == 0 || has("_group_") && !has("copy"),
            }
        };
        let cases = (routines.iter().filter(again))
            .filter_map(|routine| Some((routine, case(routine, launch, &mut random)?)));
        let waits = |(routine, _): &(&Routine, _)| {
            routine.name.contains("work_group") || routine.name.ends_with("barrier")
        };
        let (waiting, others): (Vec<_>, Vec<_>) = cases.partition(waits);
        for batch in waiting.chunks(WITH_BARRIERS).chain(others.chunks(BATCH)) {
            let faults = match run(device, launch, batch) {
                Err(Error::Prepared) => continue,
                faults => faults?,
            };
            for ((routine, _), fault) in batch.iter().zip(faults) {
                let report = reports.entry(routine.name.clone());
                let report = report.or_insert_with(|| Report::exact(&routine.name, launch.items()));
                report.overloads += usize::from(turn == 0);
                if let Some(fault) = fault {
                    (report.passed, report.error) = (false, f64::INFINITY);
                    report.differs = Some(format!("`{routine}` with sub-groups of {wave} {fault}"));
                }
            }
        }
    }
    Ok((reports.into_values().collect(), lacking))
}

/// What the device lacks for `routine`.
fn obstacle(device: &Device, routine: &Routine) -> Option<&'static str> {
    routine.parameters.iter().find_map(|formal| match *formal {
        // SPIR-V would need an extension.
        Formal::Pointer { pointee: Pointee::Atomic(Scalar::Half), .. }
            if device.has("cl_khr_il_program") =>
        {
            Some("atomics of half")
        }
        Formal::Value(ty) | Formal::Pointer { pointee: Pointee::Value(ty), .. } => {
            (!device.computes(ty.scalar, false)).then_some(ty.scalar.name())
        }
        _ => None,
    })
}

/// What the routines ask a hosting device for.
fn hooks(wave: usize) -> String {
    let [lane, shuffle, ballot, barrier] = match wave {
        1 => ["0", "value", "(uint4)(flag, 0, 0, 0)", ""],
        _ => [
            "get_sub_group_local_id()",
            "sub_group_shuffle(value, lane)",
            "sub_group_ballot(flag)",
            "sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
        ],
    };
    format!(
        "#define HOOK __attribute__((always_inline))\n\
         HOOK ulong __oxclc_wave_size(void) {{ return {wave}; }}\n\
         HOOK ulong __oxclc_lane(void) {{ return {lane}; }}\n\
         HOOK uint __oxclc_shuffle(uint value, uint lane) {{ return {shuffle}; }}\n\
         HOOK ulong __oxclc_ballot(int flag) {{ return as_ulong({ballot}.xy); }}\n\
         HOOK void __oxclc_sub_group_barrier(void) {{ {barrier}; }}\n"
    )
}

fn source(launch: Launch, batch: &[(&Routine, Case)]) -> String {
    let (mut source, prefix) = (PRELUDE.to_owned(), if launch.gpu { "" } else { "ox_" });
    if !launch.gpu {
        source += &hooks(launch.wave);
        source += "__attribute__((overloadable)) void ox_wait_group_events(int, event_t *);\n";
    }
    for (routine, _) in batch.iter().filter(|(routine, _)| !routine.name.starts_with("__")) {
        let named = Routine { name: format!("{prefix}{}", routine.name), ..(*routine).clone() };
        source += &format!("__attribute__((overloadable)) {named};\n");
    }
    if !launch.gpu && launch.wave > 1 {
        source += &format!("__attribute__((intel_reqd_sub_group_size({})))\n", launch.wave);
    }
    let ([x, y, _], [across, down, _]) = (launch.work.size, launch.work.groups);
    source += &format!(
        "kernel void oxclc(global ulong *inputs, global ulong *outputs) {{\n\
         local ulong cells[{BATCH}]; local long16 room[32];\n\
         size_t here = (get_local_id(2) * {y} + get_local_id(1)) * {x} + get_local_id(0);\n\
         size_t me = ((get_group_id(2) * {down} + get_group_id(1)) * {across} + get_group_id(0)) * {} + here;\n",
        launch.size()
    );
    for piece in 0..3 {
        for (index, (routine, case)) in batch.iter().enumerate() {
            let code = case.code[piece].replace("CALL", &format!("{prefix}{}", routine.name));
            source += &format!(
                "{{ global ulong (*in)[{ROWS}] = (global void *)(inputs + {0}), \
                 (*out)[{ROWS}] = (global void *)(outputs + {0}); local ulong *cell = cells + {index};\n  {1} }}\n",
                index * 3 * ROWS,
                code.replace("OUR_", prefix)
            );
        }
        source += "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n";
    }
    source + "}\n"
}

/// What is wrong with each case.
fn run(device: &Device, launch: Launch, batch: &[(&Routine, Case)]) -> Result<Vec<Option<String>>> {
    let program = device.build(&source(launch, batch), Supplier::Routines)?;
    let words = batch.iter().flat_map(|(_, case)| case.input.as_flattened());
    let inputs: Vec<_> = words.flat_map(|word| word.to_le_bytes()).collect();
    let mut outputs = vec![0; inputs.len()];
    // SAFETY: each case stays within its own tables.
    unsafe { program.run("oxclc", &[&inputs], &mut [&mut outputs], launch.work) }?;

    let mut words = outputs.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
    let judge = |(_, case): &(_, Case)| {
        let output = [(); 3].map(|()| column(|_| words.next().unwrap_or_default()));
        (case.judge)(&case.input, &output)
    };
    Ok(batch.iter().map(judge).collect())
}
