//! What recording produces: functions of lane-wise SSA statements.

use std::string::String;
use std::vec::Vec;

use super::Effect;
use crate::{Frequency, Op, Rows, Scalar};

/// A scalar, or a vector of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type {
    /// The element type.
    pub scalar: Scalar,
    /// The number of lanes; 1 is a scalar.
    pub lanes: u32,
}

impl Type {
    /// `lanes` of `scalar`.
    pub const fn new(scalar: Scalar, lanes: u32) -> Self {
        Self { scalar, lanes }
    }
}

/// The name in OpenCL C, such as `float4`.
impl core::fmt::Display for Type {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        match self.lanes {
            1 => f.write_str(self.scalar.name()),
            lanes => write!(f, "{}{lanes}", self.scalar.name()),
        }
    }
}

/// A parameter or the result of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// Unique within the function.
    pub id: u32,
    /// Its type.
    pub ty: Type,
}

/// A recorded value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// The same bits in every lane.
    Constant(Type, u64),
    /// Known only at run time.
    Variable(Variable),
}

impl Operand {
    /// Its type.
    pub fn ty(self) -> Type {
        match self {
            Self::Constant(ty, _) | Self::Variable(Variable { ty, .. }) => ty,
        }
    }
}

/// One step of a function; each mirrors a method of [`Instance`](crate::Instance).
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are the parameters of those methods")]
pub enum Statement {
    Apply {
        result: Variable,
        op: Op,
        operands: Vec<Operand>,
    },
    Position {
        result: Variable,
    },
    Pick {
        result: Variable,
        argument: Operand,
        index: Operand,
    },
    Lookup {
        result: Variable,
        rows: Rows,
        index: Operand,
        column: usize,
    },
    Call {
        results: Vec<Variable>,
        function: String,
        arguments: Vec<Operand>,
    },
    IfAny {
        results: Vec<Variable>,
        mask: Operand,
        frequency: Frequency,
        taken: Block,
        otherwise: Vec<Operand>,
    },
    Effect {
        result: Option<Variable>,
        effect: Effect,
    },
    // The body yields the next value of each carried variable, and then the mask.
    Repeat {
        carried: Vec<Variable>,
        initial: Vec<Operand>,
        body: Block,
    },
}

/// Statements, and the values that they yield.
#[derive(Clone, Debug)]
pub struct Block {
    /// In order of execution.
    pub statements: Vec<Statement>,
    /// The values at the end.
    pub results: Vec<Operand>,
}

/// A function. Only that of a [`Routine`](super::routine::Routine) has effects.
#[derive(Clone, Debug)]
pub struct Function {
    /// The name in the source and the type that it works on, such as `exp_float8`.
    pub name: String,
    /// Whether it is worth inlining.
    pub frequency: Frequency,
    /// Its parameters.
    pub parameters: Vec<Variable>,
    /// Its body.
    pub body: Block,
}
