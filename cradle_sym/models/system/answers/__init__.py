"""What an exercise asks of a system: accelerations, integrals of motion and equilibria."""
