//! Subscripts, superscripts and primes, as signs and as the arguments of `attach`.

use typst_syntax::SyntaxKind;

use super::names::Role;
use super::rows::Builder;
use super::syntax::{Argument, Part};
use crate::notation::brackets::pair_brackets;
use crate::notation::latex::building::{Script, attach, marked};
use crate::notation::{Kind, Node, Operator};
use crate::span::Span;

/// A script, and where it is typed with its sign.
struct Attached<'a> {
    script: Script,
    content: Part<'a>,
    span: Span,
}

impl Builder<'_> {
    pub fn attachment(&mut self, whole: Part) {
        let mut parts = whole.parts();
        let Some(base) = parts.next() else { return };
        let scripts = std::iter::from_fn(|| {
            let sign = parts.next()?;
            let (script, content) = match sign.kind() {
                SyntaxKind::MathPrimes => (Script::Upper, sign),
                SyntaxKind::Hat => (Script::Upper, parts.next().unwrap_or(sign)),
                _ => (Script::Lower, parts.next().unwrap_or(sign)),
            };
            Some(Attached {
                script,
                content,
                span: sign.span().join(content.span()),
            })
        });
        self.attach_all(base, scripts.collect(), whole.span());
    }

    /// A call of `attach`. Scripts on the left have no meaning here.
    pub fn attach_named(&mut self, arguments: &[Argument], whole: Span) -> Option<()> {
        let base = arguments.iter().find(|argument| argument.name.is_none())?;
        let named = arguments.iter().filter(|argument| argument.name.is_some());
        let scripts = named.map(|argument| {
            let script = match argument.name? {
                "t" | "tr" => Script::Upper,
                "b" | "br" => Script::Lower,
                _ => return None,
            };
            Some(Attached {
                script,
                content: argument.value,
                span: whole,
            })
        });
        self.attach_all(base.value, scripts.collect::<Option<_>>()?, whole);
        Some(())
    }

    /// On the page, scripts stand on the last thing in their base.
    fn attach_all(&mut self, base: Part, mut scripts: Vec<Attached>, whole: Span) {
        let has_upper = scripts.iter().any(|own| own.script == Script::Upper);
        let role = self.role_of(base);
        if role == Some(Role::Struck) && has_upper {
            return self.add(Kind::Cancelled(self.row(base)), whole);
        }
        let caption = match role {
            Some(Role::Under) if base.arguments().len() == 1 => Some(Script::Lower),
            Some(Role::Over) if base.arguments().len() == 1 => Some(Script::Upper),
            _ => None,
        };
        scripts.retain(|own| Some(own.script) != caption);
        self.push(base);
        let is_marked_sign = |last: &mut Node| {
            whole.covers(last.span) && matches!(last.kind, Kind::Relation(_) | Kind::Arrow(_))
        };
        if let Some(sign) = self.nodes.pop_if(is_marked_sign) {
            let mark = scripts.first().and_then(|mark| self.filled(mark.content));
            return self.nodes.extend(marked(vec![sign], mark, whole));
        }
        for own in scripts {
            if own.script == Script::Upper {
                self.note_index_order(whole, own.content);
            }
            let content = match own.content.kind() {
                SyntaxKind::MathPrimes => primes(own.content),
                _ => self.flat(own.content),
            };
            attach(
                &mut self.nodes,
                own.script,
                Some(pair_brackets(content)),
                own.span,
            );
        }
    }

    /// A superscript stands to the right of the subscript if it has an empty base, or starts with a space.
    fn note_index_order(&mut self, attachment: Span, superscript: Part) {
        let script = self.source(superscript).trim_start_matches(['(', ' ']);
        let is_moved = ["space", "thin", "med", "thick", r#"" ""#]
            .iter()
            .any(|space| script.starts_with(space));
        if let Some(base) = self.nodes.last_mut() {
            let follows_empty_base = base.subscript.is_some() && base.span.end <= attachment.start;
            base.is_lower_first = follows_empty_base || is_moved;
        }
    }

    /// Takes the digits of `x^-1` into the exponent, where Typst leaves only the minus.
    pub fn complete_exponent(&mut self) {
        let [.., base, number] = self.nodes.as_mut_slice() else {
            return;
        };
        if let Some([minus]) = base.superscript.as_deref()
            && minus.operator() == Some(Operator::Minus)
            && minus.span.end == number.span.start
        {
            base.superscript = Some([minus.clone(), number.clone()].into());
            base.span = base.span.join(number.span);
            self.nodes.pop();
        }
    }
}

fn primes(marks: Part) -> Vec<Node> {
    let prime = Node::new(Kind::Operator(Operator::Prime), marks.span());
    vec![prime; marks.text().len()]
}
