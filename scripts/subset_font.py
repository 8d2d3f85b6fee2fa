#!/usr/bin/env python3
"""Cuts Latin Modern Math down to the font that the HTML report embeds.

The original is in Debian's package fonts-lmodern. Needs `pip install -r scripts/requirements.txt`.
"""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

ROOT = Path(__file__).resolve().parent.parent
ORIGINAL = Path("/usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf")
SUBSET = ROOT / "src/bin/deriv/report/html/math.woff2"

# The font's licence asks that a changed copy have another name.
FAMILY = "Deriv Math"
FAMILY_NAME, UNIQUE_NAME, FULL_NAME, POSTSCRIPT_NAME, DESCRIPTION = 1, 3, 4, 6, 10
COPYRIGHT, STYLE, VERSION = 0, 2, 5
CHANGES = (
    "Latin Modern Math (gust.org.pl) with fewer characters, script-size primes and centred accents, for deriv."
    " Its authors do not support this copy."
)

KEPT = {
    "Latin": "20-7E A0-FF 131 237",
    "accents": "2C6-2DC 300-338 20D0-20EF",
    "Greek": "391-3F5",
    "punctuation": "2000-2064",
    "letterlike symbols and arrows": "2100-21FF 27F4-27FF",
    "operators and brackets": "2200-23FF 25A0-25CF 2713 27C2-27EF 2A00-2AFF",
    "bold, italic, script, fraktur, blackboard and sans-serif letters": "1D400-1D5D3 1D6A4-1D6A5",
    "bold and italic Greek": "1D6A8-1D755",
    "bold and blackboard digits": "1D7CE-1D7E1",
}
PRIMES = "′″‴‵‶‷⁗"
# The arrow and the dots have no form that takes room of its own.
COMBINING_ACCENTS = [0x20D7, 0x20DB, 0x20DC]


def lower_primes(font: TTFont) -> None:
    """Chromium ignores the script forms of glyphs, so it would raise and shrink a prime twice."""
    script_forms = {code: font.getBestCmap()[code] + ".st" for code in map(ord, PRIMES)}
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap.update(script_forms)


def centre_accents(font: TTFont) -> None:
    """Chromium centres a glyph by its width, so it would set an accent that has none beside its letter."""
    outlines = font["CFF "].cff.topDictIndex[0].CharStrings
    attachments = font["MATH"].table.MathGlyphInfo.MathTopAccentAttachment
    centres = dict(zip(attachments.TopAccentCoverage.glyphs, attachments.TopAccentAttachment, strict=True))
    for code in COMBINING_ACCENTS:
        name = font.getBestCmap()[code]
        old, shift = outlines[name], -centres[name].Value
        width, bearing = font["hmtx"][name]
        pen = T2CharStringPen(width - old.private.nominalWidthX, glyphSet=None)
        old.draw(TransformPen(pen, (1, 0, 0, 1, shift, 0)))
        outlines[name] = pen.getCharString(old.private, old.globalSubrs)
        font["hmtx"][name] = (width, bearing + shift)
        centres[name].Value = 0


def rename(font: TTFont) -> None:
    identifier = FAMILY.replace(" ", "")
    names = {
        FAMILY_NAME: FAMILY,
        FULL_NAME: FAMILY,
        UNIQUE_NAME: identifier,
        POSTSCRIPT_NAME: identifier,
        DESCRIPTION: CHANGES,
    }
    for number, text in names.items():
        font["name"].setName(text, number, platformID=3, platEncID=1, langID=0x409)
    outlines = font["CFF "].cff
    outlines.fontNames = [identifier]
    outlines.topDictIndex[0].FullName = outlines.topDictIndex[0].FamilyName = FAMILY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", nargs="?", type=Path, default=ORIGINAL)
    font = TTFont(parser.parse_args().original, recalcTimestamp=False)
    lower_primes(font)
    centre_accents(font)

    # The MATH table stays, and with it every larger size and part of a radical or bracket that is kept.
    options = subset.Options(
        layout_features=[], hinting=False, desubroutinize=True, name_IDs=[COPYRIGHT, STYLE, VERSION]
    )
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(" ".join(KEPT.values())))
    subsetter.subset(font)

    rename(font)
    font.flavor = "woff2"
    font.save(SUBSET)


if __name__ == "__main__":
    main()
