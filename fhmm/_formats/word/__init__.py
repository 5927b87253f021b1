"""Word's .docx: the package's parts, their styles and list numbers, and the walk through the body."""
