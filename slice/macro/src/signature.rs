//! The public functions of a builtin.

use gentype::{Builtin, Scalar, Tier, Variant};

use crate::{in_rust, list, marker};

type Column = (&'static str, String);

/// The name and the element type of each input, and of each result.
fn columns(builtin: &Builtin) -> [Vec<Column>; 2] {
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

/// Whether every `Real` has it.
fn is_real(builtin: &Builtin) -> bool {
    let mut all = columns(builtin).concat().into_iter();
    builtin.variants.len() == 3 && all.all(|(_, ty)| ty == "T" || ty == "i32")
}

fn each(columns: &[Column], form: impl Fn(&str, &str) -> String) -> String {
    list(columns.iter().map(|(name, ty)| form(name, ty)))
}

/// The same as a tuple, unless there is only one.
fn tuple(columns: &[Column], form: impl Fn(&str, &str) -> String) -> String {
    if columns.len() == 1 { each(columns, form) } else { format!("({})", each(columns, form)) }
}

/// `signature` runs from the second generic parameter to the result. In `body`, `RUN` calls the kernel.
fn function(builtin: &Builtin, tier: Tier, signature: &str, body: &str) -> String {
    let (Builtin { name, summary, .. }, kernel) =
        (builtin, format!("kernels::{}", marker(builtin, tier)));
    let (bounds, kernel) = match is_real(builtin) {
        true => ("T: Real".into(), format!("AnyFormat<{kernel}>")),
        false => (format!("T: Element, {kernel}: Kernel<T>"), kernel),
    };
    let body = body.replace("RUN", &format!("run::<{kernel}, T, _, _>"));
    format!("#[doc = {summary:?}] #[inline] pub fn {name}<T{signature} where {bounds} {{ {body} }}")
}

/// With the first result in the place of the input at `shared`, if there is one.
fn on_slices(builtin: &Builtin, tier: Tier, shared: Option<usize>) -> String {
    let [inputs, mut results] = columns(builtin);
    let [mut kinds, mut parameters, mut lengths, mut given] = [const { Vec::new() }; 4];
    let mut start = String::new();
    let own = results.iter().skip(usize::from(shared.is_some()));
    for (at, (name, ty)) in inputs.iter().chain(own).enumerate() {
        let is_written = at >= inputs.len() || shared == Some(at);
        if is_written || inputs.len() == 1 {
            let (access, pointer) = if is_written { ("mut", "as_mut_ptr") } else { ("", "as_ptr") };
            parameters.push(format!("{name}: &{access} [{ty}]"));
            start += &format!("let ({name}, {name}_length) = ({name}.{pointer}(), {name}.len());");
            lengths.push(format!("({name:?}, Some({name}_length))"));
            given.push(format!("Input::each({name})"));
        } else {
            kinds.push(format!(", Kind{at}"));
            parameters.push(format!("{name}: &(impl Argument<{ty}, Kind{at}> + ?Sized)"));
            start += &format!(
                "let ({name}, mut {name}_copies) = ({name}.given(), MaybeUninit::uninit());"
            );
            lengths.push(format!("({name:?}, {name}.len())"));
            given.push(format!("{name}.input(&mut {name}_copies)"));
        }
    }
    results[0].0 = shared.map_or(results[0].0, |at| inputs[at].0);
    let (given, written) =
        (list(&given[..inputs.len()]), each(&results, |name, _| format!("{name}.cast()")));
    let call = format!("unsafe {{ RUN([{given}], [{written}], count) }};");
    let signature = format!("{}>({})", kinds.concat(), list(&parameters));
    if parameters.len() == 1 {
        let body = format!("{start} let count = {}_length; {call}", inputs[0].0);
        return function(builtin, tier, &signature, &body);
    }
    let body =
        format!("{start} let count = UnequalLengths::check([{}])?; {call} Ok(())", list(lengths));
    function(builtin, tier, &(signature + "-> Result<(), UnequalLengths>"), &body)
}

pub fn separate(builtin: &Builtin, tier: Tier) -> String {
    on_slices(builtin, tier, None)
}

/// Nothing if no input has the type of the result.
pub fn in_place(builtin: &Builtin, tier: Tier) -> String {
    let [inputs, results] = columns(builtin);
    let shared = inputs.iter().position(|(_, ty)| *ty == results[0].1);
    shared.map_or(String::new(), |_| on_slices(builtin, tier, shared))
}

pub fn array(builtin: &Builtin, tier: Tier) -> String {
    let [inputs, results] = columns(builtin);
    let parameters = each(&inputs, |name, ty| format!("{name}: [{ty}; N]"));
    let returned = tuple(&results, |_, ty| format!("[{ty}; N]"));
    let body = format!(
        "unsafe {{ let {}: {returned} = zeroed(); RUN([{}], [{}], N); {} }}",
        tuple(&results, |name, _| format!("mut {name}")),
        each(&inputs, |name, _| format!("Input::each({name}.as_ptr())")),
        each(&results, |name, _| format!("{name}.as_mut_ptr().cast()")),
        tuple(&results, |name, _| name.into()),
    );
    function(builtin, tier, &format!(", const N: usize>({parameters}) -> {returned}"), &body)
}

/// Its method of `Real` for `Lanes`, if it has one.
pub fn of_lanes(builtin: &Builtin) -> String {
    let [inputs, results] = columns(builtin);
    let method = format!(
        "#[inline(always)] fn {0}({1}) -> {2} {{
            let [{3}] = Self::apply::<drive::AnyFormat<kernels::{0}>, _, _>([{4}]); {5}
        }}",
        builtin.name,
        each(&inputs, |name, ty| format!("{name}: Lanes<V, {ty}>")),
        tuple(&results, |_, ty| format!("Lanes<V, {ty}>")),
        each(&results, |name, _| name.into()),
        each(&inputs, |name, _| format!("{name}.0")),
        tuple(&results, |name, _| format!("Lanes({name}, core::marker::PhantomData)")),
    );
    if is_real(builtin) { method } else { String::new() }
}
