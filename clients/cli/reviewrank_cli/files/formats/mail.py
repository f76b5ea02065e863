"""A mail as text: its headers, its body and its text attachments, all decoded."""

import base64
import codecs
import email
import email.policy
import re
from contextlib import suppress
from dataclasses import dataclass, field
from email.errors import MessageError
from email.message import Message
from html import unescape
from html.parser import HTMLParser
from pathlib import PurePath

from reviewrank_cli.files.formats.decoding import decoded

HEADERS = "From", "To", "Cc", "Bcc", "Date", "Subject"
_TEXT_ENDINGS = ".txt", ".text", ".md", ".csv", ".tsv", ".log", ".json", ".xml", ".ics", ".vcf"
_TRANSFER_ENCODINGS = "", "7bit", "8bit", "binary", "base64", "quoted-printable"
# Mail programs name a character set and write its larger successor. None: as any text file.
_CHARSETS = {
    "ascii": None,
    "iso8859-1": None,
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
}
# Content that is packed into a text part.
_PACKED = re.compile(r"\nbegin [0-7]{3} \S|\n-----BEGIN PGP MESSAGE")
_HEADER_LINES = re.compile(rb"(?:From [^\n]*\n)?(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*){2,}")


@dataclass
class Mail:
    headers: dict[str, str] = field(default_factory=dict)
    text: str = ""
    # False if a part could not be read, so that only a person can judge the whole.
    complete: bool = True
    max_logo_bytes: int = 0


def looks_like_mail(content: bytes, sign: bytes = b"from") -> bool:
    """Whether it starts with headers, one of which matches `sign`."""
    headers = _HEADER_LINES.match(content, 0, 1 << 16)
    return bool(headers and re.search(rb"(?im)^(?:%b):" % sign, headers[0]))


def read_mail(content: bytes, max_logo_bytes: int = 0) -> Mail:
    mail = Mail(max_logo_bytes=max_logo_bytes)
    try:
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            content = decoded(content).encode()
        message = _parsed(content)
        mail.headers = _headers(message, mail)
        mail.text = _message(message, mail, mail.headers)
    except (RecursionError, ValueError, MessageError):
        mail.complete = False
    return mail


def _parsed(content: bytes) -> Message:
    # The newer policy parses every header that it meets, which takes ten times as long.
    return email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8).lstrip())


def _headers(message: Message, mail: Mail) -> dict[str, str]:
    found: dict[str, list[str]] = {name: [] for name in HEADERS}
    for name, raw in message.raw_items():
        if (values := found.get(name.title())) is not None:
            values.append(_header(name, raw, message, mail))
    return {name: ", ".join(values) for name, values in found.items()}


def _header(name: str, raw: str, message: Message, mail: Mail) -> str:
    value = " ".join(raw.split())
    if not value.isascii() or "\x1b" in value:
        # Raw bytes are UTF-8 or else, as old programs wrote them, in the body's character set.
        content = value.encode("utf-8", "surrogateescape")
        is_utf8 = "\x1b" not in value and content.decode(errors="ignore").encode() == content
        charset = next(filter(None, message.get_charsets()), None)
        value = _text(content, None if is_utf8 else charset, mail)
    if "=?" in value:
        # The parser of addresses raises all sorts of errors on damaged ones.
        with suppress(Exception):
            value = str(email.policy.default.header_factory(name, value))
        value = str(email.policy.default.header_factory("Subject", value))
        mail.complete &= "\ufffd" not in value
    return value


def _message(message: Message, mail: Mail, known: dict[str, str] | None = None) -> str:
    headers = (known or _headers(message, mail)).items()
    lines = "".join(f"{name}: {value}\n" for name, value in headers if value)
    return f"{lines}\n{_part(message, mail)}".lstrip("\n")


