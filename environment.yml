# The same requirements as pyproject.toml, with a CPU build of torch.
name: thumbrule
channels: [conda-forge]
dependencies:
  - python>=3.11,<3.12
  - dask-core>=2025.1
  - distributed>=2025.1
  - dvc>=3.67
  - gymnasium>=1.1
  - ipykernel>=7
  - jinja2>=3.1
  - joblib>=1.5
  - jupyterlab
  - matplotlib-base>=3.10
  - nbconvert>=7.16
  - numba>=0.68
  - numpy>=2.4
  - pandas>=3.0
  - papermill>=2.7
  - pingouin>=0.7
  - pip
  - pooch>=1.8
  - pydantic>=2.11
  - pytorch-cpu==2.13.0
  - requests>=2.32
  - ruamel.yaml>=0.18
  - safetensors>=0.5
  - scikit-learn>=1.9
  - scikit-optimize>=0.10.2
  - scipy>=1.17
  - seaborn>=0.13
  - statsmodels>=0.15
  - threadpoolctl>=3.6
  - tqdm>=4.67
  - pip:
      - arviz-stats>=0.7
      - gpboost>=1.6
      - -e .
