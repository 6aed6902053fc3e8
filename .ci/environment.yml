channels:
  - conda-forge
dependencies:
  - python=3.12
  - mypy=1.20
  - numpy
  - ruff=0.16
