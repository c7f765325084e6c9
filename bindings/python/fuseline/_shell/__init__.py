"""The command `fuseline`.

`command` reads the arguments. `scripts` cuts text into *entries*, each a SQL statement or a dot command, which the
`interpreter` carries out. Rows go to a `table` or through `streams`, and all other text through the `screen`. In a
terminal, the `prompt` gives the text, with the help of `completion`.
"""
