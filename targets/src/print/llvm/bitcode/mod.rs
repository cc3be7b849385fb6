//! Writing libdevice and OCML as bitcode, without a tool.
//!
//! libNVVM takes a library only as bitcode of LLVM 7, which no current clang writes. Every later
//! release reads that format too, so one file serves them all. This assembles the text that `llvm/`
//! prints for these two libraries, with typed pointers, and no other IR.

mod code;
mod instruction;
mod line;
mod stream;
mod tables;

use std::collections::HashMap;

use line::Line;
use stream::{Stream, characters, signed};
use tables::{OF_FUNCTION, Tables};

/// Values are numbered in this order: globals, constants, and those of the current function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value<'t> {
    /// With its `@` or `%`.
    Named(&'t str),
    Constant(u64),
}

/// A field of a record, which may depend on numbers that are known only at the end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Field<'t> {
    Plain(u64),
    Absolute(Value<'t>),
    /// How far before the instruction's own result the value is.
    Relative(Value<'t>),
    /// The same, for a value that may come after it.
    Signed(Value<'t>),
    /// One more than its number, since 0 stands for none.
    Initializer(Value<'t>),
    Block(&'t str),
}

#[derive(Default)]
struct Body<'t> {
    /// The place of each parameter and result, and of each block.
    locals: HashMap<&'t str, u64>,
    blocks: HashMap<&'t str, u64>,
    /// Each has the number of locals before it, a code and its fields.
    instructions: Vec<(u64, u64, Vec<Field<'t>>)>,
    /// Each has an instruction's place, a kind and a node.
    attachments: Vec<[u64; 3]>,
}

#[derive(Default)]
struct Assembler<'t> {
    tables: Tables<'t>,
    header: Vec<(u64, Vec<u64>)>,
    globals: Vec<(&'t str, u64, Vec<Field<'t>>)>,
    numbers: HashMap<&'t str, u64>,
    bodies: Vec<Body<'t>>,
}

pub fn assemble(text: &str) -> Vec<u8> {
    let mut assembler = Assembler::default();
    let (text, common) = text.rsplit_once("attributes #0 = {").expect("a module ends with these");
    assembler.tables.common_attributes = assembler.tables.attributes(&mut Line::new(common));
    for mut line in text.lines().map(Line::new) {
        assembler.read(&mut line);
        line.finish();
    }
    let mut stream = Stream::new();
    stream.block(code::IDENTIFICATION, |stream| {
        stream.record(code::PRODUCER, &characters("oxclc"));
        stream.record(code::EPOCH, &[0]);
    });
    stream.block(code::MODULE, |stream| assembler.write(stream));
    stream.finish()
}

impl<'t> Assembler<'t> {
    fn read(&mut self, line: &mut Line<'t>) {
        line.accept("target");
        match line.peek() {
            "" | "}" => drop(line.take()),
            key @ ("source_filename" | "triple" | "datalayout") => {
                let code = match line.take() {
                    "triple" => code::TRIPLE,
                    _ if key == "datalayout" => code::DATA_LAYOUT,
                    _ => code::SOURCE_NAME,
                };
                line.expect("=");
                self.header.push((code, line.string()));
            }
            "declare" | "define" => self.function(line),
            name if name.starts_with('@') => self.variable(line),
            name if name.starts_with('%') && self.bodies.is_empty() => self.tables.name_type(line),
            _ => self.statement(line),
        }
    }

    fn add_global(&mut self, name: &'t str, code: u64, fields: Vec<Field<'t>>) {
        self.numbers.insert(name, self.globals.len() as u64);
        self.globals.push((name, code, fields));
    }

    fn variable(&mut self, line: &mut Line<'t>) {
        let name = line.take();
        line.expect("=");
        let linkage = line.place_in(code::LINKAGES).unwrap_or_default();
        let (is_unnamed, space) = (line.accept("unnamed_addr"), line.address_space());
        let is_constant = line.place_in("global constant").unwrap_or_else(|| line.refuse());
        let (ty, value) = self.tables.typed(line);
        // The 2 says that the type is the value's, and not the pointer's.
        let head = [ty, is_constant | 2 | space << 2].map(Field::Plain);
        let rest = [linkage, line.alignment(), 0, 0, 0, is_unnamed.into()].map(Field::Plain);
        self.add_global(
            name,
            code::VARIABLE,
            [&head[..], &[Field::Initializer(value)], &rest].concat(),
        );
    }

    fn function(&mut self, line: &mut Line<'t>) {
        let (is_declaration, tables) = (line.take() == "declare", &mut self.tables);
        let linkage = line.place_in(code::LINKAGES).unwrap_or_default();
        let (mut attributes, mut body) = (vec![(0, tables.attributes(line))], Body::default());
        let (result, name) = (tables.ty(line), line.take());
        line.expect("(");
        let parameters = line.list(")", |line| {
            let ty = tables.ty(line);
            attributes.push((attributes.len() as u64, tables.attributes(line)));
            if !is_declaration {
                body.locals.insert(line.take(), body.locals.len() as u64);
            }
            ty
        });
        attributes.insert(0, (OF_FUNCTION, tables.attributes(line)));
        let ty = tables.function_type(result, parameters.into_iter());
        let fields =
            [ty, 0, is_declaration.into(), linkage, tables.attribute_list(attributes), 0, 0, 0];
        self.add_global(name, code::FUNCTION, fields.map(Field::Plain).into());
        if line.accept("{") {
            self.bodies.push(body);
        }
    }

    fn statement(&mut self, line: &mut Line<'t>) {
        let Some(body) = self.bodies.last_mut() else { line.refuse() };
        if let Some(label) = line.peek().strip_suffix(':') {
            body.blocks.insert(label, body.blocks.len() as u64);
            line.take();
            return;
        }
        let before = body.locals.len() as u64;
        if line.peek().starts_with('%') {
            body.locals.insert(line.take(), before);
            line.expect("=");
        }
        let (code, fields) = self.tables.instruction(line);
        while line.accept(",") {
            let kind = self.tables.kinds.number(&line.take()[1..]);
            body.attachments.push([
                body.instructions.len() as u64,
                kind,
                self.tables.metadata(line),
            ]);
        }
        body.instructions.push((before, code, fields));
    }

    /// The numbers for `fields`, in an instruction of `body` that has so many locals `before` it.
    fn resolved(&self, fields: &[Field], body: &Body, before: u64) -> Vec<u64> {
        let globals = self.globals.len() as u64;
        let first_local = globals + self.tables.constants.items.len() as u64;
        let number = |value| match value {
            Value::Constant(place) => globals + place,
            Value::Named(name) if name.starts_with('@') => self.numbers[name],
            Value::Named(name) => first_local + body.locals[name],
        };
        let distance = |value| (first_local + before) as i64 - number(value) as i64;
        let resolve = |&field| match field {
            Field::Plain(number) => number,
            Field::Absolute(value) => number(value),
            Field::Initializer(value) => number(value) + 1,
            Field::Relative(value) => distance(value)
                .try_into()
                .ok()
                .filter(|&n| n > 0)
                .expect("a value precedes its use"),
            Field::Signed(value) => signed(distance(value)),
            Field::Block(label) => body.blocks[label],
        };
        fields.iter().map(resolve).collect()
    }

    fn write(&self, stream: &mut Stream) {
        let (tables, outside) = (&self.tables, Body::default());
        let resolved = |fields| self.resolved(fields, &outside, 0);
        let numbered = |number: u64, fields: &[u64]| [&[number], fields].concat();
        let mut block = |id, records: Vec<(u64, Vec<u64>)>| match id {
            code::MODULE => records.iter().for_each(|(code, fields)| stream.record(*code, fields)),
            _ if records.is_empty() => {}
            _ => stream.block(id, |stream| {
                records.iter().for_each(|(code, fields)| stream.record(*code, fields));
            }),
        };
        // In this version operands are relative, and names are in a block of the module.
        block(code::MODULE, vec![(code::VERSION, vec![1])]);
        let groups = (1..).zip(&tables.groups.items).map(|(n, group)| numbered(n, group));
        block(code::ATTRIBUTE_GROUPS, each(code::ATTRIBUTE_GROUP, groups));
        block(
            code::ATTRIBUTE_LISTS,
            each(code::ATTRIBUTE_LIST, tables.attribute_lists.items.clone()),
        );
        let count = vec![(code::TYPE_COUNT, vec![tables.types.items.len() as u64])];
        block(code::TYPES, [count, tables.types.items.clone()].concat());
        block(code::MODULE, self.header.clone());
        let globals = self.globals.iter().map(|(_, code, fields)| (*code, resolved(fields)));
        block(code::MODULE, globals.collect());
        let constants = tables.constants.items.iter();
        let constants = constants.flat_map(|(ty, code, fields)| {
            [(code::SET_TYPE, vec![*ty]), (*code, resolved(fields))]
        });
        block(code::CONSTANTS, constants.collect());
        let kinds = (0..).zip(&tables.kinds.items).map(|(n, kind)| numbered(n, &characters(kind)));
        block(code::METADATA_KINDS, each(code::KIND, kinds));
        let metadata = tables.metadata.items.iter().map(|(code, fields)| (*code, resolved(fields)));
        block(code::METADATA, metadata.collect());
        block(code::SCOPES, each(code::SCOPE, tables.scopes.items.clone()));
        let symbols =
            (0..).zip(&self.globals).map(|(n, one)| numbered(n, &characters(&one.0[1..])));
        block(code::SYMBOLS, each(code::SYMBOL, symbols));

        for body in &self.bodies {
            stream.block(code::BODY, |stream| {
                stream.record(code::BLOCK_COUNT, &[body.blocks.len() as u64]);
                for (before, code, fields) in &body.instructions {
                    stream.record(*code, &self.resolved(fields, body, *before));
                }
                stream.block(code::ATTACHMENTS, |stream| {
                    body.attachments.iter().for_each(|one| stream.record(code::ATTACHMENT, one));
                });
            });
        }
    }
}

/// A record of one `code` for each list of fields.
fn each(code: u64, all: impl IntoIterator<Item = Vec<u64>>) -> Vec<(u64, Vec<u64>)> {
    all.into_iter().map(|fields| (code, fields)).collect()
}
