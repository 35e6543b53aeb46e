# What "searchproof demo" runs. The providers, their prices and the team's figures are all made up.
queries: queries.jsonl
protocol: retrieval
results: 5
concurrency: 30
decision:
  wrong_answer_usd: 0.10
  tasks_per_month: 1000000
  current: made-up-premium
providers:
  - { name: made-up-premium, use: module, path: made-up.mjs, usd_per_1k: 25, params: { finds: 0.95, wait_ms: 320 } }
  - { name: made-up-standard, use: module, path: made-up.mjs, usd_per_1k: 5, params: { finds: 0.9, wait_ms: 140 } }
  - { name: made-up-quick, use: module, path: made-up.mjs, usd_per_1k: 3, params: { finds: 0.65, wait_ms: 40 } }
  - { name: made-up-bargain, use: module, path: made-up.mjs, usd_per_1k: 1, params: { finds: 0.5, wait_ms: 210 } }
