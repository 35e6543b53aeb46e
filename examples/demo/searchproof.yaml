# Three local search engines over pages about twelve companies.
# The companies, their people and their news are all fictional.
queries: queries.jsonl
protocol: retrieval
providers:
  - { name: stemmed, use: local, corpus: corpus.jsonl }
  - { name: trigram, use: local, mode: trigram, corpus: corpus.jsonl }
  - { name: titles, use: local, mode: titles, corpus: corpus.jsonl }
