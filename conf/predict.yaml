defaults:
  - _self_
  - decoding: null

checkpoint: null  # a run's model.ckpt
input: null  # a file; by default standard input
output: null  # a file; by default standard output
encoding: utf-8  # of the input
top_k: 1
confidence: false  # add a column with the chance that the prediction is exactly right
score: false  # read a source and a target from each line, and give the log probability of that
device: auto  # or cpu, cuda, mps

decoding:  # null keeps what the checkpoint stores
  beam_width: null
  rerank: null
  length_penalty: null

hydra:
  run: {dir: .}
  output_subdir: null
  job_logging: {root: null}
  hydra_logging: {root: null}
  help:
    template: |
      Translate a file or standard input, one word or sentence a line, into TSV.

        echo 'h ʊ n t' | predict.py checkpoint=DIR/model.ckpt top_k=5
        predict.py checkpoint=DIR/model.ckpt input=FILE output=FILE decoding=greedy
        predict.py checkpoint=DIR/model.ckpt input=PAIRS score=true

      $CONFIG
