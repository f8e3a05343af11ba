"""`python -m src.eval`, the same as the installed `emberfuse-eval`."""

from emberfuse.cli.experiments import evaluate

if __name__ == "__main__":
    evaluate()
