"""An agent in Python's standard library alone. It calls searchproof's tools over plain HTTP."""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

# The defaults are the stand-in's. Any server that speaks OpenAI's chat completions will do.
BASE_URL = os.environ.get("AGENT_BASE_URL", "http://127.0.0.1:8787/v1")
KEY = os.environ.get("AGENT_API_KEY", "stand-in-key")
MODEL = os.environ.get("AGENT_MODEL", "stand-in")


def post(url, body, headers=None):
    request = Request(url, json.dumps(body).encode(), {"content-type": "application/json", **(headers or {})})
    with urlopen(request) as response:
        return json.load(response)


def tool(name, description, argument):
    parameters = {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def use(function):
    try:
        return post(task[f"{function['name']}_url"], json.loads(function["arguments"]))
    except HTTPError as error:  # 502 is a failed call, and 429 is one past the budget.
        return json.load(error)


task = json.loads(sys.stdin.buffer.readline())
tools = [tool("search", "Searches the web.", "query")]
if task["fetch_url"]:
    tools.append(tool("fetch", "Reads one page.", "url"))
messages = [
    {"role": "system", "content": "Use the tools to answer the query. Be brief."},
    {"role": "user", "content": f"<query>{task['query']}</query>"},
]
calls = tokens = 0
while True:
    offered = {"tools": tools} if calls < task["max_tool_calls"] else {}
    body = {"model": MODEL, "messages": messages, **offered}
    reply = post(f"{BASE_URL}/chat/completions", body, {"authorization": f"Bearer {KEY}"})
    tokens += reply["usage"]["total_tokens"]
    message = reply["choices"][0]["message"]
    if not (offered and message.get("tool_calls")):
        break
    messages.append(message)
    for call in message["tool_calls"]:
        calls += 1
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(use(call["function"]))})

print(json.dumps({"answer": message["content"] or "", "tokens": tokens}))
