# For real services, delete every line that mentions the stand-in, and put your keys in a .env file beside this one.
# AGENT_BASE_URL, AGENT_API_KEY and AGENT_MODEL choose the agent's model.
queries: ../agent-bake-off/questions.csv
protocol: agent
agent: { command: [python3, agent.py] } # or [node, agent.mjs]
tools: [search, fetch]
max_tool_calls: 5
pages: { allow_hosts: [127.0.0.1] } # the stand-in's pages
providers:
  - use: exa
    fetch: direct
    <<: &stand-in { base_url: "http://127.0.0.1:8787", api_key: stand-in-key, rate_per_second: 200, notes: Scripted stand-in }
  - use: brave:news
    <<: *stand-in
