channels:
  - conda-forge
dependencies:
  - python=3.12
  - openjdk=17
  - pyspark=4.1
  - numpy
  - pandas
  - pyarrow
  - pip
  - setuptools
  - pytest
  - ruff=0.16
  - mypy=1.20
