//! The three public functions of a builtin.

use gentype::{Builtin, Scalar, Variant};

use crate::{in_rust, list};

/// The name and the element type of each input, and of each result.
fn columns(builtin: &Builtin) -> [Vec<(&'static str, String)>; 2] {
    let spell = |of: &dyn Fn(&Variant) -> Scalar| {
        let first = of(&builtin.variants[0]);
        match builtin.variants {
            all if all.iter().all(|variant| of(variant) == variant.element) => "T".into(),
            all if all.iter().all(|variant| of(variant) == first) => in_rust(first),
            _ => format!("T::{}", if first.is_signed() { "Signed" } else { "Unsigned" }),
        }
    };
    let inputs = builtin.inputs.iter().enumerate();
    let results = ["result"].into_iter().chain(builtin.output).enumerate();
    [
        inputs.map(|(at, input)| (input.name, spell(&|variant| variant.inputs[at]))).collect(),
        results.map(|(at, name)| (name, spell(&|variant| variant.results[at]))).collect(),
    ]
}

/// `signature` runs from the second generic parameter to the result.
fn function(builtin: &Builtin, signature: &str, body: &str) -> String {
    let Builtin { name, summary, .. } = builtin;
    format!(
        "#[doc = {summary:?}] #[inline] pub fn {name}<T: Element{signature}
        where kernels::{name}: Kernel<T> {{ {body} }}"
    )
}

/// The call that computes the columns, each of which has `count` elements of its type.
fn run(builtin: &Builtin, inputs: String, results: String) -> String {
    format!(
        "unsafe {{ run::<kernels::{}, T, _, _>([{inputs}], [{results}], count) }};",
        builtin.name
    )
}

/// With the first result in the place of the input at `shared`, if there is one.
fn on_slices(builtin: &Builtin, shared: Option<usize>) -> String {
    let [inputs, mut results] = columns(builtin);
    let written = |name: &str| shared.is_some_and(|at| inputs[at].0 == name);
    let read = inputs.iter().map(|(name, ty)| (*name, ty, written(name)));
    let own = results.clone();
    let own = own.iter().skip(usize::from(shared.is_some())).map(|(name, ty)| (*name, ty, true));
    let parameters: Vec<_> = read.chain(own).collect();
    results[0].0 = shared.map_or(results[0].0, |at| inputs[at].0);

    let declare = |&(name, ty, written): &(&str, &String, bool)| {
        format!("{name}: &{}[{ty}]", if written { "mut " } else { "" })
    };
    let pointer = |&(name, _, written): &(&str, &String, bool)| {
        format!("let {name} = {name}.{}();", if written { "as_mut_ptr" } else { "as_ptr" })
    };
    let pointers: String = parameters.iter().map(pointer).collect();
    let cast =
        |columns: &[(&str, String)]| list(columns.iter().map(|(name, _)| format!("{name}.cast()")));
    let call = pointers + &run(builtin, cast(&inputs), cast(&results));
    let declared = list(parameters.iter().map(declare));
    if let [(name, ..)] = parameters[..] {
        return function(
            builtin,
            &format!(">({declared})"),
            &format!("let count = {name}.len(); {call}"),
        );
    }
    let lengths = list(parameters.iter().map(|(name, ..)| format!("({name:?}, {name}.len())")));
    let body = format!("let count = UnequalLengths::check([{lengths}])?; {call} Ok(())");
    function(builtin, &format!(">({declared}) -> Result<(), UnequalLengths>"), &body)
}

pub fn separate(builtin: &Builtin) -> String {
    on_slices(builtin, None)
}

/// Nothing if no input has the type of the result.
pub fn in_place(builtin: &Builtin) -> String {
    let [inputs, results] = columns(builtin);
    let shared = inputs.iter().position(|(_, ty)| *ty == results[0].1);
    shared.map_or(String::new(), |_| on_slices(builtin, shared))
}

pub fn array(builtin: &Builtin) -> String {
    let [inputs, results] = columns(builtin);
    let each = |columns: &[(&str, String)], form: fn(&str, &str) -> String| {
        list(columns.iter().map(|(name, ty)| form(name, ty)))
    };
    let tuple = |items: String| if results.len() == 1 { items } else { format!("({items})") };
    let parameters = each(&inputs, |name, ty| format!("{name}: [{ty}; N]"));
    let returned = tuple(each(&results, |_, ty| format!("[{ty}; N]")));
    let blank = |(name, ty): &(&str, String)| format!("let mut {name} = [<{ty}>::from_raw(0); N];");
    let call = run(
        builtin,
        each(&inputs, |name, _| format!("{name}.as_ptr().cast()")),
        each(&results, |name, _| format!("{name}.as_mut_ptr().cast()")),
    );
    let (blanks, values): (String, _) =
        (results.iter().map(blank).collect(), tuple(each(&results, |name, _| name.into())));
    let body = format!("let count = N; {blanks} {call} {values}");
    function(builtin, &format!(", const N: usize>({parameters}) -> {returned}"), &body)
}
