//! A module as text, for people and for tests.

use std::fmt::{Display, Formatter, Result};

use gentype::record::{Block, Operand, Statement, Variable};

use super::{Module, walk};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for body in self.bodies() {
            write!(f, "fn {}({}) ", body.function.name, declared(&body.function.parameters))?;
            block(f, &body.function.body, 0)?;
        }
        Ok(())
    }
}

fn block(f: &mut Formatter, Block { statements, results }: &Block, depth: usize) -> Result {
    let margin = "  ".repeat(depth);
    writeln!(f, "{{")?;
    for statement in statements {
        let (what, inner) = match statement {
            Statement::Apply { op, .. } => (format!("{op:?}"), None),
            Statement::Position { .. } => ("Position".into(), None),
            Statement::Pick { .. } => ("Pick".into(), None),
            Statement::Lookup { rows, column, .. } => (format!("{}[{column}]", rows.name), None),
            Statement::Call { function, .. } => (function.clone(), None),
            Statement::Effect { effect, .. } => (format!("{effect:?}"), None),
            Statement::IfAny { taken, .. } => ("IfAny".into(), Some(taken)),
            Statement::Repeat { body, .. } => ("Repeat".into(), Some(body)),
        };
        let (defined, operands) = (declared(walk::defined(statement)), walk::operands(statement));
        write!(f, "{margin}  {defined} = {what}({})", values(&operands))?;
        match inner {
            Some(inner) => f.write_str(" ").and_then(|()| block(f, inner, depth + 1))?,
            None => writeln!(f)?,
        }
    }
    writeln!(f, "{margin}  yield {}\n{margin}}}", values(results))
}

fn declared(variables: &[Variable]) -> String {
    Vec::from_iter(variables.iter().map(|one| format!("v{}: {}", one.id, one.ty))).join(", ")
}

fn values(operands: &[Operand]) -> String {
    let value = |operand: &Operand| match *operand {
        Operand::Variable(variable) => format!("v{}", variable.id),
        Operand::Constant(ty, bits) if ty.scalar.is_float() => {
            format!("{:?}", ty.scalar.decode(bits))
        }
        Operand::Constant(_, bits) => format!("{bits:#x}"),
    };
    Vec::from_iter(operands.iter().map(value)).join(", ")
}
