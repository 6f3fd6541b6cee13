name: Firmware

on:
  push:
    paths: [firmware/**, lab/**, .github/workflows/firmware.yml]
  pull_request:
    paths: [firmware/**, lab/**, .github/workflows/firmware.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        environment: [esp32, esp32s3, esp32c3, esp32-idf]
    defaults:
      run:
        working-directory: firmware
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/cache@v4
        with:
          path: ~/.platformio
          key: platformio-${{ matrix.environment }}-${{ hashFiles('firmware/platformio.ini') }}
      - run: pip install 'platformio==6.1.*'
      - run: pio run --environment ${{ matrix.environment }}
      - name: Build the examples
        if: matrix.environment != 'esp32-idf'
        run: |
          pio pkg install --environment ${{ matrix.environment }} --no-save --library 'mikalhart/TinyGPSPlus@^1.1.0'
          for example in lib/twinseal/examples/*; do
            PLATFORMIO_SRC_DIR="$PWD/$example" pio run --environment ${{ matrix.environment }}
          done
      - name: Build the cipher lab
        if: matrix.environment != 'esp32-idf'
        run: pio run --project-dir ../lab --environment ${{ matrix.environment }}
