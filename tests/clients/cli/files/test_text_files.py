import pytest

from reviewrank_cli.files.errors import FileProblem
from tests.clients.cli.files.helpers import load_file, read, saved


def pointing_to(folder, *paths):
    rows = [(str(n), path) for n, path in enumerate(paths)]
    return saved(folder, "vol/a.dat", load_file(("Control Number", "Extracted Text"), *rows))


def test_text_files_are_read_whatever_their_encoding(tmp_path):
    saved(tmp_path, "vol/TEXT/a b.txt", "café", "utf-16")
    saved(tmp_path, "vol/TEXT/b.txt", "naïve", "cp1252")
    saved(tmp_path, "vol/c.txt", "")
    path = pointing_to(tmp_path, r".\TEXT\a b.txt", r"\TEXT\b.txt", "c.txt", "", "see the notes")
    assert [text for _, text in read(path)] == ["café", "naïve", "", "", "see the notes"]


@pytest.mark.parametrize("written", [r"..\other\s.txt", "link.txt", "linked/s.txt", "{root}/s.txt"])
def test_a_path_that_leaves_the_folder_needs_its_root_named(tmp_path, written):
    root = saved(tmp_path, "other/s.txt", "outside").parent
    path = pointing_to(tmp_path, written.format(root=root))
    (path.parent / "link.txt").symlink_to(root / "s.txt")
    (path.parent / "linked").symlink_to(root)
    with pytest.raises(FileProblem, match=r"row 2: .*lies outside .*--text-root"):
        read(path)
    assert read(path, text_root=root) == [("0", "outside")]


@pytest.mark.parametrize("written", [r"..\vol2\s.txt", r"C:\vol\s.txt", r"\\share\vol\s.txt"])
def test_a_folder_with_a_like_name_and_other_drives_are_outside(tmp_path, written):
    saved(tmp_path, "vol2/s.txt", "outside")
    with pytest.raises(FileProblem, match="lies outside"):
        read(pointing_to(tmp_path, written))


def test_a_missing_text_file_is_an_error_and_paths_may_start_at_the_root(tmp_path):
    saved(tmp_path, "TEXT/a.txt", "found")
    path = pointing_to(tmp_path, r"TEXT\a.txt")
    with pytest.raises(FileProblem, match=r"row 2: .*a\.txt' is missing"):
        read(path)
    assert read(path, text_root=tmp_path) == [("0", "found")]


def test_one_odd_cell_does_not_turn_paths_into_text(tmp_path):
    saved(tmp_path, "a.txt", "plain")
    saved(tmp_path, "TEXT/b.ocr", "scanned")
    path = saved(tmp_path, "a.csv", "id,text\n1,a.txt\n2,a.txt\n3,a.txt\n4,TEXT/b.ocr\n5,no file\n")
    assert [text for _, text in read(path)][2:] == ["plain", "scanned", "no file"]


def test_a_path_matches_in_any_letter_case_and_the_exact_name_wins(tmp_path):
    for name in ("Text/001/Doc.TXT", "Text/001/b.txt", "Text/001/B.txt", "Text/c.ocr"):
        saved(tmp_path, f"vol/{name}", name)
    path = pointing_to(tmp_path, r".\TEXT\001\doc.txt", r"text\001\B.txt")
    assert [text for _, text in read(path)] == ["Text/001/Doc.TXT", "Text/001/B.txt"]
    assert read(pointing_to(tmp_path, r"TEXT\C.OCR")) == [("0", "Text/c.ocr")]
    with pytest.raises(FileProblem, match="is missing"):
        read(pointing_to(tmp_path, r"text\001\B.TXT"))


@pytest.mark.parametrize("written", ["LINK.txt", r"LINKED\S.txt"])
def test_another_letter_case_does_not_lead_out_of_the_folder(tmp_path, written):
    secret = saved(tmp_path, "other/s.txt", "outside")
    path = pointing_to(tmp_path, written)
    (path.parent / "link.txt").symlink_to(secret)
    (path.parent / "linked").symlink_to(secret.parent)
    with pytest.raises(FileProblem, match="lies outside"):
        read(path)


def test_a_named_encoding_holds_for_text_files(tmp_path, capsys):
    saved(tmp_path, "a.txt", "price", "utf-16-le")
    assert read(tmp_path) == [("a", "")]
    assert "--encoding" in capsys.readouterr().err
    assert read(tmp_path, encoding="utf-16-le") == [("a", "price")]


def test_a_folder_has_a_document_for_each_file(tmp_path):
    for name in ("1/007.txt", "1/007.pdf", "2/008.TXT", "scan.tif", ".DS_Store"):
        saved(tmp_path, name, name)
    assert read(tmp_path) == [("007", "1/007.txt"), ("008", "2/008.TXT"), ("scan", "")]
    saved(tmp_path, "2/007.txt", "again")
    assert [key for key, _ in read(tmp_path)][:2] == ["1/007.txt", "2/007.txt"]


def test_a_link_does_not_lead_out_of_a_folder(tmp_path):
    folder = saved(tmp_path, "vol/a.txt", "inside").parent
    (folder / "b.txt").symlink_to(saved(tmp_path, "s.txt", "outside"))
    with pytest.raises(FileProblem, match="lies outside"):
        read(folder)
