"""What all three models share in training: shards, the EM loop, checkpoints and clusters."""
