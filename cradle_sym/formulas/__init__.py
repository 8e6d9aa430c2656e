"""How a model calls generated code: by the names of the arguments, in Python and in its kernels.

So a derivation may change what a formula depends on, and add parameters, with no edit in a model.
"""
