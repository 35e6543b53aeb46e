# Sourced by .ci/run: serves a small open model on loopback with llama.cpp, and stops it when the shell exits.
# Needs micromamba. Exports SEARCHPROOF_TEST_MODEL_URL, which tests/support/llama.ts reads.
model_cache="${XDG_CACHE_HOME:-$HOME/.cache}/searchproof-test-model"
model_name="${SEARCHPROOF_TEST_MODEL:-SmolLM2-135M-Instruct}"
model_file="$model_cache/$model_name.gguf"
mkdir -p "$model_cache"

if [ ! -x "$model_cache/llama/bin/llama-server" ]; then
  micromamba create -q -y -p "$model_cache/llama" -c conda-forge 'llama.cpp=*=cpu*'
fi
if [ ! -f "$model_file" ]; then
  micromamba create -q -y -p "$model_cache/python" -c conda-forge python=3.12 pip
  "$model_cache/python/bin/python" -m pip install -q gguf huggingface_hub
  "$model_cache/python/bin/python" "$(dirname "${BASH_SOURCE[0]}")/model-to-gguf.py" "HuggingFaceTB/$model_name" "$model_file.part"
  mv "$model_file.part" "$model_file"
  rm -rf "$model_cache/python"
fi

model_port=$(node -e "const s = require('net').createServer().listen(0, '127.0.0.1', () => { console.log(String(s.address().port)); s.close(); })")
# Threads that spin while they wait would starve the other tests.
"$model_cache/llama/bin/llama-server" --model "$model_file" --host 127.0.0.1 --port "$model_port" \
  --jinja --chat-template-file "$(dirname "${BASH_SOURCE[0]}")/model-template.jinja" \
  --ctx-size 4096 --parallel 1 --threads 1 --poll 0 >"$model_cache/server.log" 2>&1 &
model_pid=$!
trap 'kill "$model_pid" 2>/dev/null || true' EXIT

model_ready() { node -e "fetch('http://127.0.0.1:$model_port/health').then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"; }
model_deadline=$((SECONDS + 180))
until model_ready; do
  if ! kill -0 "$model_pid" 2>/dev/null || [ "$SECONDS" -gt "$model_deadline" ]; then
    tail -n 20 "$model_cache/server.log" >&2
    echo "llama-server did not start." >&2
    return 1
  fi
  sleep 1
done
export SEARCHPROOF_TEST_MODEL_URL="http://127.0.0.1:$model_port/v1"
