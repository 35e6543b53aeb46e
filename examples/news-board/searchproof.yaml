# For real services, delete every line that mentions the stand-in, and put your keys in a .env file beside this one.
queries: queries.jsonl
budget_usd: 5
providers:
  # Web search gets the question.
  - use: parallel:turbo
    <<: &stand-in { base_url: "http://127.0.0.1:8787", api_key: stand-in-key, rate_per_second: 200, notes: Scripted stand-in }
  - use: exa
    <<: *stand-in
  - use: brave:news
    <<: *stand-in
  # The news band. Seltz gets the question; PredictLeads gets company_domain and pattern.
  - use: seltz
    <<: *stand-in
  - use: predictleads
    api_token: stand-in-token
    <<: *stand-in
