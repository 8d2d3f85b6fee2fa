"""The HTML report, as Chromium shows it."""

import re

import pytest
from playwright.sync_api import FloatRect, Locator, Page, expect
from sandbox import Sandbox

NOTE = r"""# Mean

The precision of the sum is
$$\tau = \frac{1}{2 s^2} \tag{7}$$
and so
$$\begin{aligned}
\frac{(y + 1)^2}{2 s^2} &= \tau (y^2 + 2y + 1) \\
&= \tau y^2 - 2 \tau y + \tau \\
&= \tau y (y + 2) + \tau
\end{aligned}$$

# Other matters

$$\oint_C F = 2 \oint_D F + 1$$
"""

TALL = r"\frac{\frac{a}{b} + 1}{\frac{c}{d} + 1}"


def show(page: Page, sandbox: Sandbox, name: str, text: str) -> None:
    sandbox.write(name, text)
    load(page, sandbox, sandbox.report("html"))


def show_without_font(page: Page, sandbox: Sandbox) -> None:
    load(page, sandbox, re.sub(r"@font-face.*", "", sandbox.report("html")))


def load(page: Page, sandbox: Sandbox, html: str) -> None:
    page.goto(sandbox.write("report.html", html).as_uri())
    page.evaluate("document.fonts.ready")


def height(element: Locator) -> float:
    box = element.first.bounding_box()
    assert box
    return box["height"]


def part(step: Locator, title: str) -> Locator:
    return step.locator(f"dl:has(dt:text-is('{title}')) dd")


def visible_lines(page: Page) -> list[str]:
    return page.locator(".line:visible").all_inner_texts()


@pytest.mark.parametrize("brackets", [("(", ")"), ("[", "]"), (r"\{", r"\}"), ("|", "|")])
def test_brackets_stretch_by_the_embedded_font_alone(page: Page, sandbox: Sandbox, brackets: tuple[str, str]) -> None:
    show(page, sandbox, "a.deriv", rf"\left{brackets[0]} {TALL} \right{brackets[1]}^2 \ge 0")
    bracket, content = page.locator("summary mo"), page.locator("summary mfrac")
    assert height(bracket) > 0.9 * height(content)

    show_without_font(page, sandbox)
    assert height(bracket) < 0.5 * height(content)


def radical_reaches_down(page: Page) -> bool:
    """The sign has no element of its own, so its foot is sought in the picture."""
    root, content = page.locator("summary msqrt").bounding_box(), page.locator("summary mfrac").first.bounding_box()
    assert root and content
    quarter = content["height"] / 4
    foot = FloatRect(x=root["x"], y=content["y"] + 3 * quarter, width=content["x"] - root["x"], height=quarter)
    return page.screenshot(clip=foot) != page.screenshot(clip=foot, style="msqrt { color: transparent }")


def test_a_radical_stretches_by_the_embedded_font_alone(page: Page, sandbox: Sandbox) -> None:
    show(page, sandbox, "a.deriv", rf"\sqrt{{{TALL}}} \ge 0")
    assert radical_reaches_down(page)
    show_without_font(page, sandbox)
    assert not radical_reaches_down(page)


def test_every_symbol_of_a_formula_is_in_the_embedded_font(page: Page, sandbox: Sandbox) -> None:
    letters = r"h \alpha \varphi \Omega \mathbf{x} \boldsymbol{\mu} \mathcal{L} \mathbb{R} \mathfrak{g} \ell \hbar"
    signs = r"\hat{a} \vec{v} \dot{q} f'' \int \sum \prod \partial \nabla \infty \otimes \top \langle u \rangle \cdots"
    show(page, sandbox, "a.md", rf"$$1 + {letters} \le {signs}$$")
    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    nodes = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "summary :is(mi, mn, mo)"})["nodeIds"]
    fonts = [font for node in nodes for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]]
    assert len(fonts) > 20
    assert {font["familyName"] for font in fonts} == {"Deriv Math"}


def test_the_fix_is_typeset_with_its_change_marked(page: Page, sandbox: Sandbox) -> None:
    show(page, sandbox, "a.md", NOTE)
    fixed = part(page.locator(".step.broken").first, "fixed")
    expect(fixed.locator("math")).to_have_text("=τy2+2τy+τ")
    expect(fixed.locator("[data-changed]")).to_have_text("+")


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        (r"e^x < x", "ex>x"),
        (r"\sqrt{3} \approx 1.74", "3≈1.73"),
        ("\\newcommand{\\sq}[1]{#1^2}\n\\sq{(w + 1)} = \\sq{w} - 2w + 1", "(w+1)2=w2+2w+1"),
    ],
)
def test_fixes_of_signs_digits_and_sides_with_macros(page: Page, sandbox: Sandbox, text: str, fixed: str) -> None:
    show(page, sandbox, "a.deriv", text)
    expect(part(page.locator(".step.broken"), "fixed")).to_have_text(fixed)


