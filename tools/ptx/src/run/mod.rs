//! Launching a kernel. Groups run one after another. The warps of a group take turns, each until it
//! waits or has made an atomic or volatile access.

mod exchange;
mod printf;
mod storage;
mod warp;

use std::cell::Cell;

use storage::Storage;
use warp::Warp;

use crate::code::{Kernel, Mask, SPECIAL, WARP, lanes};
use crate::memory::Space;
use crate::{Error, Module, Result};

/// As CUDA aligns its allocations.
const BUFFER_ALIGNMENT: usize = 256;
const LARGEST_GROUP: usize = 1024;
/// What shared memory holds before it is written.
const GARBAGE: u8 = 0xa5;

/// What a kernel's parameter gets.
#[non_exhaustive]
pub enum Argument<'a> {
    /// These bytes.
    Value(&'a [u8]),
    /// The address of a copy of these in global memory.
    Input(&'a [u8]),
    /// The same, and they are copied back.
    Output(&'a mut [u8]),
}

/// How many threads run a kernel, along each axis.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// The number of groups.
    pub groups: [usize; 3],
    /// The size of each.
    pub size: [usize; 3],
    /// After so many instructions a warp is taken to be in an endless loop.
    pub patience: u64,
    /// The registers `%envreg0` to `%envreg9`, which NVIDIA's OpenCL driver sets.
    pub environment: [usize; 10],
}

impl Launch {
    /// With patience for 2^30 instructions.
    pub fn new(groups: [usize; 3], size: [usize; 3]) -> Self {
        Self { groups, size, patience: 1 << 30, environment: [0; 10] }
    }
}

/// What a kernel did besides writing to memory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The instructions that its threads executed, all together. One whose guard is false counts.
    pub instructions: u64,
    /// The output of `vprintf`.
    pub printed: Vec<u8>,
}

/// The place in a box that has this number.
fn place(number: usize, [x, y, _]: [usize; 3]) -> [usize; 3] {
    [number % x, number / x % y, number / (x * y)]
}

impl Module {
    /// Runs `kernel`. The module's variables start afresh each time.
    pub fn run(
        &self,
        kernel: &str,
        arguments: &mut [Argument],
        launch: Launch,
    ) -> Result<Outcome, Error> {
        let found = self.kernels.get(kernel).ok_or_else(|| "there is no such kernel".into());
        let outcome = found.and_then(|kernel| self.launch(kernel, arguments, launch));
        outcome.map_err(|problem| Error(format!("`{kernel}`: {problem}")))
    }

    fn launch(
        &self,
        kernel: &Kernel,
        arguments: &mut [Argument],
        launch: Launch,
    ) -> Result<Outcome> {
        if !(1..=LARGEST_GROUP).contains(&launch.size.iter().product()) {
            return Err(format!("a group has from 1 to {LARGEST_GROUP} threads"));
        }
        if arguments.len() != kernel.parameters.len() {
            return Err(format!("it takes {} arguments", kernel.parameters.len()));
        }
        let (mut storage, mut buffers) = (Storage(self.layouts.clone()), Vec::new());
        let [global, _, local, _] = &mut storage.0;
        for (index, (argument, slot)) in arguments.iter().zip(&kernel.parameters).enumerate() {
            let mut allocate = |bytes: &[u8]| -> Result<_> {
                let (address, place) = global.add(Space::Global, bytes.len(), BUFFER_ALIGNMENT)?;
                global.image[place.clone()].copy_from_slice(bytes);
                Ok((address.to_le_bytes().to_vec(), place))
            };
            let (value, place) = match argument {
                Argument::Value(bytes) => (bytes.to_vec(), 0..0),
                Argument::Input(bytes) => allocate(bytes)?,
                Argument::Output(bytes) => allocate(bytes)?,
            };
            if value.len() != slot.len() {
                return Err(format!("parameter {index} has {} bytes", slot.len()));
            }
            local.image[slot.clone()].copy_from_slice(&value);
            buffers.push(place);
        }

        // The registers of each warp. Most pages are never touched, and so cost nothing.
        let warps = launch.size.iter().product::<usize>().div_ceil(WARP);
        let mut files = Vec::from_iter((0..warps).map(|_| vec![0; self.registers * WARP]));
        let mut outcome = Outcome::default();
        for group in 0..launch.groups.iter().product() {
            let group = place(group, launch.groups);
            let ran = self.group(kernel, launch, group, &mut files, &mut storage, &mut outcome);
            ran.map_err(|problem| format!("group {group:?}: {problem}"))?;
        }
        for (argument, place) in arguments.iter_mut().zip(buffers) {
            if let Argument::Output(bytes) = argument {
                bytes.copy_from_slice(&storage.0[Space::Global as usize].image[place]);
            }
        }
        Ok(outcome)
    }

    fn group(
        &self,
        kernel: &Kernel,
        launch: Launch,
        group: [usize; 3],
        files: &mut [Vec<u64>],
        storage: &mut Storage,
        outcome: &mut Outcome,
    ) -> Result<()> {
        storage.0[Space::Shared as usize].image.fill(GARBAGE);
        let threads: usize = launch.size.iter().product();
        let mut warps = Vec::new();
        for (number, file) in files.iter_mut().enumerate() {
            let registers = Cell::from_mut(&mut file[..]).as_slice_of_cells().as_chunks().0;
            let present = Mask::MAX >> WARP.saturating_sub(threads - number * WARP);
            for lane in lanes(present) {
                let thread = place(number * WARP + lane, launch.size);
                let (this, below) = (1 << lane, (1 << lane) - 1);
                let special = [
                    &[0; 2][..],
                    [thread, launch.size, group, launch.groups].as_flattened(),
                    &[lane, number, WARP, this, below, below | this, !(below | this), !below],
                    &launch.environment,
                ]
                .concat();
                let special = special.into_iter().map(|value| value as u32 as u64);
                let constants = self.constants.iter().map(|(&value, &register)| (register, value));
                for (register, value) in (0..SPECIAL.len()).zip(special).chain(constants) {
                    let row: &[Cell<u64>; WARP] = &registers[register];
                    row[lane].set(value);
                }
            }
            let local = &storage.0[Space::Local as usize].image;
            warps.push(Warp::new(self, registers, local, present, kernel.entry, launch.patience));
        }

        while warps.iter().any(Warp::is_alive) {
            if !warps.iter().any(Warp::is_ready) {
                warps.iter_mut().try_for_each(Warp::pass_barrier)?;
            }
            warps.iter_mut().try_for_each(|warp| warp.run(storage, outcome))?;
        }
        Ok(())
    }
}
