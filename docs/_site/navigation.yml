# Every page of the manual. One that is missing here fails `make docs`.
root: README
defaults:
  titlesonly: true
subtrees:
  - caption: Start
    entries:
      - file: docs/getting-started
      - file: docs/glossary
  - caption: Guides
    entries:
      - file: docs/bike
      - file: docs/hqc
      - file: docs/reference
      - file: docs/explore
      - file: docs/experiments
      - file: docs/rare-failures
      - file: docs/quasi-cyclic
      - file: docs/privacy-amplification
      - file: docs/hardware
      - file: docs/firmware
  - caption: Reference
    entries:
      - file: docs/ring
      - file: docs/methods
      - file: docs/decoders
      - file: docs/models
      - file: docs/formats
      - file: docs/command-line
      - file: docs/result-files
      - file: docs/performance
      - file: docs/security
      - file: docs/platforms
      - file: CHANGELOG
  - caption: API
    entries:
      - file: docs/api/ring
      - file: docs/api/bike
      - file: docs/api/hqc
      - file: docs/api/leda
      - file: docs/api/kem
      - file: docs/api/reference
      - file: docs/api/kat
      - file: docs/api/mdpc
      - file: docs/api/experiments
      - file: docs/api/explore
  - caption: Notebooks
    entries:
      - file: notebooks/1-tour
      - file: notebooks/2-choosing-r
      - file: notebooks/3-failure-rates
      - file: notebooks/4-papers
      - file: notebooks/5-own-decoder
  - caption: How it works
    entries:
      - file: docs/architecture
      - file: docs/product
      - file: docs/inverse
      - file: docs/rare-method
  - caption: Contributing
    entries:
      - file: CONTRIBUTING
      - file: tests/benchmarks/README
