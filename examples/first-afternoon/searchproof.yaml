# For real services, delete every line that mentions the stand-in, and put your keys in a .env file beside this one.
queries: queries.csv
results: 3
grade_results: true
providers:
  - use: parallel:turbo
    <<: &stand-in { base_url: "http://127.0.0.1:8787", api_key: stand-in-key, rate_per_second: 200, notes: Scripted stand-in }
  - use: exa
    <<: *stand-in
