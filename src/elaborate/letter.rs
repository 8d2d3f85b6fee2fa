//! Reads letters: constants, variables, defined names, and the letters that name a function by convention.

use super::atom::Named;
use super::call::round;
use super::prelude;
use super::reader::{Read, Reader, Rest, Unread};
use super::reading::Topic;
use super::scope::{Definition, Sort};
use super::usage::call_key;
use crate::core::{Bound, Builtin, Expr, Head, Name};
use crate::notation::{Kind, Node};

impl Reader<'_> {
    pub(super) fn letter(&mut self, node: &Node, rest: &mut Rest) -> Read {
        let letter = node.old_name().unwrap_or_default();
        let own = Name::new(letter);
        let is_taken = self.bound.contains(&own) || self.scope.declared.contains(&own);
        if !is_taken && let Some(special) = self.special_letter(letter, node, rest)? {
            return Ok(special);
        }
        if let Some(call) = self.call(node, rest)? {
            return Ok(call);
        }
        let named = self.named(node, true)?;
        let is_unknown =
            !self.scope.declared.contains(&named.name) && !self.bound.contains(&named.name);
        let value = match is_unknown
            .then(|| self.decorated(node, &named))
            .transpose()?
            .flatten()
        {
            Some(value) => value,
            None => self.value_of(&named),
        };
        if named.took_superscript {
            Ok(value)
        } else {
            self.raised(value, node)
        }
    }

    pub(super) fn value_of(&self, named: &Named) -> Expr {
        let (name, is_free) = (&named.name, !self.bound.contains(&named.name));
        match (
            self.scope.definitions.get(name),
            self.scope.families.get(name),
        ) {
            (Some(definition), _) if is_free && named.indices.is_empty() => definition.body.clone(),
            (Some(definition), None)
                if is_free
                    && self.mentions_matrix(&definition.body)
                    && named.indices.len() <= 2 =>
            {
                let column = named.indices.get(1).cloned().unwrap_or(Expr::integer(1));
                Builtin::Entry.of([definition.body.clone(), named.indices[0].clone(), column])
            }
            (_, Some(Definition { parameters, body }))
                if parameters.len() == named.indices.len() =>
            {
                body.instantiate(parameters, &[], &named.indices)
            }
            _ if is_free && self.scope.functions.contains(name) => Expr::raw(
                Head::Apply(name.clone(), Vec::new()),
                self.usual_arguments(name),
            ),
            _ => Expr::raw(Head::Symbol(name.clone()), named.indices.clone()),
        }
    }

    /// What a function that is written without arguments depends on.
    fn usual_arguments(&self, name: &Name) -> Vec<Expr> {
        let written = self
            .usage
            .calls
            .get(name.text())
            .map(|row| row.iter().filter_map(Node::old_name).collect::<Vec<_>>());
        let mut letters = written.unwrap_or_else(|| {
            self.usage
                .differentiated_by
                .iter()
                .map(|letter| &**letter)
                .collect()
        });
        let mut seen = Vec::new();
        letters.retain(|letter| {
            !seen.contains(letter) && {
                seen.push(*letter);
                true
            }
        });
        if letters.is_empty() {
            letters.push("x");
        }
        letters
            .into_iter()
            .map(|letter| Expr::symbol(&Name::new(letter)))
            .collect()
    }

    /// A conjugate, a derivative or a transpose that is written as a mark on a letter.
    fn decorated(&mut self, node: &Node, named: &Named) -> Read<Option<Expr>> {
        let letter = node.old_name().unwrap_or_default();
        let inside = |accent: &str| letter.strip_prefix(accent)?.strip_suffix('}');
        let unmarked = |reader: &mut Self, inner: &str| {
            let under = node
                .letter()
                .and_then(|own| own.under(own.accents().next()?));
            let kind = under
                .filter(|_| inner != letter)
                .or(node.letter())
                .map_or(node.kind.clone(), Kind::italic);
            let named = reader.named(
                &Node {
                    kind,
                    primes: 0,
                    ..node.clone()
                },
                false,
            )?;
            Ok::<_, Unread>(reader.value_of(&named))
        };
        if let Some(inner) = inside(r"\bar{") {
            let value = unmarked(self, inner)?;
            let is_complex = value.any(|part| match part.head() {
                Head::Symbol(name) => self.scope.sort(name) == Sort::Complex,
                head => *head == Head::I,
            });
            return Ok(is_complex.then(|| value.then(Builtin::Conjugate)));
        }
        let dotted = inside(r"\dot{")
            .map(|inner| (inner, 1))
            .or(inside(r"\ddot{").map(|inner| (inner, 2)));
        let (inner, order) = dotted.unwrap_or((letter, node.primes));
        if order == 0 || self.usage.indices.contains(inner) && named.indices.is_empty() {
            return Ok(None);
        }
        let own = Name::new(inner);
        let parameters = self
            .scope
            .definitions
            .get(&own)
            .map(|definition| definition.parameters.as_slice());
        let is_function = self.scope.functions.contains(&own)
            || parameters.is_some_and(|parameters| parameters.len() == 1);
        let usual = match () {
            () if is_function => 1,
            () if !self.is_note => return Ok(None),
            // In Lagrangian mechanics, a velocity is a variable of its own.
            () if dotted.is_some()
                && self
                    .usage
                    .differentiated_by
                    .iter()
                    .any(|name| name.starts_with(r"\dot{")) =>
            {
                0
            }
            () if self.usage.has_transposing_prime && dotted.is_none() && order == 1 => 2,
            () => u8::from(self.usage.calls.contains_key(inner) || dotted.is_some()),
        };
        let value = unmarked(self, inner)?;
        Ok(
            match (usual
                + if self.is_note {
                    self.ask(Topic::Prime, "'", 3)
                } else {
                    0
                })
                % 3
            {
                1 => {
                    let variable = match parameters {
                        Some([only]) => Expr::symbol(only),
                        _ if dotted.is_some() => Expr::symbol(&Name::new("t")),
                        _ => self.usual_arguments(&own).swap_remove(0),
                    };
                    (variable != value)
                        .then(|| value.derivative(&variable, Expr::integer(order.into())))
                }
                2 if dotted.is_none() && order == 1 => Some(value.then(Builtin::Transpose)),
                _ => None,
            },
        )
    }

    /// The letters that mean something unless the text says otherwise.
    fn special_letter(&mut self, letter: &str, node: &Node, rest: &mut Rest) -> Read<Option<Expr>> {
        let is_upright = node.is_upright();
        let is_plain = node.subscript.is_none() && node.primes == 0;
        let is_counter =
            self.usage.indices.contains(letter) || self.usage.ranges.contains_key(letter);
        let is_called = round(rest).is_some_and(|row| {
            row.iter().any(Node::is_separator) || row.len() == 1 && node.is_bare()
        });
        let value = match letter {
            "π" if is_plain
                && !(self.is_note
                    && is_called
                    && self.usage.calls.contains_key("π")
                    && !self.usage.values.contains("π")) =>
            {
                Expr::leaf(Head::Pi)
            }
            "e" if is_plain
                && (is_upright
                    || self.usually(
                        node.superscript.is_some() || !self.is_note || !is_called,
                        Topic::Constant,
                        "e",
                    )) =>
            {
                Expr::leaf(Head::E)
            }
            "i" if is_plain
                && (is_upright
                    || self.usage.has_complex_parts && !is_counter
                    || self.usually(!self.is_note || !is_counter, Topic::Constant, "i")) =>
            {
                Expr::leaf(Head::I)
            }
            "j" if is_plain
                && (is_upright
                    || self.is_note
                        && !is_counter
                        && self.usually(false, Topic::Constant, "j")) =>
            {
                Expr::leaf(Head::I)
            }
            "d" if is_upright && is_plain
                || letter == "d" && self.is_differential_quotient(rest) =>
            {
                return self.slashed_derivative(node, rest).map(Some);
            }
            r"\mathbf{I}"
                if node
                    .subscript
                    .as_ref()
                    .is_none_or(|script| script.len() == 1)
                    && round(rest)
                        .is_none_or(|row| row.iter().all(|node| node.relation().is_none())) =>
            {
                Builtin::Identity.of(node
                    .subscript
                    .as_ref()
                    .map(|size| self.counting(size))
                    .transpose()?
                    .as_slice())
            }
            r"\mathbf{0}" | r"\mathbf{1}" => {
                Builtin::Filled.of([Expr::integer((letter == r"\mathbf{1}").into())])
            }
            "δ" if let Some(Ok([a, b])) = node
                .subscript
                .as_ref()
                .and_then(|script| self.indices(script).ok())
                .map(<[Expr; 2]>::try_from)
                && self.usually(true, Topic::Builtin, "δ") =>
            {
                Builtin::Delta.of([a, b])
            }
            "O" | r"\mathcal{O}" | "o" | "Θ" | "Ω" if node.is_bare() && round(rest).is_some() => {
                let bound = match letter {
                    "o" => Bound::LittleO,
                    "Θ" => Bound::Theta,
                    "Ω" => Bound::Omega,
                    _ => Bound::BigO,
                };
                return self
                    .applied(rest, |_, arguments| {
                        Ok(Expr::raw(Head::Order(bound), arguments))
                    })
                    .map(Some);
            }
            _ => return self.builtin_letter(letter, node, rest),
        };
        self.raised(value, node).map(Some)
    }

    fn builtin_letter(&mut self, letter: &str, node: &Node, rest: &mut Rest) -> Read<Option<Expr>> {
        if let Some(moment) = self.moment(letter, node, rest)? {
            return Ok(Some(moment));
        }
        let Some(arguments) = rest
            .first()
            .and_then(Node::bracketed)
            .filter(|_| round(rest).is_some() || letter == "Γ")
        else {
            return Ok(None);
        };
        let count = arguments.split(Node::is_separator).count();
        let is_conditional = arguments
            .iter()
            .any(|node| matches!(node.kind, Kind::Fence(..) | Kind::Semicolon));
        let key = match (letter, &node.subscript) {
            ("N", None) if is_conditional => r"\mathcal{N}".to_owned(),
            ("G", None) if is_conditional => "Gam".to_owned(),
            (_, None) => letter.to_owned(),
            (_, Some(_)) => format!("{letter}_"),
        };
        let arity = Builtin::named(&key)
            .map(Builtin::arity)
            .or_else(|| prelude::arity(&key));
        let is_own = self
            .scope
            .definitions
            .contains_key(&Name::new(&call_key(node)));
        if arity != Some(count + usize::from(node.subscript.is_some())) || is_own {
            return Ok(None);
        }
        let is_certain = key == "Γ" || key == r"\mathcal{N}";
        if !is_certain
            && !self.usually(
                !self.is_note || is_conditional || !self.usage.heads.contains(letter),
                Topic::Builtin,
                letter,
            )
        {
            return Ok(None);
        }
        self.traits.is_guessed |= self.is_note && !is_certain && key != "Gam";
        self.function(&key, node, rest).map(Some)
    }
}
