beam_width: 8
rerank: true  # let the right-to-left members and sound laws, if any, help to order the beam
length_penalty: 0.0  # rank by log probability / length ** this
