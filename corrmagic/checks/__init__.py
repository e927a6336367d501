"""One small check per file: a sample and its statistics in, findings out."""
