# No first stage: the run starts from init_weights.
{}
