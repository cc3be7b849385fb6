//! From statements to code: names, storage and the order of functions.

mod access;
mod instruction;
mod rank;

use std::collections::HashMap;

use crate::code::{Action, Callee, Control, Instruction, Kernel, Register, SPECIAL, Slot};
use crate::format::NEAREST;
use crate::memory::{self, Space};
use crate::opcode::Type;
use crate::syntax::{Function, Items, Operand, Statement, Variable};
use crate::{Estimates, Module, Result, at_line};

/// The size of a shared array whose declaration leaves it to the launch.
const DYNAMIC_SHARED: usize = 48 << 10;

#[derive(Clone)]
enum Symbol {
    Register(Register),
    /// The first of so many registers.
    Family(Register, usize),
    Variable(Space, u64, Slot),
    Labels(Vec<usize>),
}

struct Loader<'a> {
    module: Module,
    estimates: Estimates,
    scopes: Vec<HashMap<&'a str, Symbol>>,
    functions: HashMap<&'a str, &'a Function<'a>>,
    /// None while a function waits for those that it calls.
    callees: HashMap<&'a str, Option<Callee>>,
    /// The link of the function being decoded, unless it is a kernel.
    link: Option<Register>,
}

pub fn load(text: &str, items: &Items, estimates: Estimates) -> Result<Module> {
    let special = SPECIAL.into_iter().zip((0..).map(Symbol::Register));
    let mut loader = Loader {
        module: Module { text: text.into(), registers: SPECIAL.len(), ..Module::default() },
        estimates,
        scopes: vec![special.collect()],
        functions: items.functions.iter().map(|function| (function.name, function)).collect(),
        callees: HashMap::new(),
        link: None,
    };
    items.variables.iter().try_for_each(|variable| loader.declare(variable))?;
    items.functions.iter().try_for_each(|function| loader.function(function))?;
    Ok(loader.module)
}

/// The names that the calls in `block` mention.
fn called<'a>(block: &[Statement<'a>]) -> Vec<&'a str> {
    let name = |operand: &Operand<'a>| match *operand {
        Operand::Name(name, _) => Some(name),
        _ => None,
    };
    let of = |statement: &Statement<'a>| match statement {
        Statement::Block(inner) => called(inner),
        Statement::Instruction(call) if call.opcode.starts_with("call") => {
            call.operands.iter().filter_map(name).collect()
        }
        _ => Vec::new(),
    };
    block.iter().flat_map(of).collect()
}

impl<'a> Loader<'a> {
    fn function(&mut self, function: &'a Function<'a>) -> Result<()> {
        match self.callees.get(function.name) {
            Some(Some(_)) => return Ok(()),
            Some(None) => {
                return Err(format!("`{}` recurs, which is not simulated", function.name));
            }
            None => self.callees.insert(function.name, None),
        };
        for name in called(&function.body) {
            self.functions.get(name).copied().map_or(Ok(()), |callee| self.function(callee))?;
        }

        self.scopes.push(HashMap::new());
        let (entry, link) = (self.module.code.len(), self.registers(1));
        let mut slots = |formals: &'a [Variable]| -> Result<Vec<_>> {
            let slot = |formal| self.declare(formal).and_then(|()| self.slot(formal.name));
            formals.iter().map(slot).collect()
        };
        let (parameters, results) = (slots(&function.parameters)?, slots(&function.results)?);
        self.link = (!function.is_kernel).then_some(link);
        self.block(&function.body)?;
        self.scopes.pop();
        // A function may end without `ret`.
        let line = self.module.code.last().map_or(0, |last| last.line);
        let action = Action::Control(self.link.map_or(Control::Exit, Control::Return));
        self.module.code.push(Instruction { line, rank: 0, guard: None, action });
        rank::assign(&mut self.module.code, entry, &self.module.labels);

