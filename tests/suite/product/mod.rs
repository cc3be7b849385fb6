//! The command line, the manual, the packages and what a release has promised.

mod cli;
mod expressions;
mod manual;
mod release;
mod vendoring;
