//! The record of each instruction.

use super::Field::{Block, Plain, Relative, Signed};
use super::line::{Line, place};
use super::tables::{OF_FUNCTION, Tables};
use super::{Field, Value, code};

impl<'t> Tables<'t> {
    /// Its code and its fields. Only a `phi` uses a value that comes later in the text.
    pub fn instruction(&mut self, line: &mut Line<'t>) -> (u64, Vec<Field<'t>>) {
        let word = line.take();
        if let Some(cast) = place(word, code::CASTS) {
            let [value] = self.operands(line);
            line.expect("to");
            return (code::CAST, vec![value, Plain(self.ty(line)), Plain(cast)]);
        }
        let operator = place(word, code::INTEGER_OPERATORS).or(place(word, code::FLOAT_OPERATORS));
        if operator.is_some() {
            return (code::BINARY, self.binary(operator, line));
        }
        match word {
            "fneg" => (code::UNARY, vec![self.operands::<1>(line)[0], Plain(0)]),
            "fcmp" => (code::COMPARE, self.binary(line.place_in(code::FLOAT_PREDICATES), line)),
            "icmp" => {
                let predicate = line.place_in(code::INTEGER_PREDICATES);
                let predicate = predicate.map(|place| code::FIRST_INTEGER_PREDICATE + place);
                (code::COMPARE, self.binary(predicate, line))
            }
            "select" => {
                let [mask, set, clear] = self.operands(line);
                (code::SELECT, vec![set, clear, mask])
            }
            "extractelement" => (code::EXTRACT_ELEMENT, self.operands::<2>(line).into()),
            "insertelement" => (code::INSERT_ELEMENT, self.operands::<3>(line).into()),
            "shufflevector" => (code::SHUFFLE, self.operands::<3>(line).into()),
            "extractvalue" => (code::EXTRACT_VALUE, self.with_index::<1>(line)),
            "insertvalue" => (code::INSERT_VALUE, self.with_index::<2>(line)),
            "getelementptr" => {
                let mut fields = vec![Plain(line.accept("inbounds").into()), Plain(self.ty(line))];
                while line.accept(",") {
                    fields.extend(self.operands::<1>(line));
                }
                (code::ADDRESS, fields)
            }
            "load" => {
                let ty = self.ty(line);
                line.expect(",");
                let [pointer] = self.operands(line);
                (code::LOAD, vec![pointer, Plain(ty), Plain(line.alignment()), Plain(0)])
            }
            "store" => {
                let [value, pointer] = self.operands(line);
                (code::STORE, vec![pointer, value, Plain(line.alignment()), Plain(0)])
            }
            "fence" => (code::FENCE, self.ordering(line).map(Plain).into()),
            "atomicrmw" => {
                let operation = line.place_in(code::MODIFICATIONS).unwrap_or_else(|| line.refuse());
                let ([pointer, value], [ordering, scope]) =
                    (self.operands(line), self.ordering(line));
                let rest = [operation, 0, ordering, scope, line.alignment()].map(Plain);
                (code::MODIFY, [&[pointer, value], &rest[..]].concat())
            }
            "call" => (code::CALL, self.call(line)),
            "phi" => {
                let ty = self.ty(line);
                let mut fields = vec![Plain(ty)];
                while line.accept("[") {
                    fields.push(Signed(self.value(ty, line)));
                    fields.push(label(line));
                    line.expect("]");
                    line.accept(",");
                }
                (code::PHI, fields)
            }
            "br" if line.peek() == "label" => (code::BRANCH, vec![label(line)]),
            "br" => {
                let [condition] = self.operands(line);
                (code::BRANCH, vec![label(line), label(line), condition])
            }
            "ret" if line.accept("void") => (code::RETURN, Vec::new()),
            "ret" => (code::RETURN, self.operands::<1>(line).into()),
            _ => line.refuse(),
        }
    }

    fn operands<const N: usize>(&mut self, line: &mut Line<'t>) -> [Field<'t>; N] {
        std::array::from_fn(|_| {
            line.accept(",");
            Relative(self.typed(line).1)
        })
    }

    fn with_index<const N: usize>(&mut self, line: &mut Line<'t>) -> Vec<Field<'t>> {
        let operands = self.operands::<N>(line);
        line.expect(",");
        operands.into_iter().chain([Plain(line.number())]).collect()
    }

    fn binary(&mut self, operator: Option<u64>, line: &mut Line<'t>) -> Vec<Field<'t>> {
        let (operator, (ty, left)) = (operator.unwrap_or_else(|| line.refuse()), self.typed(line));
        line.expect(",");
        vec![Relative(left), Relative(self.value(ty, line)), Plain(operator)]
    }

    fn call(&mut self, line: &mut Line<'t>) -> Vec<Field<'t>> {
        let (result, name) = (self.ty(line), line.take());
        // Assembly has no flags, and then its code and its constraints, each after its length.
        let mut assembly = vec![0];
        while line.peek().starts_with('"') {
            let text = line.string();
            assembly.extend([text.len() as u64].into_iter().chain(text));
            line.accept(",");
        }
        line.expect("(");
        let arguments = line.list(")", |line| self.typed(line));
        let ty = self.function_type(result, arguments.iter().map(|argument| argument.0));
        let callee = match name {
            "asm" => {
                let pointer = self.types.number((code::POINTER, vec![ty, 0]));
                let fields = assembly.into_iter().map(Plain).collect();
                Value::Constant(self.constants.number((pointer, code::ASSEMBLY, fields)))
            }
            _ => Value::Named(name),
        };
        let attributes = self.attributes(line);
        let head = [self.attribute_list([(OF_FUNCTION, attributes)]), code::EXPLICIT_TYPE, ty];
        let values = [callee].into_iter().chain(arguments.into_iter().map(|argument| argument.1));
        head.map(Plain).into_iter().chain(values.map(Relative)).collect()
    }
}

fn label<'t>(line: &mut Line<'t>) -> Field<'t> {
    line.accept(",");
    line.accept("label");
    Block(&line.take()[1..])
}
