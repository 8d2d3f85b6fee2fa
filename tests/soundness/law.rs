//! Turns the laws of `laws.txt` into random true steps and random false ones.

use fastrand::Rng;

use crate::latex::bracketed;
use crate::rewrite::{rewritten, spoiled};
use crate::term::Term::{self, Letter, Number};

pub struct Topic {
    pub name: &'static str,
    laws: Vec<&'static str>,
}

pub fn topics() -> Vec<Topic> {
    let topic = |text: &'static str| {
        let mut lines = text.lines().filter(|line| !line.is_empty());
        Topic {
            name: lines.next().expect("a topic has a title"),
            laws: lines.collect(),
        }
    };
    include_str!("laws.txt")
        .split("\n# ")
        .skip(1)
        .map(topic)
        .collect()
}

impl Topic {
    /// One step with the statements that it needs.
    pub fn step(&self, is_true: bool, random: &mut Rng) -> String {
        let law = self.laws[random.usize(..self.laws.len())];
        let fault = (!is_true).then(|| random.usize(..law.matches(['⟨', '¡']).count()));
        Instance::new(fault, random)
            .filled(law)
            .replace(" ;; ", "\n")
    }
}

/// What the holes of one law stand for.
struct Instance<'a> {
    terms: Vec<(char, Term)>,
    /// How many places for a fault are still to be passed before the one that gets it.
    fault: Option<usize>,
    random: &'a mut Rng,
}

impl<'a> Instance<'a> {
    fn new(fault: Option<usize>, random: &'a mut Rng) -> Instance<'a> {
        let smooth = Term::random(&['x'], 2, true, random);
        let terms = vec![
            ('R', Term::random(&['x', 'y', 'z'], 3, false, random)),
            ('T', Term::random(&['x', 'y'], 3, true, random)),
            ('A', Term::random(&['a'], 1, false, random)),
            ('B', Term::random(&['b'], 1, true, random)),
            (
                'P',
                Term::random(&['p'], 1, false, random).power(2) + Number(random.i32(1..4)),
            ),
            ('D', smooth.derivative('x')),
            ('G', smooth.with('x', &Letter('t'))),
            ('Z', smooth.with('x', &Number(0))),
            ('U', smooth.with('x', &Number(1))),
            ('F', smooth),
            ('m', Number(random.i32(2..5))),
            ('n', Number(random.i32(5..10))),
        ];
        Instance {
            terms,
            fault,
            random,
        }
    }

    fn filled(&mut self, law: &str) -> String {
        let Some(start) = law.find(['⟨', '¡', '@', '~']) else {
            return law.to_owned();
        };
        let mut rest = law[start..].chars();
        let mark = rest.next().expect("the mark was found");
        let is_faulty = matches!(mark, '⟨' | '¡') && self.takes_fault();
        let (filling, rest) = if mark == '⟨' {
            let (choices, rest) = rest.as_str().split_once('⟩').expect("choices are closed");
            let choices: Vec<&str> = choices.split('¦').collect();
            let choice = if is_faulty {
                self.random.usize(1..choices.len())
            } else {
                0
            };
            (self.filled(choices[choice]), rest)
        } else {
            (
                self.hole(
                    rest.next().expect("a hole has a name"),
                    mark != '@',
                    is_faulty,
                ),
                rest.as_str(),
            )
        };
        format!("{}{filling}{}", &law[..start], self.filled(rest))
    }

    fn takes_fault(&mut self) -> bool {
        let is_here = self.fault == Some(0);
        self.fault = self.fault.and_then(|places| places.checked_sub(1));
        is_here
    }

    fn hole(&mut self, name: char, is_rewritten: bool, is_faulty: bool) -> String {
        let mut term = self
            .terms
            .iter()
            .find(|(known, _)| *known == name)
            .expect("the hole is known")
            .1
            .clone();
        if is_rewritten {
            term = rewritten(&term, self.random);
        }
        if is_faulty {
            term = spoiled(&term, self.random);
        }
        match term {
            Number(number) if name.is_lowercase() => format!("{{{number}}}"),
            _ => bracketed(&term, self.random),
        }
    }
}
