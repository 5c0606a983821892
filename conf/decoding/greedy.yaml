beam_width: 1
rerank: false
length_penalty: 0.0
