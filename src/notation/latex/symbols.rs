//! What each command and character stands for.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::notation::tree::{Arrow, Big, Bracket, Facing, Kind, Letter, Operator, Relation};

#[rustfmt::skip]
const LETTERS: &[(&str, char)] = &[
    ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ϵ'), ("varepsilon", 'ε'),
    ("zeta", 'ζ'), ("eta", 'η'), ("theta", 'θ'), ("vartheta", 'ϑ'), ("iota", 'ι'), ("kappa", 'κ'), ("lambda", 'λ'),
    ("mu", 'μ'), ("nu", 'ν'), ("xi", 'ξ'), ("pi", 'π'), ("varpi", 'ϖ'), ("rho", 'ρ'), ("varrho", 'ϱ'), ("sigma", 'σ'),
    ("varsigma", 'ς'), ("tau", 'τ'), ("upsilon", 'υ'), ("phi", 'ϕ'), ("varphi", 'φ'), ("chi", 'χ'), ("psi", 'ψ'),
    ("omega", 'ω'), ("Gamma", 'Γ'), ("Delta", 'Δ'), ("Theta", 'Θ'), ("Lambda", 'Λ'), ("Xi", 'Ξ'), ("Pi", 'Π'),
    ("Sigma", 'Σ'), ("Upsilon", 'Υ'), ("Phi", 'Φ'), ("Psi", 'Ψ'), ("Omega", 'Ω'), ("ell", 'ℓ'), ("hbar", 'ℏ'),
    ("varGamma", 'Γ'), ("varDelta", 'Δ'), ("varSigma", 'Σ'), ("varPhi", 'Φ'), ("varkappa", 'ϰ'), ("imath", 'i'),
    ("jmath", 'j'),
];

/// The upright words that LaTeX has commands for.
const WORDS: &str = "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp ln log lg det tr Tr max min \
    gcd arg Re Im dim sup inf Pr erf sgn sech csch arccot arcsec arccsc arsinh arcosh artanh argmax argmin diag rank \
    var Var cov Cov ker deg";

/// Commands that change only the look.
const IGNORED: &str = "displaystyle textstyle scriptstyle scriptscriptstyle nonumber notag limits nolimits hfil hfill \
    thinspace medspace thickspace enspace enskip space relax strut mathstrut allowbreak displaybreak nobreak hline \
    qedhere qed square blacksquare Box checkmark small footnotesize scriptsize tiny large Large normalsize it \
    negthinspace protect noindent smallskip medskip bigskip centering $ / - pounds euro";

