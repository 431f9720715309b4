"""For recall.sh: makes the vault and its queries, or prints a tool's mean seconds for a query."""

import os
import random
import re
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

SCRATCH, VAULT = Path(os.environ["SCRATCH"]), Path(os.environ["VAULT"])
WORDS, QUERIES, LIMIT = 150, 100, 8


def make(tree, count):
    """Questions are eight words in a row from some note; keywords are its two longest."""
    pages = sorted(page for page in Path(tree).rglob("*.rst") if "translations" not in page.parts)
    words = [
        word
        for page in pages
        for word in page.read_text(errors="replace").split()
        if re.fullmatch(r"[A-Za-z]+[.,]?", word)
    ]
    if len(words) <= WORDS:
        sys.exit(f"{tree} has no prose in *.rst files")
    for number in range(count):
        at = number * (len(words) - WORDS) // count
        path = VAULT / f"zone-{number % 10}" / f"note-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        body = " ".join(words[at : at + WORDS])
        path.write_text(f'---\ntitle: "Note {number}"\ntags: ["t{number % 7}"]\n---\n\n{body}\n')
    (SCRATCH / "sample").write_text(body)
    starts = random.Random(1).sample(range(len(words) - 8), QUERIES)
    questions = [[word.strip(".,") for word in words[at : at + 8]] for at in starts]
    keywords = [sorted(question, key=len)[-2:] for question in questions]
    for name, queries in ("questions", questions), ("keywords", keywords):
        (SCRATCH / name).write_text("\n".join(map(" ".join, queries)))
    (SCRATCH / "fts5").unlink(missing_ok=True)


def run_ark(queries):
    start = time.perf_counter()
    output = subprocess.check_output(["ark-query"], input="\n".join(queries), text=True)
    return time.perf_counter() - start, output.count("\t1\t")


def measure_ark(queries):
    """A batch, less the start of the process. Each hit gets its snippet, though none is printed."""
    start = min(run_ark(queries[:1])[0] for _ in range(3))
    seconds, found = run_ark(queries[:1] + queries * 20)
    return (seconds - start) / 20, found / 20


def start_birkin():
    """Its scan of the vault every two seconds is turned off, in its favour."""
    from birkin_mnemosyne import VaultMemory, mnemosyne

    mnemosyne.SCAN_TTL = 1e9
    memory = VaultMemory({"vault_path": str(VAULT)})
    return lambda query: memory.search(query, limit=LIMIT)


def start_fts5():
    """It gives row numbers only, and no snippets."""
    is_new = not (SCRATCH / "fts5").exists()
    db = sqlite3.connect(SCRATCH / "fts5")
    if is_new:
        db.execute("create virtual table notes using fts5(text)")
        db.executemany("insert into notes values (?)", ([p.read_text()] for p in VAULT.rglob("*.md")))
        db.execute("insert into notes(notes) values ('optimize')")
        db.commit()
    select = f"select rowid from notes where notes match ? order by bm25(notes) limit {LIMIT}"
    return lambda query: db.execute(select, [" OR ".join(f'"{w}"' for w in query.split())]).fetchall()


def measure(search, queries):
    search(queries[0])
    start = time.perf_counter()
    found = sum(bool(search(query)) for query in queries)
    return time.perf_counter() - start, found


if sys.argv[1] == "make":
    make(sys.argv[2], int(sys.argv[3]))
    sys.exit()
batch = (SCRATCH / sys.argv[2]).read_text().splitlines()
peer = {"birkin": start_birkin, "FTS5": start_fts5}.get(sys.argv[1])
total, answered = measure(peer(), batch) if peer else measure_ark(batch)
if answered < len(batch) / 2:
    sys.exit(f"only {answered} queries found anything")
print(f"{total / len(batch):.7f}")
