//! The commands of the `physics` package that take a varying number of arguments. The rest is in `built_in.tex`.

use super::arguments::Argument::Supplied;
use super::arguments::Arguments;
use super::expansion::Call;

/// Reads the arguments of a call and picks the body that suits them.
pub type Reader = for<'a> fn(&mut Arguments<'_, 'a>) -> Option<Call<'a>>;

pub const VARIADIC: &[(&str, Reader)] = &[
    ("\\dv", |input| derivative(input, "\\mathrm{d}", false)),
    ("\\pdv", |input| derivative(input, "\\partial", true)),
    ("\\fdv", |input| derivative(input, "\\delta", false)),
    ("\\dd", differential),
    ("\\qty", quantity),
    ("\\eval", evaluation),
    ("\\mqty", matrix),
    ("\\abs", |input| groups(input, &[r"\left| #1 \right|"])),
    ("\\norm", |input| groups(input, &[r"\left\| #1 \right\|"])),
    ("\\order", |input| groups(input, &[r"O\left( #1 \right)"])),
    ("\\vb", |input| groups(input, &[r"\mathbf{#1}"])),
    ("\\va", |input| groups(input, &[r"\vec{#1}"])),
    ("\\vu", |input| groups(input, &[r"\hat{\mathbf{#1}}"])),
    ("\\comm", |input| pair(input, r"\left[ #1, #2 \right]")),
    ("\\acomm", |input| pair(input, r"\left\{ #1, #2 \right\}")),
    ("\\pb", |input| pair(input, r"\left\{ #1, #2 \right\}")),
    ("\\fderivative", |input| derivative(input, "\\delta", false)),
    ("\\smallmatrixquantity", matrix),
    ("\\bra", bra),
    ("\\ket", |input| {
        groups(input, &[r"\left| #1 \right\rangle"])
    }),
    ("\\braket", braket),
    ("\\ketbra", |input| {
        groups(input, &[r"\ket{#1} \bra{#1}", r"\ket{#1} \bra{#2}"])
    }),
    ("\\expval", |input| {
        groups(
            input,
            &[r"\left\langle #1 \right\rangle", r"\mel{#2}{#1}{#2}"],
        )
    }),
    ("\\mel", matrix_element),
];

const INNER_PRODUCT: &str = r"\left\langle #1 | #2 \right\rangle";

/// One argument and then as many groups as there are further bodies. A star changes only the size.
fn groups<'a>(input: &mut Arguments<'_, 'a>, bodies: &[&'static str]) -> Option<Call<'a>> {
    input.eat("*");
    let mut arguments = vec![input.required()?];
    arguments.extend(std::iter::from_fn(|| input.group()).take(bodies.len() - 1));
    Some((bodies[arguments.len() - 1], arguments))
}

fn pair<'a>(input: &mut Arguments<'_, 'a>, body: &'static str) -> Option<Call<'a>> {
    input.eat("*");
    input.eat("*");
    Some((body, vec![input.required()?, input.required()?]))
}

fn derivative<'a>(
    input: &mut Arguments<'_, 'a>,
    sign: &'static str,
    may_be_mixed: bool,
) -> Option<Call<'a>> {
    input.eat("*");
    let order = input.optional();
    let (bodies, most): ([&str; 3], usize) = match order {
        Some(_) => (
            [
                r"\frac{#1^{#2}}{#1 #3^{#2}}",
                r"\frac{#1^{#2} #3}{#1 #4^{#2}}",
                "",
            ],
            2,
        ),
        None => (
            [
                r"\frac{#1}{#1 #3}",
                r"\frac{#1 #3}{#1 #4}",
                r"\frac{#1^2 #3}{#1 #4 #1 #5}",
            ],
            2 + usize::from(may_be_mixed),
        ),
    };
    let (body, operands) = groups(input, &bodies[..most])?;
    Some((
        body,
        [
            vec![Supplied(sign), order.unwrap_or(Supplied(""))],
            operands,
        ]
        .concat(),
    ))
}

fn differential<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    Some(match (input.optional(), input.group()) {
        (Some(order), variable) => (
            r"\mathrm{d}^{#1} #2",
            vec![order, variable.unwrap_or(Supplied(""))],
        ),
        (None, Some(variable)) => (r"\mathrm{d} #1", vec![variable]),
        (None, None) => (r"\mathrm{d}", Vec::new()),
    })
}

/// The body for whichever of these pairs of delimiters encloses the argument.
fn delimited<'a>(
    input: &mut Arguments<'_, 'a>,
    forms: &[(&str, &str, &'static str)],
) -> Option<Call<'a>> {
    forms
        .iter()
        .find_map(|(open, close, body)| Some((*body, vec![input.enclosed(open, close)?])))
}

fn quantity<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    // With two groups this is the number and unit of the `siunitx` package.
    if input
        .attempt(|input| {
            input.optional();
            input.group().and_then(|_| input.group())
        })
        .is_some()
    {
        return None;
    }
    delimited(
        input,
        &[
            ("(", ")", r"\pqty{#1}"),
            ("[", "]", r"\bqty{#1}"),
            ("|", "|", r"\vqty{#1}"),
            ("{", "}", r"\Bqty{#1}"),
        ],
    )
}

fn evaluation<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    const BAR: &str = r"\left. #1 \right|";
    input.eat("*");
    match input.group() {
        Some(argument) => Some((BAR, vec![argument])),
        None => {
            (input.eat("(") || input.eat("[")).then(|| Some((BAR, vec![input.until("", "|")?])))?
        }
    }
}

fn matrix<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    const BARE: &str = r"\begin{matrix} #1 \end{matrix}";
    input.eat("*");
    delimited(
        input,
        &[
            ("(", ")", r"\pmqty{#1}"),
            ("[", "]", r"\bmqty{#1}"),
            ("|", "|", r"\vmqty{#1}"),
            ("{", "}", BARE),
        ],
    )
}

fn bra<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    let (body, mut arguments) = groups(input, &[r"\left\langle #1 \right|"])?;
    let ket = input.attempt(|input| {
        input
            .eat("\\ket")
            .then(|| groups(input, &[INNER_PRODUCT]))?
    });
    let Some((joined, right)) = ket else {
        return Some((body, arguments));
    };
    arguments.extend(right);
    Some((joined, arguments))
}

/// The `braket` package has a command of the same name, whose one argument holds the bar.
fn braket<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    let (body, arguments) = groups(
        input,
        &[r"\left\langle #1 | #1 \right\rangle", INNER_PRODUCT],
    )?;
    let has_bar = matches!(&arguments[..], [only] if only.holds(&["|", "\\vert", "\\mid"]));
    Some((
        if has_bar {
            r"\left\langle #1 \right\rangle"
        } else {
            body
        },
        arguments,
    ))
}

fn matrix_element<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    let (body, mut arguments) = pair(input, r"\left\langle #1 | #2 | #3 \right\rangle")?;
    arguments.push(input.required()?);
    Some((body, arguments))
}
