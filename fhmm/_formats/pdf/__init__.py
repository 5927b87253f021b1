"""PDF: pages to lines, lines into reading order, furniture out, then paragraphs and their headings."""
