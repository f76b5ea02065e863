"""A file as people really save it reads as the clean one does, or the message names the cause."""

import gzip

import openpyxl
import pandas
import pyreadstat
import pytest

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats import decoding
from reviewrank_cli.files.tables import collection
from tests.clients.cli.files.helpers import collection_of, load_file, read, saved

ROWS = [("007", "Café, too dear"), ("8", "None"), ("9", "NA"), ("10", "null"), ("11", "")]
CLEAN = 'id,text\n007,"Café, too dear"\n8,None\n9,NA\n10,null\n11,\n'
BODY = CLEAN.removeprefix("id,text\n")


def separated(separator, header=("id", "text")):
    return "".join(separator.join(row) + "\n" for row in [header, *ROWS])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("11,\n", "11"),
        CLEAN.replace("8,None\n", "\n8,None\n , \nid,text\n") + ",\n\n",
        "Wave 2 export\n\n" + CLEAN,
        "Exported,2020-01-31\nBy,Kim\n" + CLEAN,
        " Control_Number ,EXTRACTED TEXT\n" + BODY,
        "Panelist,What did you think?\n" + BODY,
        "id,text\n" + BODY.replace("\n", ",\n"),
        'id, text\n007, "Café, too dear"\n8, None\n9, NA\n10, null\n11, \n',
        separated(";"),
        "sep=;\n" + separated(";"),
        separated("\t"),
        separated("|"),
        "^id^|^text^\n" + "".join(f"^{key}^|^{text}^\n" for key, text in ROWS),
        load_file(("DOCID", "Text"), *ROWS),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_way_to_save_a_table_reads_the_same(tmp_path, content, encoding):
    assert read(saved(tmp_path, "a.CSV", content, encoding)) == ROWS


@pytest.mark.parametrize("text", ["£", "é" * 40, "naïve" * 40, "“so” – €5", "\x1b[1mé\x01", "×÷§¶"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_odd_text_is_not_taken_for_another_encoding(tmp_path, text, encoding):
    assert decoding.read_text(saved(tmp_path, "a.txt", text, encoding)) == text


@pytest.mark.parametrize("head", range(20, 28))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_part_that_shows_the_encoding_may_end_anywhere(tmp_path, monkeypatch, head, encoding):
    monkeypatch.setattr(decoding, "HEAD_BYTES", head)
    rows = [(f"é{n}", "😊é") for n in range(9)]
    content = "id,text\n" + "".join(f"{key},{text}\n" for key, text in rows)
    assert read(saved(tmp_path, "a.csv", content, encoding)) == rows


def test_an_encoding_that_shows_late_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "HEAD_BYTES", 4)
    assert read(saved(tmp_path, "a.csv", CLEAN, "cp1252")) == ROWS


@pytest.mark.parametrize("text", ["café", "電池が過熱", "“so”", "Привет"])
@pytest.mark.parametrize(("stray", "shown"), [(b"\x92", "’"), (b"\xe9", "é"), (b"\x81", "\ufffd")])
def test_a_stray_byte_leaves_the_rest_of_a_file_as_it_is(tmp_path, text, stray, shown):
    content = f"id,text\n1,{text}\n2,it".encode() + stray + b"s\n"
    assert read(saved(tmp_path, "a.csv", content)) == [("1", text), ("2", f"it{shown}s")]


def test_windows_text_that_passes_for_utf8_in_one_place_is_not(tmp_path):
    assert decoding.read_text(saved(tmp_path, "a.txt", "„Spaß“ für", "cp1252")) == "„Spaß“ für"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,fine\n2,cheap, but slow\n3,ok\n", "row 3: .*more columns than the header"),
        ("id,text,codes\n1,a,x\n2,cheap, slow,\n", "row 3: .*more columns than the header"),
        ("id,text\n1,first line\nsecond line\n", "row 3: .*fewer columns"),
        ('id,text\n1,fine\n2,"never closed\n3,lost\n', "row 3: .*not closed"),
        (load_file(("id", "text")) + "þ1þ\x14þcut sh", "row 2: .*not closed"),
        ("id,text\n1,a\n2,b\n1,c\n", "row 4: .*repeated: '1'"),
        ("id,text\n1,a\n,b\n", "row 3: .*no id"),
        ("id,text\n1.2E+11,a\n", "row 2: .*rounded"),
        ("id,text\n1,a\nTotal,\n", "row 3: .*totals"),
        ("id,Q1,Q2\n1,the staff,the price\n", "2 'Q1', 3 'Q2' could each be .*--text-column"),
        ("id,score\n1,5\n", "no text .*1 'id', 2 'score'.*--text-column"),
        ("id,text,Text\n1,a,b\n", "2 'text', 3 'Text' could be the same"),
        ("1,the staff\n2,the price\n", "--no-header"),
        ("the staff were kind\nthe price\n", "--no-header"),
        ("id,text\n", "no rows"),
        ("\n\n", "empty"),
        (b"PK\x03\x04\x14\x00", "not text"),
    ],
)
def test_a_file_that_cannot_be_read_safely_says_why(tmp_path, content, message):
    with pytest.raises(FileProblem, match=message):
        read(saved(tmp_path, "a.csv", content))