def _part(part: Message, mail: Mail) -> str:
    kind, payload = part.get_content_type(), part.get_payload()
    packing = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
    name = _header("Subject", part.get_filename(""), part, mail)
    inner = payload[0] if payload and isinstance(payload, list) else None
    if kind in ("message/rfc822", "message/global") and isinstance(inner, Message):
        if packing == "base64":
            inner = _parsed(base64.b64decode(str(inner.get_payload())))
        mail.complete &= packing != "quoted-printable"
        text = _message(inner, mail)
    elif isinstance(payload, list):
        texts = [_part(one, mail) for one in payload if isinstance(one, Message)]
        text = "\n\n".join(_without_repeats(texts) if kind == "multipart/alternative" else texts)
    elif kind.endswith("-signature") or _is_logo(part, mail.max_logo_bytes):
        return ""
    else:
        if packing:
            part.replace_header("Content-Transfer-Encoding", packing)
        text = _leaf(part, PurePath(name).suffix.lower(), mail)
    mail.complete &= not part.defects and packing in _TRANSFER_ENCODINGS
    return f"Attachment: {name}\n{text}" if name else text


def _is_logo(part: Message, most_bytes: int) -> bool:
    is_inline = "Content-ID" in part and part.get_content_disposition() != "attachment"
    is_picture = is_inline and part.get_content_maintype() == "image"
    return is_picture and 0 < len(part.get_payload(decode=True)) <= most_bytes


def _leaf(part: Message, ending: str, mail: Mail) -> str:
    kind, content = part.get_content_type(), part.get_payload(decode=True)
    assert isinstance(content, bytes)
    if ending == ".eml":
        return _message(_parsed(content), mail)
    is_html = kind == "text/html" or ending in (".htm", ".html")
    is_text = kind.startswith(("text/", "multipart/")) and "rtf" not in kind
    if not (is_html or is_text or ending in _TEXT_ENDINGS):
        mail.complete = False
        return ""
    charset = part.get_content_charset()
    if is_html and not charset and (meta := re.search(rb"charset=[\"']?([\w-]+)", content[:2000])):
        charset = meta[1].decode()
    text = _text(content, charset, mail).replace("\r\n", "\n")
    mail.complete &= not _PACKED.search(f"\n{text}")
    pictures = re.findall(r"data:image/[\w+.-]+;base64,([\w+/=\s]+)", text) if is_html else ()
    mail.complete &= all(len(one) * 0.75 <= mail.max_logo_bytes for one in pictures)
    return _Html(text, mail).text if is_html else text


def _text(content: bytes, charset: str | None, mail: Mail) -> str:
    with suppress(LookupError, ValueError):
        codec = charset and codecs.lookup(charset).name
        return decoded(content, _CHARSETS.get(codec, codec) if codec else None)
    mail.complete = False
    with suppress(ValueError):
        return decoded(content)
    return ""


def _without_repeats(texts: list[str]) -> list[str]:
    """The forms of a body should say the same, but the plain one may be only a stub."""
    kept, seen = [], set[str]()
    for text in texts:
        if not (words := set(re.findall(r"\w+", text))) <= seen:
            kept.append(text)
            seen |= words
    return kept


class _Html(HTMLParser):
    _INLINE = re.compile("a|b|i|u|s|em|strong|span|font|sub|sup|small|big|o:p|wbr|mark")

    def __init__(self, markup: str, mail: Mail) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._hidden = False
        try:
            self.feed(markup)
        except AssertionError:  # As the parser meets a damaged declaration.
            mail.complete = False
        # What is left is cut off in a tag, a script or a comment, or is plain text at the end.
        mail.complete &= not self._hidden and "<" not in self.rawdata
        lines = ("".join(self._parts) + unescape(self.rawdata.partition("<")[0])).split("\n")
        self.text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))

    def handle_starttag(self, tag: str, attrs: object = None) -> None:
        self._hidden = tag in ("script", "style")
        self._parts.append(
            "" if self._INLINE.fullmatch(tag) else " " if tag in ("td", "th") else "\n"
        )

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag(tag)
        self._hidden = False

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._parts.append(data.replace("\n", " "))
