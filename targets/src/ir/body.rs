//! A recorded function as an internal function of the module.

use gentype::record::{Block, Function, Operand, Statement, Type, Variable};
use gentype::{Direction, Frequency, Op, Rows, Scalar};

use super::Globals;
use super::syntax::{Typed, address_space, aggregate, element, list, literal, suffix, type_name};
use super::writer::{Writer, internal};
use crate::{Architecture, Target};

pub fn write(target: &Target, globals: &mut Globals, function: &Function) -> String {
    let mut writer = Writer::new(target, globals);
    let results = writer.body(function);
    let ty = aggregate(&function.body.results.iter().map(|result| result.ty()).collect::<Vec<_>>());
    let returned = match &results[..] {
        [only] => only.clone(),
        _ => results.iter().enumerate().fold(Typed::new(&ty, "undef"), |structure, (i, result)| {
            writer.value(&ty, format!("insertvalue {structure}, {result}, {i}"))
        }),
    };
    writer.line(format!("ret {returned}"));

    let parameters = list(function.parameters.iter().map(|&parameter| named(parameter)));
    let attributes = match function.frequency {
        _ if writer.outlining.is_some() => "alwaysinline readnone willreturn",
        Frequency::Hot if !target.compact => "inlinehint readnone willreturn",
        _ => "noinline readnone willreturn",
    };
    writer.finish(
        "internal ",
        &format!("{ty} {}({parameters})", internal(&function.name)),
        attributes,
    )
}

fn named(variable: Variable) -> Typed {
    Operand::Variable(variable).into()
}

/// The instruction that gives a value another name.
fn copy(value: &Typed) -> String {
    format!("bitcast {value} to {}", value.ty)
}

fn cast_to(value: &Typed, ty: Type) -> String {
    format!("bitcast {value} to {}", type_name(ty))
}

fn typed(operands: &[Operand]) -> Vec<Typed> {
    operands.iter().map(|&operand| operand.into()).collect()
}

