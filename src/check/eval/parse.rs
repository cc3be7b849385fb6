//! The syntax of the expressions that `eval` takes.

use super::Number;
use crate::{Error, Result, Scalar, Type, WIDTHS};

/// How deeply expressions may nest.
const DEPTH: usize = 64;

pub enum Expression {
    Literal(Number),
    Negation(Box<Self>),
    /// A unary `+`.
    Promotion(Box<Self>),
    Cast(Type, Vec<Self>),
    Lane(Box<Self>, usize),
    /// With whether a last argument has the form `&name`.
    Call(String, Vec<Self>, bool),
}

pub fn expression(source: &str) -> Result<Expression> {
    let mut parser = Parser { rest: source, depth: 0 };
    let expression = parser.unary()?;
    parser.take(';');
    if parser.rest.trim().is_empty() { Ok(expression) } else { Err(parser.expected("the end")) }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> Error {
        Error::Expression(match self.rest.trim() {
            "" => format!("expected {what} at the end of the expression"),
            rest => format!("expected {what} at `{rest:.40}`"),
        })
    }

    fn take(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn close(&mut self) -> Result<()> {
        if self.take(')') { Ok(()) } else { Err(self.expected("`)`")) }
    }

    /// A name or a number; empty if neither comes next.
    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let number = text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let belongs = |at: usize, c: char| match c {
            '.' => number,
            '+' | '-' => number && text[..at].ends_with(['e', 'E', 'p', 'P']),
            _ => c.is_ascii_alphanumeric() || c == '_',
        };
        let end = text.char_indices().find(|&(at, c)| !belongs(at, c));
        let word;
        (word, self.rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
        word
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        let refusal = || Error::Expression(format!("expressions nest at most {DEPTH} deep"));
        (self.depth <= DEPTH).then_some(()).ok_or_else(refusal)
    }

    fn unary(&mut self) -> Result<Expression> {
        let depth = self.depth;
        self.deepen()?;
        let mut expression = match () {
            () if ["--", "++"].iter().any(|twice| self.rest.trim_start().starts_with(twice)) => {
                return Err(self.expected("a single sign"));
            }
            () if self.take('-') => Expression::Negation(self.unary()?.into()),
            () if self.take('+') => Expression::Promotion(self.unary()?.into()),
            () => self.primary()?,
        };
        while self.take('.') {
            self.deepen()?;
            let before = *self;
            let index = match self.word().as_bytes() {
                [b's' | b'S', digit] => char::from(*digit).to_digit(16).map(|digit| digit as usize),
                [letter] => b"xyzw".iter().position(|known| known == letter),
                _ => None,
            };
            let index = index.ok_or_else(|| before.expected("one lane, such as `s0`,"))?;
            expression = Expression::Lane(expression.into(), index);
        }
        self.depth = depth;
        Ok(expression)
    }

    fn primary(&mut self) -> Result<Expression> {
        if self.take('(') {
            return self.parenthesized();
        }
        let before = *self;
        let word = self.word();
        match Number::parse(word) {
            Some(number) => Ok(Expression::Literal(number)),
            None if !word.is_empty() && self.take('(') => {
                let (arguments, pointer) = self.list(true)?;
                Ok(Expression::Call(word.into(), arguments, pointer))
            }
            None => Err(before.expected("a number or a call")),
        }
    }

    /// What follows a `(`: a cast, a vector literal or an expression.
    fn parenthesized(&mut self) -> Result<Expression> {
        let before = *self;
        let name = self.word();
        let mut types =
            Scalar::NUMBERS.iter().flat_map(|&scalar| WIDTHS.map(|n| Type::new(scalar, n)));
        let Some(ty) = types.find(|ty| ty.to_string() == name) else {
            *self = before;
            let inner = self.unary()?;
            return self.close().map(|()| inner);
        };
        self.close()?;
        let parts =
            if ty.lanes > 1 && self.take('(') { self.list(false)?.0 } else { vec![self.unary()?] };
        Ok(Expression::Cast(ty, parts))
    }

    /// The items up to a `)`, and whether a last one of the form `&name` follows, as it may in a `call`.
    fn list(&mut self, call: bool) -> Result<(Vec<Expression>, bool)> {
        let (mut items, mut pointer) = (vec![self.unary()?], false);
        while !pointer && self.take(',') {
            pointer = call && self.take('&');
            let before = *self;
            if !pointer {
                items.push(self.unary()?);
            } else if !self.word().starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
                return Err(before.expected("a name"));
            }
        }
        self.close().map(|()| (items, pointer))
    }
}
