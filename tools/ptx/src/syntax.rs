//! From text to statements.

use crate::opcode::Type;
use crate::{Result, at_line};

#[derive(Clone, Debug)]
pub enum Operand<'a> {
    /// A register, variable, label or function, plus an offset.
    Name(&'a str, u64),
    /// The generic address of a variable, in an initializer.
    Generic(&'a str),
    /// An integer, or the bits of a float.
    Bits(u64),
    Decimal(f64),
    Address(Box<Self>),
    /// In braces or parentheses, or on both sides of a bar.
    List(Vec<Self>),
}

impl Operand<'_> {
    /// The operands that are no lists.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(list) => list.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}

#[derive(Clone)]
pub struct Variable<'a> {
    pub line: usize,
    pub space: &'a str,
    pub name: &'a str,
    pub ty: Type,
    pub alignment: usize,
    /// The number of elements, unless the brackets are empty.
    pub count: Option<usize>,
    /// The `n` of `name<n>`.
    pub family: Option<usize>,
    pub initial: Option<Operand<'a>>,
}

pub struct Instruction<'a> {
    pub line: usize,
    /// A predicate, and the value that it must have.
    pub guard: Option<(&'a str, bool)>,
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
}

pub enum Statement<'a> {
    Block(Vec<Self>),
    Label(&'a str),
    /// A named list of labels.
    Targets(&'a str, Vec<Operand<'a>>),
    Variable(Variable<'a>),
    Instruction(Instruction<'a>),
}

pub struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub body: Vec<Statement<'a>>,
}

/// What a module defines.
#[derive(Default)]
pub struct Items<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
}

pub fn parse(text: &str) -> Result<Items<'_>> {
    let mut parser = Parser { rest: text, token: "", line: 0 };
    parser.next();
    parser.items().map_err(|problem| at_line(text, parser.line, &problem))
}

struct Parser<'a> {
    /// The next token, which is empty at the end.
    token: &'a str,
    line: usize,
    rest: &'a str,
}

