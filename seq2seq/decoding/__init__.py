"""Search, reranking, and the trained model that users hold."""