def test_an_answer_that_is_a_column_name_is_not_the_header(tmp_path):
    path = saved(tmp_path, "a.csv", "Panelist,Q5\n1,by email\n2,text\n3,by phone\n")
    assert read(path) == [("1", "by email"), ("2", "text"), ("3", "by phone")]


def test_a_line_break_in_a_header_cell_is_one_cell(tmp_path):
    path = saved(tmp_path, "a.csv", 'id,"Why?\nBe frank.",Other\n1,the staff,no more\n')
    assert read(path, text_column=("why? be frank",)) == [("1", "the staff")]


def test_columns_can_be_given_by_number_and_rows_without_ids_are_numbered(tmp_path):
    path = saved(tmp_path, "a.csv", "x,the staff,A1\ny,the price,A2\n")
    expected = [("A1", "the staff"), ("A2", "the price")]
    assert read(path, no_header=True, id_column=("3",), text_column=("2",)) == expected


@pytest.mark.parametrize("gap", ["", '""', " "])
def test_a_gap_in_a_lone_column_is_a_blank_answer(tmp_path, gap):
    path = saved(tmp_path, "a.csv", f"answer\ngood\n{gap}\nbad\n\n")
    assert read(path) == [("1", "good"), ("2", ""), ("3", "bad")]


def test_a_closed_question_is_not_the_text(tmp_path):
    rows = "".join(f"{n},{['Very good', 'Poor'][n % 2]},my reason {n}\n" for n in range(20))
    assert read(saved(tmp_path, "a.csv", "id,Q1,Q2\n" + rows))[3] == ("3", "my reason 3")


def test_tsv_may_leave_quotes_as_they_are(tmp_path):
    path = saved(tmp_path, "a.tsv", 'id\ttext\n1\t"Great" they said\n2\t5" nails\n')
    assert read(path) == [("1", '"Great" they said'), ("2", '5" nails')]


def test_load_file_fields_hold_line_breaks_and_thorns(tmp_path):
    content = load_file(("id", "text"), ("1", "one®two"), ("2", "það\r\n\r\ner þþ"), ("3", ""))
    expected = [("1", "one\ntwo"), ("2", "það\r\n\r\ner þ"), ("3", "")]
    assert read(saved(tmp_path, "a.dat", content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "StartDate,ResponseId,Q1,Q2\nStart Date,Response ID,Which shop?,Why?\n"
        '"{""ImportId"":""startDate""}","{""ImportId"":""_recordId""}",'
        '"{""ImportId"":""QID1""}","{""ImportId"":""QID2_TEXT""}"\n'
        "2020-01-31,R_1,Main Street,It is near\n",
        "StartDate,ResponseId,Q2\nAnfangsdatum,Antwort-ID,Warum?\n2020-01-31,R_1,It is near\n",
        "V1,V2,Q1,Q2\nResponseID,ResponseSet,How often?,Why?\nR_1,Default Set,2,It is near\n",
        "Respondent ID,Which shop?,,Why?\n,Main Street,Harbour,Open-Ended Response\n"
        "R_1,Main Street,,It is near\n",
    ],
    ids=["Qualtrics", "Qualtrics without import ids", "legacy Qualtrics", "SurveyMonkey"],
)
def test_the_extra_header_rows_of_survey_exports_are_not_answers(tmp_path, content):
    assert read(saved(tmp_path, "a.csv", content)) == [("R_1", "It is near")]


