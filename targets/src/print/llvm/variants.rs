//! The vector variants of a rare path.
//!
//! A plain call would stop the vectorizer. So the call names variants that take a mask, and return
//! at once if that is empty. Each variant hands the halves of its vectors to the next narrower one.

use gentype::Scalar;
use gentype::record::Type;

use super::Unit;
use super::body::SELDOM;
use super::scalable::Scalable;
use super::syntax::{PURE, Typed, list, numbered};
use super::ty::Ty;
use super::writer::{Writer, internal};
use crate::module::{Body, Module};

/// The widths that a vectorizer may choose, in ascending order.
pub const WIDTHS: [u32; 4] = [2, 4, 8, 16];

/// What follows a call of a rare path.
pub fn attribute(writer: &Writer, body: &Body) -> String {
    let (types, result) = signature(body);
    let (symbol, kinds) = (Module::internal_symbol(&body.function.name), "v".repeat(types.len()));
    let fixed = WIDTHS.map(|n| format!("_ZGV_LLVM_M{n}{kinds}_{symbol}({symbol}x{n})"));
    let scalable =
        scalable(writer, &types, result).map(|_| format!("_ZGVsMx{kinds}_{symbol}({symbol}xs)"));
    let variants = Vec::from_iter(fixed.into_iter().chain(scalable));
    format!(r#" "vector-function-abi-variant"="{}""#, variants.join(","))
}

/// A rare path itself, its variants, and the function that scalar code calls.
pub fn write<'a>(unit: &mut Unit<'a>, body: &'a Body) -> String {
    let (name, (types, result)) = (&body.function.name, signature(body));
    let mut text = Writer::new(unit).function(&format!("{name}x1"), body);
    text.extend(WIDTHS.map(|lanes| variant(Writer::new(unit), name, lanes, &types, result)));
    let scalable = scalable(&Writer::new(unit), &types, result);
    text.extend(scalable.map(|scalable| scalable.rare_path(unit, name, &types, result)));
    text + &entry(Writer::new(unit), name, &types, result)
}

/// The types of its parameters and of its result.
fn signature(Body { function, .. }: &Body) -> (Vec<Scalar>, Scalar) {
    let types = function.parameters.iter().map(|variable| variable.ty.scalar).collect();
    (types, function.body.results[0].ty().scalar)
}

fn scalable(writer: &Writer, types: &[Scalar], result: Scalar) -> Option<Scalable> {
    Scalable::of(writer, &[types, &[result]].concat())
}

/// Starts a variant, which returns a `ty` of zeros unless its `mask` has a lane set.
pub fn return_if_empty(writer: &mut Writer, mask: &Typed, ty: Ty) {
    let any = writer.any(mask);
    writer.line(format!("br {any}, label %some, label %none{SELDOM}"));
    writer.start_block("none");
    writer.ret(&Typed::new(ty, "zeroinitializer"));
    writer.start_block("some");
}

fn variant(mut writer: Writer, name: &str, lanes: u32, types: &[Scalar], result: Scalar) -> String {
    let vectors = types.iter().chain(&[Scalar::Bool]).map(|&scalar| Type::new(scalar, lanes));
    let parameters = numbered(vectors);
    return_if_empty(&mut writer, &parameters[types.len()], Type::new(result, lanes).into());

    let half = lanes / 2;
    let halves = [0, half].map(|first| {
        let arguments = match half {
            // The function itself has no mask.
            1 => writer.lane_of_each(&parameters[..types.len()], first),
            _ => parameters.iter().map(|x| writer.shuffle(x, first..first + half)).collect(),
        };
        writer.call(&format!("{name}x{half}"), Type::new(result, half), &arguments)
    });
    let whole =
        writer.gather(lanes, |writer, at| writer.lane(&halves[(at / half) as usize], at % half));
    writer.finish_internal(&format!("{name}x{lanes}"), &parameters, &whole, "noinline")
}

/// Only an attribute names the variants, which keeps nothing alive. So the scalar function calls
/// through them all, and takes their addresses, lest LLVM change their parameters.
fn entry(mut writer: Writer, name: &str, types: &[Scalar], result: Scalar) -> String {
    let scalable = scalable(&writer, types, result).map(|_| "s".into());
    let widths = Vec::from_iter(WIDTHS.map(|lanes| lanes.to_string()).into_iter().chain(scalable));
    let (own, widest) = (numbered(types.iter().copied()), WIDTHS[WIDTHS.len() - 1]);
    let addresses = list(widths.iter().map(|lanes| format!("ptr {}x{lanes}", internal(name))));
    let code = format!(r#"asm "", "=r,0{}""#, ",X".repeat(widths.len() + 1));
    let first = format!("call i32 {code}(i32 1, {addresses}, ptr {}) {PURE}", internal(name));
    let first = writer.value(Ty::I32, first);

    let first = writer.cast("trunc", first, Ty::I1);
    let flags = Ty::I1.times(widest);
    let mask =
        writer.value(&flags, format!("insertelement {flags} zeroinitializer, {first}, i32 0"));
    let spread = own.iter().map(|value| writer.broadcast(value.clone(), widest));
    let arguments: Vec<_> = spread.chain([mask]).collect();
    let results = writer.call(&format!("{name}x{widest}"), Type::new(result, widest), &arguments);
    let value = writer.lane(&results, 0);
    writer.finish_internal(name, &own, &value, "noinline")
}
