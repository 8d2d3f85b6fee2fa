name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        # A wheel needs the C library of the system that built it, or a newer one. So Linux wheels are built in
        # Debian 12, whatever the runner has.
        include:
          - { os: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { os: ubuntu-24.04-arm, container: "rust:1.95-bookworm" }
          - { os: macos-15, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends python3-venv qemu-user
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Install maturin
        run: |
          python3 -m venv "$RUNNER_TEMP/python"
          "$RUNNER_TEMP/python/bin/pip" install 'maturin>=1.9,<2'
          echo "$RUNNER_TEMP/python/bin" >> "$GITHUB_PATH"
      - name: Claim no older macOS than the one that Homebrew's GMP and MPFR were built for
        if: runner.os == 'macOS'
        run: echo "MACOSX_DEPLOYMENT_TARGET=15.0" >> "$GITHUB_ENV"
      - run: scripts/build-wheel
      - name: Check the examples with the installed wheel
        run: |
          pip install dist/*.whl
          deriv check derivations
      - name: Check them on a CPU from 2006
        if: runner.os == 'Linux' && runner.arch == 'X64'
        run: qemu-x86_64 -cpu Conroe "$(command -v deriv)" check derivations
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  release:
    if: github.ref_type == 'tag'
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Attach the wheels to a draft release
        run: gh release create "$GITHUB_REF_NAME" dist/*.whl --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
