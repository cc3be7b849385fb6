//! The types, constants, attributes and metadata of a module, each of which has a number.

use std::collections::HashMap;
use std::hash::Hash;

use super::line::Line;
use super::{Field, Value, characters, code, signed};

/// Distinct items, numbered as they come.
pub struct Table<T> {
    pub items: Vec<T>,
    numbers: HashMap<T, u64>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    pub fn number(&mut self, item: T) -> u64 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u64 - 1
        })
    }
}

/// The place that attributes have if they are the function's own. Its result has 0.
pub const OF_FUNCTION: u64 = u32::MAX as u64;

#[derive(Default)]
pub struct Tables<'t> {
    /// Each is a code and its fields.
    pub types: Table<(u64, Vec<u64>)>,
    named_types: HashMap<&'t str, u64>,
    /// Each has its type first.
    pub constants: Table<(u64, u64, Vec<Field<'t>>)>,
    /// Each is a place, and then the attributes there.
    pub groups: Table<Vec<u64>>,
    pub attribute_lists: Table<Vec<u64>>,
    pub metadata: Table<(u64, Vec<Field<'t>>)>,
    pub kinds: Table<&'t str>,
    pub scopes: Table<Vec<u64>>,
    /// What `#0` stands for.
    pub common_attributes: Vec<u64>,
}

impl<'t> Tables<'t> {
    pub fn ty(&mut self, line: &mut Line<'t>) -> u64 {
        let record = match line.take() {
            "void" => (code::VOID, vec![]),
            "half" => (code::HALF, vec![]),
            "float" => (code::FLOAT, vec![]),
            "double" => (code::DOUBLE, vec![]),
            name if name.starts_with('%') => return self.named_types[name],
            "{" => (code::STRUCTURE, [vec![0], line.list("}", |line| self.ty(line))].concat()),
            start @ ("[" | "<") => {
                let length = line.number();
                line.expect("x");
                let element = self.ty(line);
                line.take();
                (if start == "[" { code::ARRAY } else { code::VECTOR }, vec![length, element])
            }
            word => {
                let bits = word.strip_prefix('i').and_then(|bits| bits.parse().ok());
                (code::INTEGER, vec![bits.unwrap_or_else(|| line.refuse())])
            }
        };
        let mut ty = self.types.number(record);
        while matches!(line.peek(), "*" | "addrspace") {
            ty = self.types.number((code::POINTER, vec![ty, line.address_space()]));
            line.expect("*");
        }
        ty
    }

    /// Reads the definition of a structure with a name. Only its identity is kept.
    pub fn name_type(&mut self, line: &mut Line<'t>) {
        let name = line.take();
        line.expect("=");
        line.expect("type");
        let literal = self.ty(line);
        let members = self.types.items[literal as usize].1.clone();
        self.named_types.insert(name, self.types.number((code::NAMED_STRUCTURE, members)));
    }

    pub fn function_type(&mut self, result: u64, parameters: impl Iterator<Item = u64>) -> u64 {
        self.types
            .number((code::FUNCTION_TYPE, [0, result].into_iter().chain(parameters).collect()))
    }

    /// A type, and a value of it.
    pub fn typed(&mut self, line: &mut Line<'t>) -> (u64, Value<'t>) {
        let ty = self.ty(line);
        (ty, self.value(ty, line))
    }

    pub fn value(&mut self, ty: u64, line: &mut Line<'t>) -> Value<'t> {
        let plain = |code, number| (code, vec![Field::Plain(number)]);
        let (code, fields) = match line.take() {
            name if name.starts_with(['%', '@']) => return Value::Named(name),
            "zeroinitializer" | "false" => (code::NULL, vec![]),
            "undef" => (code::UNDEFINED, vec![]),
            "true" => plain(code::WHOLE, signed(-1)),
            "c" => (code::STRING, line.string().into_iter().map(Field::Plain).collect()),
            start @ ("[" | "<") => {
                let end = if start == "[" { "]" } else { ">" };
                (code::AGGREGATE, line.list(end, |line| Field::Absolute(self.typed(line).1)))
            }
            "bitcast" => {
                line.expect("(");
                let (from, value) = self.typed(line);
                line.expect("to");
                line.list(")", |line| self.ty(line));
                let fields = [code::BITCAST, from].map(Field::Plain).into_iter();
                (code::CONSTANT_CAST, fields.chain([Field::Absolute(value)]).collect())
            }
            word if word.starts_with("0x") => {
                let bits = u64::from_str_radix(word[2..].trim_start_matches('H'), 16);
                let bits = bits.unwrap_or_else(|_| line.refuse());
                // A float is written as the double of the same value.
                let narrow = u64::from((f64::from_bits(bits) as f32).to_bits());
                let is_float = self.types.items[ty as usize].0 == code::FLOAT;
                plain(code::REAL, if is_float { narrow } else { bits })
            }
            word => plain(code::WHOLE, signed(word.parse().unwrap_or_else(|_| line.refuse()))),
        };
        Value::Constant(self.constants.number((ty, code, fields)))
    }

    /// The fields of the attributes that come next.
    pub fn attributes(&mut self, line: &mut Line<'t>) -> Vec<u64> {
        let mut fields = Vec::new();
        loop {
            let word = line.peek();
            if let Some((_, kind)) = code::ATTRIBUTES.iter().find(|known| known.0 == word) {
                line.take();
                fields.extend([0, *kind]);
            } else if line.accept("#0") {
                fields.extend(&self.common_attributes);
            } else if word.starts_with('"') {
                let key = line.string();
                line.expect("=");
                fields.extend([vec![4], key, vec![0], line.string(), vec![0]].concat());
            } else {
                return fields;
            }
        }
    }

    /// The field for a list of attributes, which come with their places.
    pub fn attribute_list(&mut self, all: impl IntoIterator<Item = (u64, Vec<u64>)>) -> u64 {
        let present = all.into_iter().filter(|(_, fields)| !fields.is_empty());
        let group = |(place, fields)| self.groups.number([vec![place], fields].concat()) + 1;
        let groups: Vec<_> = present.map(group).collect();
        if groups.is_empty() { 0 } else { self.attribute_lists.number(groups) + 1 }
    }

    /// A string, a constant, or a node of such.
    pub fn metadata(&mut self, line: &mut Line<'t>) -> u64 {
        let record = if !line.accept("!") {
            let (ty, value) = self.typed(line);
            (code::METADATA_VALUE, vec![Field::Plain(ty), Field::Absolute(value)])
        } else if line.accept("{") {
            (code::NODE, line.list("}", |line| Field::Plain(self.metadata(line) + 1)))
        } else {
            (code::METADATA_STRING, line.string().into_iter().map(Field::Plain).collect())
        };
        self.metadata.number(record)
    }

    /// The fields for the scope and the ordering of an atomic instruction, the ordering first.
    pub fn ordering(&mut self, line: &mut Line<'t>) -> [u64; 2] {
        self.scopes.number(characters("singlethread"));
        let mut scope = self.scopes.number(Vec::new());
        if line.accept("syncscope") {
            line.expect("(");
            scope = self.scopes.number(line.list(")", Line::string).concat());
        }
        [line.place_in(code::ORDERINGS).unwrap_or_else(|| line.refuse()), scope]
    }
}
