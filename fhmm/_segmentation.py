"""What segmenting returns: the result, and the ways to show it. The writers are imported on first use."""

from typing import TYPE_CHECKING

from fhmm._results import Result, SectionTree

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Segmentation(Result):
    """The segments of one text, in order: a sequence of :class:`Segment`."""

    def render(self, format: str = "text") -> str:
        """Return what ``fhmm segment --format`` prints.

        Parameters
        ----------
        format : {"text", "json", "csv", "chapters", "vtt", "html", "mixtures"}
            ``"chapters"`` is a list for a video's description, and ``"vtt"`` a WebVTT chapter track.
            Both raise ``ValueError`` for a text without times. ``"mixtures"`` is ``segment_topics`` as CSV.
        """
        from fhmm._render.formats import render

        return "".join(render([self], format))

    def to_html(self) -> str:
        """Return a self-contained page with each word coloured by its mixture of topics. Save it as UTF-8.

        Raises
        ------
        LimitError
            If the text has more than a million words.
        """
        return self.render("html")

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the mixture of topics along the text, with the cuts and the boundary probabilities.

        It needs matplotlib: ``pip install ".[plot]"`` in fhmm's source folder.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default, a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            Its x axis counts words, as the rows of ``word_topics`` do.
        """
        from fhmm._render.plot import plot

        return plot(self, ax)

    def _repr_html_(self) -> str | None:
        from fhmm._render.page import notebook_view

        return notebook_view(self)


class Outline(SectionTree):
    """The first level of a text's outline: a sequence of :class:`Section`, each with its children."""

    def render(self, format: str = "text") -> str:
        """Return what ``fhmm outline --format`` prints.

        Parameters
        ----------
        format : {"text", "json", "markdown"}
            An indented list; one line of JSON; or the text itself, with headings put in and no other change.
        """
        from fhmm._render.outlines import render_outlines

        return "".join(render_outlines([self], format))
