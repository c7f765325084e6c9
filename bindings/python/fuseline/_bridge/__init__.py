"""All that touches the C library.

`library` is the header as ctypes sees it, and `calls` makes a call and raises its error. A `session` is a connection of
the library's, which prepares a `query`. It is given `tables`, each `udf` and the `remote` files, and calls Python back
through `callbacks`. `interrupts` lets Ctrl-C end any of that.
"""
