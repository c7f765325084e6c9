# A tag such as v0.1.0 builds the release, tests it on both processors, and leaves it as a draft to publish.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: mamba-org/setup-micromamba@v2
      - name: Check that the tag is the library's version
        if: github.ref_type == 'tag'
        run: grep -F "FUSELINE_VERSION \"${GITHUB_REF_NAME#v}\"" include/fuseline.h
      - run: make release test-release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release/
          if-no-files-found: error

  # Unlike qemu, a real processor reorders memory as arm64 may.
  test-arm64:
    needs: build
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist/release/
      - run: sh bindings/python/tests/check-install.sh dist/release/*_aarch64.whl
      - run: sh release/check-jars.sh dist/release/*.jar
      - run: make test-go test-c

  draft:
    needs: test-arm64
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: release/
      - run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
