//! The general form of each lane-wise step. None has a fast-math flag, or one that could make poison.

use gentype::record::{Operand, Type};
use gentype::{Ability, Direction, Op, Scalar};

use super::syntax::{PURE, Typed};
use super::ty::Ty;
use super::writer::Writer;

/// What an instruction set may spell in its own way.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// An operation, its operands, and the type of its result.
    Apply(Op, &'a [Operand], Type),
    /// The lanes of a vector at some indices.
    Pick(Operand, Operand),
    /// The words of a column of a short table, at the rows of an index.
    Permute(&'a [u64], Operand),
    /// Whether any lane of a mask is set.
    Any(&'a Typed),
    /// A value as it is, but hidden from the back end.
    Fence(&'a Typed),
    /// The one result of the function with this symbol, for these arguments.
    Export(&'a str, &'a [Typed]),
}

impl Writer<'_, '_> {
    pub(super) fn operation(&mut self, op: Op, operands: &[Operand], to: Type) -> Typed {
        let spelled = self.spelled(Step::Apply(op, operands, to));
        spelled.unwrap_or_else(|| self.general(op, &self.operands(operands), operands[0].ty(), to))
    }

    /// The `estimate` for each lane of `x`, a `ty`; or for a constant the exact value, which folds.
    pub fn seed(
        &mut self,
        of_root: bool,
        (x, ty): (&[Typed], Type),
        estimate: impl Fn(&mut Writer, &[Typed]) -> Typed,
    ) -> Typed {
        let name = format!("seed_{}_{ty}", if of_root { "root" } else { "reciprocal" });
        self.helper(&name, (x, ty), |writer, x| {
            let estimate = writer.lane_wise(x, |writer, x| estimate(writer, x));
            let below = if of_root { writer.general(Op::Sqrt, x, ty, ty) } else { x[0].clone() };
            let one = Typed::constant(ty, ty.scalar.encode(1.0));
            let exact = writer.general(Op::Div, &[one, below], ty, ty);
            writer.unless_constant(&exact, &estimate)
        })
    }

    /// LLVM's own instruction for `op` on `values`, the first of which is a `from`.
    pub fn general(&mut self, op: Op, values: &[Typed], from: Type, to: Type) -> Typed {
        let (result, first) = (Ty::from(to), values[0].clone());
        let sign = if to.scalar.is_signed() { 's' } else { 'u' };
        let with_zero_defined = [first.clone(), Typed::new(Ty::I1, "false")];
        let (name, arguments) = match op {
            Op::Neg if self.dialect.is_oldest() => {
                return self.binary("fsub", &Typed::constant(to, to.scalar.encode(-0.0)), &first);
            }
            Op::Neg => return self.value(result, format!("fneg {first}")),
            Op::Select => return self.select(&first, &values[1], &values[2]),
            Op::MagnitudeBits => {
                let (bits, mask) =
                    (self.cast("bitcast", first, to), u64::MAX >> (65 - to.scalar.bits()));
                return self.binary("and", &bits, &Typed::constant(to, mask));
            }
            Op::FunnelShift => ("fshl", values),
            Op::MulHigh => return self.mul_high(values, to),
            Op::Bitcast if from.scalar == Scalar::Half => return self.bits_of_half(first, to),
            Op::Bitcast => return self.cast("bitcast", first, &result),
            Op::Convert => return self.cast(conversion(from.scalar, to.scalar), first, &result),
            Op::ConvertSaturating => {
                let name = format!("fpto{sign}i.sat.{}.{}", result.suffix(), first.ty.suffix());
                return self.intrinsic(&name, &result, values);
            }
            Op::AddSaturating => (&*format!("{sign}add.sat"), values),
            Op::SubSaturating => (&*format!("{sign}sub.sat"), values),
            Op::LeadingZeros => ("ctlz", &with_zero_defined[..]),
            Op::TrailingZeros => ("cttz", &with_zero_defined[..]),
            Op::ReverseBits => ("bitreverse", values),
            Op::CountOnes => ("ctpop", values),
            Op::Abs => ("fabs", values),
            Op::Sqrt => ("sqrt", values),
            Op::Fma => ("fma", values),
            Op::Round(Direction::Nearest) if self.rounds_silently => ("nearbyint", values),
            Op::Round(Direction::Nearest) => ("rint", values),
            Op::Round(Direction::Down) => ("floor", values),
            Op::Round(Direction::Up) => ("ceil", values),
            Op::Round(Direction::TowardZero) => ("trunc", values),
            _ => {
                let instruction =
                    format!("{} {first}, {}", binary(op, from.scalar), values[1].name);
                return self.value(result, instruction);
            }
        };
        self.overloaded(name, result, arguments)
    }

    pub(super) fn pick(&mut self, argument: Operand, index: Operand) -> Typed {
        let (vector, lanes) = (self.operand(argument), index.ty().lanes);
        match index {
            _ if argument.ty().lanes == 1 => self.broadcast(vector, lanes),
            Operand::Constant(_, at) if lanes > 1 => {
                self.shuffle(&vector, (0..lanes).map(|_| at as u32))
            }
            // Back ends know this for a permutation.
            _ => self.spelled(Step::Pick(argument, index)).unwrap_or_else(|| {
                self.lane_wise(&[self.operand(index)], |writer, at| {
                    writer.value(vector.ty.element(), format!("extractelement {vector}, {}", at[0]))
                })
            }),
        }
    }

    /// Whether any lane of a mask is set.
    pub(super) fn any(&mut self, mask: &Typed) -> Typed {
        if let Some(any) = self.spelled(Step::Any(mask)) {
            return any;
        }
        if mask.ty != Ty::I1 && self.machine.family.is_cpu() {
            return self.overloaded("vector.reduce.or", Ty::I1, std::slice::from_ref(mask));
        }
        let first = self.lane(mask, 0);
        (1..mask.ty.lanes()).fold(first, |any, index| {
            let lane = self.lane(mask, index);
            self.binary("or", &any, &lane)
        })
    }

    /// By a product of twice the size, which back ends know for its upper half.
    fn mul_high(&mut self, factors: &[Typed], ty: Type) -> Typed {
        let (bits, extend) =
            (ty.scalar.bits(), if ty.scalar.is_signed() { "sext" } else { "zext" });
        let shift = Typed::new(Ty::Int(2 * bits), bits.to_string()).times(ty.lanes);
        let [a, b] = [0, 1].map(|index| self.cast(extend, factors[index].clone(), &shift.ty));
        let product = self.binary("mul", &a, &b);
        let high = self.binary("lshr", &product, &shift);
        self.cast("trunc", high, ty)
    }

    /// The bits of a half. LLVM before 22 turns masks of its sign back into operations on half, and
    /// those into calls where the CPU has none: a zero that it cannot see through prevents that.
    fn bits_of_half(&mut self, half: Typed, to: Type) -> Typed {
        let bits = self.cast("bitcast", half, to);
        let ty = Type::new(Scalar::Half, to.lanes);
        if self.machine.llvm >= 22 || self.machine.can(Ability::Conversion, ty) {
            return bits;
        }
        let zero = self.value(Ty::I16, format!(r#"call i16 asm "", "=r,0"(i16 0) {PURE}"#));
        let zeros = self.broadcast(zero, to.lanes);
        self.binary("add", &bits, &zeros)
    }
}

fn binary(op: Op, scalar: Scalar) -> &'static str {
    let (float, signed, unsigned) = match op {
        Op::Add => ("fadd", "add", "add"),
        Op::Sub => ("fsub", "sub", "sub"),
        Op::Mul => ("fmul", "mul", "mul"),
        Op::Div => ("fdiv", "", "udiv"),
        Op::And => ("", "and", "and"),
        Op::Or => ("", "or", "or"),
        Op::Xor => ("", "xor", "xor"),
        Op::Shl => ("", "shl", "shl"),
        Op::Shr => ("", "ashr", "lshr"),
        Op::Eq => ("fcmp oeq", "icmp eq", "icmp eq"),
        Op::Ne => ("fcmp une", "icmp ne", "icmp ne"),
        Op::Lt => ("fcmp olt", "icmp slt", "icmp ult"),
        Op::Le => ("fcmp ole", "icmp sle", "icmp ule"),
        _ => unreachable!("a family that claims the ability for {op:?} spells it"),
    };
    let integer = if scalar.is_signed() { signed } else { unsigned };
    if scalar.is_float() { float } else { integer }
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
        (false, false) => "trunc",
    }
}
