# @package _global_
# Sizes and training for word pairs. The other recipes start from this one.
# `auto` is set by the amount and kind of training data: see docs/models.md.
vocabulary:
  subwords: 0  # the number of SentencePiece units; 0 keeps whole symbols
  min_count: 1  # rarer symbols are unknown
  copy_sources: true  # symbols seen only in sources can be predicted too
  most_sources: auto  # that are read of an example: the languages closest to its target

vectors:
  path: null  # a GloVe or word2vec text file to start the source embeddings from
  freeze: false

model:
  members: auto  # of the ensemble, trained together as one batched model
  mirror: auto  # as many again that work from right to left, and rerank the beam
  cell: gru  # or lstm
  bidirectional: true
  encoder_layers: auto
  embedding_size: auto
  hidden_size: auto
  shared_embeddings: true
  one_hot: false  # in place of learned embeddings
  residual: false  # add the decoder's input to its output, where their sizes agree
  features: true  # build a segment's embedding from its parts and phonetic classes
  cognate_weighting: true  # aligned only: let unrelated pairs bypass the alignment
  joint_sources: auto  # aligned only: also weigh and read several sources in view of each other
  dropout: auto

batch:
  tokens: auto  # symbols in a batch, padding included
  epoch_size: null  # the most examples that an epoch draws; null takes all
  dev_size: 1500  # the most dev examples that are scored after an epoch
  source_padding: left
  target_padding: right

augment:
  recombine: 0.0  # new pairs spliced from two similar ones, as a share of the real pairs
  unknown: 0.1  # the share of pairs with one symbol hidden, which teaches copying
  max_sources: auto  # of an example's sources, drawn anew in each epoch
  drop_sources: 0.1  # the chance that one of those is left out

optimizer:
  name: auto  # adam; or muon, which learns in fewer, slower steps
  learning_rate: auto
  weight_decay: auto
  schedule: one_cycle  # or constant
  label_smoothing: auto

decoding:
  laws_weight: auto  # in ranking a candidate, of its probability by sound laws
  reflex_weight: auto  # and of the sources' probability by such laws, run backwards from it
  fewest_edits: auto  # put the candidate with the fewest expected edits first, not the likeliest

trainer:
  max_epochs: 20
  threads: 1  # a model this small gains nothing from more; null uses every core
  bfloat16: auto  # where the hardware has it
  train_on_dev: false  # more data, but dev scores and confidences then rest on seen words
