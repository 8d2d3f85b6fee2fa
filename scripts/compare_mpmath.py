#!/usr/bin/env python3
"""Compares deriv's special functions, quadrature, series and limits with mpmath's, on random inputs.

Each value becomes two steps: one with mpmath's digits, which must not be broken, and one with a wrong digit, which
must not hold. Needs `pip install mpmath`.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import mpmath as mp

mp.mp.dps = 60


@dataclass(frozen=True)
class Family:
    """A formula in which `@a` and `@b` are positive, `@x` is any real and `@n` is a small whole number."""

    latex: str
    value: Callable[[Any, Any, Any, int], Any]


FUNCTIONS = [
    Family(r"\Gamma(@x)", lambda a, b, x, n: mp.gamma(x)),
    Family(r"\Im(\Gamma(@x + @a i))", lambda a, b, x, n: mp.gamma(mp.mpc(x, a)).imag),
    Family(r"B(@a, @b)", lambda a, b, x, n: mp.beta(a, b)),
    Family(r"\binom{@x}{@a}", lambda a, b, x, n: mp.binomial(x, a)),
    Family(r"\psi(@x)", lambda a, b, x, n: mp.digamma(x)),
    Family(r"\operatorname{polygamma}(@n, @a)", lambda a, b, x, n: mp.psi(n, a)),
    Family(r"\zeta(@x)", lambda a, b, x, n: mp.zeta(x)),
    Family(r"\Re(\zeta(@x + @a i))", lambda a, b, x, n: mp.zeta(mp.mpc(x, a)).real),
    Family(r"\operatorname{erf}(@x)", lambda a, b, x, n: mp.erf(x)),
    Family(r"\operatorname{erfc}(@x)", lambda a, b, x, n: mp.erfc(x)),
    Family(r"\Phi(@x)", lambda a, b, x, n: mp.ncdf(x)),
    Family(r"J_{@n}(@x)", lambda a, b, x, n: mp.besselj(n, x)),
    Family(r"Y_{@n}(@a)", lambda a, b, x, n: mp.bessely(n, a)),
    Family(r"I_{@b}(@a)", lambda a, b, x, n: mp.besseli(b, a)),
    Family(r"K_{@x}(@a)", lambda a, b, x, n: mp.besselk(x, a)),
    Family(r"\operatorname{arccosh}(1 + @a)", lambda a, b, x, n: mp.acosh(1 + a)),
    Family(r"\Im(\arcsin(@x + @a i))", lambda a, b, x, n: mp.asin(mp.mpc(x, a)).imag),
    Family(r"\Re((@x - @a i)^{@b + i})", lambda a, b, x, n: (mp.mpc(x, -a) ** mp.mpc(b, 1)).real),
]

# Singular ends, slow tails and oscillation are compared with closed forms, as mpmath's quadrature may miss them too.
INTEGRALS = [
    Family(
        r"\int_0^{@a} \sin(@x t^2) \, dt", lambda a, b, x, n: mp.quad(lambda t: mp.sin(x * t**2), mp.linspace(0, a, 9))
    ),
    Family(r"\int_0^1 t^{@a t} \, dt", lambda a, b, x, n: mp.quad(lambda t: t ** (a * t), [0, 1])),
    Family(r"\int_0^1 t^{@a - 1} e^{@x t} \, dt", lambda a, b, x, n: mp.hyp1f1(a, a + 1, x) / a),
    Family(
        r"\int_0^1 \frac{t^{@a - 1} (1 - t)^{@b - 1}}{1 + t} \, dt",
        lambda a, b, x, n: mp.beta(a, b) * mp.hyp2f1(1, a, a + b, -1),
    ),
    Family(r"\int_0^\infty t^{@a - 1} e^{-t} \ln t \, dt", lambda a, b, x, n: mp.gamma(a) * mp.digamma(a)),
    Family(r"\int_0^\infty \frac{t^{@a}}{e^t - 1} \, dt", lambda a, b, x, n: mp.gamma(a + 1) * mp.zeta(a + 1)),
    Family(r"\int_0^\infty \frac{dt}{1 + t^{1 + @a}}", lambda a, b, x, n: 1 / mp.sincpi(1 / (1 + a))),
    Family(r"\int_0^\infty e^{-@a \cosh t} \cosh(@x t) \, dt", lambda a, b, x, n: mp.besselk(x, a)),
    Family(r"\int_{-\infty}^\infty \frac{\cos(@a t)}{1 + t^2} \, dt", lambda a, b, x, n: mp.pi * mp.exp(-a)),
    Family(
        r"\int_{-6}^6 |t - @x| e^{t} \, dt", lambda a, b, x, n: mp.quad(lambda t: abs(t - x) * mp.exp(t), [-6, x, 6])
    ),
    Family(
        r"\int_{-\infty}^\infty \frac{dt}{\cosh(@n \cdot @a (t - 20 \cdot @x))}", lambda a, b, x, n: mp.pi / (n * a)
    ),
    Family(r"\int_0^1 \int_0^1 e^{-@a s t} \, ds \, dt", lambda a, b, x, n: (mp.euler + mp.log(a) + mp.e1(a)) / a),
]

SERIES = [
    Family(r"\sum_{k=0}^\infty \frac{1}{(k + @b)^{1 + @a}}", lambda a, b, x, n: mp.zeta(1 + a, b)),
    Family(r"\sum_{k=1}^\infty \frac{(-1)^{k-1}}{k^{@a}}", lambda a, b, x, n: mp.altzeta(a)),
    Family(r"\sum_{k=1}^\infty \frac{\ln k}{k^{1 + @a}}", lambda a, b, x, n: -mp.zeta(1 + a, derivative=1)),
    Family(r"\sum_{k=1}^\infty \frac{1}{k^{@n} (1 + @a)^k}", lambda a, b, x, n: mp.polylog(n, 1 / (1 + a)).real),
    Family(
        r"\sum_{k=0}^\infty \frac{(9 \cdot @x)^k}{k! \, \Gamma(k + @a)}",
        lambda a, b, x, n: mp.hyp0f1(a, 9 * x) / mp.gamma(a),
    ),
    Family(r"\sum_{k=1}^\infty \frac{\sin(@a k)}{k^2}", lambda a, b, x, n: mp.clsin(2, a)),
    Family(r"\sum_{k=-\infty}^\infty e^{-@a k^2}", lambda a, b, x, n: mp.jtheta(3, 0, mp.exp(-a))),
    Family(
        r"\prod_{k=1}^\infty \left(1 + \frac{@a^2}{k^2}\right)", lambda a, b, x, n: mp.sinh(mp.pi * a) / (mp.pi * a)
    ),
]

LIMITS = [
    Family(r"\lim_{t \to 0} \frac{@a^t - \cos(@x t)}{\sin(@b t)}", lambda a, b, x, n: mp.log(a) / b),
    Family(r"\lim_{t \to \infty} \left(1 + \frac{@x}{t}\right)^{@a t}", lambda a, b, x, n: mp.exp(a * x)),
    Family(r"\lim_{t \to \infty} \frac{\Gamma(t + @a)}{\Gamma(t) (@b t)^{@a}}", lambda a, b, x, n: b**-a),
    Family(r"\lim_{t \to 0^+} (@x + t^{@a} \ln t)", lambda a, b, x, n: x),
    Family(r"\lim_{t \to \infty} \frac{\ln(t^{@a} + 1)}{\ln(@b t)}", lambda a, b, x, n: a),
    Family(r"\lim_{t \to @a} \frac{\Gamma(t) - \Gamma(@a)}{t - @a}", lambda a, b, x, n: mp.diff(mp.gamma, a)),
    Family(r"\lim_{t \to 0} \left(\zeta(1 + @a t) - \frac{1}{@a t}\right)", lambda a, b, x, n: +mp.euler),
    Family(
        r"\lim_{m \to \infty} \left(\sum_{k=1}^m \frac{1}{k + @a} - \ln m\right)", lambda a, b, x, n: -mp.digamma(1 + a)
    ),
]

# Each group with the significant digits that its steps show.
GROUPS = {"functions": (FUNCTIONS, 40), "integrals": (INTEGRALS, 20), "series": (SERIES, 15), "limits": (LIMITS, 12)}


def right_and_wrong(family: Family, digits: int, generator: random.Random) -> tuple[str, str]:
    """Two steps at one random input, which avoids the whole numbers and so the poles."""
    hundredths = [number for number in range(10, 500) if number % 100]
    a, b, x = (Decimal(number) / 100 for number in generator.choices(hundredths, k=3))
    x *= generator.choice([-1, 1])
    n = generator.randint(1, 5)
    value = family.value(mp.mpf(str(a)), mp.mpf(str(b)), mp.mpf(str(x)), n)
    latex = family.latex.replace("@n", str(n))
    for name, number in {"@a": a, "@b": b, "@x": x}.items():
        latex = latex.replace(name, f"({number})" if number < 0 else str(number))
    places = max(1, digits - 1 - int(mp.floor(mp.log10(abs(value))))) if value else digits
    units = int(mp.nint(value * mp.mpf(10) ** places))
    right, wrong = (Decimal(f"{units + error}e-{places}") for error in (0, generator.choice([-3, 3])))
    return rf"{latex} \approx {right:f}", rf"{latex} \approx {wrong:f}"


def judge(deriv: str, steps: list[str]) -> list[dict[str, Any]]:
    text = "".join(f"# Step\n{step}\n" for step in steps)
    command = [deriv, "check", "--format", "json", "-"]
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=False).stdout
    judged: list[dict[str, Any]] = json.loads(output)["files"][0]["steps"]
    return judged


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deriv", default="target/release/deriv", help="the executable")
    parser.add_argument("--count", type=int, default=20, help="inputs for each formula")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    generator = random.Random(arguments.seed)
    has_failed = False
    for group, (families, digits) in GROUPS.items():
        pairs = [right_and_wrong(family, digits, generator) for family in families for _ in range(arguments.count)]
        tally: Counter[str] = Counter()
        for is_true, steps in ((True, [right for right, _ in pairs]), (False, [wrong for _, wrong in pairs])):
            for step, judged in zip(steps, judge(arguments.deriv, steps), strict=True):
                is_right = (judged["verdict"] != "broken") == is_true
                outcome = "unchecked" if judged["verdict"] == "unchecked" else "right" if is_right else "wrong"
                tally[outcome] += 1
                if outcome != "right":
                    print(f"{outcome}: {step} is {is_true}; deriv says: {judged['reason']}", file=sys.stderr)
        print(
            f"{group}, {digits} digits: {tally['right']} right, {tally['unchecked']} unchecked, {tally['wrong']} wrong"
        )
        has_failed |= tally["wrong"] > 0
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
