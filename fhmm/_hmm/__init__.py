"""The forgetful HMM: inference and training on arrays of word ids."""
