# Builds the book and publishes it. In the repository's Pages settings, choose GitHub Actions.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false  # a deployment that has started should finish

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"  # as on the first line of book/versions.txt
          cache: pip
          cache-dependency-path: book/versions.txt
      - uses: actions/setup-node@v6  # for npm, which fetches Pyodide and CodeMirror
        with:
          node-version: 22
      - run: make book verify
        env:
          # The known-good versions, so that a library's new warning cannot block publishing.
          PIP_CONSTRAINT: ${{ github.workspace }}/book/versions.txt
          CTSL_REQUIRE_LIVE: "1"
          # Set this variable of the repository to "no" to publish the class's copy.
          SOLUTIONS: ${{ vars.SOLUTIONS }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: _build/html/_sources
          retention-days: 1

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Colab opens a notebook from a branch, but not from a site. This branch holds the downloads.
  notebooks:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: notebooks
          path: _build/notebooks
      - run: pipx run ghp-import==2.1.0 --branch notebooks --no-history --force --push _build/notebooks
        env:
          GIT_COMMITTER_NAME: github-actions
          GIT_COMMITTER_EMAIL: github-actions@users.noreply.github.com