def test_json_lines_keep_numbers_as_written_and_keys_may_come_late(tmp_path):
    lines = '{"id": 1.50}\n\n{"ID": 12345678901234567890, "text": "a\u2028b"}\n'
    path = saved(tmp_path, "a.jsonl.gz", gzip.compress(lines.encode()))
    assert read(path) == [("1.50", ""), ("12345678901234567890", "a\u2028b")]
    assert read(saved(tmp_path, "a.json", '[\n{"id": "a", "text": null}\n]')) == [("a", "")]
    with pytest.raises(FileProblem, match="not a whole gzip"):
        read(saved(tmp_path, "cut.jsonl.gz", path.read_bytes()[:-9]))


@pytest.mark.parametrize("line", ['{"id": 3', '{"id": 3}, {"id": 4}', '"three"'])
def test_a_bad_line_of_json_is_named(tmp_path, line):
    with pytest.raises(FileProblem, match=r"row 3: .*JSON"):
        read(saved(tmp_path, "a.jsonl", f'{{"id": 1}}\n{{"id": 2}}\n{line}\n{{"id": 5}}\n'))


def test_svmlight_and_vectors(tmp_path):
    path = saved(tmp_path, "a.svm", "# made up\n1,2 qid:3 1:0.5 3:2 # d1\n 2:1\n1\n")
    rows = collection_of(path, first_feature=1)
    assert rows.ids == ["d1", "2", "3"]
    assert rows.take().sparse.to_scipy().toarray().tolist() == [[0.5, 0, 2], [0, 1, 0], [0, 0, 0]]
    dense = saved(tmp_path, "a.jsonl", '{"id": 1, "features": [1, -2e0]}\n')
    assert collection_of(dense).take().dense.tolist() == [[1, -2]]


@pytest.mark.parametrize("features", ["3:x", "3:nan", "3", "-1:1", "1.5:1"])
def test_bad_features_name_their_row(tmp_path, features):
    with pytest.raises(FileProblem, match="row 2: its features"):
        collection_of(saved(tmp_path, "a.svm", f"1 1:1\n1 1:1 {features}\n1 2:1\n")).take()


def test_the_sheet_with_the_answers_is_found(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["Notes on wave 2"])
    sheet = book.create_sheet("Data")
    for row in [["Wave 2"], [], ["ID", "Answer"], ["007", "dear"], [8, 42], [9, None]]:
        sheet.append(row)
    book.save(path)
    assert read(path) == [("007", "dear"), ("8", "42"), ("9", "")]

    book.copy_worksheet(sheet)["B4"] = "cheap"
    book.save(path)
    with pytest.raises(FileProblem, match=r"'Data', 'Data Copy'.*--sheet"):
        read(path)
    assert read(path, sheet="data copy")[0] == ("007", "cheap")


def test_a_workbook_keeps_the_zeros_that_a_format_shows(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for row in [[], [None, "ID", "Answer"], [None, 7, True], [], [None, 1234, 5], [None, 8, "x"]]:
        book.active.append(row)
    for cell in ("B3", "B4", "B5"):
        book.active[cell].number_format = "000"
    book.save(path)
    assert read(path) == [("007", "TRUE"), ("1234", "5"), ("8", "x")]


def test_spss_keeps_padded_ids_and_finds_a_variable_by_its_label(tmp_path):
    path = tmp_path / "a.sav"
    frame = pandas.DataFrame({"id": [7.0, 8.0], "q1": ["NA", ""], "q2": ["far", "near"]})
    labels = ["", "Why?", "Why not?"]
    pyreadstat.write_sav(frame, str(path), column_labels=labels, variable_format={"id": "N3"})
    assert read(path, text_column=("why",)) == [("007", "NA"), ("008", "")]


def test_content_too_large_to_keep_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(collection, "KEPT_BYTES", 5)
    rows = collection_of(saved(tmp_path, "a.csv", CLEAN))
    assert [text for chunk in rows.chunks() for text in chunk.texts] == [text for _, text in ROWS]
    assert list(rows.contents([3, 1])) == ["None", "null"]
    saved(tmp_path, "a.csv", CLEAN + "12,late\n")
    with pytest.raises(FileProblem, match="changed while"):
        list(rows.chunks())


def test_a_merged_cell_reaches_each_of_its_rows_and_errors_show(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    rows = [["Wave 2"], ["id", "text", "family"], [1, "a", "F"], [2, "b"], [3, "c", "#N/A"], []]
    for row in rows:
        book.active.append(row)
    for cells in ("A1:C1", "C3:C4", "A5:A6", "B5:B6"):
        book.active.merge_cells(cells)
    book.save(path)
    assert collection_of(path).cells(2) == ["F", "F", "#N/A"]
