//! The definitions and imports of Typst, judged by the trees of the formulas that use them.

use super::{Fixture, read};
use crate::document::{Document, Format};
use crate::notation::shape;

fn shapes(document: &Document) -> Vec<String> {
    assert_eq!(document.errors, []);
    let trees = document
        .formulas()
        .map(|formula| document.notation.parse(formula.text.text()));
    trees.map(|tree| shape(&tree)).collect()
}

/// Asserts that the formulas of a Typst text read like those of a LaTeX one.
#[track_caller]
fn check(typst: &str, latex: &str) {
    let document = read(typst, Format::Typst);
    assert_eq!(
        shapes(&document),
        shapes(&read(latex, Format::Latex)),
        "{:?}",
        document.summary()
    );
}

#[test]
fn content_stays_in_one_piece() {
    let start = "#let sum2 = $a + b$\n#let pair = $a, b$\n#let n = 3\n";
    check(
        &format!("{start} $sum2/2$ $x^sum2 y$ $2 sum2$ $#n#n!$"),
        r"$\frac{a+b}{2}$ $x^{a+b} y$ $2a+b$ $3\ 3!$",
    );
    check(
        &format!("{start} $abs(pair)$ $mat(pair; #n ; c)$"),
        r"$|a,b|$ $\pmatrix{a,b \\ 3 \\ c}$",
    );
    check(
        "#let ff = $f$\n#let dt = $dot$\n$ff(x)/2$ $a dt(b)$",
        r"$\frac{f(x)}{2}$ $a \cdot (b)$",
    );
}

#[test]
fn functions_take_their_arguments() {
    check(
        "#let pd(f, x) = $(partial #f)/(partial #x)$\n$pd(u + v, t)$",
        r"$\frac{\partial u+v}{\partial t}$",
    );
    check(
        "#let pow(base, by: 2) = $base^by$\n$pow(a) pow(b, by: n + 1)$",
        "$a^2 b^{n+1}$",
    );
    check(
        "#let inv = x => $#x^(-1)$\n#let on(func, x) = func(x)\n$on(inv, A)$",
        "$A^{-1}$",
    );
    check(
        "#let col(..all) = math.vec(..all)\n#let dm(..rows) = $mat(delim: \"|\", ..rows)$\n$col(a, b) dm(a, b; c, d)$",
        r"$\pmatrix{a \\ b} \vmqty{a & b \\ c & d}$",
    );
    check(
        "#let half(x) = { let two = $2$; $#x/two$ }\n$half(a b)$",
        r"$\frac{ab}{2}$",
    );
}

#[test]
fn spare_arguments_may_be_mapped_picked_and_joined() {
    check(
        "#let tall(..all) = math.cases(..all.pos().map(math.display))\n$tall(1 & x > 0, 0 & x < 0)$",
        r"$\begin{cases} 1 & x > 0 \\ 0 & x < 0 \end{cases}$",
    );
    check(
        "#let total(..all) = all.pos().map(x => $#x^2$).join($+$)\n$total(a, b)$",
        "$a^2 + b^2$",
    );
    check(
        "#let second(..all) = all.pos().at(1, default: 1e3)\n$second(a, b) + second(a)$",
        "$b + 1000$",
    );
}

#[test]
fn names_may_stand_for_those_of_typst() {
    check(
        "#let ol = math.overline\n#let eps = sym.epsilon.alt\n#let to = sym.arrow\n$ol(x) eps to.double #sym.pi$",
        r"$\bar x \epsilon \Rightarrow \pi$",
    );
    check(
        "#let Var = math.op(\"Var\", limits: true)\n#let vec(x) = math.bold(x)\n$Var(X) vec(v)$",
        r"$\operatorname{Var}(X) \mathbf v$",
    );
    check(
        "#let bmat = math.mat.with(delim: \"[\")\n$bmat(1, 2; 3, 4)$",
        r"$\pmatrix{1 & 2 \\ 3 & 4}$",
    );
    check(
        "#[#set math.mat(delim: \"|\")\n$mat(a)$] $mat(a)$",
        r"$\vmqty{a}$ $\pmatrix{a}$",
    );
}

#[test]
fn styling_shows_its_content() {
    check(
        "#let mark(x) = text(fill: red, $#x$)\n$mark(a + b) #h(2em) #text(blue)[$c$] #h(1pt) d$",
        r"$a + b \quad c d$",
    );
    check(
        "#let result(x) = box(stroke: 1pt, inset: 4pt)[$ #x $]\n$result(a = b)$",
        r"$\boxed{a = b}$",
    );
}

#[test]
fn a_definition_holds_in_its_scope_with_the_values_of_its_time() {
    check(
        "#let aa = $1$\n#let bb() = $aa$\n#[#let aa = $2$; $aa bb()$] #let aa = $3$\n$aa bb()$",
        r"$2\ 1$ $3\ 1$",
    );
}

