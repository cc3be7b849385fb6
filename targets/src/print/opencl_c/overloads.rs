//! The overloads that a program calls.

use gentype::record::AddressSpace;

use super::language::where_supported;
use crate::module::Module;
use crate::overload::Overload;
use crate::print::c_like::list;

/// The `line` of each of `overloads`, for the compilers that need it.
pub fn lines(overloads: &[Overload], mut line: impl FnMut(&Overload) -> String) -> String {
    let of_one_type = |alike: &[Overload]| {
        let one = |overload: &Overload| match overload.space {
            Some(AddressSpace::Generic) => {
                format!("#ifdef __OXCLC_GENERIC\n{}#endif\n", line(overload))
            }
            Some(_) => format!("#ifndef __OXCLC_ONLY_GENERIC\n{}#endif\n", line(overload)),
            None => line(overload),
        };
        let text = where_supported([alike[0].element()], alike.iter().map(one).collect());
        // With clang's whole header, the driver's functions of integers stay in sight.
        match alike[0].element().is_float() {
            true => text,
            false => format!("#ifndef _OPENCL_H_\n{text}#endif\n"),
        }
    };
    overloads.chunk_by(|a, b| a.element() == b.element()).map(of_one_type).collect()
}

/// The definition of `overload`, which has these `statements`.
pub fn definition(overload: &Overload, statements: &str) -> String {
    let (result, name) = (overload.result(), overload.builtin.name);
    let types = overload.inputs().into_iter().map(|ty| ty.to_string());
    let types = Vec::from_iter(types.chain(overload.space.map(|space| space.name().into())));
    let symbol = Module::internal_symbol(&format!("as_{name}_{}", types.join("_")));
    format!(
        "__OXCLC_DEFINE({result}, {name}, {symbol}, {}) {{ {statements} }}\n",
        parameters(overload)
    )
}

/// Its parameters, in parentheses.
pub fn parameters(overload: &Overload) -> String {
    let inputs =
        overload.inputs().into_iter().enumerate().map(|(index, ty)| format!("{ty} _A{index}"));
    let pointer = overload.output().map(|(ty, space)| format!("__{} {ty} *_P", space.name()));
    format!("({})", list(inputs.chain(pointer)))
}
