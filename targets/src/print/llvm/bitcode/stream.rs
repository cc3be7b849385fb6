//! LLVM's bitstream: nested blocks of records, here without abbreviations.

/// The width of the number that starts each item. Only the four standard ones occur.
const ITEM: u32 = 2;

pub struct Stream {
    words: Vec<u32>,
    /// The bits that do not fill a word yet, and how many they are.
    rest: u64,
    count: u32,
}

impl Stream {
    pub fn new() -> Self {
        Self { words: vec![u32::from_le_bytes(*b"BC\xc0\xde")], rest: 0, count: 0 }
    }

    pub fn block(&mut self, id: u64, contents: impl FnOnce(&mut Self)) {
        self.fixed(1, ITEM);
        self.variable(id, 8);
        self.variable(ITEM.into(), 4);
        self.align();
        self.words.push(0);
        let start = self.words.len();
        contents(self);
        self.fixed(0, ITEM);
        self.align();
        self.words[start - 1] = (self.words.len() - start) as u32;
    }

    pub fn record(&mut self, code: u64, fields: &[u64]) {
        self.fixed(3, ITEM);
        for &number in [code, fields.len() as u64].iter().chain(fields) {
            self.variable(number, 6);
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    fn fixed(&mut self, value: u64, width: u32) {
        self.rest |= value << self.count;
        self.count += width;
        if self.count >= 32 {
            self.words.push(self.rest as u32);
            (self.rest, self.count) = (self.rest >> 32, self.count - 32);
        }
    }

    /// In chunks, whose top bit says that another follows.
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.count) % 32);
    }
}

/// The fields of a string.
pub fn characters(text: &str) -> Vec<u64> {
    text.bytes().map(u64::from).collect()
}

/// A signed field has its sign in the lowest bit.
pub fn signed(number: i64) -> u64 {
    number.unsigned_abs() << 1 | u64::from(number < 0)
}
