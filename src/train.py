"""`python -m src.train`: the same as `emberfuse-train`."""

from emberfuse.cli.experiments import train

if __name__ == "__main__":
    train()
