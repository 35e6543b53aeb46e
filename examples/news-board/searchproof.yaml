# A company-news board in two bands. The companies, their people and their news are all fictional.
# For real vendors, delete the `<<` lines, set their keys and bring your own queries.
queries: queries.jsonl
protocol: retrieval
budget_usd: 5
providers:
  # Web search gets the question.
  - use: parallel:turbo
    <<: &stand-in
      base_url: ${STAND_IN_URL}
      api_key: stand-in-key
      rate_per_second: 200
      notes: Answered by a stand-in, so this row says nothing about the vendor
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
