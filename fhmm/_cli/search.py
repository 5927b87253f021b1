"""``fhmm search``."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fhmm
from fhmm._cli import console, options, output

if TYPE_CHECKING:
    from fhmm._cli.indexing import Update
    from fhmm._search.index import PassageIndex
    from fhmm._search.passages import Hit
    from fhmm._search.query import Query

_EXCERPT_CHARACTERS = 400


def _check_query(context: click.Context, parameter: click.Parameter, value: str) -> str:
    from fhmm._search.query import check_query

    try:
        return check_query(value)
    except ValueError as error:
        raise click.UsageError(str(error), context) from None


@click.command(short_help="Find the passages that answer a query.")
@click.argument("query", callback=_check_query)
@click.argument("sources", nargs=-1, metavar="[FILE]...")
@click.option(
    "-f",
    "--format",
    "format_name",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="Excerpts to read, or whole passages as JSON.",
)
@click.option("-n", "--hits", type=options.Count(), default=10, metavar="N", help="The most to print.  [default: 10]")
@click.option("--index", "path", metavar="PATH", help="Keep an index here: add FILE to it, and search all of it.")
@click.option(
    "--topics",
    "n_topics",
    type=options.Count(0),
    metavar="K",
    help="Learn K topics from the passages, to find related words too.  [default: the index's, or none]",
)
@click.option(
    "--ranking",
    type=click.Choice(["likelihood", "bm25"], case_sensitive=False),
    default="likelihood",
    help="The retrieval model.  [default: likelihood]",
)
@click.option("--max-size", type=options.Count(), metavar="N", help="The most characters in a passage.")
@click.option("--language", metavar="CODE", help="Such as pt.  [default: the index's, or the model's]")
@options.model
@options.reading
@options.jobs
def search(
    query: str,
    sources: tuple[str, ...],
    format_name: str,
    hits: int,
    path: str | None,
    n_topics: int | None,
    ranking: str,
    max_size: int | None,
    language: str | None,
    model: str | None,
    jobs: int,
    **reading: Any,
) -> None:
    """Cut documents where their topic changes, and print the passages that best answer QUERY.

    FILE is any file, folder or pattern that 'fhmm segment' reads. With - or no FILE, read standard input;
    but with --index and no FILE, search the index as it is.

    \b
    Examples:
      fhmm search "interest rates" notes/
      fhmm search "black holes" lectures/*.srt --hits 3 --format json
      fhmm search "late fees" archive/ --index archive.fhmm --topics 100
      fhmm search refunds --index archive.fhmm
    """
    from fhmm._cli.indexing import Update, digest
    from fhmm._render.escape import json_line
    from fhmm._search.cutting import PassageCutter

    if n_topics and ranking == "bm25":
        raise click.UsageError("--topics belongs to --ranking likelihood; BM25 does not use topics.")
    is_kept = path is not None and Path(path).is_file()
    reads_files = bool(sources) or path is None
    if path is not None and not is_kept:
        if output.is_device(path) or not sources:
            raise click.UsageError(
                f"{path} is not an index file. To make one, give a new name and the files to search."
            )
        output.check_writable(path)
    if not reads_files and (model, max_size) != (None, None):
        raise click.UsageError("--model and --max-size decide how files are cut, so give the files too.")
    segmenter = fhmm.load(model) if reads_files else None
    if path is not None and is_kept:
        index = _opened(path, language)
    else:
        index = fhmm.PassageIndex(language=language or getattr(segmenter, "language", "en"))
        index._file = None if path is None else (Path(path).resolve(), None)

    update = None
    if segmenter is not None:
        update = Update(index._contents(), sources, [model and digest(model), max_size], output=path, **reading)
        update.cut(PassageCutter(segmenter.segment), n_jobs=jobs, language=index.language, max_size=max_size)
    while _revise(index, update, n_topics, jobs) and path is not None:
        output.check_writable(path)
        try:
            index.save(path)
            break
        except FileExistsError:  # another command saved first, so this one's changes go on top of its result
            index = _opened(path, index.language)

    if len(index) or update is None or not update.n_failures:
        words = index._look_up(query)
        passages, scores = index._best(words, hits, ranking)
        found = index._contents().passages.hits(passages, scores)
        if not found or words.unknown:
            console.note(index._remark(words))
        if format_name == "json":
            output.write(json_line(asdict(hit)) + "\n" for hit in found)
        else:
            texts = _excerpts(passages.tolist(), words, index)
            files = [origin.name for origin in index._contents().passages.origins_of(passages)]
            output.write(_readable(found, texts, files, **output.terminal_style()), for_people=True)
    if update is not None:
        update.finish()


def _opened(path: str, language: str | None) -> "PassageIndex":
    from fhmm._text.languages import language_code

    index = fhmm.PassageIndex.open(path)
    if language is not None and language_code(language) != index.language:
        raise click.UsageError(f"{path} is an index of the language {index.language}. Keep another for {language}.")
    return index


def _revise(index: "PassageIndex", update: "Update | None", n_topics: int | None, n_jobs: int) -> bool:
    """Make the command's changes to the index, and return whether it is worth saving."""
    before = index._contents()
    if update is not None:
        index._merged = update.applied_to(before)
    if n_topics is not None:
        _learn_topics(index, n_topics, n_jobs)
    return index._contents() is not before or (update is not None and before.was_recounted)


def _learn_topics(index: "PassageIndex", n_topics: int, n_jobs: int) -> None:
    """Leave the index with these many topics of its present passages, unless it has them already."""
    contents = index._contents()
    if not n_topics:
        if contents.topics is not None:
            index.smooth(None)
    elif contents.postings.n_words and not (
        contents.topics and contents.topics.is_own and contents.topics.models[0].n_components == n_topics
    ):
        index.smooth(fhmm.GaP(n_topics, n_jobs=n_jobs))


def _excerpts(passages: list[int], query: "Query", index: "PassageIndex") -> list[str]:
    from fhmm._search.excerpt import excerpt

    contents = index._contents()
    texts = map(contents.passages.visible_text, passages)
    return [excerpt(text, query, contents.analyzer, _EXCERPT_CHARACTERS) for text in texts]


def _readable(hits: list["Hit"], excerpts: list[str], files: list[str], width: int, colour: bool) -> Iterator[str]:
    from fhmm._render.labels import line_and_page, place, trail
    from fhmm._render.terminal import entry, table_note

    for rank, (hit, text, file) in enumerate(zip(hits, excerpts, files, strict=True), 1):
        where = [*line_and_page(hit.line, hit.page), place(hit.start, hit.end, hit.start_time, hit.end_time)]
        if file and file not in hit.source:  # a row is named by its id alone
            where.insert(0, f"in {file}")
        # A title that is not one of the headings is fhmm's own, and must not pass for the author's.
        title = f"({hit.title})" if hit.title and hit.title not in hit.headings else ""
        notes = [" | ".join([*where, f"score {hit.score:.2f}"]), f"{trail(hit.headings)} {title}".strip()]
        lines = entry(rank, hit.source, [*notes, table_note(hit.table_header)], text, width, colour)
        yield lines.removeprefix("\n") if rank == 1 else lines