/// The length of the token, blank or comment that `text` starts with.
fn token_length(text: &str) -> usize {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$%.".contains(&byte);
    let through = |start: usize, end: &str| {
        text[start..].find(end).map_or(text.len(), |at| start + at + end.len())
    };
    match text.as_bytes() {
        [b'/', b'/', ..] => through(2, "\n"),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'"', ..] => through(1, "\""),
        [first, ..] if is_word(*first) => {
            let end = text.bytes().position(|byte| !is_word(byte)).unwrap_or(text.len());
            text[end..].strip_prefix("::").map_or(end, |rest| end + 2 + token_length(rest))
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}

impl<'a> Parser<'a> {
    /// Takes a token.
    fn next(&mut self) -> &'a str {
        let taken = self.token;
        loop {
            (self.token, self.rest) = self.rest.split_at(token_length(self.rest));
            match self.token.as_bytes() {
                [b' ' | b'\t' | b'\r', ..] => {}
                [b'\n'] | [b'/', b'/', ..] => self.line += 1,
                [b'/', b'*', ..] => self.line += self.token.matches('\n').count(),
                _ => return taken,
            }
        }
    }

    fn accept(&mut self, token: &str) -> bool {
        (self.token == token).then(|| self.next()).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, what: &str) -> String {
        match self.token {
            "" => format!("expected {what}, and the text ends"),
            token => format!("expected {what}, not `{token}`"),
        }
    }

    fn skip_while(&mut self, skips: impl Fn(&Self) -> bool) {
        while !self.token.is_empty() && skips(self) {
            self.next();
        }
    }

    /// Passes over a directive that does not affect results, if one comes next.
    fn skip_directive(&mut self) -> bool {
        let line = self.line;
        match self.token {
            ".version" | ".target" | ".file" | ".loc" => self.skip_while(|at| at.line == line),
            ".pragma" => self.skip_while(|at| at.token != ";"),
            ".section" => {
                self.skip_while(|at| at.token != "}");
                self.next();
            }
            ".visible" | ".weak" | ".extern" | ".common" | ";" => _ = self.next(),
            _ => return false,
        }
        true
    }

    /// Items between commas, and then `end`.
    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.token != end && (items.is_empty() || self.accept(",")) {
            items.push(item(self)?);
        }
        self.expect(end).map(|()| items)
    }

    fn items(&mut self) -> Result<Items<'a>> {
        let mut items = Items::default();
        while !self.token.is_empty() {
            let token = self.token;
            match token {
                _ if self.skip_directive() => {}
                _ if self.accept(".address_size") => self.expect("64")?,
                ".entry" | ".func" => items.functions.extend(self.function()?),
                _ => items.variables.extend(self.variables()?),
            }
        }
        Ok(items)
    }

    /// Nothing, if it is only declared.
    fn function(&mut self) -> Result<Option<Function<'a>>> {
        let formals = |parser: &mut Self| match parser.accept("(") {
            true => parser.list(")", Self::variable),
            false => Ok(Vec::new()),
        };
        let is_kernel = self.next() == ".entry";
        let (results, name, parameters) = (formals(self)?, self.name()?, formals(self)?);
        self.skip_while(|at| at.token != "{" && at.token != ";");
        let body = self.accept("{").then(|| self.block()).transpose()?;
        Ok(body.map(|body| Function { name, is_kernel, results, parameters, body }))
    }

    fn name(&mut self) -> Result<&'a str> {
        let is_name = self.token.starts_with(|c: char| c.is_alphabetic() || "_$%".contains(c));
        if is_name { Ok(self.next()) } else { Err(self.expected("a name")) }
    }

    fn size(&mut self) -> Result<usize> {
        let size: u32 = self.token.parse().map_err(|_| self.expected("a size"))?;
        self.next();
        Ok(size as usize)
    }

    fn variables(&mut self) -> Result<Vec<Variable<'a>>> {
        let mut variables = vec![self.variable()?];
        while self.accept(",") {
            variables.push(self.declarator(variables[0].clone())?);
        }
        self.expect(";").map(|()| variables)
    }

    fn variable(&mut self) -> Result<Variable<'a>> {
        let (line, mut words, mut alignment) = (self.line, Vec::new(), None);
        while self.token.starts_with('.') {
            words.extend(self.next().split('.').skip(1));
            if words.last() == Some(&"align") {
                // After `.ptr` it is about what the variable points to.
                alignment = alignment.or(Some(self.size()?).filter(|_| !words.contains(&"ptr")));
            }
        }
        let ty = words.iter().find_map(|word| Type::named(word));
        let ty = ty.filter(|_| !words.iter().any(|word| word.starts_with('v')));
        let ty = ty.ok_or("expected a function, or a variable of a scalar type")?;
        let (space, alignment) = (words[0], alignment.unwrap_or(ty.bytes()));
        let (count, family, initial) = Default::default();
        self.declarator(Variable { line, space, name: "", ty, alignment, count, family, initial })
    }

    /// A variable of the space and type of `like`.
    fn declarator(&mut self, like: Variable<'a>) -> Result<Variable<'a>> {
        let (name, mut count) = (self.name()?, Some(1_usize));
        let family = self.accept("<").then(|| self.list(">", Self::size)).transpose()?;
        while self.accept("[") {
            let length = self.list("]", Self::size)?.pop();
            count = count.zip(length).map(|(count, length)| count.saturating_mul(length));
        }
        let initial = self.accept("=").then(|| self.operand()).transpose()?;
        Ok(Variable { name, count, family: family.and_then(|mut n| n.pop()), initial, ..like })
    }

    /// What follows an opening brace.
    fn block(&mut self) -> Result<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !self.accept("}") {
            if self.accept("{") {
                statements.push(Statement::Block(self.block()?));
            } else if self.skip_directive() {
            } else if self.token.starts_with('.') {
                statements.extend(self.variables()?.into_iter().map(Statement::Variable));
            } else {
                statements.push(self.label_or_instruction()?);
            }
        }
        Ok(statements)
    }

    fn label_or_instruction(&mut self) -> Result<Statement<'a>> {
        let (line, mut guard) = (self.line, None);
        if self.accept("@") {
            let value = !self.accept("!");
            guard = Some((self.name()?, value));
        }
        let word = self.name()?;
        Ok(if !self.accept(":") {
            let operands = self.list(";", Self::operand)?;
            Statement::Instruction(Instruction { line, guard, opcode: word, operands })
        } else if self.accept(".branchtargets") {
            Statement::Targets(word, self.list(";", Self::operand)?)
        } else {
            Statement::Label(word)
        })
    }

    fn operand(&mut self) -> Result<Operand<'a>> {
        Ok(match self.token {
            _ if self.accept("{") => Operand::List(self.list("}", Self::operand)?),
            _ if self.accept("(") => Operand::List(self.list(")", Self::operand)?),
            _ if self.accept("[") => {
                let address = Operand::Address(self.operand()?.into());
                self.expect("]").map(|()| address)?
            }
            _ if self.token == "generic" && self.rest.starts_with('(') => {
                let (_, _, name) = (self.next(), self.next(), self.name()?);
                self.expect(")").map(|()| Operand::Generic(name))?
            }
            token if token.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                self.number()?
            }
            _ => {
                let name = self.name()?;
                if self.accept("|") {
                    return Ok(Operand::List(vec![Operand::Name(name, 0), self.operand()?]));
                }
                match (self.accept("+") || self.token == "-").then(|| self.number()).transpose()? {
                    None => Operand::Name(name, 0),
                    Some(Operand::Bits(offset)) => Operand::Name(name, offset),
                    Some(_) => return Err("an offset is an integer".into()),
                }
            }
        })
    }

    fn number(&mut self) -> Result<Operand<'a>> {
        let (negative, token) = (self.accept("-"), self.token.trim_end_matches('U'));
        let bits = |digits, radix| u64::from_str_radix(digits, radix).ok();
        let integer = |digits, radix| {
            bits(digits, radix).map(|n| Operand::Bits(if negative { n.wrapping_neg() } else { n }))
        };
        let number = match token.split_at_checked(2) {
            _ if token.contains('.') => {
                token.parse().ok().map(|x: f64| Operand::Decimal(if negative { -x } else { x }))
            }
            Some(("0f" | "0F" | "0d" | "0D", digits)) => {
                bits(digits, 16).filter(|_| !negative).map(Operand::Bits)
            }
            Some(("0x" | "0X", digits)) => integer(digits, 16),
            Some(("0b" | "0B", digits)) => integer(digits, 2),
            _ => integer(token, if token.starts_with('0') { 8 } else { 10 }),
        };
        number.ok_or_else(|| self.expected("a number")).inspect(|_| _ = self.next())
    }
}
