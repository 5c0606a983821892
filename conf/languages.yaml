defaults:
  - train
  - _self_

hydra:
  run: {dir: .}
  help:
    template: |
      Show a word list's languages as they are read, and how many concepts each shares with `source`.

        seq2seq-languages data.path=FILE source=A
        seq2seq-languages task=northeuralex source=deu

      The data.* settings are those of seq2seq-train task=wordlist.
