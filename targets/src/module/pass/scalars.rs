//! Turning each vector into its lanes, in the entries whose vectors are not legal.

use gentype::record::{self, Operand, Statement, Type};
use gentype::{Op, Scalar};

use super::rewrite::{Lowering, Parts, apply, rewrite, with_operands};
use super::simplify;
use crate::module::{Body, Module, Profile, Role, walk};

/// Whether it is an overload with vectors, of which the profile has none. One that has a legal vector
/// may have others of that width.
pub fn is_needed(profile: &Profile, body: &Body) -> bool {
    let types = body.function.parameters.iter().map(|one| one.ty).chain(body.results());
    let vectors = Vec::from_iter(types.filter(|ty| ty.lanes > 1));
    matches!(body.role, Role::Builtin(_))
        && !vectors.is_empty()
        && !vectors.iter().any(|&ty| profile.allows(ty))
}

pub fn run(module: &mut Module, profile: &Profile) {
    if !module.entries.iter().any(|body| is_needed(profile, body)) {
        return;
    }
    let lower = |body: &Body| {
        let mut function = rewrite(&body.function, &Lanes, profile);
        simplify::merge_repeats(&mut function.body);
        Body::new(function, body.role)
    };
    // A legal entry may call a function too, so it is there in both forms, until one proves dead.
    let mut copies = Vec::from_iter(module.shared.iter().map(lower));
    copies.iter_mut().for_each(|copy| copy.function.name = Lanes.callee(&copy.function.name));
    module.shared.extend(copies);
    for body in module.entries.iter_mut().filter(|body| is_needed(profile, body)) {
        *body = lower(body);
    }
}

struct Lanes;

impl Lowering for Lanes {
    fn parts(&self, ty: Type) -> Vec<Type> {
        vec![Type::new(ty.scalar, 1); ty.lanes as usize]
    }

    fn callee(&self, name: &str) -> String {
        format!("{name}_by_lanes")
    }

    fn step(&self, step: &Statement, x: &[Parts]) -> Option<Parts> {
        let whole = walk::defined(step)[0].ty;
        let ty = Type::new(whole.scalar, 1);
        let lane = |at: usize| match step {
            Statement::Position { .. } => Operand::Constant(ty, at as u64),
            Statement::Pick { .. } => pick(&x[0], x[1][at]),
            _ => {
                let result = record::variable_of(ty);
                record::push(with_operands(step, result, x.iter().map(|x| x[at]).collect()));
                Operand::Variable(result)
            }
        };
        Some((0..whole.lanes as usize).map(lane).collect())
    }
}

fn pick(lanes: &[Operand], index: Operand) -> Operand {
    if let Operand::Constant(_, at) = index {
        return lanes[at as usize];
    }
    (1..lanes.len()).fold(lanes[0], |other, at| {
        let is_it = apply(Op::Eq, Scalar::Bool, &[index, Operand::Constant(index.ty(), at as u64)]);
        apply(Op::Select, other.ty().scalar, &[is_it, lanes[at], other])
    })
}
