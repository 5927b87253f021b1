"""The asv suite: time, peak memory and quality of each kernel and public entry point."""
