"""Check a chapter's conclusions, and say which of them no longer hold at the present values.

A false one stops nothing in a notebook, because a reader's own values may rightly overturn it. The
build reads what is displayed here: at the defaults it fails, and otherwise it marks the page.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from IPython.display import display

broken: list[str] = []  # the conclusions that have failed in this kernel


@contextmanager
def holds(conclusion: str, *quotations: str) -> Iterator[None]:
    """Run the assertions on which a ``conclusion`` rests.

    Each of the ``quotations`` is a few words from a paragraph of the chapter that is true only if
    the conclusion is.
    """
    try:
        yield
    except Exception as error:  # at other values, what an assertion asks about may not even exist
        broken.append(conclusion)
        is_false = isinstance(error, AssertionError)
        verdict = "no longer holds" if is_false else "cannot be checked"
        text = f"**At these values, this {verdict}:** {conclusion}"
        record = {"conclusion": conclusion, "quotations": quotations, "error": repr(error)}
        bundle = {"text/markdown": text, "text/plain": text}
        display(bundle, metadata={"ctsl": {"takeaway": record}}, raw=True)


def provided(is_true: object, paragraph: str) -> str:
    """A computed paragraph whose argument is fixed, with a mark if the results go against it."""
    if is_true:
        return paragraph
    return f"**At these values, the results do not bear this out:** {paragraph}"
