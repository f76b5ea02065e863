"""Mail is read as its recipient saw it, and what cannot be read goes to a person."""

import base64
from email.message import EmailMessage

import pytest
from hypothesis import given

from reviewrank_cli.files.formats.mail import read_mail
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.matter import read_matter
from tests.clients.cli.files.helpers import load_file, read, saved
from tests.clients.cli.files.test_any_input import edited, edits, quick

HEAD = b"From: ann@example.com\nSubject: Tests\n"


def message(body="See below.", **content):
    mail = EmailMessage()
    mail["From"], mail["To"] = '"Müller, Ann" <ann@example.com>', "bo@example.com"
    mail["Bcc"], mail["Subject"] = "counsel@law.example", "Überhitzung"
    mail["Date"] = "Thu, 04 Mar 2021 09:15:00 +0000"
    mail.set_content(body, **content)
    return mail


@pytest.mark.parametrize("packing", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize(
    ("charset", "body"),
    [
        ("utf-8", "é 電池"),
        ("shift_jis", "電池が過熱"),
        ("iso-2022-jp", "電池が過熱"),
        ("gb2312", "电池过热"),
        ("koi8-r", "Батарея"),
        ("iso-8859-1", "Größe"),
    ],
)
def test_bodies_and_headers_are_decoded(charset, body, packing):
    mail = read_mail(message(body, charset=charset, cte=packing).as_bytes())
    assert mail.complete
    assert mail.text.endswith(f"Subject: Überhitzung\n\n{body}\n")
    assert mail.headers["From"] == '"Müller, Ann" <ann@example.com>'


@pytest.mark.parametrize(("raw", "charset"), [("utf-8", "shift_jis"), ("shift_jis", "shift_jis")])
def test_raw_bytes_in_a_header(raw, charset):
    content = f"Subject: 電池\nContent-Type: text/plain; charset={charset}\n\nx".encode(raw)
    assert read_mail(content).headers["Subject"] == "電池"


def test_html_is_text_and_forms_of_one_body_count_once():
    markup = "<style>p{color:red}</style><p>The bat<b>tery</b></p><p>R&amp;D&nbsp;failed</p>"
    assert read_mail(message(markup, subtype="html").as_bytes()).text.endswith(
        "\nThe battery\nR&D failed"
    )
    for plain in ("The battery. R&D failed", "Please use an HTML reader."):
        mail = message(plain)
        mail.add_alternative(markup, subtype="html")
        assert read_mail(mail.as_bytes()).text.count("battery") == 1


def test_text_attachments_and_attached_mail_are_read():
    mail = message()
    mail.add_attachment("swelled".encode("utf-16"), "application", "octet-stream", filename="é.txt")
    mail.add_attachment(message("inner advice", cte="base64"))
    found = read_mail(mail.as_bytes())
    assert found.complete
    assert "Attachment: é.txt\nswelled" in found.text and "inner advice" in found.text
    packed = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert (
        "inner" in read_mail(HEAD + packed + base64.encodebytes(message("inner").as_bytes())).text
    )


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Type: application/pdf\n\n%PDF-1.4",
        b"Content-Type: image/png\n\nx",
        b"Content-Type: text/plain\n\n%PDF-1.4",
        b"Content-Type: text/plain; charset=x-none\n\n\xa4\xa2",
        b"Content-Type: text/plain; charset=euc-jp\n\n\xff\xff",
        b"Content-Transfer-Encoding: base64\n\nVGhlI*!G",
        b"Content-Transfer-Encoding: x-gzip64\n\nH4sI",
        b'Content-Type: multipart/mixed; boundary="b"\n\n--b\n\ncut short',
        b"Content-Type: multipart/mixed\n\nno boundary",
        b"Content-Type: text/html\n\n<p>a</p><!-- never closed",
        b"\n-----BEGIN PGP MESSAGE-----\nhQEMA",
        b"Content-Type: message/rfc822\n\n" * 3000,
    ],
    ids=lambda rest: rest[:50].decode("latin-1"),
)
def test_a_part_that_cannot_be_read_is_owned_up_to(rest):
    assert not read_mail(HEAD + rest).complete


@quick
@given(changes=edits)
def test_no_damage_stops_the_read(changes):
    mail = message("<p>é</p>", subtype="html")
    mail.add_attachment("x", filename="é.txt")
    mail.set_boundary("b")
    assert isinstance(read_mail(edited(mail.as_bytes(), changes)).text, str)


def test_a_folder_gives_fields_a_log_and_the_documents_for_a_person(tmp_path):
    with_scan = message()
    with_scan.add_attachment(b"%PDF-1.4", "application", "pdf", filename="scan.pdf")
    saved(tmp_path, "a.eml", message().as_bytes())
    saved(tmp_path, "b.EML", with_scan.as_bytes())
    saved(tmp_path, "c.eml", message("long " * 1000).as_bytes())
    saved(tmp_path, "d.txt", b"\x00\x01\x02")
    saved(tmp_path, "e", message("hidden", cte="base64").as_bytes())
    matter = read_matter([tmp_path], Reading(max_text_bytes=2000))
    assert matter.forced.tolist() == [False, True, True, True, False]
    assert list(matter.fields.recipients)[:3] == ["bo@example.com; counsel@law.example"] * 3
    log = matter.collection.log_details([0])
    assert (log["Subject"], log["Date"]) == (["Überhitzung"], ["Thu, 04 Mar 2021 09:15:00 +0000"])
    texts = list(matter.collection.contents(range(5)))
    assert "scan.pdf" in texts[1] and texts[2:4] == ["", ""] and "hidden" in texts[4]


def test_a_mailbox_has_a_document_for_each_mail(tmp_path):
    mails = (b"From ann Thu Mar  4 09:15:00 2021\n" + message(body).as_bytes() for body in "xy")
    path = saved(tmp_path, "inbox.mbox", b"\n".join(mails))
    for found in (read(path), read(tmp_path)):
        assert [(key, text[-2]) for key, text in found] == [("inbox-1", "x"), ("inbox-2", "y")]


def test_a_load_file_may_point_to_mail(tmp_path):
    saved(tmp_path, "a.eml", message("hidden", cte="base64").as_bytes())
    path = saved(tmp_path, "a.dat", load_file(("id", "Text Path"), ("1", "a.eml")))
    assert "hidden" in read(path)[0][1]


@pytest.mark.parametrize(
    ("files", "documents"),
    [
        ("alice/notes.txt bob/notes.pdf", 2),
        ("notes.md notes.pdf", 2),
        ("notes.eml notes.pdf", 2),
        ("notes.txt notes.pdf notes.docx", 3),
        ("notes.txt notes.pdf", 1),
        ("TEXT/001/A1.txt NATIVES/001/A1.xlsx IMAGES/001/A1.tif", 1),
        ("VOL1/TEXT/TEXT0001/A1.txt VOL1/NATIVES/NATIVE0001/A1.pdf", 1),
    ],
)
def test_a_file_is_left_out_only_for_its_own_text(tmp_path, files, documents):
    for name in files.split():
        saved(tmp_path, name, "words")
    assert len(read(tmp_path)) == documents
