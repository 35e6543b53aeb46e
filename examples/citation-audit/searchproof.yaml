# For real services, delete every line that mentions the stand-in, and put your keys in a .env file beside this one.
queries: questions.txt
protocol: research
budget_usd: 60
providers:
  - use: parallel-research
    <<: &stand-in { base_url: "http://127.0.0.1:8787", api_key: stand-in-key, rate_per_second: 200, notes: Scripted stand-in }
  - use: exa-research:high
    <<: *stand-in
models:
  judge:
    use: openai:gpt-5.6-terra
    <<: &stand-in-model { base_url: "http://127.0.0.1:8787", api_key: stand-in-key }
pages: { allow_hosts: [127.0.0.1], rate_per_second: 200, look_up_with: false } # for the stand-in's site
