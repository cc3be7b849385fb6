//! The passes, which every language shares. None changes the bits of a result.

mod branches;
mod dead;
mod doubted;
mod guard;
pub(super) mod narrower;
mod outline;
mod rewrite;
mod rounded;
pub(super) mod scalars;
mod selects;
mod simplify;
mod special;
pub(super) mod wider;

use super::{Module, Profile};

impl Module {
    /// The same functions with only what `profile` allows, and with their guards. A pass that splits
    /// a value gives an entry a parameter or a result for each part, the lowest first.
    pub fn lower(mut self, profile: &Profile) -> Self {
        self.bodies_mut().for_each(|body| simplify::run(&mut body.function.body));
        if profile.vectors.is_some() {
            scalars::run(&mut self, profile);
        }
        doubted::run(&mut self, profile);
        selects::run(&mut self, profile);
        if !profile.keeps_special_values {
            special::run(&mut self, profile);
        }
        if *profile.integers.start() > 8 {
            wider::run(&mut self, profile);
        }
        if *profile.integers.end() < 64 {
            narrower::run(&mut self, profile);
        }
        dead::run(&mut self);
        if profile.outlines_rare_paths {
            outline::run(&mut self);
        }
        if let Some(longest) = profile.longest_branch {
            branches::run(&mut self, longest);
            dead::run(&mut self);
        }
        self.bodies_mut().for_each(guard::run);
        self
    }
}
