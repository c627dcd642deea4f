# Builds the binaries, the wheels and the source package. For a version's tag, it attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A binary for Linux needs a glibc as new as its builder's, so it is built on the oldest system on offer.
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, wheel: manylinux_x86_64 }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, wheel: manylinux_aarch64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, wheel: macosx_x86_64 }
          - { runner: macos-15, target: aarch64-apple-darwin, wheel: macosx_arm64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, wheel: win_amd64 }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc, wheel: win_arm64 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the command
        run: |
          rustup update stable
          rustup target add "$TARGET"
          cargo build --locked --release --target "$TARGET"
      - name: Try it, and pack it with its completions and its man page
        env:
          PROGRAM: ${{ runner.os == 'Windows' && 'life.exe' || 'life' }}
        run: |
          life=target/$TARGET/release/$PROGRAM
          "$life" run --width 100 --height 100 --gens 500 -o out.gif
          name=$("$life" --version | tr ' ' -)-$TARGET
          mkdir -p "$name/completions" dist
          cp "$life" README.md CHANGELOG.md LICENSE-* "$name"
          "$life" man >"$name/life.1"
          "$life" completions bash >"$name/completions/life.bash"
          "$life" completions zsh >"$name/completions/_life"
          "$life" completions fish >"$name/completions/life.fish"
          "$life" completions powershell >"$name/completions/_life.ps1"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$name.zip" "$name"; else tar -czf "dist/$name.tar.gz" "$name"; fi
      # The module uses Python's stable interface, so one wheel serves every version of Python from 3.10 on.
      - name: Build and try the wheel
        env:
          CIBW_BUILD: cp312-${{ matrix.wheel }}
          CIBW_BEFORE_ALL_LINUX: curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          CIBW_ENVIRONMENT_LINUX: PATH=$HOME/.cargo/bin:$PATH
          CIBW_TEST_COMMAND: life run glider && python -c "import life; assert life.Pattern('glider').population == 5"
        run: |
          pip install 'cibuildwheel>=3,<4'
          cibuildwheel --output-dir dist python
      - name: Build the source package
        if: matrix.wheel == 'manylinux_x86_64'
        run: |
          pip install build
          python -m build --sdist --outdir dist python
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md."
