# @package _global_
# Sound laws from each language of NorthEuraLex to each other one, on every core.
defaults:
  - override /task: northeuralex
  - override /model: rules
  - override /logger: none
  - override /callbacks: none
  - override /hydra/launcher: joblib

skip_tables: [candidates, cognates]

hydra:
  mode: MULTIRUN
  sweeper:
    max_batch_size: 500  # results come in early, not after ten thousand configs were checked
    params:
      source: ${all_languages:}
      target: ${all_languages:}
