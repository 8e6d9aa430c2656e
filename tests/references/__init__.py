"""Independent solvers to test against. They share no code with cradle_sym."""
