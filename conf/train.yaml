# Later entries win over earlier ones, and the command line wins over all of them.
defaults:
  - _self_
  - model: aligned
  - decoding: beam
  - callbacks: default
  - logger: tensorboard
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
checkpoint: null  # a model.ckpt to go on from; with trainer.max_epochs=0, to score
rerun: null  # a run's folder: do that experiment again
objective: edit_distance  # the dev score by which a sweeper such as Optuna searches
skip_tables: []  # to save disk space: any of candidates, cognates, correspondences, misfits

hydra:
  run:
    dir: ${unused_folder:outputs/${now:%Y-%m-%d}/${now:%H-%M-%S}}
  sweep:
    dir: ${unused_folder:multirun/${now:%Y-%m-%d}/${now:%H-%M-%S}}
    subdir: ${job_folder:}
  callbacks:
    seq2seq: {_target_: seq2seq.runs.launching.Hooks}
  output_subdir: null  # the run writes its own config.yaml, once it knows the folder is its own
  job_logging: {root: null}
  hydra_logging: {root: null}
  help:
    header: |
      Train a model, score it on held-out data and write a folder with the results.

        train.py task=northeuralex pair=deu-nld
        train.py task=wordlist data.path=FILE source=A target=B
        train.py task=pairs data.train=FILE hydra.run.dir=DIR
        train.py -m task=northeuralex pair=deu-nld,spa-por seed=1,2,3 hydra.sweep.dir=DIR
        train.py rerun=DIR
