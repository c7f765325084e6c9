"""The methods of a dataframe, in a class for each job. `fuseline.DataFrame` inherits them all.

A method that returns a dataframe adds a node to the plan and hands it to `Frame._derive`. What the node means is for
the engine to say.
"""
