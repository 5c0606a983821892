beam_width: 5
rerank: true  # put the candidate with the least expected edit distance first
length_penalty: 0.0  # rank by log probability / length ** this