impl Writer<'_> {
    /// The results of `function` for these arguments, from its statements here or from a call.
    pub fn run(&mut self, function: &Function, arguments: &[Typed], in_place: bool) -> Vec<Typed> {
        if in_place {
            for (&parameter, argument) in function.parameters.iter().zip(arguments) {
                self.define(parameter, &copy(argument));
            }
            return self.body(function);
        }
        let types: Vec<_> = function.body.results.iter().map(|result| result.ty()).collect();
        let instructions = self.call(&function.name, &types, arguments).into_iter().zip(types);
        instructions.map(|(instruction, ty)| self.value(type_name(ty), instruction)).collect()
    }

    fn body(&mut self, function: &Function) -> Vec<Typed> {
        let scalar = function.parameters.iter().all(|parameter| parameter.ty.lanes == 1);
        let in_loops = scalar && function.frequency == Frequency::Hot && self.target.vectorizes();
        self.outlining = in_loops.then(|| function.name.clone());
        self.statements(&function.body)
    }

    fn define(&mut self, variable: Variable, instruction: &str) {
        self.line(format!("{} = {instruction}", named(variable).name));
    }

    fn statements(&mut self, block: &Block) -> Vec<Typed> {
        for statement in &block.statements {
            match statement {
                Statement::Apply { result, op, operands } => {
                    let instruction = self.operation(*op, operands, result.ty);
                    self.define(*result, &instruction);
                }
                Statement::Position { result } => {
                    let scalar = element(result.ty.scalar);
                    let numbers =
                        self.gather(result.ty, |_, lane| Typed::new(&scalar, lane.to_string()));
                    self.define(*result, &copy(&numbers));
                }
                Statement::Pick { result, argument, index } => {
                    let picked = self.pick(*argument, *index);
                    self.define(*result, &copy(&picked));
                }
                Statement::Lookup { result, rows, index, column } => {
                    let entries = self.lookup(rows, *index, *column);
                    self.define(*result, &copy(&entries));
                }
                Statement::Call { results, function, arguments } => {
                    let types: Vec<_> = results.iter().map(|result| result.ty).collect();
                    let instructions = self.call(function, &types, &typed(arguments));
                    for (&result, instruction) in results.iter().zip(instructions) {
                        self.define(result, &instruction);
                    }
                }
                Statement::IfAny { results, mask, frequency, taken, otherwise } => {
                    self.if_any(results, (*mask, *frequency), taken, otherwise);
                }
                Statement::Effect { result, effect } => {
                    let value = self.effect(*effect, result.map(|result| result.ty));
                    if let Some((result, value)) = result.zip(value) {
                        self.define(result, &copy(&value));
                    }
                }
                Statement::Repeat { carried, initial, body } => self.repeat(carried, initial, body),
            }
        }
        typed(&block.results)
    }

    /// The instruction for `op`. None has a fast-math flag, or one that could make poison.
    fn operation(&mut self, op: Op, operands: &[Operand], to: Type) -> String {
        if let Some(value) = self.in_libdevice(op, operands) {
            return copy(&value);
        }
        let (from, values) = (operands[0].ty(), typed(operands));
        let mut call =
            |name: String, arguments: &[Typed]| self.intrinsic(&name, &type_name(to), arguments);
        let mut intrinsic = |name: &str| call(format!("{name}.{}", suffix(to)), &values);
        let sign = if to.scalar.is_signed() { 's' } else { 'u' };
        let with_zero_defined = [values[0].clone(), Typed::new("i1", "false")];
        let cast = |name: &str| format!("{name} {} to {}", values[0], type_name(to));
        let binary = |float: &str, signed: &str, unsigned: &str| {
            let integer = if from.scalar.is_signed() { signed } else { unsigned };
            let name = if from.scalar.is_float() { float } else { integer };
            format!("{name} {}, {}", values[0], values[1].name)
        };
        match op {
            Op::Add => binary("fadd", "add", "add"),
            Op::Sub => binary("fsub", "sub", "sub"),
            Op::Mul => binary("fmul", "mul", "mul"),
            Op::Div => binary("fdiv", "", "udiv"),
            Op::And => binary("", "and", "and"),
            Op::Or => binary("", "or", "or"),
            Op::Xor => binary("", "xor", "xor"),
            Op::Shl => binary("", "shl", "shl"),
            Op::Shr => binary("", "ashr", "lshr"),
            Op::Eq => binary("fcmp oeq", "icmp eq", "icmp eq"),
            Op::Ne => binary("fcmp une", "icmp ne", "icmp ne"),
            Op::Lt => binary("fcmp olt", "icmp slt", "icmp ult"),
            Op::Le => binary("fcmp ole", "icmp sle", "icmp ule"),
            Op::Neg => format!("fneg {}", values[0]),
            Op::Select => format!("select {}", list(&values)),
            Op::AddSaturating => intrinsic(&format!("{sign}add.sat")),
            Op::SubSaturating => intrinsic(&format!("{sign}sub.sat")),
            Op::MulHigh => self.mul_high(&values, to),
            Op::ReverseBits => intrinsic("bitreverse"),
            Op::CountOnes => intrinsic("ctpop"),
            Op::LeadingZeros => call(format!("ctlz.{}", suffix(to)), &with_zero_defined),
            Op::TrailingZeros => call(format!("cttz.{}", suffix(to)), &with_zero_defined),
            Op::Abs => intrinsic("fabs"),
            Op::Sqrt => intrinsic("sqrt"),
            Op::Fma => intrinsic("fma"),
            Op::Round(Direction::Nearest) => intrinsic("rint"),
            Op::Round(Direction::Down) => intrinsic("floor"),
            Op::Round(Direction::Up) => intrinsic("ceil"),
            Op::Round(Direction::TowardZero) => intrinsic("trunc"),
            Op::Estimate(function) => copy(&self.estimate(function, operands[0])),
            Op::Bitcast if from.scalar == Scalar::Half => copy(&self.bits_of_half(operands[0], to)),
            Op::Bitcast => cast("bitcast"),
            Op::Convert => cast(conversion(from.scalar, to.scalar)),
            Op::ConvertSaturating => {
                call(format!("fpto{sign}i.sat.{}.{}", suffix(to), suffix(from)), &values)
            }
            Op::Narrow(direction) if to.scalar == Scalar::Half => {
                cast_to(&self.narrow(direction, operands[0]), to)
            }
            Op::Narrow(direction) => {
                copy(&self.directed_conversion(direction, operands[0], to.scalar))
            }
            Op::Directed(operation, direction) => {
                copy(&self.directed(operation, direction, operands))
            }
        }
    }

    fn pick(&mut self, argument: Operand, index: Operand) -> Typed {
        let (vector, lanes) = (Typed::from(argument), index.ty().lanes);
        let ty = Type::new(argument.ty().scalar, lanes);
        match index {
            _ if argument.ty().lanes == 1 => self.broadcast(vector, argument.ty(), lanes),
            Operand::Constant(_, at) if lanes > 1 => {
                self.shuffle(&vector, ty, &vec![at as u32; lanes as usize])
            }
            _ if self.target.architecture == Architecture::AArch64
                && lanes > 1
                && [ty, index.ty()].iter().all(|ty| ty.scalar.bits() == 8) =>
            {
                self.look_up_bytes(argument, index)
            }
            // Back ends know this for a permutation.
            _ => self.gather(ty, |writer, lane| {
                let at = writer.lane(&index.into(), index.ty(), lane);
                writer.value(element(ty.scalar), format!("extractelement {vector}, {at}"))
            }),
        }
    }

    /// AArch64's `tbl`. LLVM 19 and 22 find it by themselves, but then write wrong code unless the
    /// table and the indices are equally long.
    fn look_up_bytes(&mut self, table: Operand, index: Operand) -> Typed {
        let (ty, lanes) = (table.ty(), index.ty().lanes);
        let [table, index] = [(table, 16), (index, lanes.max(8))].map(|(vector, count)| {
            let repeated = Vec::from_iter((0..count).map(|lane| lane % vector.ty().lanes));
            self.shuffle(&vector.into(), vector.ty(), &repeated)
        });
        let name = format!("aarch64.neon.tbl1.v{}i8", lanes.max(8));
        let call = self.intrinsic(&name, &index.ty, &[table, index.clone()]);
        let found = self.value(index.ty, call);
        self.shuffle(&found, ty, &Vec::from_iter(0..lanes))
    }

    /// By a product of twice the size, which back ends know for its upper half.
    fn mul_high(&mut self, factors: &[Typed], ty: Type) -> String {
        let (bits, extend) =
            (ty.scalar.bits(), if ty.scalar.is_signed() { "sext" } else { "zext" });
        let lane = format!("i{}", 2 * bits);
        let (wide, shift) = match ty.lanes {
            1 => (lane, bits.to_string()),
            lanes => {
                let shifts = list((0..lanes).map(|_| format!("{lane} {bits}")));
                (format!("<{lanes} x {lane}>"), format!("<{shifts}>"))
            }
        };
        let [a, b] = [0, 1].map(|index| self.cast(extend, factors[index].clone(), &wide));
        let product = self.value(&wide, format!("mul {a}, {}", b.name));
        let high = self.value(&wide, format!("lshr {product}, {shift}"));
        format!("trunc {high} to {}", type_name(ty))
    }

    fn lookup(&mut self, rows: &Rows, index: Operand, column: usize) -> Typed {
        let (entry, bytes) = (element(rows.scalar), rows.scalar.bytes());
        let name = internal(&format!("{}_{}", rows.name, rows.scalar.name()));
        let row = format!("[{} x {entry}]", rows.entries[0].len());
        let array = format!("[{} x {row}]", rows.entries.len());
        let space = address_space(self.target.architecture.table_space());
        let head = format!("{name} = internal unnamed_addr{space} constant {array} ");
        if !self.globals.range(head.clone()..).next().is_some_and(|line| line.starts_with(&head)) {
            let word = |&bits| format!("{entry} {}", literal(rows.scalar, bits));
            let lines = rows
                .entries
                .iter()
                .map(|words| format!("{row} [{}]", list(words.iter().map(word))));
            self.globals.insert(format!("{head}[{}], align {bytes}", list(lines)));
        }
        self.gather(index.ty(), |writer, lane| {
            let index = writer.lane(&index.into(), index.ty(), lane);
            let address =
                format!("getelementptr inbounds {array}, {array}{space}* {name}, i32 0, {index}, i32 {column}");
            let pointer = writer.value(format!("{entry}{space}*"), address);
            writer.value(&entry, format!("load {entry}, {pointer}, align {bytes}"))
        })
    }

    fn if_any(
        &mut self,
        results: &[Variable],
        (mask, frequency): (Operand, Frequency),
        taken: &Block,
        otherwise: &[Operand],
    ) {
        let any = self.any(mask);
        let (before, rare) = (self.block.clone(), self.unique("rare"));
        let merge = format!("{rare}.end");
        let weights = match frequency {
            Frequency::Cold => r#", !prof !{!"branch_weights", i32 1, i32 2000}"#,
            Frequency::Hot => "",
        };
        self.line(format!("br {any}, label %{rare}, label %{merge}{weights}"));
        self.start_block(&rare);
        let values = match self.outlining.clone().filter(|_| frequency == Frequency::Cold) {
            Some(name) => self.outlined(&format!("{name}_rare{}", results[0].id), taken),
            None => self.statements(taken),
        };
        let after = self.block.clone();
        self.line(format!("br label %{merge}"));
        self.start_block(&merge);
        for ((&result, value), other) in results.iter().zip(values).zip(typed(otherwise)) {
            let phi = format!(
                "phi {} [ {}, %{after} ], [ {}, %{before} ]",
                value.ty, value.name, other.name
            );
            self.define(result, &phi);
        }
    }

    fn repeat(&mut self, carried: &[Variable], initial: &[Operand], body: &Block) {
        let (before, head) = (self.block.clone(), self.unique("loop"));
        self.line(format!("br label %{head}"));
        self.start_block(&head);
        for ((&variable, first), next) in
            carried.iter().zip(typed(initial)).zip(typed(&body.results))
        {
            let phi = format!(
                "phi {} [ {}, %{before} ], [ {}, %{head}.test ]",
                first.ty, first.name, next.name
            );
            self.define(variable, &phi);
        }
        self.statements(body);
        self.line(format!("br label %{head}.test"));
        self.start_block(&format!("{head}.test"));
        let again = self.any(body.results[carried.len()]);
        self.line(format!("br {again}, label %{head}, label %{head}.end"));
        self.start_block(&format!("{head}.end"));
    }
}

fn conversion(from: Scalar, to: Scalar) -> &'static str {
    let widens = to.bits() > from.bits();
    match (from.is_float(), to.is_float()) {
        (true, true) if widens => "fpext",
        (true, true) => "fptrunc",
        (true, false) if to.is_signed() => "fptosi",
        (true, false) => "fptoui",
        (false, true) if from.is_signed() => "sitofp",
        (false, true) => "uitofp",
        (false, false) if widens && from.is_signed() => "sext",
        (false, false) if widens => "zext",
        (false, false) if from.bits() == to.bits() => "bitcast",
        (false, false) => "trunc",
    }
}
