//! The tokens of a line of IR text.

/// What is left of the line. A token is a mark, a word, or a string with its quotes.
pub struct Line<'t> {
    whole: &'t str,
    rest: &'t str,
}

impl<'t> Line<'t> {
    pub fn new(whole: &'t str) -> Self {
        Self { whole, rest: whole.trim_ascii() }
    }

    /// The next token, which is empty at the end.
    pub fn peek(&self) -> &'t str {
        let ends_word = |byte: u8| b" ,()[]{}<>*=\"".contains(&byte);
        let length = match self.rest.bytes().position(ends_word) {
            Some(0) if self.rest.starts_with('"') => self.rest[1..].find('"').map_or(1, |n| n + 2),
            Some(length) => length.max(1),
            None => self.rest.len(),
        };
        &self.rest[..length]
    }

    pub fn take(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_ascii_start();
        token
    }

    /// Takes `token` if it is next.
    pub fn accept(&mut self, token: &str) -> bool {
        self.peek() == token && !self.take().is_empty()
    }

    pub fn expect(&mut self, token: &str) {
        if !self.accept(token) {
            self.refuse();
        }
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> T {
        self.take().parse().unwrap_or_else(|_| self.refuse())
    }

    /// The bytes of a string.
    pub fn string(&mut self) -> Vec<u64> {
        let mut parts = self.take().trim_matches('"').split('\\');
        let mut bytes = super::characters(parts.next().unwrap_or_default());
        for (escape, rest) in parts.map(|part| part.split_at(2)) {
            bytes.push(u64::from_str_radix(escape, 16).unwrap_or_else(|_| self.refuse()));
            bytes.extend(super::characters(rest));
        }
        bytes
    }

    /// Takes the next token if it is one of the `words`, and gives its place among them.
    pub fn place_in(&mut self, words: &str) -> Option<u64> {
        let place = place(self.peek(), words)?;
        self.take();
        Some(place)
    }

    /// The items up to `end`, which have commas between them.
    pub fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.accept(end) {
            items.push(item(self));
            self.accept(",");
        }
        items
    }

    /// The number of an `addrspace(N)`, which is 0 where there is none.
    pub fn address_space(&mut self) -> u64 {
        if !self.accept("addrspace") {
            return 0;
        }
        self.expect("(");
        self.list(")", Self::number)[0]
    }

    /// The field for the `, align N` that may follow.
    pub fn alignment(&mut self) -> u64 {
        let Some(rest) = self.rest.strip_prefix(", align ") else { return 0 };
        self.rest = rest;
        u64::from(self.number::<u64>().ilog2()) + 1
    }

    pub fn finish(&self) {
        if !self.rest.is_empty() {
            self.refuse();
        }
    }

    /// The text is the printer's own, so this is a fault of the library.
    pub fn refuse(&self) -> ! {
        panic!("the writer of bitcode does not know `{}`, near `{}`", self.whole, self.rest)
    }
}

/// The place of `word` in a list of them.
pub fn place(word: &str, words: &str) -> Option<u64> {
    words.split(' ').position(|known| known == word).map(|place| place as u64)
}
