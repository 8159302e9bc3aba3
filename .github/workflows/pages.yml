# Builds the book and publishes it as the gh-pages branch. It is a branch, and not a Pages
# artifact, because Colab can open a notebook only from a branch of the repository.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: pages
  cancel-in-progress: true

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: make book
      - run: make verify
      - name: Push _build/html to gh-pages
        run: pipx run ghp-import==2.1.0 --no-jekyll --no-history --force --push _build/html
        env:
          GIT_COMMITTER_NAME: github-actions
          GIT_COMMITTER_EMAIL: github-actions@users.noreply.github.com
