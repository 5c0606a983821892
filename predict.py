"""Translate with a trained model: `python predict.py --help`."""

from seq2seq.cli import predict

if __name__ == "__main__":
    predict()
