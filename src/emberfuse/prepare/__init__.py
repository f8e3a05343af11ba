"""The steps between arrays and planes. Each is an estimate, which returns parameters, and a pure function."""
