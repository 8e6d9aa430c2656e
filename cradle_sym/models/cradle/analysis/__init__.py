"""What only a cradle is asked: its collisions, its periods and a study of integrators."""