#[rustfmt::skip]
fn signs() -> Vec<(&'static str, Kind)> {
    use {Bracket::*, Facing::*, Operator::*, Relation::*};
    let (operator, relation, fence) = (Kind::Operator, Kind::Relation, Kind::Fence);
    vec![
        ("+ ＋", operator(Plus)), ("- − – －", operator(Minus)), (r"\pm ±", operator(PlusMinus)),
        (r"\mp ∓", operator(MinusPlus)), (r"\cdot \cdotp \bullet \centerdot · ⋅ ∙ •", operator(Dot)),
        (r"\times ×", operator(Cross)), (r"* \ast \star ∗", operator(Star)), ("/ ∕", operator(Slash)),
        (r"\div ÷", operator(Divide)), (r"\otimes ⊗", operator(Kronecker)), (r"\odot ⊙", operator(Hadamard)),
        (r"\bmod \mod \pmod", operator(Modulo)), ("!", operator(Factorial)), (r"\% %", operator(Percent)),
        (r"\circ ∘", operator(Circle)), (r"\top \intercal ⊤", operator(Transpose)), (r"\dagger †", operator(Dagger)),
        (r"' \prime ′ ’", operator(Prime)),
        ("= == ＝", relation(Equal)), (r"\equiv ≡", relation(Identical)),
        (r":= =: \coloneqq \coloneq \eqqcolon \triangleq \doteq ≔", relation(Defines)),
        (r"\approx \simeq \approxeq \fallingdotseq \thickapprox ≈ ≃ ≒", relation(Approximate)),
        (r"\propto \varpropto ∝", relation(Proportional)), (r"< \lt", relation(Less)), (r"> \gt", relation(Greater)),
        (r"<= \le \leq \leqslant \leqq ≤ ⩽ ≦", relation(LessOrEqual)),
        (r">= \ge \geq \geqslant \geqq ≥ ⩾ ≧", relation(GreaterOrEqual)), (r"!= \ne \neq ≠", relation(Unequal)),
        (r"\in ∈", relation(In)), (r"\succ ≻", relation(Succeeds)), (r"\sim ∼", relation(Distributed)),
        (r"\to \rightarrow \longrightarrow -> →", relation(Tends)),
        (r"\nearrow \uparrow", relation(Rises)), (r"\searrow \downarrow", relation(Falls)),
        (r"\ll \gg \subset \subseteq \supset \supseteq \notin \mapsto \cong \perp \parallel \leftarrow \gets \lesssim
           \gtrsim \prec \preceq \succeq \leftrightarrow \longleftrightarrow \asymp \nleq \ngeq \nmid \ni
           \not \longmapsto \forall \exists \because ∵ ∀", relation(Other)),
        (r"\iff \Leftrightarrow \Longleftrightarrow <=> ⇔ ⟺", Kind::Arrow(Arrow::Equivalent)),
        (r"\implies \Rightarrow \Longrightarrow \therefore => ⇒ ⟹ ∴", Kind::Arrow(Arrow::Implies)),
        (r"\impliedby \Leftarrow \Longleftarrow ⇐", Kind::Arrow(Arrow::Follows)),
        (r"\sum ∑", Kind::Big(Big::Sum)), (r"\prod ∏", Kind::Big(Big::Product)), (r"\lim", Kind::Big(Big::Limit)),
        (r"\int \intop ∫", Kind::Big(Big::Integral(1))), (r"\iint ∬", Kind::Big(Big::Integral(2))),
        (r"\iiint", Kind::Big(Big::Integral(3))),
        (r"( \lparen （", fence(Round, Opens)), (r") \rparen ）", fence(Round, Closes)),
        (r"[ \lbrack", fence(Square, Opens)), (r"] \rbrack", fence(Square, Closes)),
        (r"\{ \lbrace", fence(Curly, Opens)), (r"\} \rbrace", fence(Curly, Closes)),
        (r"\langle ⟨", fence(Angle, Opens)), (r"\rangle ⟩", fence(Angle, Closes)),
        (r"\lfloor ⌊", fence(Floor, Opens)), (r"\rfloor ⌋", fence(Floor, Closes)),
        (r"\lceil ⌈", fence(Ceiling, Opens)), (r"\rceil ⌉", fence(Ceiling, Closes)),
        (r"| \vert \mid ∣", fence(Bar, Either)), (r"\lvert", fence(Bar, Opens)), (r"\rvert", fence(Bar, Closes)),
        (r"\| \Vert ‖", fence(DoubleBar, Either)), (r"\lVert", fence(DoubleBar, Opens)),
        (r"\rVert", fence(DoubleBar, Closes)),
        (r"\infty ∞", Kind::Infinity), (r"\partial ∂", Kind::Partial), (r"\nabla ∇", Kind::Nabla),
        (r"... \dots \ldots \cdots \dotsb \dotsc \dotsm \vdots \ddots … ⋯", Kind::Dots),
        (", ， 、", Kind::Comma), ("; ；", Kind::Semicolon), (r": \colon", Kind::Colon), (". 。 ．", Kind::Period),
        (r"\lor \vee ∨", Kind::Or), (r"\land \wedge ∧", Kind::And), (r"\quad \qquad", Kind::Gap), ("&", Kind::Align),
        ("√", Kind::Word("sqrt".into())),
    ]
}

/// `None` stands for a command without meaning.
static TABLE: LazyLock<FxHashMap<String, Option<Kind>>> = LazyLock::new(|| {
    let mut table = FxHashMap::with_capacity_and_hasher(512, Default::default());
    for (spellings, kind) in signs() {
        table.extend(
            spellings
                .split_whitespace()
                .map(|spelling| (spelling.to_owned(), Some(kind.clone()))),
        );
    }
    table.extend(
        LETTERS
            .iter()
            .map(|(name, character)| (format!("\\{name}"), Some(letter(*character)))),
    );
    table.extend(
        WORDS
            .split_whitespace()
            .map(|word| (format!("\\{word}"), Some(Kind::Word(word.into())))),
    );
    table.extend(
        IGNORED
            .split_whitespace()
            .map(|name| (format!("\\{name}"), None)),
    );
    table.extend(["€", "£", "¥"].map(|currency| (currency.to_owned(), None)));
    table
});

pub(super) fn letter(character: char) -> Kind {
    // Keyboards offer one epsilon, one phi and a micro sign, where LaTeX has other code points in mind.
    let character = match character {
        'ϵ' => 'ε',
        'µ' => 'μ',
        other => other,
    };
    Kind::Letter(Letter {
        name: (&*character.encode_utf8(&mut [0; 4])).into(),
        is_upright: false,
    })
}

/// The meaning of a command or character: `None` if it is unknown, `Some(None)` if it has none.
pub(super) fn meaning(spelling: &str) -> Option<Option<Kind>> {
    TABLE.get(spelling).cloned().or_else(|| match spelling {
        "φ" => Some(Some(letter('ϕ'))),
        "ℝ" | "ℕ" | "ℤ" | "ℂ" => {
            let plain = ["R", "N", "Z", "C"][["ℝ", "ℕ", "ℤ", "ℂ"]
                .iter()
                .position(|set| *set == spelling)?];
            Some(Some(Kind::Letter(Letter {
                name: format!(r"\mathbb{{{plain}}}").into(),
                is_upright: false,
            })))
        }
        _ => {
            let character = spelling.parse::<char>().ok()?;
            (character == 'µ' || LETTERS.iter().any(|(_, known)| *known == character))
                .then(|| Some(letter(character)))
        }
    })
}

/// The LaTeX command, without its backslash, for a letter that is not ASCII.
pub fn greek_command(character: char) -> Option<&'static str> {
    let character = if character == 'ε' { 'ϵ' } else { character };
    LETTERS
        .iter()
        .find(|(_, known)| *known == character && !known.is_ascii())
        .map(|(name, _)| *name)
}

/// Commands to suggest for a misspelt one.
pub fn known_commands() -> impl Iterator<Item = &'static str> {
    let structural = [
        r"\frac", r"\sqrt", r"\binom", r"\left", r"\right", r"\mathbf", r"\mathrm", r"\mathbb",
        r"\text",
    ];
    let fonts = [
        r"\mathcal",
        r"\boldsymbol",
        r"\operatorname",
        r"\hat",
        r"\bar",
        r"\tilde",
        r"\begin",
        r"\end",
    ];
    TABLE
        .keys()
        .map(String::as_str)
        .filter(|name| name.starts_with('\\'))
        .chain(structural)
        .chain(fonts)
}
