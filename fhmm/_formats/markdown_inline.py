"""Mathematics and unseen markup in Markdown's prose. The parser gives no offsets within a line."""

import re

from fhmm._formats.html_tags import (
    FORMATTING,
    PARAGRAPHS,
    SELF_ENDING,
    UNSEEN,
    VOID,
    OpenElements,
    find_tags,
    is_hidden,
)

_ENVIRONMENTS = "equation|align|alignat|aligned|flalign|gather|multline|eqnarray|displaymath|split|cases|[pbBvV]?matrix"
# In prose, <String> or <file> is more often a name than a tag.
_TAGS = "|".join(
    sorted(
        FORMATTING
        | PARAGRAPHS
        | SELF_ENDING
        | UNSEEN
        | VOID
        | {"a", "kbd", "picture", "span", "sub", "sup", "tbody", "thead"}
    )
)
_IN_PARAGRAPH = r"\n(?![ \t>]*+\n)"
# Between marks on lines of their own, blank lines are allowed too. No formula runs into a heading or a fence.
_IN_SECTION = r"\n(?![ \t>]*+(?:\#+[ ]|```|~~~))"
_INLINE = re.compile(
    rf"""(?=[`$\\<\]{{\[])(?:
      (?P<ticks>`++) (?: [^`\n] | {_IN_PARAGRAPH} | (?!(?P=ticks)(?!`))`++ ){{1,1000}}+ (?P=ticks) | `++
    | (?P<formula>
          \$\$ (?=[ \t]*+\n) (?: [^$\n] | \$(?!\$) | {_IN_SECTION} )++ \$\$
        | \$\$ (?![ ]*+[.,;)]) (?: [^$\n] | \$(?!\$) | {_IN_PARAGRAPH} )++ \$\$(?!\d)
        | \\\[ (?=[ \t]*+\n) (?: [^\\\n] | \\[^][] | {_IN_SECTION} )++ \\\]
        # mdBook and Hugo double the backslashes, and GitHub allows backticks.
        | \\\\\[ (?=[ \t]*+\n) (?: (?!\\\\[][]) (?:[^\n]|{_IN_SECTION}) )++ \\\\\]
        | \$` [^`\n]++ `\$
        | \\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}
            (?: (?!\\(?:begin|end)\{{(?P=name)\}}) (?:[^\n]|{_IN_SECTION}) )++ \\end\{{(?P=name)\}}
        # Not prices, as in $5 and $6, or variables, as in $HOME/$USER.
        | (?<![\w$]) \$ (?![\s$]) (?: [^$\n`\\] | \\. | {_IN_PARAGRAPH} )++ (?<![\s(/]) \$ (?![\w{{(])
      )
    | (?P<bracketed> \\\[ (?: [^\\\n] | \\[^][] | {_IN_PARAGRAPH} )++ \\\]
                   | \\\( (?: [^\\\n] | \\[^()] | {_IN_PARAGRAPH} )++ \\\) )
    | \\.
    | (?P<hidden>
          <!-- (?s:(?!<!--).)*? -->
        | \{{/\* (?s:(?!\{{/\*).)*? \*/\}}
        | <(?P<raw>script|style)[\s>] (?s:(?!<(?P=raw)).)*? </(?P=raw)>
        | </? (?:{_TAGS}) (?: \s (?:[^<>\n]|{_IN_PARAGRAPH})*+ | / )? >
        | \{{[ ]?\#[\w:.-]++ [^{{}}\n]*+ \}} (?=[ \t]*+$)
        | (?:^|(?<=^[ ])|(?<=^[ ]{{2}})) \[(?!\^)[^][\n]++\]: [ \t]*+ \S++ (?:[ \t]++["'(].*["')])? (?=[ \t]*+$)
      )
    | \] (?P<address> \( (?: [^()\s] | \([^()\s]*+\) )*+ (?:[ ]++"[^"\n]*+")? \) )
    )""",
    re.VERBOSE | re.MULTILINE,
)
# Converters also write \[ and \( for plain brackets, as in \[sic\].
_TEX = re.compile(r"\\[a-zA-Z]|[=^+]|(?<!\\)_|^\\\(\s*\w\s*\\\)$")


def formulas_and_hidden(text: str, code: list[tuple[int, int]]) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Return the spans of the formulas, and of the comments, tags, hidden elements and addresses, outside code."""
    formulas, hidden = [], []
    elements = OpenElements()
    position = n_passed = 0
    while found := _INLINE.search(text, position):
        while n_passed < len(code) and code[n_passed][1] <= found.start():
            n_passed += 1
        if n_passed < len(code) and code[n_passed][0] <= found.start():
            position = code[n_passed][1]
            continue
        position = found.end()
        if found["formula"] or (found["bracketed"] and _TEX.search(found[0])):
            formulas.append(found.span())
        elif found["hidden"] or found["address"]:
            hidden.append(found.span("hidden" if found["hidden"] else "address"))
            for tag in find_tags(found[0]) if found[0].startswith("<") else ():
                for opened in elements.take(tag._replace(start=found.start()))[:1]:
                    if tag.is_end and is_hidden(opened.name, opened.attributes()):
                        hidden.append((opened.start, found.end()))
    return formulas, hidden
