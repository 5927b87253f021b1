"""Sphinx settings. The build needs no network."""

import fhmm

project = "fhmm"
release = fhmm.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
default_role = "py:obj"
myst_heading_anchors = 3

autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
# The docstrings give types and shapes, in plainer words than the annotations.
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_param = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"fhmm {release}"
html_show_copyright = False
html_show_sourcelink = False


def name_len(app, kind, name, value, options, signature, returns):
    """Show the default ``len`` as it is written."""
    return signature and signature.replace(repr(len), "len"), returns


def setup(app):
    app.connect("autodoc-process-signature", name_len)
