//! A syntax tree and a scope in, an expression with one meaning out.
//!
//! Wherever the notation could mean two things the [`Reader`] puts a [`Question`] to its [`Reading`], so another
//! reading of a step costs one more walk over the tree and nothing else.

mod atom;
mod call;
mod derivative;
mod ellipsis;
mod guess;
mod inference;
mod integral;
mod letter;
pub mod old_name;
mod prelude;
mod probability;
mod reader;
mod reading;
mod reference;
mod scope;
mod setting;
mod shape;
mod statement;
mod sum;
mod usage;

pub use crate::core::{Domain, Properties, Sort, Trend};
pub use guess::Ranks;
pub use probability::covariance;
pub use reader::{Reader, Traits, Unread};
pub use reading::{Question, Reading, Topic};
pub use reference::function_reference;
pub use scope::Scope;
pub use setting::Setting;
pub use shape::{Mismatch, infer_shapes};
pub use statement::{assume, declare};
pub use usage::Usage;
