def test_languages_are_listed_with_the_concepts_they_share(command, tmp_path):
    (tmp_path / "list.csv").write_text("concept,no,nan,001\nhand,a,b,c\nfoot,d,,e\neye,,f,\n")
    status, out, _ = command("languages", "data.path=list.csv", "source=no")
    assert status == 0
    counts = {row[0]: row[2] for row in (line.split("\t") for line in out.splitlines())}
    assert counts == {"language": "shared_concepts", "no": "2", "001": "2", "nan": "1"}
    assert command("languages", "task=toy_reverse").status == 1


def test_embeddings_are_compared(command, finished_run):
    checkpoint = finished_run / "model.ckpt"
    out = command("embeddings", checkpoint, "a", "--count", 3).out
    neighbours = [line.split("\t") for line in out.splitlines()]
    assert len(neighbours) == 3
    word, similarity = neighbours[0]
    assert command("embeddings", checkpoint, "a", word).out.strip() == similarity
    assert command("embeddings", checkpoint, "unheard-of").status == 1


def test_a_report_needs_runs(command):
    status, _, err = command("report", ".")
    assert (status, "holds no runs" in err) == (1, True)
