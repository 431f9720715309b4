"""serve-model.py MODEL PORT-FILE [CACHE]: an embedding model behind /v1/embeddings, on loopback.

MODEL is the folder that fetch-model.py prints. It is a small BERT with mean pooling, which needs
no more than NumPy. Vectors are kept in CACHE, an SQLite file, so that a second evaluation is quick.
"""

import json
import os
import sqlite3
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL, PORT_FILE, CACHE = (sys.argv + [":memory:"])[1:4]
LAYERS, HEADS, MAX_TOKENS = 12, 12, 128

weights = load_file(os.path.join(MODEL, "model.safetensors"))
tokenizer = Tokenizer.from_file(os.path.join(MODEL, "tokenizer.json"))
tokenizer.no_padding()
tokenizer.enable_truncation(MAX_TOKENS)
cache = sqlite3.connect(CACHE, isolation_level=None)
cache.executescript("pragma synchronous = off; create table if not exists v (t primary key, v)")


def dense(x, name):
    return x @ weights[name + ".weight"].T + weights[name + ".bias"]


def normalise(x, name):
    x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
    return x * weights[name + ".LayerNorm.weight"] + weights[name + ".LayerNorm.bias"]


def attend(x, name, ends):
    """The rows of x are the tokens of several texts, which stop at `ends`."""
    q, k, v = (
        dense(x, f"{name}.{part}").reshape(len(x), HEADS, -1).transpose(1, 0, 2)
        for part in ("query", "key", "value")
    )
    mixed = []
    for text in map(slice, [0, *ends], ends):
        scores = q[:, text] @ k[:, text].transpose(0, 2, 1) / q.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed.append(shares / shares.sum(-1, keepdims=True) @ v[:, text])
    return np.concatenate(mixed, 1).transpose(1, 0, 2).reshape(x.shape)


def gelu(x):
    return 0.5 * x * (1 + np.tanh(0.7978845608 * x * (1 + 0.044715 * x * x)))


def embed(texts):
    tokens = [tokenizer.encode(text).ids for text in texts]
    ends = list(np.cumsum([len(ids) for ids in tokens]))
    places = np.concatenate([np.arange(len(ids)) for ids in tokens])
    x = weights["embeddings.word_embeddings.weight"][np.concatenate(tokens)]
    x += weights["embeddings.position_embeddings.weight"][places]
    x = normalise(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in (f"encoder.layer.{i}." for i in range(LAYERS)):
        attended = attend(x, layer + "attention.self", ends)
        x += dense(attended, layer + "attention.output.dense")
        x = normalise(x, layer + "attention.output")
        x += dense(gelu(dense(x, layer + "intermediate.dense")), layer + "output.dense")
        x = normalise(x, layer + "output")
    return [rows.mean(0) for rows in np.split(x, ends[:-1])]


def cached(text):
    row = cache.execute("select v from v where t = ?", [text]).fetchone()
    return row and np.frombuffer(row[0], np.float32).tolist()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        new = [text for text in set(texts) if not cached(text)]
        for text, vector in zip(new, embed(new) if new else []):
            cache.execute("insert into v values (?, ?)", [text, vector.tobytes()])
        data = [{"index": i, "embedding": cached(text)} for i, text in enumerate(texts)]
        reply = json.dumps({"object": "list", "data": data}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *arguments):
        pass


server = HTTPServer(("127.0.0.1", 0), Handler)
with open(PORT_FILE + ".new", "w") as port_file:
    print(server.server_port, file=port_file)
os.rename(PORT_FILE + ".new", PORT_FILE)
server.serve_forever()
