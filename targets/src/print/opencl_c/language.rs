//! How OpenCL C spells a module.
//!
//! An operation that has no operator is a macro over the compiler's own builtins. OpenCL's functions
//! would do, but a program may define those, or have macros with their names.

use std::cell::RefCell;
use std::collections::BTreeSet;

use gentype::record::Type;
use gentype::{Direction, Estimate, Frequency, Op, Rows, Scalar};

use crate::module::Body;
use crate::print::c_like::{Language, list};

/// It keeps the name and the type of each macro that has been used.
#[derive(Default)]
pub struct Spelling(RefCell<BTreeSet<(&'static str, Type)>>);

impl Language for Spelling {
    const PRIVATE: &str = "__private ";
    const MASK: Scalar = Scalar::Int;

    fn type_name(&self, ty: Type) -> String {
        ty.to_string()
    }

    fn constant(&self, ty: Type, bits: u64) -> String {
        let integer = match ty.scalar.bits() {
            // The lanes of a vector's mask are 0 or -1.
            1 if ty.lanes > 1 && bits != 0 => "-1".into(),
            1 => bits.to_string(),
            32 => format!("{bits:#x}U"),
            64 => format!("{bits:#x}UL"),
            _ => format!("({}){bits:#x}", ty.scalar.unsigned().name()),
        };
        if !ty.scalar.is_float() {
            return self.spread(integer, self.held(ty));
        }
        // A literal would be rounded under `-cl-single-precision-constant`.
        let [word, lane] = [ty.scalar.unsigned(), ty.scalar].map(|one| Type::new(one, 1));
        let number = self.spread(self.bitcast(&integer, word, lane), ty);
        // Under fast-math an operation that is seen to meet infinity or NaN is undefined.
        let is_special = ty.scalar != Scalar::Half && !ty.scalar.decode(bits).is_finite();
        if is_special { self.sealed(&number, ty) } else { number }
    }

    fn component(&self, vector: &str, index: u32) -> String {
        format!("({vector}).s{index:x}")
    }

    fn vector(&self, ty: Type, lanes: String) -> String {
        format!("({ty})({lanes})")
    }

    fn bitcast(&self, value: &str, _: Type, to: Type) -> String {
        format!("__builtin_astype({value}, {to})")
    }

    fn conversion(&self, value: &str, _: Type, to: Type) -> String {
        match to.lanes {
            // The default direction for half is the device's choice.
            _ if to.scalar == Scalar::Half => format!("convert_{to}_rte({value})"),
            1 => format!("({to}){value}"),
            _ => format!("__builtin_convertvector({value}, {to})"),
        }
    }

    fn sealed(&self, value: &str, ty: Type) -> String {
        format!("__OXCLC_SEAL({ty}, {}, {value})", Type::new(ty.scalar.unsigned(), ty.lanes))
    }

    fn instruction(&self, op: Op, ty: Type, x: &[String]) -> Option<String> {
        let is_wide = ty.scalar.is_float() && ty.scalar != Scalar::Half;
        let (name, operands) = match op {
            Op::Add if is_wide => ("add", x.join(", ")),
            Op::Sub if is_wide => ("add", format!("{}, -{}", x[0], x[1])),
            // Fast-math would make `x * (c + 1)` of `fma(x, c, x)`.
            Op::Fma => ("fma", format!("{}, {}, {}", x[0], x[1], self.sealed(&x[2], ty))),
            Op::Abs => ("fabs", x[0].clone()),
            Op::Sqrt | Op::Estimate(Estimate::Sqrt) => ("sqrt", x[0].clone()),
            Op::Round(Direction::Nearest) => ("rint", x[0].clone()),
            Op::Round(Direction::Down) => ("floor", x[0].clone()),
            Op::Round(Direction::Up) => ("ceil", x[0].clone()),
            Op::Round(Direction::TowardZero) => ("trunc", x[0].clone()),
            Op::LeadingZeros => ("clz", x[0].clone()),
            _ => return None,
        };
        self.0.borrow_mut().extend([(name, Type::new(ty.scalar, 1)), (name, ty)]);
        Some(format!("__OXCLC_{name}_{ty}({operands})"))
    }

    fn promise(&self, _: Op, _: Type) -> Option<String> {
        Some("__OXCLC_ROUNDS".into())
    }

    fn immutable(&self, _: Type, _: &str) -> Option<String> {
        None
    }

    fn definition(&self, body: &Body, signature: &str, statements: &str, types: &[Type]) -> String {
        let mut passed = body.function.parameters.iter().map(|one| one.ty).chain(body.results());
        let qualifier = match body.function.frequency {
            // Intel's CPU runtime passes these wrongly.
            _ if passed.any(|ty| ty.lanes == 3) => "INLINE",
            Frequency::Cold => "COLD",
            Frequency::Hot => "HOT",
        };
        let opening = "#pragma OPENCL FP_CONTRACT OFF\n  __OXCLC_BEGIN";
        let text = format!("__OXCLC_{qualifier} {signature} {{\n{opening}\n{statements}}}\n");
        format!("\n{}", where_supported(types.iter().map(|ty| ty.scalar), text))
    }
}

impl Spelling {
    pub fn table(&self, symbol: &str, rows: &Rows) -> String {
        let (word, width) = (self.held(Type::new(rows.scalar, 1)), rows.entries[0].len());
        let row = |row: &&[u64]| {
            format!("  {{{}}},\n", list(row.iter().map(|&x| self.constant(word, x))))
        };
        let entries = String::from_iter(rows.entries.iter().map(row));
        format!("\n__OXCLC_STATIC __constant {word} {symbol}[][{width}] = {{\n{entries}}};\n")
    }

    /// The definitions of the macros that have been used.
    pub fn macros(&self) -> String {
        let definition = |&(name, ty): &(&str, Type)| {
            let define = |form: &str| {
                format!("#define __OXCLC_{name}_{ty}({}) {form}\n", list(parameters(name)))
            };
            match self.forms(name, ty) {
                (usual, None) => define(&usual),
                (usual, Some((condition, other))) => {
                    format!("#if {condition}\n{}#else\n{}#endif\n", define(&other), define(&usual))
                }
            }
        };
        self.0.borrow().iter().map(definition).collect()
    }

    /// The usual form of a macro, and the condition under which another is taken.
    fn forms(&self, name: &str, ty: Type) -> (String, Option<(&'static str, String)>) {
        let (x, scalar) = (list(parameters(name)), ty.scalar.name());
        let builtin = match ty.scalar {
            _ if ty.lanes > 1 => self.gathered(ty, |at| {
                format!(
                    "__OXCLC_{name}_{scalar}({})",
                    list(parameters(name).map(|x| self.component(&x, at)))
                )
            }),
            // Without a rounding mode, `ptxas` fuses a sum with a product of the kernel's.
            _ if name == "add" => format!("__nvvm_add_rn_{}({x})", &scalar[..1]),
            Scalar::Double => format!("__builtin_{name}({x})"),
            Scalar::Float => format!("__builtin_{name}f({x})"),
            // A float has over twice the digits, so even a root is rounded as if only once.
            Scalar::Half => format!("convert_half_rte(__builtin_{name}f({x}))"),
            integer => {
                let (bits, suffix) = (integer.bits(), if integer.bits() == 64 { "l" } else { "" });
                format!(
                    "((_X0) ? __builtin_{name}{suffix}(_X0) - {} : {bits})",
                    bits.max(32) - bits
                )
            }
        };
        match name {
            "add" => ("((_X0) + (_X1))".into(), Some(("defined(__NV_CL_C_VERSION)", builtin))),
            // There LLVM's root is the hardware's estimate.
            "sqrt" if ty == Type::new(Scalar::Double, 1) => {
                let ocml = format!("({{ double __ocml_sqrt_f64(double); __ocml_sqrt_f64({x}); }})");
                (builtin, Some(("defined(__AMDGCN__) && __clang_major__ < 18", ocml)))
            }
            _ if ty.lanes > 1 && ty.scalar.is_float() && ty.scalar != Scalar::Half => {
                let whole = format!("__builtin_elementwise_{}({x})", name.replace("fabs", "abs"));
                (builtin, Some(("defined(__OXCLC_ELEMENTWISE)", whole)))
            }
            _ => (builtin, None),
        }
    }
}

fn parameters(name: &str) -> impl Iterator<Item = String> {
    let count = match name {
        "fma" => 3,
        "add" => 2,
        _ => 1,
    };
    (0..count).map(|index| format!("_X{index}"))
}

/// `text`, for the devices that have all of `scalars`.
pub fn where_supported(scalars: impl IntoIterator<Item = Scalar>, text: String) -> String {
    let scalars = Vec::from_iter(scalars);
    let conditions = [(Scalar::Half, "__OXCLC_HALF"), (Scalar::Double, "__OXCLC_DOUBLE")];
    let needed = conditions.into_iter().filter(|(scalar, _)| scalars.contains(scalar));
    needed.fold(text, |text, (_, condition)| format!("#ifdef {condition}\n{text}#endif\n"))
}
