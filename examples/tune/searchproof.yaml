# Twelve setups of a local search engine, on the demo's fictional companies. Nothing is paid: the price is pretended.
queries: ../demo/queries.jsonl
protocol: retrieval
budget_usd: 3
providers:
  - use: local
    corpus: ../demo/corpus.jsonl
    usd_per_1k: 5
    try: { mode: [stemmed, trigram, titles], results: [1, 5], max_hit_characters: [100, 4000] }
