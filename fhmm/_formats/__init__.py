"""Readers: users' files to documents."""
