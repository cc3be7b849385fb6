//! A warp, whose threads execute an instruction together if they are at the same place.

use super::storage::{Storage, View};
use super::{Outcome, exchange, printf};
use crate::code::{Action, Control, Exchange, Mask, Registers, Slot, WARP, lanes, mask_where};
use crate::{Module, Result, at_line};

/// The clocks count the instructions of a launch. They start here, so that both of their words count.
const START: u64 = (1 << 33) - 1000;

pub struct Warp<'a> {
    module: &'a Module,
    registers: &'a Registers,
    /// The local memory of each lane.
    locals: Vec<Vec<u8>>,
    /// Where the threads that can go on are, by falling rank.
    ready: Vec<(usize, Mask)>,
    alive: Mask,
    /// Those that wait for others of the warp.
    meeting: Mask,
    /// Where each thread that is not ready waits.
    places: [usize; WARP],
    patience: u64,
}

impl<'a> Warp<'a> {
    pub fn new(
        module: &'a Module,
        registers: &'a Registers,
        local: &[u8],
        alive: Mask,
        entry: usize,
        patience: u64,
    ) -> Self {
        let (locals, ready) =
            (lanes(alive).map(|_| local.to_vec()).collect(), vec![(entry, alive)]);
        Self { module, registers, locals, ready, alive, meeting: 0, places: [0; WARP], patience }
    }

    pub fn is_alive(&self) -> bool {
        self.alive != 0
    }

    pub fn is_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    fn fault(&self, place: usize, problem: &str) -> String {
        at_line(&self.module.text, self.module.code[place].line, problem)
    }

    /// Makes the threads of `mask` ready to go on from `place`.
    fn resume(&mut self, place: usize, mask: Mask) {
        if mask != 0 {
            let rank = |place: usize| self.module.code[place].rank;
            match self.ready.binary_search_by(|path| rank(place).cmp(&rank(path.0))) {
                Ok(same) => self.ready[same].1 |= mask,
                Err(index) => self.ready.insert(index, (place, mask)),
            }
        }
    }

    /// Takes a turn.
    pub fn run(&mut self, storage: &mut Storage, outcome: &mut Outcome) -> Result<()> {
        let (code, registers) = (&self.module.code, self.registers);
        while let Some((mut place, mask)) = self.ready.pop() {
            let others = self.ready.last().map_or(usize::MAX, |path| code[path.0].rank);
            let threads = u64::from(mask.count_ones());
            loop {
                let instruction = &code[place];
                if instruction.rank >= others {
                    self.resume(place, mask);
                    break;
                }
                outcome.instructions += threads;
                let left = self.patience.checked_sub(1);
                self.patience = left.ok_or_else(|| self.fault(place, "the kernel does not end"))?;
                let active = instruction.guard.map_or(mask, |(predicate, value)| {
                    mask_where(mask, |lane| (registers[predicate][lane].get() & 1 == 1) == value)
                });
                match &instruction.action {
                    Action::Compute(compute) => compute(registers, active),
                    Action::Access(access) => {
                        self.each(place, active, storage, |view, lane| {
                            view.access(access, registers, lane)
                        })?;
                        if access.communicates {
                            self.resume(place + 1, mask);
                            return Ok(());
                        }
                    }
                    Action::Print(call) => self.each(place, active, storage, |view, _| {
                        printf::vprintf(view, call, &mut outcome.printed)
                    })?,
                    Action::Clock(output) => lanes(active).for_each(|lane| {
                        registers[*output][lane].set(START + outcome.instructions)
                    }),
                    Action::Control(_) if active == 0 => {}
                    Action::Control(control) => {
                        self.resume(place + 1, mask & !active);
                        self.control(control, place, active).map_err(|e| self.fault(place, &e))?;
                        break;
                    }
                }
                place += 1;
            }
        }
        Ok(())
    }

    /// Lets one thread after another act on memory.
    fn each(
        &mut self,
        place: usize,
        mask: Mask,
        storage: &mut Storage,
        mut act: impl FnMut(&mut View, usize) -> Result<()>,
    ) -> Result<()> {
        lanes(mask).try_for_each(|lane| {
            let acted = act(&mut View { storage, local: &mut self.locals[lane] }, lane);
            acted.map_err(|problem| self.fault(place, &format!("in lane {lane}, {problem}")))
        })
    }

