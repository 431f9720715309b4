"""Downloads the embedding model of the tests, unless it is cached, and prints its folder."""

import os

from huggingface_hub import hf_hub_download

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

hf_hub_download(MODEL, "tokenizer.json")
print(os.path.dirname(hf_hub_download(MODEL, "model.safetensors")))
