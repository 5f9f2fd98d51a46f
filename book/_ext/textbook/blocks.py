"""Turn labelled paragraphs into statements, proofs, figures, exercises and equations."""

import re
from collections.abc import Iterator
from itertools import takewhile

from docutils import nodes
from sphinx.application import Sphinx

from .labels import STATEMENTS, Numbering, opening_words, warn

NUMBER = r"(\d+\.\d+)"
STATEMENT = re.compile(rf"({'|'.join(STATEMENTS)}) {NUMBER}\b")
EXERCISE = re.compile(rf"Exercise {NUMBER}\b")
CAPTION = re.compile(rf"Figure {NUMBER}\.")
PROOF = re.compile(r"Proof( of .+| \(.+\))?\.$")
TAG = re.compile(rf"\\tag\{{{NUMBER}\}}")
FOLD = re.compile(r"<details>\s*<summary>([^<]+)</summary>")
END_OF_PROOF = r"\blacksquare"


class Fold(nodes.General, nodes.Element):
    """A solution or a hint, with the attribute `summary`."""


def having_class(tree: nodes.Node, name: str) -> list[nodes.Element]:
    return [node for node in tree.findall(nodes.Element) if name in node["classes"]]


def labelled(tree: nodes.Node, label: re.Pattern) -> Iterator[tuple[nodes.paragraph, re.Match]]:
    for paragraph in list(tree.findall(nodes.paragraph)):
        if match := label.match(opening_words(paragraph)):
            yield paragraph, match


def onwards(node: nodes.Element) -> list[nodes.Node]:
    """The node and its later siblings, as far as the next heading."""
    siblings = node.parent.children[node.parent.index(node) :]
    return list(takewhile(lambda each: not isinstance(each, nodes.section), siblings))


def wrap(run: list[nodes.Node], wrapper: nodes.Element) -> nodes.Element:
    """Put `wrapper` in the place of a run of siblings, and the run inside it."""
    parent = run[0].parent
    start = parent.index(run[0])
    wrapper.source, wrapper.line = run[0].source, run[0].line
    parent[start : start + len(run)] = [wrapper]
    wrapper.extend(run)
    return wrapper


def html_of(node: nodes.Node) -> str:
    return node.astext().strip() if isinstance(node, nodes.raw) else ""


def set_folds(page: nodes.document) -> None:
    for opening in list(page.findall(nodes.raw)):
        if not html_of(opening).startswith("<details") or "mime_type" in opening.parent:
            continue
        match = FOLD.fullmatch(html_of(opening))
        rest = onwards(opening)
        end = next((i for i, node in enumerate(rest) if html_of(node) == "</details>"), None)
        if match is None or end is None:
            warn("a fold needs a blank line after </summary> and before </details>", opening)
            continue
        fold = wrap(rest[: end + 1], Fold(summary=match[1]))
        fold.children = fold.children[1:-1]


def set_quotes(page: nodes.document, numbering: Numbering) -> None:
    for quote in list(page.findall(nodes.block_quote)):
        words = opening_words(quote[0]) if quote.children else ""
        if not words:
            continue
        statement = STATEMENT.match(words)
        classes = ["statement", statement[1].lower()] if statement else ["aside"]
        box = nodes.container("", *quote.children, classes=classes)
        box.source, box.line = quote.source, quote.line
        quote.replace_self(box)
        if statement:
            numbering.add(box, statement[1], statement[2])
        else:
            box["classes"].append(f"aside-{nodes.make_id(words)}")


def set_proofs(page: nodes.document) -> None:
    for opening, _ in labelled(page, PROOF):
        rest = onwards(opening)
        end = next((i for i, node in enumerate(rest) if END_OF_PROOF in node.astext()), None)
        if end is None or any(PROOF.match(opening_words(node)) for node in rest[1 : end + 1]):
            warn(f"this proof needs ${END_OF_PROOF}$ before the next proof or heading", opening)
            continue
        wrap(rest[: end + 1], nodes.container(classes=["proof"]))
    for formula in page.findall(nodes.math):
        if formula.astext() == END_OF_PROOF:
            formula["classes"].append("qed")


def set_exercises(page: nodes.document, numbering: Numbering) -> None:
    for opening, match in labelled(page, EXERCISE):
        later = takewhile(
            lambda node: not EXERCISE.match(opening_words(node)), onwards(opening)[1:]
        )
        run = [opening, *later]
        folds = [i for i, node in enumerate(run) if isinstance(node, Fold)]
        if not folds:
            warn(f"Exercise {match[1]} has no solution", opening)
        run = run[: max(folds, default=0) + 1]
        box = wrap(run, nodes.container(classes=["exercise"], number=match[1]))
        numbering.add(box, "Exercise", match[1])


def outputs(tree: nodes.Node) -> list[nodes.container]:
    """MyST-NB's rich outputs, each of which holds one child a MIME type."""
    containers = tree.findall(nodes.container)
    return [node for node in containers if node.get("nb_element") == "mime_bundle"]


def forms(output: nodes.container) -> dict[str, nodes.container]:
    return {form["mime_type"]: form for form in output.children}


def plots(tree: nodes.Node) -> list[nodes.container]:
    """The outputs that are pictures. An explorer has a picture too, but shows itself as HTML."""
    pictures = [output for output in outputs(tree) if output.next_node(nodes.image)]
    return [output for output in pictures if "text/html" not in forms(output)]


def set_figures(page: nodes.document, numbering: Numbering) -> None:
    for paragraph, match in labelled(page, CAPTION):
        cell = paragraph.previous_sibling()
        drawn = plots(cell) if cell is not None else []
        if len(drawn) != 1:
            warn(f"Figure {match[1]} must follow a cell that draws one figure", paragraph)
            continue
        image = drawn[0].next_node(nodes.image)
        if not image.get("alt"):
            warn(f"Figure {match[1]} has no alt text", paragraph)
        shown = drawn[0].parent
        shown.remove(drawn[0])
        if not shown.children:
            shown.parent.remove(shown)
        figure = nodes.figure("", image, nodes.caption("", "", *paragraph.children))
        figure.source, figure.line = paragraph.source, paragraph.line
        paragraph.replace_self(figure)
        numbering.add(figure, "Figure", match[1])
    for output in plots(page):
        warn("this figure has no caption", output)


def set_equations(page: nodes.document, numbering: Numbering) -> None:
    """Take each number out of its TeX: Sphinx sets displays in `split`, which forbids a tag."""
    for display in list(page.findall(nodes.math_block)):
        numbers = TAG.findall(display.astext())
        if len(numbers) > 1:
            warn("a display can have only one \\tag", display)
        if numbers:
            display[:] = [nodes.Text(TAG.sub("", display.astext()).strip())]
            box = wrap([display], nodes.container(classes=["equation"], number=numbers[0]))
            numbering.add(box, "Equation", numbers[0])


def set_blocks(app: Sphinx, page: nodes.document) -> None:
    numbering = Numbering(app.env, page)
    set_folds(page)
    set_quotes(page, numbering)
    set_figures(page, numbering)
    set_proofs(page)
    set_exercises(page, numbering)
    set_equations(page, numbering)


def setup(app: Sphinx) -> None:
    # Before Sphinx collects the page's images and headings, at priority 500.
    app.connect("doctree-read", set_blocks, priority=400)
