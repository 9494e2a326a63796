import pytest

from ingest.readers.html import read_html
from ingest.readers.office.docx import read_docx
from ingest.readers.office.odt import read_odt
from support.documents import docx, odt, w_paragraph, w_run

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
SUM = "<mrow><mi>rank</mi><mo>+</mo><mn>1</mn></mrow>"
MATHML = {
    "(rank+1)/3": f"<mfrac>{SUM}<mn>3</mn></mfrac>",
    "6/(2x)": "<mfrac><mn>6</mn><mrow><mn>2</mn><mi>x</mi></mrow></mfrac>",
    "(1/2)/4": f"<mfrac>{HALF}<mn>4</mn></mfrac>",
    "2 1/2": f"<mn>2</mn>{HALF}",
    "(1/2)x": f"{HALF}<mi>x</mi>",
    "6÷(1/2)": f"<mn>6</mn><mo>÷</mo>{HALF}",
    "(rank+1)²": f"<msup>{SUM}<mn>2</mn></msup>",
    "2^(rank+1)": f"<msup><mn>2</mn>{SUM}</msup>",
    "3(2²)": "<mn>3</mn><msup><mn>2</mn><mn>2</mn></msup>",
    "√(rank+1)": f"<msqrt>{SUM}</msqrt>",
    "(√2)x": "<msqrt><mn>2</mn></msqrt><mi>x</mi>",
    "8^(1/5)": "<mroot><mn>8</mn><mn>5</mn></mroot>",
    "⌊1/2⌋": f'<mfenced open="⌊" close="⌋">{HALF}</mfenced>',
    "1/2": f"<semantics>{HALF}<annotation>\\frac12</annotation></semantics>",
}


def m(tag, *inside):
    parts = (x if x[0] == "<" else f"<m:r><m:t>{x}</m:t></m:r>" for x in inside)
    return f"<m:{tag}>{''.join(parts)}</m:{tag}>"


FLOOR = '<m:dPr><m:begChr m:val="⌊"/><m:endChr m:val="⌋"/></m:dPr>'
THIRD = m("f", m("num", "rank-1"), m("den", "3"))
SIGMA = '<m:naryPr><m:chr m:val="∑"/></m:naryPr>'
OMML = {
    "(rank-1)/3": THIRD,
    "⌊(rank-1)/3⌋": m("d", FLOOR, m("e", THIRD)),
    "((a)+(b))/2": m("f", m("num", m("d", m("e", "a")), "+", m("d", m("e", "b"))), m("den", "2")),
    "5³": m("sSup", m("e", "5"), m("sup", "3")),
    "∛load": m("rad", m("deg", "3"), m("e", "load")),
    "max(1,x)": m("func", m("fName", "max"), m("e", "1,x")),
    "∑_(i=1)^n (2i)": m("nary", SIGMA, m("sub", "i=1"), m("sup", "n"), m("e", "2i")),
}


def from_html(math):
    return read_html(f"<p>Add <math>{math}</math> to it.</p>", "a.html")


def from_odt(math):
    frame = f"<draw:frame><draw:object><math>{math}</math></draw:object></draw:frame>"
    return read_odt(odt(f"<text:p>Add {frame} to it.</text:p>"), "a.odt")


def from_docx(math):
    equation = f'<m:oMath xmlns:m="urn:math">{math}</m:oMath>'
    return read_docx(docx(w_paragraph(w_run("Add ") + equation + w_run(" to it."))), "a.docx")


@pytest.mark.parametrize("read", [from_html, from_odt])
@pytest.mark.parametrize("text", MATHML)
def test_mathml_keeps_its_meaning(read, text):
    assert read(MATHML[text]).blocks[0].text == f"Add {text} to it."


@pytest.mark.parametrize("text", OMML)
def test_a_word_equation_keeps_its_meaning(text):
    assert from_docx(OMML[text]).blocks[0].text == f"Add {text} to it."


@pytest.mark.parametrize(
    ("read", "math"),
    [
        (from_html, '<mfrac linethickness="0"><mn>5</mn><mn>2</mn></mfrac>'),
        (from_odt, "<apply><plus/><cn>5</cn><cn>2</cn></apply>"),
        (from_docx, m("sPre", m("sup", "5"), m("e", "2"))),
    ],
)
def test_another_layout_leaves_a_mark_and_a_note(read, math):
    document = read(math)
    assert document.blocks[0].text == "Add [equation] to it."
    assert [(n.code, n.text.replace(" ", "")) for n in document.notes] == [("unread-part", "52")]
