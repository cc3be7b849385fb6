//! Keeping tables away from LLVM's SPIR-V back end, which goes over every entry of every table
//! once for each function: for a whole library that would take hours.

use std::collections::{BTreeMap, HashMap};

use gentype::Rows;
use rspirv::dr::{Builder, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};

/// Makes a definition again of each of `tables`, which `module` has as imports.
pub fn put_back(tables: &BTreeMap<String, Rows>, mut module: Module) -> Module {
    let mut imports = HashMap::new();
    module.annotations.retain(|annotation| match &annotation.operands[..] {
        [
            Operand::IdRef(id),
            Operand::Decoration(Decoration::LinkageAttributes),
            Operand::LiteralString(name),
            _,
        ] => tables.get(name).map(|rows| imports.insert(*id, rows.entries)).is_none(),
        _ => true,
    });
    // An initializer comes before its variable, so these move to the end.
    let is_import = |id: Option<Word>| id.is_some_and(|id| imports.contains_key(&id));
    let variables: Vec<_> =
        module.types_global_values.extract_if(.., |global| is_import(global.result_id)).collect();
    let types = module
        .types_global_values
        .iter()
        .filter_map(|ty| Some((ty.result_id?, (ty.class.opcode, ty.operands.clone()))));
    let types: HashMap<_, _> = types.collect();
    let inner =
        |ty: Word| types[&ty].1[usize::from(types[&ty].0 == Op::TypePointer)].unwrap_id_ref();

    let mut builder = Builder::new_from_module(module);
    for mut variable in variables {
        let (Some(id), Some(pointer)) = (variable.result_id, variable.result_type) else {
            continue;
        };
        let (table, row, word) =
            (inner(pointer), inner(inner(pointer)), inner(inner(inner(pointer))));
        let is_long = types[&word].1[0] == Operand::LiteralBit32(64);
        let constant_row = |words: &&[u64]| {
            let constant = |&bits: &u64| match is_long {
                true => builder.constant_bit64(word, bits),
                false => builder.constant_bit32(word, bits as u32),
            };
            let constants: Vec<_> = words.iter().map(constant).collect();
            builder.constant_composite(row, constants)
        };
        let rows: Vec<_> = imports[&id].iter().map(constant_row).collect();
        variable.operands.push(Operand::IdRef(builder.constant_composite(table, rows)));
        builder.module_mut().types_global_values.push(variable);
    }
    builder.module()
}
