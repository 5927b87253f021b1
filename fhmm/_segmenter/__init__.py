"""From evidence to segments: the models, the decoder and the public Segmenter."""
