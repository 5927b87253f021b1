"""Strings to words, sentences, terms and offsets."""
