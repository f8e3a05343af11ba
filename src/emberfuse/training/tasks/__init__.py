"""Lightning tasks: what a network is asked to do with a batch."""
