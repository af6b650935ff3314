name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  library:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, file: libshikake.so }
          - { platform: linux-aarch64, runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, file: libshikake.so }
          - { platform: windows-x86_64, runner: windows-latest, target: x86_64-pc-windows-msvc, file: shikake.dll }
          - { platform: macos-x86_64, runner: macos-latest, target: x86_64-apple-darwin, file: libshikake.dylib }
          - { platform: macos-aarch64, runner: macos-latest, target: aarch64-apple-darwin, file: libshikake.dylib }
          - { platform: android-aarch64, runner: ubuntu-latest, target: aarch64-linux-android, file: libshikake.so }
    runs-on: ${{ matrix.runner }}
    env:
      # So that players need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target ${{ matrix.target }}
      - name: Link with the NDK, for 16 KiB pages
        if: matrix.platform == 'android-aarch64'
        run: |
          {
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android23-clang"
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS=-Clink-arg=-Wl,-z,max-page-size=16384"
          } >> "$GITHUB_ENV"
      - run: cargo +stable build --locked --release --package shikake --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/${{ matrix.target }}/release/${{ matrix.file }}

  package:
    needs: library
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/libraries
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable xtask package --libraries "$RUNNER_TEMP/libraries"
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: dist/*.zip
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" dist/*.zip --draft
        env:
          GH_TOKEN: ${{ github.token }}
