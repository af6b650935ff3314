name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: write

jobs:
  package:
    # Its image has the Android NDK.
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install --yes gcc-mingw-w64-x86-64
      - run: rustup toolchain install stable --profile minimal
      # Named platforms are never skipped.
      - run: >-
          cargo +stable xtask package
          --platform linux-x86_64,linux-aarch64,windows-x86_64,macos-x86_64,macos-aarch64,android-aarch64
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: dist/*.zip
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" dist/*.zip --draft
        env:
          GH_TOKEN: ${{ github.token }}