#[test]
fn what_is_computed_stays_unknown_and_hides_the_usual_meaning() {
    let summary = |text: &str| read(text, Format::Typst).summary();
    assert_eq!(summary("#let pi = calc.round(x)\n$2 pi$"), ["2 #pi;"]);
    assert_eq!(
        summary("#let abs(x) = if x > 0 { x }\n$abs(y)$"),
        ["#abs;(y)"]
    );
    assert_eq!(summary("#let n = 1\n#{ n += 1 } $#n$"), ["#n;"]);
    assert_eq!(
        summary("#let n = 1\n#for n in all [$#n$] $#n$"),
        ["#n;", "1"]
    );
    assert_eq!(
        summary("#import \"@preview/other:1.0.0\": norm\n$norm(x)$"),
        ["#norm;(x)"]
    );
}

#[test]
fn physica_reads_like_the_physics_package() {
    for (typst, latex) in [
        (
            "vb(E) va(p) vu(r) hbar A^TT",
            r"\vb{E} \va{p} \vu{r} \hbar A^{\mathsf{T}}",
        ),
        (
            "grad f + curl vb(A) + laplacian g + a dprod b cprod c",
            r"\grad f + \curl \vb{A} + \laplacian g + a \vdot b \cross c",
        ),
        ("dd(x) dd(y, z) dd(r, 3)", r"\dd{x} \dd{y} \dd{z} \dd[3]{r}"),
        (
            "dv(f, x) + dv(, t) g + dv(f, x, n)",
            r"\dv{f}{x} + \dv{t} g + \dv[n]{f}{x}",
        ),
        (
            "pdv(f, x) + pdv(f, x, 2) + pdv(f, x, y)",
            r"\pdv{f}{x} + \pdv[2]{f}{x} + \pdv{f}{x}{y}",
        ),
        (
            "pdv(f, x, y, [2, 1])",
            r"\frac{\partial^3 f}{\partial x^2 \partial y}",
        ),
        (
            "braket(a, b) + mel(a, H, b) + expval(H) + expval(H, a)",
            r"\braket{a}{b} + \mel{a}{H}{b} + \expval{H} + \expval{H}{a}",
        ),
        ("evaluated(|x|)_0^1", r"\eval{|x|}_0^1"),
        ("tensor(L, -a, +b)", r"L_a{}^b"),
        ("bra(a) H ket(b)", r"\bra{a} H \ket{b}"),
        ("H ket(n)", r"H \ket{n}"),
        ("bra(m) H", r"\bra{m} H"),
        ("ketbra(a, b)", r"\ketbra{a}{b}"),
        (
            "evaluated(x^2)_0^1 + Order(x)",
            r"\eval{x^2}_0^1 + \mathcal{O}(x)",
        ),
        (
            "tensor(R, +a, -b, -c) tensor(g, -mu, -nu)",
            r"R^a{}_{bc} g_{\mu\nu}",
        ),
        (
            "mdet(a, b; c, d) vecrow(x, y) imat(2)",
            r"\mdet{a & b \\ c & d} \pmqty{x & y} \pmqty{1 & 0 \\ 0 & 1}",
        ),
    ] {
        check(&format!("${typst}$"), &format!("${latex}$"));
    }
}

#[test]
fn div_is_the_divergence_only_with_physica() {
    check("$a div b$", r"$a \div b$");
    check(
        "#import \"@preview/physica:0.9.7\": *\n$a div b$",
        r"$a \nabla \cdot b$",
    );
    check(
        "#import \"@preview/physica:0.9.7\": dd as d2\n$a div d2(b)$",
        r"$a \div \dd{b}$",
    );
    check(
        "#import \"@local/own:0.1.0\": *\n$div vb(b)$",
        r"$\nabla \cdot \vb{b}$",
    );
    check("#import \"@local/own:0.1.0\": *\n$6 div 2$", r"$6 \div 2$");
}

#[test]
fn imports_are_followed_within_the_project() {
    let fixture = Fixture::new(&[
        ("deriv.toml", r#"macros = ["common/given.typ"]"#),
        ("common/given.typ", "#let given = $g$"),
        (
            "common/all.typ",
            "#import \"more.typ\": *\n#let one = $1$\n$ unread = 0 $",
        ),
        (
            "common/more.typ",
            "#import \"all.typ\": *\n#let two = $2$\n#let three(x) = $two #x$",
        ),
        (
            "part/a.typ",
            "#import \"../common/all.typ\": *\n$one + three(y) + given$",
        ),
        (
            "part/b.typ",
            "#import \"/common/all.typ\": two as deux\n#import \"/common/more.typ\"\n$deux + more.two + one$",
        ),
        (
            "part/c.typ",
            "#import \"../../outside.typ\": *\n#include \"../common/all.typ\"\n$one$",
        ),
    ]);
    assert_eq!(fixture.read("part/a.typ").summary(), ["1 + 2 y + g"]);
    assert_eq!(fixture.read("part/b.typ").summary(), ["2 + 2 + one"]);
    assert_eq!(fixture.read("part/c.typ").summary(), ["one"]);
    let reads = fixture.disk.reads.lock().unwrap();
    assert!(reads.iter().all(|path| path.starts_with("/notes")));
}
