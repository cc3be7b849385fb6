//! Plain loops over the header, beside the same loops over our bitcode, which clang inlines.

use std::fs;
use std::process::Command;

use libloading::Library;
use oxclc::standalone::Host;
use oxclc::{Clang, Language, Overload, Scalar, Standalone, Tier, Type};

use crate::loops::{Arrays, BYTES, Form, Loop, Loops, race};
use crate::peers::Supplier;
use crate::process::succeed;
use crate::{Outcome, inputs, table};

pub fn run() -> Outcome {
    let (builtins, clang) = (crate::builtins(inputs::USUAL)?, Clang::find()?);
    for element in [Scalar::Float, Scalar::Double] {
        let form = Form::Throughput(Type::new(element, 1));
        let bitcode = Loops::build(&Supplier::Ours(Tier::Precise), &builtins, form)?;
        let overloads = crate::scalars(&builtins, element);
        let compilers = [Command::new("gcc"), Command::new(clang.program())];
        let [gcc, clang] = compilers.map(|compiler| compiled(compiler, &overloads));
        let (libraries, mut rows) = ([gcc?, clang?], Vec::new());
        for (place, builtin) in builtins.iter().enumerate() {
            let [gcc, clang] = libraries.each_ref().map(|library| plain(library, place, element));
            let arrays = || Arrays::new(&inputs::ordinary(builtin, element, 1));
            let mut entrants =
                [bitcode.of(builtin), Some(gcc?), Some(clang?)].map(|one| (one, arrays()));
            let times = race(&mut entrants);
            let results = entrants.map(|(_, arrays)| arrays.results(element));
            if results.iter().any(|column| *column != results[0]) {
                return Err(format!("the loops of {} give different bits", builtin.name).into());
            }
            let ratio = |at: usize| Some(times[at]? / times[0]?);
            rows.push((builtin.name, vec![times[0], ratio(1), ratio(2)]));
        }
        let heading = format!("C, in {}: the header's time over the bitcode's", element.name());
        table::print(&heading, &["bitcode, ns", "gcc", "clang"], &rows);
    }
    Ok(())
}

fn compiled(mut compiler: Command, overloads: &[Overload]) -> Outcome<Library> {
    let folder = tempfile::tempdir()?;
    let [header, source, shared] = ["ours.h", "k.c", "k.so"].map(|name| folder.path().join(name));
    fs::write(header, Standalone::new(Language::C).print(overloads, &[]))?;
    fs::write(&source, format!("#include \"ours.h\"\n{}", Host::loops(overloads)))?;
    let options = ["-O3", "-march=x86-64-v3", "-shared", "-fPIC", "-o"];
    succeed(compiler.args(options).args([&shared, &source]))?;
    // SAFETY: it has no initializers.
    Ok(unsafe { Library::new(&shared) }?)
}

/// The loop at a `place` of the library.
fn plain(library: &Library, place: usize, element: Scalar) -> Outcome<Loop<'_>> {
    type Array = *mut u8;
    type Function = unsafe extern "C" fn(Array, Array, Array, Array, Array, Array, usize);
    // SAFETY: this is the type that `Host::loops` gives it.
    let function = unsafe { library.get::<Function>(format!("loop{place}")) }?;
    let (count, none) = (BYTES / element.bytes(), std::ptr::null_mut());
    Ok(Loop::new(count, move |arrays| {
        let [x, y, z, result] = arrays.columns();
        // SAFETY: it has at most three arguments, and one result.
        unsafe { function(x, y, z, none, result, none, count) }
    }))
}
