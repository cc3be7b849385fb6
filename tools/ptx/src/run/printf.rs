//! The driver's `vprintf`, which leaves each conversion to the host's C library, as CUDA does.

use std::ffi::{CString, c_char, c_int};

use super::storage::View;
use crate::Result;
use crate::code::Call;
use crate::memory::{read, write};

unsafe extern "C" {
    fn snprintf(buffer: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
}

/// CUDA takes no more arguments than this.
const MOST_ARGUMENTS: u64 = 32;

enum Value {
    Int(c_int),
    Long(i64),
    Double(f64),
    Text(CString),
}

fn string(view: &mut View, address: u64) -> Result<CString> {
    let mut bytes = Vec::new();
    loop {
        match view.at(None, address + bytes.len() as u64, 1)?.0[0] {
            0 => return CString::new(bytes).map_err(|error| error.to_string()),
            byte => bytes.push(byte),
        }
    }
}

/// Prints, and gives the caller the number of arguments that were used.
pub fn vprintf(view: &mut View, call: &Call, printed: &mut Vec<u8>) -> Result<()> {
    let [format, mut next] = [0, 1].map(|at| read(&view.local[call.arguments[at].clone()]));
    let (format, mut count) = (string(view, format)?, 0);
    let mut rest = format.as_bytes();
    while let Some(start) = rest.iter().position(|&byte| byte == b'%') {
        printed.extend(&rest[..start]);
        let span = |from: usize, set: &[u8]| {
            from + rest[from..].iter().take_while(|byte| set.contains(byte)).count()
        };
        let size = span(start + 1, b"-+ #0123456789.");
        let letter = span(size, b"hl");
        let mut argument = |size: u64| {
            next = next.next_multiple_of(size) + size;
            count += 1;
            view.at(None, next - size, size as usize).map(|(bytes, _)| read(bytes))
        };
        let (length, conversion) = (&rest[size..letter], rest.get(letter).copied().unwrap_or(0));
        let is_integer = b"diouxX".contains(&conversion);
        let value = match (length, conversion) {
            (b"", b'%') => Value::Int(0),
            (b"", b'c') => Value::Int(argument(4)? as c_int),
            (b"", b'p') => Value::Long(argument(8)? as i64),
            (b"", b's') => Value::Text(argument(8).and_then(|address| string(view, address))?),
            (b"" | b"h" | b"hh", _) if is_integer => Value::Int(argument(4)? as c_int),
            (b"l" | b"ll", _) if is_integer => Value::Long(argument(8)? as i64),
            (b"" | b"l", _) if b"aAeEfFgG".contains(&conversion) => {
                Value::Double(f64::from_bits(argument(8)?))
            }
            _ => return Err(format!("{format:?} has a conversion that `vprintf` lacks")),
        };
        printed.extend(convert(&rest[start..=letter], &value));
        rest = &rest[letter + 1..];
    }
    if count > MOST_ARGUMENTS {
        return Err(format!("`vprintf` takes at most {MOST_ARGUMENTS} arguments"));
    }
    printed.extend(rest);
    write(&mut view.local[call.results[0].clone()], count);
    Ok(())
}

/// `conversion` is a single one, for the type of `value`.
fn convert(conversion: &[u8], value: &Value) -> Vec<u8> {
    let format = [conversion, b"\0"].concat();
    let print = |buffer: &mut [u8]| {
        let (to, size, format) = (buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr().cast());
        // SAFETY: the format reads just this one argument, and the size is the buffer's.
        let length = unsafe {
            match value {
                Value::Int(n) => snprintf(to, size, format, *n),
                Value::Long(n) => snprintf(to, size, format, *n),
                Value::Double(x) => snprintf(to, size, format, *x),
                Value::Text(text) => snprintf(to, size, format, text.as_ptr()),
            }
        };
        length.max(0) as usize
    };
    let mut buffer = vec![0; print(&mut []) + 1];
    let length = print(&mut buffer);
    buffer.truncate(length);
    buffer
}