    fn copy(&mut self, mask: Mask, from: &[Slot], to: &[Slot]) {
        for (from, to) in from.iter().zip(to) {
            lanes(mask).for_each(|lane| self.locals[lane].copy_within(from.clone(), to.start));
        }
    }

    /// The threads of `mask`, in sets that have the same 32 bits in `register`.
    fn by_value(
        &self,
        register: usize,
        mut mask: Mask,
    ) -> impl Iterator<Item = (usize, Mask)> + use<'a> {
        let row = &self.registers[register];
        std::iter::from_fn(move || {
            let value = row[lanes(mask).next()?].get() as u32;
            let alike = mask_where(mask, |lane| row[lane].get() as u32 == value);
            mask &= !alike;
            Some((value as usize, alike))
        })
    }

    fn control(&mut self, control: &Control, place: usize, mask: Mask) -> Result<()> {
        match control {
            Control::Branch(choice, labels) => {
                for (index, mask) in self.by_value(*choice, mask) {
                    let label = labels.get(index).ok_or("the index is beyond the labels")?;
                    self.resume(self.module.labels[*label], mask);
                }
            }
            Control::Call(call) => {
                self.copy(mask, &call.arguments, &call.callee.parameters);
                lanes(mask)
                    .for_each(|lane| self.registers[call.callee.link][lane].set(place as u64));
                self.resume(call.callee.entry, mask);
            }
            Control::Return(link) => {
                for (caller, mask) in self.by_value(*link, mask) {
                    if let Action::Control(Control::Call(call)) = &self.module.code[caller].action {
                        self.copy(mask, &call.callee.results, &call.results);
                    }
                    self.resume(caller + 1, mask);
                }
            }
            Control::Exit => {
                self.alive &= !mask;
                self.meet();
            }
            Control::Trap => return Err("a thread has trapped".into()),
            Control::Barrier { .. } => lanes(mask).for_each(|lane| self.places[lane] = place),
            Control::Exchange(exchange) => {
                lanes(mask).for_each(|lane| self.places[lane] = place);
                let mut sets = self.by_value(exchange.members, mask);
                if sets.any(|(members, mask)| mask & !(members as Mask) != 0) {
                    return Err("a thread is not in its own mask of members".into());
                }
                self.meeting |= mask;
                self.meet();
            }
        }
        Ok(())
    }

    /// Carries out each exchange whose members have all arrived or exited.
    fn meet(&mut self) {
        let (module, registers, places) = (self.module, self.registers, self.places);
        let exchange = |lane: usize| -> &Exchange {
            match &module.code[places[lane]].action {
                Action::Control(Control::Exchange(exchange)) => exchange,
                _ => unreachable!("only an exchange makes a thread meet others"),
            }
        };
        let purpose = |lane: usize| {
            (exchange(lane).kind, registers[exchange(lane).members][lane].get() as Mask)
        };
        let mut unmet = self.meeting;
        while let Some(first) = lanes(unmet).next() {
            let arrived = mask_where(unmet, |lane| purpose(lane) == purpose(first));
            unmet &= !arrived;
            if arrived == purpose(first).1 & self.alive {
                exchange::carry_out(exchange, arrived, registers);
                self.meeting &= !arrived;
                lanes(arrived).for_each(|lane| self.resume(places[lane] + 1, 1 << lane));
            }
        }
    }

    /// For when no thread of the group is ready.
    pub fn pass_barrier(&mut self) -> Result<()> {
        let places = self.places;
        if let Some(lane) = lanes(self.meeting).next() {
            return Err(self.fault(places[lane], "the other members never arrive"));
        }
        for lane in lanes(self.alive) {
            let action = &self.module.code[places[lane]].action;
            if matches!(action, Action::Control(Control::Barrier { aligned: true }))
                && lanes(self.alive).any(|other| places[other] != places[lane])
            {
                return Err(self.fault(places[lane], "part of the warp is at another barrier"));
            }
            self.resume(places[lane] + 1, 1 << lane);
        }
        Ok(())
    }
}
