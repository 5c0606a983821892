# A GRU with attention, set up to get as far as it can in 15 minutes on a CPU.
# Paths are relative to the benchmark's work folder.
name: multi30k
joeynmt_version: 2.3.0
model_dir: joeynmt
use_cuda: false
random_seed: 1
data:
  dataset_type: plain
  train: train
  dev: val
  src: &side
    lang: en
    level: bpe
    voc_file: pieces.txt
    tokenizer_type: sentencepiece
    tokenizer_cfg: {model_file: pieces.model}
  trg:
    <<: *side
    lang: fr
training:
  optimizer: adam
  learning_rate: 0.003
  learning_rate_min: 0.000001
  scheduling: exponential
  decrease_factor: 0.7  # before each epoch, the first included
  label_smoothing: 0.1
  normalization: tokens
  clip_grad_norm: 1.0
  batch_size: 64
  epochs: 1000
  logging_freq: 50
  validation_freq: 1000000  # never: all of its time goes to training
testing:
  load_model: joeynmt/latest.ckpt
  beam_size: 5
  beam_alpha: 1.0
  batch_size: 64
  max_output_length: 80
model:
  initializer: xavier_uniform
  embed_initializer: normal
  embed_init_weight: 0.0625
  tied_embeddings: true
  tied_softmax: true
  encoder:
    type: recurrent
    rnn_type: gru
    bidirectional: true
    num_layers: 1
    hidden_size: 256
    dropout: 0.1
    embeddings: &embeddings {embedding_dim: 256, scale: true}
  decoder:
    type: recurrent
    rnn_type: gru
    num_layers: 1
    hidden_size: 256
    attention: bahdanau
    input_feeding: true
    init_hidden: bridge
    dropout: 0.1
    hidden_dropout: 0.1
    embeddings: *embeddings
