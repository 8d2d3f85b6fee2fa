use super::{Fixture, origin, read};
use crate::document::Format::Markdown;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    super::check(Markdown, text, expected);
    super::check(
        Markdown,
        &format!("\u{feff}{}", text.replace('\n', "\r\n")),
        expected,
    );
}

#[test]
fn every_delimiter_is_found() {
    check(
        r"So $a$, $$b$$, \(c\), \[ d \], \\(e\\) and \\[f\\].",
        &["a", "[b]", "c", "[d]", "e", "[f]"],
    );
    check("$`a_1`$ and {math}`b`", &["a_1", "b"]);
    check(
        "```math\na\n```\n~~~{math}\n:label: one\n\nb\n~~~\n:::{math} c\n:::",
        &["[a]", r"[b \label{one}]", "[c]"],
    );
    check(
        "{{< katex >}}a{{< /katex >}}\n{{<katex display>}}\nb\n{{</katex>}}",
        &["a", "[b]"],
    );
    check(
        "\\begin{gather*}\na\n\\end{gather*}",
        &[r"[\begin{gather*} a \end{gather*}]"],
    );
    check(
        r"$a \text{ if $b$}$ and $c$$d$",
        &[r"a \text{ if $b$}", "c", "d"],
    );
    check("値は$a=1$、よって$b$。", &["a=1", "b"]);
    check("ただし$(a>1のとき)$である", &["(a>1のとき)"]);
}

#[test]
fn a_display_hides_its_lines_from_the_block_rules() {
    check(
        "$$\na\n===\nb\n+ c\n- d\n\n      * e\n> f\n\n$$\n\nNext $g$",
        &["[a === b + c - d * e > f]", "g"],
    );
}

#[test]
fn code_and_comments_hold_no_formulas() {
    check(
        "`$a$` ``x ` $b$`` <code>$c$</code>\n<!-- $d$\n\n$e$ --> $f$",
        &["f"],
    );
    check(
        "````\n```\n$a$\n````\n```{r}\n$b$\n```\n\n    $c$\n\n\t$$d$$\n\n$e$",
        &["e"],
    );
    check("{% highlight sh %}\n$a$\n{% endhighlight %}\n$b$", &["b"]);
    check("---\ntitle: $a$\n---\n$b$", &["b"]);
    check("+++\ntitle = '$a$'\n+++\n$b$", &["b"]);
    check("---\nSo $a$.\n\n---\nA lone ` and $b$", &["a", "b"]);
}

#[test]
fn indented_bodies_are_not_code() {
    check(
        "(a) One\nlazy\n\n    $a$\n\nii. Two\n\n    $b$",
        &["a", "b"],
    );
    check(
        "!!! tip\n\n    $a$\n\n    ??? note\n\n\t\t$b$\n\n            $code$\n\n$c$",
        &["a", "b", "c"],
    );
    check(
        "1. First\n\n    $$a$$\n\n   - Inner\n\n        $b$\n\nText\n    $c$\n\n    $code$",
        &["[a]", "b", "c"],
    );
    check(
        "````{note}\n$a$\n```python\n$code$\n```\n````\n$b$\n:::message\n$c$\n:::",
        &["a", "b", "c"],
    );
    assert_eq!(
        Fixture::new(&[("plain.txt", "So\n\n      $$a$$")])
            .read("plain.txt")
            .summary(),
        ["[a]"]
    );
}

#[test]
fn quote_marks_are_taken_off() {
    check("> $$\n> a\n> > b\n> $$", &["[a > b]"]);
    check(
        "> > ```math\n> > a\n> > ```\n> ```\n> $code$\n\n$b$",
        &["[a]", "b"],
    );
    assert_eq!(origin("> $$ a\n> = b $$", Markdown, "= b"), "= b");
}

#[test]
fn prices_are_not_formulas() {
    check("Tea is $4 and cake $6, so $t = 10$.", &["t = 10"]);
    check(
        "From $5-$10, or US$7/US$8, or 3$ + 4$, or \\$2 = \\$2.",
        &[],
    );
    check("Pay $ 5 now and $ 6 later.", &[]);
    check("Pay $5 for $n$ days ($2n$ nights).", &["n", "2n"]);
    check("每个$5，一共$n$个", &["n"]);
    check(
        r"With $ x $, $ 2 + y $ and $ \int f \, dx$ or $z = $ 3.",
        &["x", "2 + y", r"\int f \, dx", "z ="],
    );
    check(r"See \[4\] \(the appendix\) and $a$.", &["a"]);
}

#[test]
fn a_stray_delimiter_costs_one_formula() {
    let refused = "refused: this `$$` is never closed";
    check("Take $a = 1 and then $b = 2$ and $c$.", &["b = 2", "c"]);
    check("Take a = 1$ and $b = 2$.\n\n$c\n\n$d$", &["b = 2", "d"]);
    check("$a=1とすると$b=2$となる", &["b=2"]);
    check(
        "$$\na = 1\n\nThen\n\n$$\nb = 2\n$$\n\n$$c$$",
        &[refused, "[b = 2]", "[c]"],
    );
    check("$$\na = 1\n\n$$\nb = 2\n$$", &[refused, "[b = 2]"]);
    check("$$a = 1$\n$$b = 2$$", &[refused, "[b = 2]"]);
    check("$$a\n# Next\n$$b$$", &[refused, "[b]"]);
}

#[test]
fn escapes_are_undone_only_where_they_are_escapes() {
    check(
        r"$$a\_1 \\\\ \\{ b^\* \\} \\, \text{x\_y}$$",
        &[r"[a_1 \\ \{ b^* \} \, \text{x\_y}]"],
    );
    check(r"$\\frac{1}{2} &lt; \\pi$", &[r"\frac{1}{2} < \pi"]);
    check(
        r"$$a \\{b} \\|c| \\xy &= d \\\pi &x;$$",
        &[r"[a \\{b} \\|c| \\xy &= d \\\pi &x;]"],
    );
    check(r"\\[ a \\\\[2pt] b \\]", &[r"[a \\[2pt] b]"]);
    assert_eq!(origin(r"é $x\_1 &lt; 2$", Markdown, "_1 <"), r"\_1 &lt;");
}

#[test]
fn a_percent_sign_after_a_digit_is_no_comment() {
    check("$$5% + 6\\% % seven\n= 11%$$", &[r"[5\% + 6\% = 11\%]"]);
}

#[test]
fn odd_spaces_become_plain_ones() {
    let document = read("$$a\u{a0}=\u{3000}b\r\n+ c\\ $$", Markdown);
    assert_eq!(
        document.formulas().next().unwrap().text.text(),
        "a = b\n+ c\\ "
    );
}

#[test]
fn headings_and_exercises_start_sections() {
    let text = "$a$\n# On $b$ {#sec-b}\n\nTwo\n---\n$c$\n### Solution\n$d$\n## Empty\n## C# ##\n$e$\n\n\
                !!! example \"Six\"\n    $f$\n!!! hint\n    $g$\n::: {#thm-x}\n$h$\n:::\n#tag $i$";
    let document = read(text, Markdown);
    assert_eq!(document.titles(), ["", "On $b$", "Two", "C#", "Six", "thm"]);
    assert_eq!(
        document
            .sections
            .iter()
            .map(|section| section.items.len())
            .collect::<Vec<_>>(),
        [1, 1, 2, 1, 2, 2]
    );
}

#[test]
fn positions_count_the_byte_order_mark() {
    assert_eq!(
        origin("\u{feff}式\r\n$$ a\r\n= b $$", Markdown, "= b"),
        "= b"
    );
}