        if function.is_kernel {
            let kernel = Kernel { entry, parameters: parameters.clone() };
            self.module.kernels.insert(function.name.into(), kernel);
        }
        self.callees.insert(function.name, Some(Callee { entry, link, parameters, results }));
        Ok(())
    }

    fn block(&mut self, block: &'a [Statement<'a>]) -> Result<()> {
        self.scopes.push(HashMap::new());
        let mut label = self.module.labels.len();
        for statement in block {
            if let Statement::Label(name) = statement {
                self.define(name, Symbol::Labels(vec![self.module.labels.len()]));
                self.module.labels.push(0);
            }
        }
        for statement in block {
            match statement {
                Statement::Block(inner) => self.block(inner)?,
                Statement::Label(_) => {
                    self.module.labels[label] = self.module.code.len();
                    label += 1;
                }
                Statement::Targets(name, targets) => {
                    let labels: Result<Vec<_>> = targets.iter().map(|to| self.labels(to)).collect();
                    self.define(name, Symbol::Labels(labels?.concat()));
                }
                Statement::Variable(variable) => self.declare(variable)?,
                Statement::Instruction(written) => {
                    let decoded = self.instruction(written);
                    let locate = |why: String| at_line(&self.module.text, written.line, &why);
                    let decoded = decoded.map_err(locate)?;
                    self.module.code.push(decoded);
                }
            }
        }
        self.scopes.pop();
        Ok(())
    }

    fn define(&mut self, name: &'a str, symbol: Symbol) {
        self.scopes.last_mut().expect("the module's scope stays").insert(name, symbol);
    }

    /// The first of `count` new registers.
    fn registers(&mut self, count: usize) -> Register {
        self.module.registers += count;
        self.module.registers - count
    }

    fn declare(&mut self, variable: &Variable<'a>) -> Result<()> {
        let symbol = match (variable.space, variable.family) {
            ("reg", Some(count)) => Ok(Symbol::Family(self.registers(count), count)),
            ("reg", None) => Ok(Symbol::Register(self.registers(1))),
            _ => self.allocate(variable),
        };
        let symbol = symbol.map_err(|why| at_line(&self.module.text, variable.line, &why))?;
        self.define(variable.name, symbol);
        Ok(())
    }

    fn allocate(&mut self, variable: &Variable) -> Result<Symbol> {
        let space = Space::named(variable.space).ok_or("the simulation lacks this state space")?;
        let values = variable.initial.iter().flat_map(Operand::leaves);
        let values: Vec<_> = values.map(|x| self.value(x, variable.ty)).collect::<Result<_>>()?;
        let element = variable.ty.bytes();
        let size = match (variable.count, space) {
            (None, Space::Shared) => DYNAMIC_SHARED,
            (count, _) => count.unwrap_or(values.len()).saturating_mul(element),
        };
        let layout = &mut self.module.layouts[space as usize];
        let (address, slot) = layout.add(space, size, variable.alignment)?;
        for (bytes, value) in layout.image[slot.clone()].chunks_mut(element).zip(values) {
            memory::write(bytes, value);
        }
        Ok(Symbol::Variable(space, address, slot))
    }

    fn symbol(&self, name: &str) -> Result<Symbol> {
        let (stem, number) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        let in_scope =
            |scope: &HashMap<&str, Symbol>| match (scope.get(stem), number.parse::<usize>()) {
                (Some(&Symbol::Family(first, count)), Ok(number)) if number < count => {
                    Some(Symbol::Register(first + number))
                }
                _ => scope.get(name).cloned(),
            };
        self.scopes.iter().rev().find_map(in_scope).ok_or_else(|| format!("`{name}` is unknown"))
    }

    fn slot(&self, name: &str) -> Result<Slot> {
        match self.symbol(name)? {
            Symbol::Variable(Space::Local, _, slot) => Ok(slot),
            _ => Err(format!("`{name}` is not in the `.param` space")),
        }
    }

    fn labels(&self, operand: &Operand) -> Result<Vec<usize>> {
        match operand {
            Operand::Name(name, 0) => match self.symbol(name)? {
                Symbol::Labels(labels) => Ok(labels),
                _ => Err(format!("`{name}` is no label")),
            },
            _ => Err("expected a label".into()),
        }
    }

    /// The bits of a constant of type `ty`. A variable stands for its address.
    fn value(&self, operand: &Operand, ty: Type) -> Result<u64> {
        let variable = |name| match self.symbol(name)? {
            Symbol::Variable(space, address, _) => Ok((space, address)),
            _ => Err(format!("`{name}` is no variable")),
        };
        match (operand, ty.format()) {
            (&Operand::Bits(bits), _) => Ok(bits),
            (&Operand::Decimal(x), Some(format)) => Ok(format.narrow(x, NEAREST)),
            (&Operand::Name(name, offset), _) => Ok(variable(name)?.1.wrapping_add(offset)),
            (&Operand::Generic(name), _) => variable(name).map(|(space, at)| space.window() + at),
            _ => Err("expected a register or a constant of the instruction's type".into()),
        }
    }

    fn constant(&mut self, value: u64) -> Register {
        let Module { constants, registers, .. } = &mut self.module;
        *constants.entry(value).or_insert_with(|| std::mem::replace(registers, *registers + 1))
    }

    fn register(&self, name: &str) -> Result<Register> {
        match self.symbol(name)? {
            Symbol::Register(register) => Ok(register),
            _ => Err(format!("`{name}` is no register")),
        }
    }

    fn outputs(&self, operand: &Operand) -> Result<Vec<Register>> {
        let register = |leaf: &Operand| match leaf {
            Operand::Name(name, 0) => self.register(name),
            _ => Err("expected a register".into()),
        };
        operand.leaves().into_iter().map(register).collect()
    }

    fn inputs(&mut self, operands: &[Operand], ty: Type) -> Result<Vec<Register>> {
        let register = |leaf: &Operand| match *leaf {
            Operand::Name(name, 0) if self.register(name).is_ok() => self.register(name),
            _ => self.value(leaf, ty).map(|value| self.constant(value)),
        };
        operands.iter().flat_map(Operand::leaves).map(register).collect()
    }
}
