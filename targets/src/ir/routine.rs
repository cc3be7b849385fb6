//! The exported function of a routine.

use gentype::Scalar;
use gentype::record::routine::Arguments;
use gentype::record::{Function, Recorder, Type};

use super::Globals;
use super::syntax::{Typed, list, type_name};
use super::writer::Writer;
use crate::{Formal, Routine, Target};

/// What a body sees of a parameter.
fn seen_as(formal: Formal) -> Option<Type> {
    match formal {
        Formal::Value(ty) => Some(ty),
        Formal::Size => Some(Type::new(Scalar::ULong, 1)),
        Formal::Enumeration(_) => Some(Type::new(Scalar::UInt, 1)),
        _ => None,
    }
}

/// The body, whose parameters are the lanes of the routine's.
pub fn record(recorder: &mut Recorder, target: &Target, routine: &Routine) -> Function {
    let lanes = |ty: Type| vec![Type::new(ty.scalar, 1); ty.lanes as usize];
    let types = routine.parameters.iter().map(|&formal| seen_as(formal).map_or(Vec::new(), lanes));
    let types: Vec<_> = types.collect();
    recorder.record(
        routine.name.clone(),
        target.capabilities(),
        (&types.concat(), 1),
        |mut rest| {
            let take =
                |types: &Vec<_>| rest.split_off(..types.len()).expect("a lane for each type");
            (routine.body)(Arguments(&types.iter().map(take).collect::<Vec<_>>()))
        },
    )
}

pub fn write(
    target: &Target,
    globals: &mut Globals,
    routine: &Routine,
    symbol: &str,
    body: &Function,
) -> String {
    let mut writer = Writer::new(target, globals);
    let (mut parameters, mut lanes) = (Vec::new(), Vec::new());
    for (index, &formal) in routine.parameters.iter().enumerate() {
        let (declaration, mut value) = writer.parameter(formal, format!("%p{index}"));
        parameters.push(declaration);
        writer.parameters.push((formal, value.clone()));
        if let Some(ty) = seen_as(formal) {
            value = writer.cast("zext", value, &type_name(ty));
            lanes.extend((0..ty.lanes).map(|lane| writer.lane(&value, ty, lane)));
        }
    }
    let results = writer.run(body, &lanes, true);

    let returned = match routine.result {
        None => writer.return_nothing(),
        Some(Formal::Value(ty)) => {
            let value = writer.gather(ty, |_, lane| results[lane as usize].clone());
            writer.send_back(value, ty, &mut parameters)
        }
        Some(formal) => {
            let (_, Typed { ty, .. }) = writer.parameter(formal, String::new());
            let value = match formal {
                Formal::Event => writer.parameters[routine.parameters.len() - 1].1.clone(),
                Formal::Size => writer.cast("trunc", results[0].clone(), &ty),
                _ => writer.cast("inttoptr", results[0].clone(), &ty),
            };
            writer.line(format!("ret {value}"));
            ty
        }
    };

    let signature = format!("{returned} @{symbol}({})", list(&parameters));
    if symbol == "__printf_alloc" {
        // LLVM adds its calls only after linking, so it must be kept without any.
        writer.globals.insert(format!(
            "@llvm.compiler.used = appending global [1 x i8*] [i8* bitcast ({returned} (i32)* \
             @{symbol} to i8*)], section \"llvm.metadata\""
        ));
        return writer.finish("weak hidden ", &signature, "");
    }
    let inlining =
        if routine.parameters.contains(&Formal::Variadic) { "noinline" } else { "alwaysinline" };
    let convergence = if writer.convergent { " convergent" } else { "" };
    writer.finish("", &signature, &format!("{inlining}{convergence}"))
}
