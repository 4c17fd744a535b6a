# Comments on each pull request with what it will rebuild. Copy it to .github/workflows/ in a
# repository that has pipeline.config.ts and pipeline.lock, and docket-pipeline in its package.json.
# It needs no data and no API key.
name: pipeline diff

on:
  pull_request:

permissions:
  contents: read

jobs:
  # This job runs the pull request's config, which is code, so it gets no token that can write.
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - name: Work out what changes
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          npx --no pipeline diff --base "$BASE" --markdown > pipeline-diff.md
          cat pipeline-diff.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: pipeline-diff
          path: pipeline-diff.md

  # A pull request from a fork may not comment. It still has the summary above.
  comment:
    needs: diff
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: pipeline-diff
      - name: Comment, or update the last comment
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file pipeline-diff.md --edit-last --create-if-none
