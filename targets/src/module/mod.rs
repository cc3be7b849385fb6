//! Builtins as typed functions, in no language and for no machine.
//!
//! A [`Builder`] records the functions that a [`Profile`] allows, and [lowers](Module::lower) them.
//! Every printer starts from the result. A module can also be [validated](Module::validate),
//! displayed and [run](Module::run), so a pass is tested with no device.

mod builder;
mod display;
mod interpret;
mod pass;
mod validate;
pub(crate) mod walk;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::RangeInclusive;

pub use builder::Builder;
use gentype::record::{Abilities, Block, Function, Statement, Type};
use gentype::{Bound, Builtin, Frequency, Op, Rows, Scalar, Tier};
pub use interpret::Processor;

/// What a printer can take.
#[derive(Clone)]
pub struct Profile {
    /// The tier of the builtins.
    pub tier: Tier,
    /// What the hardware has, for each type.
    pub abilities: Abilities,
    /// The vectors that are legal; none if all are. Others become scalars.
    pub vectors: Option<BTreeSet<Type>>,
    /// The sizes in bits of the integers that it computes with. Smaller ones are only converted,
    /// moved and masked, and larger ones become two words.
    pub integers: RangeInclusive<u32>,
    /// Whether its `/` and `sqrt` of floats are correctly rounded. Otherwise each is checked.
    pub rounds_quotients: bool,
    /// The operations that it may lack, or get wrong, for a type. Each becomes a call of a function
    /// that needs no such operation, and a printer may give that a shortcut.
    pub doubts: fn(Op, Scalar) -> bool,
    /// Whether it reads a table from memory. Otherwise it selects among the words.
    pub loads: fn(&Rows) -> bool,
    /// Whether its comparisons and changes of sign can be trusted with NaN and zeros. Otherwise
    /// those look at the bits.
    pub keeps_special_values: bool,
    /// Whether each rare path of a scalar function becomes a function of its own.
    pub outlines_rare_paths: bool,
    /// How many statements a rare path may have, or else its test goes into such a function too.
    pub longest_branch: Option<usize>,
}

impl Profile {
    /// That of a printer that has every type, and needs no lowering.
    pub fn new(tier: Tier, abilities: Abilities) -> Self {
        let (vectors, integers) = (None, 8..=64);
        Self {
            tier,
            abilities,
            vectors,
            integers,
            rounds_quotients: true,
            doubts: |_, _| false,
            loads: |_| true,
            keeps_special_values: true,
            outlines_rare_paths: false,
            longest_branch: None,
        }
    }

    fn allows(&self, ty: Type) -> bool {
        ty.lanes == 1 || self.vectors.as_ref().is_none_or(|legal| legal.contains(&ty))
    }
}

/// Functions, and the tables that they read.
#[derive(Clone, Default)]
pub struct Module {
    /// The functions that were asked for, in that order. Nothing here calls them.
    pub entries: Vec<Body>,
    /// Those that they call, callees first.
    pub shared: Vec<Body>,
    /// The constant tables, by their symbols.
    pub tables: BTreeMap<String, Rows>,
}

/// A function, and what the passes have found out about it.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its statements.
    pub function: Function,
    /// What it is.
    pub role: Role,
    /// The variables that a compiler must not merge into the operations that use them.
    pub sealed: HashSet<u32>,
    /// Those of them that are safe from a compiler that only fuses, and never rearranges.
    pub unfusable: HashSet<u32>,
}

/// What a function is to its callers.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// An overload of this builtin.
    Builtin(&'static Builtin),
    /// A routine. It has a parameter for each lane of its values.
    Routine,
    /// An entry that a printer needs for itself. Its arguments come from the library.
    Step,
    /// A function that others call.
    Shared,
    /// The same, for what a scalar function does on rare inputs.
    RarePath,
    /// The same, with the test for those.
    Branch,
    /// The same, for an operation that the profile doubts.
    Rounded(Op),
}

impl Module {
    /// The symbol of a function that a library keeps to itself.
    pub fn internal_symbol(name: &str) -> String {
        format!("__oxclc_{name}")
    }

    /// That of a table.
    pub fn table_symbol(rows: &Rows) -> String {
        Self::internal_symbol(&Self::table_name(rows))
    }

    /// What that symbol is made of.
    pub fn table_name(rows: &Rows) -> String {
        format!("{}_{}", rows.name, rows.scalar.name())
    }

    /// Every function, callees first.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.shared.iter().chain(&self.entries)
    }

    fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        self.shared.iter_mut().chain(&mut self.entries)
    }

    /// The shared function of this name.
    pub fn callee(&self, name: &str) -> Option<&Body> {
        self.shared.iter().find(|body| body.function.name == name)
    }

    /// How many statements `block` would have with its calls inlined, but for those of branches and of
    /// doubted operations; none if that has a loop. Casts do not count.
    pub fn straight_length(&self, block: &Block) -> Option<usize> {
        let mut length = Some(0);
        walk::statements(block, &mut |statement| {
            let own = match statement {
                Statement::Repeat { .. } => None,
                Statement::Call { function, .. } => self
                    .callee(function)
                    .filter(|callee| !matches!(callee.role, Role::Rounded(_) | Role::Branch))
                    .map_or(Some(1), |callee| self.straight_length(&callee.function.body)),
                Statement::Apply { op: Op::Bitcast, .. } => Some(0),
                _ => Some(1),
            };
            length = length.zip(own).map(|(before, own)| before + own);
        });
        length
    }

    /// How many statements it has, those of inner blocks aside.
    pub fn size(&self) -> usize {
        self.bodies().map(|body| body.function.body.statements.len()).sum()
    }
}

impl Body {
    fn new(function: Function, role: Role) -> Self {
        Self { function, role, sealed: HashSet::new(), unfusable: HashSet::new() }
    }

    /// Whether all its parameters are scalars.
    pub fn is_scalar(&self) -> bool {
        self.function.parameters.iter().all(|parameter| parameter.ty.lanes == 1)
    }

    /// The types of its results.
    pub fn results(&self) -> Vec<Type> {
        self.function.body.results.iter().map(|result| result.ty()).collect()
    }

    /// Whether a quotient that is off in its last place would make its result wrong. The remainders,
    /// which are exact and have a rare path, bear an estimate.
    pub fn needs_exact_quotients(&self) -> bool {
        let is_rare =
            |one: &Statement| matches!(one, Statement::IfAny { frequency: Frequency::Cold, .. });
        matches!(self.role, Role::Builtin(builtin) if builtin.bound == Bound::Exact)
            && !self.function.body.statements.iter().any(is_rare)
    }
}
