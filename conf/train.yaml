# Later entries win over earlier ones, and the command line wins over all of them.
defaults:
  - _self_
  - model: aligned
  - decoding: beam
  - callbacks: default
  - trainer: auto
  - recipe: words
  - task: sample
  - preset: default
  - optional preset/by_recipe@_global_: ${recipe}_${preset}
  - experiment: null

pair: null  # SOURCE-TARGET, short for the next two
source: null  # a language, or several: [ces,pol,rus]
target: null
seed: 1  # of the model; the split has data.split_seed
rerun: null  # a run's folder: do that experiment again

hydra:
  output_subdir: null  # the run writes its own config.yaml, once it knows the folder is its own
  job_logging: {root: null}
  hydra_logging: {root: null}