def test_assumptions_are_typeset_and_lead_to_their_equations(page: Page, sandbox: Sandbox) -> None:
    show(page, sandbox, "a.md", NOTE)
    step = page.locator(".step.proved").first
    step.locator("summary").click()
    expect(part(step, "assuming").locator("mfrac")).to_be_visible()
    expect(part(step, "assuming")).to_contain_text("as the note states")
    expect(part(step, "rests on").locator("math")).to_have_text("τ=12s2")

    page.get_by_role("checkbox", name="proved").check()
    step.get_by_role("link", name="line 4 (7)").click()
    expect(page.locator(":target .line")).to_have_text("4")
    expect(page.locator(":target")).to_be_visible()


def test_a_declaration_keeps_its_words_apart_from_its_formulas(page: Page, sandbox: Sandbox) -> None:
    sandbox.write("deriv.toml", 'statements = ["let g(t) = t^2"]')
    show(page, sandbox, "a.deriv", "assume k is an integer, x > 0 and y > 0\n\\sqrt{g(x y)} = x y \\cos(2 \\pi k)")
    cited = part(page.locator(".step"), "rests on")
    expect(cited).to_have_text(["deriv.toml let g(t)=t2", "line 1 assume k is an integer, x>0 and y>0"])
    expect(cited.locator("math")).to_have_text(["g(t)=t2", "k", "x>0", "y>0"])


def test_the_reader_filters_by_verdict(page: Page, sandbox: Sandbox) -> None:
    show(page, sandbox, "a.md", NOTE)
    left_side = page.locator(".step.broken .first").first
    assert visible_lines(page) == ["4", "7", "8", "9", "14"]
    expect(left_side).to_be_hidden()

    page.get_by_role("checkbox", name="broken").check()
    assert visible_lines(page) == ["8", "9"]
    expect(left_side).to_be_visible()
    expect(page.get_by_role("heading", name="Other matters")).to_be_hidden()

    page.get_by_role("checkbox", name="unchecked").press("Space")
    assert visible_lines(page) == ["8", "9", "14"]

    page.get_by_role("checkbox", name="broken").uncheck()
    assert visible_lines(page) == ["14"]
    expect(page.locator("nav a")).to_be_hidden()


def test_no_filter_hides_an_error(page: Page, sandbox: Sandbox) -> None:
    sandbox.write("b.deriv", "(x + 1 = x")
    show(page, sandbox, "a.md", NOTE)
    page.get_by_role("checkbox", name="proved").check()
    expect(page.locator(".error")).to_be_visible()


def test_a_plot_marks_the_counterexample_on_both_curves(page: Page, sandbox: Sandbox) -> None:
    show(page, sandbox, "a.md", NOTE)
    figure = page.locator("figure")
    expect(figure.locator("figcaption")).to_have_text("left and right against τ")
    expect(figure.locator(".across text")).to_have_text(["0.1", "2", "1"])
    left, right = (figure.locator(f".{side} circle").bounding_box() for side in ("left", "right"))
    assert left and right
    assert right["y"] - left["y"] > 20


def test_the_page_fits_a_phone(page: Page, sandbox: Sandbox) -> None:
    page.set_viewport_size({"width": 360, "height": 700})
    show(page, sandbox, "a.md", NOTE + "$$" + " + ".join(["x"] * 60) + " = 60 x$$")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_text_of_a_note_stays_text(page: Page, sandbox: Sandbox) -> None:
    markup = "<img src=x>"
    definition = rf"$$u_{{\text{{{markup}}}}} = 3w \tag{{{markup}}}$$"
    claim = rf"$$2 u_{{\text{{{markup}}}}} + w = 7w$$"
    show(page, sandbox, "a.md", f"{definition}\nso\n{claim}\n" + r"$$1 + \href{other.html}{z} = 2$$")
    expect(page.locator("cite")).to_contain_text(markup)
    expect(page.locator("img, script, a:not([href^='#'])")).to_have_count(0)
