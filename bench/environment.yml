channels:
  - conda-forge
dependencies:
  - python=3.12
  - duckdb-cli
  - numpy
  - pandas
  - pyamg
  - pyarrow
  - scikit-image
  - scikit-learn
  - scipy
  - threadpoolctl
