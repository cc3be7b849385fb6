//! PTX's instructions with a rounding mode, and the choice of their `.ftz` forms.
//!
//! LLVM makes that choice for plain operations, by the function's denormal attribute. For its
//! `nvvm` intrinsics the library must: by `--ftz`, or in libdevice by asking the consumer.

use gentype::record::{Operand, Type};
use gentype::{Arithmetic, Direction, Op, Scalar};

use super::syntax::{Typed, element};
use super::writer::Writer;
use crate::{Api, Architecture};

pub fn mode(direction: Direction) -> &'static str {
    match direction {
        Direction::Nearest => "rn",
        Direction::Down => "rm",
        Direction::Up => "rp",
        Direction::TowardZero => "rz",
    }
}

impl Writer<'_> {
    /// `op` as libdevice must spell it, if that differs: CUDA's compilers fuse plain sums and
    /// products, and some consumers have no denormal attribute.
    pub fn in_libdevice(&mut self, op: Op, operands: &[Operand]) -> Option<Typed> {
        let (target, ty) = (self.target, operands[0].ty());
        let applies = target.api == Api::Libdevice && target.architecture == Architecture::Nvptx64;
        let letter = letter(ty.scalar).filter(|_| applies)?;
        let mut values: Vec<_> = operands.iter().map(|&operand| Typed::from(operand)).collect();
        let name = match op {
            Op::Sub => {
                values[1] = self.value(&values[1].ty, format!("fneg {}", values[1]));
                "add.rn"
            }
            Op::Add => "add.rn",
            Op::Mul => "mul.rn",
            Op::Div => "div.rn",
            Op::Sqrt => "sqrt.rn",
            Op::Fma => "fma.rn",
            Op::Round(Direction::Down) => "floor",
            Op::Round(Direction::Up) => "ceil",
            Op::Round(Direction::TowardZero) => "trunc",
            _ => return None,
        };
        Some(self.nvvm((name, letter), &values, ty, ty.scalar))
    }

    pub fn directed(
        &mut self,
        operation: Arithmetic,
        direction: Direction,
        operands: &[Operand],
    ) -> Typed {
        let name = match operation {
            Arithmetic::Add => "add",
            Arithmetic::Mul => "mul",
            Arithmetic::Div => "div",
            Arithmetic::Reciprocal => "rcp",
            Arithmetic::Sqrt => "sqrt",
            Arithmetic::Fma => "fma",
        };
        let (ty, values) =
            (operands[0].ty(), Vec::from_iter(operands.iter().map(|&x| Typed::from(x))));
        let name = format!("{name}.{}", mode(direction));
        self.nvvm((&name, letter(ty.scalar).unwrap_or_default()), &values, ty, ty.scalar)
    }

    /// To a float or a double.
    pub fn directed_conversion(&mut self, direction: Direction, x: Operand, to: Scalar) -> Typed {
        let short = |scalar| match scalar {
            Scalar::Int => "i",
            Scalar::UInt => "ui",
            Scalar::Long => "ll",
            Scalar::ULong => "ull",
            Scalar::Float => "f",
            _ => "d",
        };
        let name = format!("{}2{}.{}", short(x.ty().scalar), short(to), mode(direction));
        self.nvvm((&name, ""), &[x.into()], x.ty(), to)
    }

    /// An intrinsic on each lane of `values`, which are of type `ty`. Its `.ftz` form, which those
    /// from floats or doubles to floats have, has that between the two parts of its name.
    pub fn nvvm(
        &mut self,
        (stem, end): (&str, &str),
        values: &[Typed],
        ty: Type,
        to: Scalar,
    ) -> Typed {
        let has_form = to == Scalar::Float && ty.scalar.is_float() && !stem.ends_with(".ftz");
        let (ftz, asks) = (self.target.ftz, self.target.api == Api::Libdevice);
        self.gather(Type::new(to, ty.lanes), |writer, index| {
            let lanes: Vec<_> = values.iter().map(|value| writer.lane(value, ty, index)).collect();
            let mut call = |form: &str| {
                let call =
                    writer.intrinsic(&format!("nvvm.{stem}{form}{end}"), &element(to), &lanes);
                writer.value(element(to), call)
            };
            if !has_form || ftz || !asks {
                return call(if has_form && ftz { ".ftz" } else { "" });
            }
            let (flushed, plain, flushes) = (call(".ftz"), call(""), writer.reflection());
            writer.value(element(to), format!("select {flushes}, {flushed}, {plain}"))
        })
    }

    /// Whether the consumer flushes. LLVM puts in the answer before it optimizes.
    fn reflection(&mut self) -> Typed {
        self.globals.insert(
            r#"@__oxclc_ftz = private unnamed_addr constant [11 x i8] c"__CUDA_FTZ\00""#.into(),
        );
        self.globals.insert("declare i32 @__nvvm_reflect(i8*) nounwind readnone".into());
        let name = "i8* getelementptr inbounds ([11 x i8], [11 x i8]* @__oxclc_ftz, i64 0, i64 0)";
        self.prologue.insert(format!(
            "%ftz = call i32 @__nvvm_reflect({name})\n  %flushes = icmp ne i32 %ftz, 0"
        ));
        Typed::new("i1", "%flushes")
    }
}

/// How an intrinsic's name ends for a format.
fn letter(scalar: Scalar) -> Option<&'static str> {
    match scalar {
        Scalar::Float => Some(".f"),
        Scalar::Double => Some(".d"),
        _ => None,
    }
}
