# Copy this to .github/workflows/. It passes actionlint, and has not been run on GitHub itself.
# Set the repository variable SEARCHPROOF_PACKAGE to the git URL (git+https://…#COMMIT) or the tarball that you install
# from, and add your providers' keys as secrets. Start it by hand with "accept" to accept a new level.
# GitHub drops a cache that goes unused for seven days, so this runs twice a week. For a lasting history, point "store"
# at Postgres and remove the two cache steps.
name: search quality
on:
  schedule:
    - cron: "17 6 * * 1,4"
  workflow_dispatch:
    inputs:
      accept:
        description: Accept this run as the new level
        type: boolean
permissions:
  contents: read
concurrency: searchproof
jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install searchproof
        env:
          PACKAGE: ${{ vars.SEARCHPROOF_PACKAGE }}
        run: |
          npm install --prefix "$RUNNER_TEMP/searchproof" "${PACKAGE:?Set the variable SEARCHPROOF_PACKAGE}"
          echo "$RUNNER_TEMP/searchproof/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Restore earlier runs
        id: earlier
        uses: actions/cache/restore@v4
        with:
          path: .searchproof
          key: searchproof-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: searchproof-
      - name: Run
        env:
          TAVILY_API_KEY: ${{ secrets.TAVILY_API_KEY }}
          EXA_API_KEY: ${{ secrets.EXA_API_KEY }}
        run: |
          searchproof run --new --yes
          searchproof report --format md >> "$GITHUB_STEP_SUMMARY"
      - name: Fail on a regression
        run: searchproof diff --fail-on-regression ${{ inputs.accept && '--accept' || '' }}
      - name: Keep this run
        if: always()
        uses: actions/cache/save@v4
        with:
          path: .searchproof
          key: ${{ steps.earlier.outputs.cache-primary-key }}
