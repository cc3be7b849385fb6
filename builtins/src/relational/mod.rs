//! The specification's "Relational Functions", and the shuffles.

mod choose;
mod predicate;

families! { choose, predicate }
