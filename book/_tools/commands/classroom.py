"""`make class`: a class's games, as figures for slides."""

from ..project import Book, BuildError


def figures(book: Book, *, games: str = "") -> None:
    from ctsl_book.classroom.gathering import gather
    from ctsl_book.classroom.report import Report

    if not games:
        raise BuildError("GAMES must name a file of codes or of presses, or a folder of such files")
    try:
        found = gather(games)
    except (OSError, ValueError) as error:
        raise BuildError(str(error)) from None
    print(found.tally(), *(f"Left out: {why}" for why in found.left_out), sep="\n", flush=True)
    report = Report(found.games)
    folder = book.build / "class"
    folder.mkdir(parents=True, exist_ok=True)
    for draw in (report.scores, report.arrivals, report.models):
        draw().savefig(folder / f"{draw.__name__}.png", dpi=275)
    print(report.finding(), *report.remarks(), f"The figures are in {folder}", sep="\n")
