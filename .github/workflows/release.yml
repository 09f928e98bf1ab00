# A tag such as v0.2.0 makes a draft release of what ./package-release builds, and publishes the playground.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target aarch64-apple-darwin,x86_64-apple-darwin
      - run: ./package-release aarch64-apple-darwin x86_64-apple-darwin
      - run: otool -D target/aarch64-apple-darwin/release/libbhv.dylib | grep -x @rpath/libbhv.dylib
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist

  release:
    needs: macos
    # Its programs need a glibc no newer than its own.
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: macos
          path: target/macos
      - run: sudo apt-get update -q && sudo apt-get install -y -q gcc-mingw-w64-x86-64-win32
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target x86_64-pc-windows-gnu,wasm32-unknown-unknown
      - run: ./package-release --with target/macos
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag dist/*
        env:
          GH_TOKEN: ${{ github.token }}
      - run: install -D dist/playground.html target/site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site

  playground:
    needs: release
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
