# Publishes a tag such as v0.1.0: the archives, the image, the charts and a krew manifest.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # Programs run on the glibc that they were built on, or a later one, so these are the oldest runners.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag is the version in Cargo.toml
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install stable --profile minimal --component rustfmt && rustup default stable
      - run: make dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.runner }}
          # The charts and manifests are the same everywhere, so one runner supplies them.
          path: ${{ matrix.runner == 'ubuntu-22.04' && 'dist/*gz' || 'dist/*-aarch64-*.tar.gz' }}
          if-no-files-found: error

  image:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: sudo apt-get update && sudo apt-get install --yes buildah
      - run: make image
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.runner }}
          path: dist/*.oci.tar
          if-no-files-found: error

  publish:
    needs: [build, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      # A repository variable, such as example.com/team. The secrets REGISTRY_USER and REGISTRY_PASSWORD log in to it.
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Push the image for amd64 and arm64, and the charts
        if: env.REGISTRY != ''
        env:
          USER_NAME: ${{ secrets.REGISTRY_USER || github.actor }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          printenv PASSWORD | buildah login --username "$USER_NAME" --password-stdin "${REGISTRY%%/*}"
          buildah manifest create tack
          for archive in dist/*.oci.tar; do buildah manifest add tack "oci-archive:$archive"; done
          buildah manifest push --all tack "docker://$REGISTRY/tack:${GITHUB_REF_NAME#v}"
          printenv PASSWORD | helm registry login --username "$USER_NAME" --password-stdin "${REGISTRY%%/*}"
          for chart in dist/*.tgz; do helm push "$chart" "oci://$REGISTRY/charts"; done
      - name: Write the krew manifest and the checksums
        working-directory: dist
        run: |
          version=${GITHUB_REF_NAME#v}
          python3 ../packaging/krew.py "$version" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "tack-$version"-*.tar.gz >tack.yaml
          sha256sum -- * >../SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." dist/* SHA256SUMS
