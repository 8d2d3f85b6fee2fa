//! Evaluation at points, in ball arithmetic.
//!
//! Closed forms are *enclosed*: the true value lies in the ball. Integrals, series and limits are *estimated*: their
//! radius includes a guess at the method's error, and the evaluator says when such a guess was used.

mod evaluate;
mod limit;
mod lower;
mod model;
mod multiple;
mod process;
mod program;
mod quadrature;
mod roots;
mod sample;
mod series;
mod solve;
mod tensor;
mod value;

use std::cell::Cell;

pub use evaluate::Evaluator;
pub use lower::Lowerer;
pub use program::{Program, Slot};
pub use roots::zeros;
pub use sample::{Sampler, Style};
pub use tensor::Tensor;
pub use value::{Value, decimal};

/// Why an expression has no ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It has no value at this point.
    Undefined,
    /// More precision might give one.
    Imprecise,
    /// It diverges towards infinity of this sign or, for 0, without one.
    Infinite(i8),
    /// A numerical method did not settle at this point.
    Unsettled(&'static str),
    /// No point will do.
    Unsupported(&'static str),
    /// The work on this ran out.
    Exhausted(&'static str),
}

pub type Evaluated<T> = Result<T, Fault>;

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

    pub fn spend(&self, work: i64, on: &'static str) -> Evaluated<()> {
        self.0.set(self.0.get().saturating_sub(work));
        if self.0.get() < 0 {
            Err(Fault::Exhausted(on))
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
