"""From a checkpoint to a model of either kind. Each kind imports only what it needs."""

from pathlib import Path

from seq2seq.decoding.checkpoint import damaged, read_checkpoint
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError


def load(path: str | Path, device: str = "cpu") -> Translator:
    """The model in a checkpoint. Loading never runs code from the file."""
    path = Path(path).expanduser()
    try:
        content = read_checkpoint(path)
        if "laws" in content:
            if device not in ("auto", "cpu"):
                raise InputError(f"device={device}: the sound laws in {path} run on the CPU only.")
            from seq2seq.decoding.rules import RulesTranslator

            return RulesTranslator.restored(content)
        from seq2seq.decoding.devices import pick_device
        from seq2seq.decoding.network import NetworkTranslator

        translator = NetworkTranslator.restored(content)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError, AttributeError) as error:
        raise damaged(path) from error
    translator.networks.to(pick_device(device, translator.settings))
    return translator
