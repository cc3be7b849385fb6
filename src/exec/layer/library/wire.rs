//! What the library and the program `oxclc` say to each other.
//!
//! The library starts `oxclc serve` for each [`Job`]. That gives it [`Order`]s, of which the last is
//! a verdict. Everything has its length before it, so that nobody waits for the end of a stream,
//! which a fork of the host may keep open.

use std::io::{self, ErrorKind, Read, Write};

pub type Bytes = Vec<u8>;

/// The name in the `prototype` of a builtin's overload, as which that is sent.
pub fn name_in(prototype: &str) -> &str {
    prototype.split(['(', ' ']).nth(1).unwrap_or_default()
}

/// What can be sent.
pub trait Wire: Sized {
    fn put(&self, out: &mut Bytes);
    fn get(from: &mut &[u8]) -> Option<Self>;

    fn encoded(&self) -> Bytes {
        let mut out = Vec::new();
        self.put(&mut out);
        out
    }

    fn send(&self, to: &mut impl Write) -> io::Result<()> {
        to.write_all(&self.encoded().encoded())
    }

    fn receive(from: &mut impl Read) -> io::Result<Self> {
        let (mut length, mut message) = ([0; 8], Vec::new());
        from.read_exact(&mut length)?;
        from.take(u64::from_le_bytes(length)).read_to_end(&mut message)?;
        Self::get(&mut &message[..]).ok_or(ErrorKind::InvalidData.into())
    }
}

impl Wire for u64 {
    fn put(&self, out: &mut Bytes) {
        out.extend(self.to_le_bytes());
    }

    fn get(from: &mut &[u8]) -> Option<Self> {
        Some(Self::from_le_bytes(from.split_off(..8)?.try_into().ok()?))
    }
}

impl Wire for bool {
    fn put(&self, out: &mut Bytes) {
        u64::from(*self).put(out);
    }

    fn get(from: &mut &[u8]) -> Option<Self> {
        u64::get(from).map(|number| number != 0)
    }
}

impl Wire for Bytes {
    fn put(&self, out: &mut Bytes) {
        (self.len() as u64).put(out);
        out.extend(self);
    }

    fn get(from: &mut &[u8]) -> Option<Self> {
        let length = usize::try_from(u64::get(from)?).ok()?;
        from.split_off(..length).map(Self::from)
    }
}

impl Wire for String {
    fn put(&self, out: &mut Bytes) {
        self.as_bytes().to_vec().put(out);
    }

    fn get(from: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Wire::get(from)?).ok()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Bytes) {
        (self.len() as u64).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn get(from: &mut &[u8]) -> Option<Self> {
        (0..u64::get(from)?).map(|_| T::get(from)).collect()
    }
}

/// Declares structs and enums that can be sent. A variant goes by its name.
macro_rules! messages {
    ($(#[$doc:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident: $ty:ty,)* } $($rest:tt)*) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub struct $name { $($(#[$about])* pub $field: $ty,)* }

        impl Wire for $name {
            fn put(&self, out: &mut Bytes) {
                $(self.$field.put(out);)*
            }

            fn get(from: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::get(from)?,)* })
            }
        }
        messages!($($rest)*);
    };
    ($(#[$doc:meta])* enum $name:ident {
        $($(#[$about:meta])* $variant:ident $({ $($field:ident: $ty:ty),* })?,)*
    } $($rest:tt)*) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub enum $name { $($(#[$about])* $variant $({ $($field: $ty),* })?,)* }

        impl Wire for $name {
            fn put(&self, out: &mut Bytes) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        String::from(stringify!($variant)).put(out);
                        $($($field.put(out);)*)?
                    })*
                }
            }

            fn get(from: &mut &[u8]) -> Option<Self> {
                match &*String::get(from)? {
                    $(stringify!($variant) => Some(Self::$variant $({ $($field: Wire::get(from)?),* })?),)*
                    _ => None,
                }
            }
        }
        messages!($($rest)*);
    };
    () => {};
}

messages! {
    /// What the library asks for.
    enum Job {
        /// A [`Welcome`].
        Start,
        /// To build a `unit`, or only to compile it, beside units that define the overloads `foreign`.
        Source { driver: Runtime, unit: Source, is_whole: bool, foreign: Vec<String> },
        /// To build or to `link` what has no source. The verdict is all that it needs.
        Other { driver: Runtime, options: Bytes, link: bool },
    }

    /// How a process goes on.
    struct Welcome {
        /// A copy of `oxclc`, which no update changes.
        program: Bytes,
        /// A file on which to hold a lock, so that this stays.
        lock: Bytes,
        /// It differs whenever a program's bits may.
        tag: String,
    }

    /// The driver of a job.
    struct Runtime {
        platform: String,
        /// Its shared library.
        library: Bytes,
        /// Whether it has been given the overlay, or has been found not to take that.
        is_overlaid: bool,
        lacks_overlay: bool,
        devices: Vec<Device>,
        /// Whether their context has more.
        has_other_devices: bool,
    }

    /// A device of a job.
    struct Device {
        name: String,
        vendor: String,
        driver_version: String,
        is_cpu: bool,
        has_subnormals: bool,
        /// Whether it can round the quotients and roots of floats correctly.
        can_round: bool,
    }

    /// The text of a program, with all that it is compiled with.
    struct Source {
        text: Bytes,
        options: Bytes,
        headers: Vec<Header>,
    }

    /// A header that is given as a program.
    struct Header {
        name: Bytes,
        text: Bytes,
    }

    /// What `oxclc` has the library do. It answers each but the verdict with an [`Answer`].
    enum Order {
        /// Compile a text.
        Ask { text: Bytes, options: Bytes },
        /// Build or compile it, as the job's program.
        Build { text: Bytes, options: Bytes },
        /// Take a binary as that program.
        Load { binary: Bytes, log: Bytes, options: Bytes },
        /// Give that program's binary and log.
        Save,
        /// Make the driver believe that it is the `library` of an overlay, and hold the `lock`. Only
        /// then does the `proof` build.
        Overlay { library: Bytes, lock: Bytes, proof: Bytes, options: Bytes },
        /// The job is done.
        End { verdict: Verdict },
    }

    /// How an order has gone.
    enum Answer {
        Done,
        Failed,
        /// It has failed for some of the devices, or for another reason than the text.
        Unclear,
        Saved { binary: Bytes, log: Bytes },
    }

    /// How a job has ended.
    struct Verdict {
        /// Why the program cannot have our builtins; or nothing.
        obstacle: String,
        /// The options for whatever the library builds by itself.
        options: Bytes,
        contents: Contents,
        /// The lines that the driver's log counts too many.
        lines: u64,
        /// What to tell the user.
        notes: Vec<String>,
        /// Whether the overlay could not be made.
        lacks_overlay: bool,
    }

    /// What a link must know of a program with our builtins. Its binaries carry this too.
    struct Contents {
        /// The overloads of builtins that it defines itself.
        exported: Vec<String>,
        /// The names of the builtins for which it has our source.
        replaced: Vec<String>,
        /// Whether it takes its builtins from the overlay.
        needs_overlay: bool,
    }
}
