"""The factor models, GaP and NMF."""
