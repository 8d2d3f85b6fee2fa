//! Evaluation at points, in ball arithmetic.
//!
//! Closed forms are *enclosed*: the true value lies in the ball. So are the integrals, series and
//! limits for which a rigorous method applies. The others are *estimated*: their radius includes a
//! guess at the method's error, and the evaluator says when such a guess was used.

mod accelerate;
mod coefficients;
mod evaluate;
mod extremum;
mod features;
mod form;
mod integral;
mod limit;
mod lower;
mod multiple;
mod process;
mod program;
mod quadrature;
mod range;
mod roots;
mod sample;
mod series;
mod tail;
mod tensor;
#[cfg(test)]
mod tests;
mod value;

use std::cell::Cell;

use crate::core::{NoValue, Work};

pub use evaluate::Evaluator;
pub use limit::swinging_arguments;
pub use lower::{Lowerer, SizedMatrix, Theories};
pub use program::{Program, Slot};
pub use roots::zeros;
pub use sample::{Interval, Sampler, Style, conjuncts, domain_of, is_linear};
pub use tensor::Tensor;
pub use value::{Value, decimal};

pub type Evaluated<T> = Result<T, NoValue>;

/// The work that one step may still do, in units of about one multiplication. It counts work and not time, so that
/// verdicts are the same on every machine.
pub struct Budget(Cell<i64>);

impl Budget {
    pub fn new(work: i64) -> Budget {
        Budget(Cell::new(work))
    }

    pub fn left(&self) -> i64 {
        self.0.get()
    }

    pub fn spend(&self, work: i64, on: Work) -> Evaluated<()> {
        self.0.set(self.0.get().saturating_sub(work));
        if self.0.get() < 0 {
            Err(NoValue::Exhausted(on))
        } else {
            Ok(())
        }
    }

    /// Runs a task that may use only so much of this budget.
    pub fn share<T>(&self, most: i64, task: impl FnOnce(&Budget) -> T) -> T {
        let given = most.min(self.left());
        let part = Budget::new(given);
        let result = task(&part);
        self.0.set(self.left() - (given - part.left().max(0)));
        result
    }
}
