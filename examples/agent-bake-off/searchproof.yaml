# For real services, delete every line that mentions the stand-in, and put your keys in a .env file beside this one.
queries: questions.csv
protocol: agent
max_tool_calls: 5
budget_usd: 25
providers:
  - use: parallel:turbo
    <<: &stand-in { base_url: "http://127.0.0.1:8787", api_key: stand-in-key, rate_per_second: 200, notes: Scripted stand-in }
  - use: exa
    <<: *stand-in
  - use: brave:news
    <<: *stand-in
  - no-search
models:
  answer:
    use: openai:gpt-5.6-terra
    <<: &stand-in-model { base_url: "http://127.0.0.1:8787", api_key: stand-in-key }
  judge:
    use: openrouter:anthropic/claude-sonnet-4.6
    <<: *stand-in-model
