# @package _global_
# Sound laws, without a network: for words with one source and one target language.
model:
  name: rules
