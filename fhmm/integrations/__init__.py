"""fhmm inside other frameworks: ``fhmm.integrations.langchain`` and ``fhmm.integrations.llama_index``."""
