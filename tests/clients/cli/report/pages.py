"""Reads a page as a browser would."""

from html.parser import HTMLParser

_ELEMENTS = {
    *("html", "head", "meta", "title", "style", "body", "header", "main", "footer", "nav", "a"),
    *("section", "div", "span", "h1", "h2", "h3", "p", "b", "br", "small", "code", "ul", "li"),
    *("table", "tr", "th", "td", "details", "summary", "figure", "figcaption", "q"),
    *("svg", "text", "path", "polyline", "circle", "rect"),
}


class Page(HTMLParser):
    """Fails on anything that could run, load or be drawn wrongly."""

    def __init__(self, html):
        super().__init__()
        self.lines, self._pieces, self._tag = [], [], ""
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        assert tag in _ELEMENTS
        self._tag = tag
        self._pieces.append(" " if tag in ("td", "th", "small") else "")
        for name, value in attrs:
            assert not name.startswith("on") and name not in ("src", "style")
            assert name != "href" or value.startswith("#")
            assert "nan" not in value and "inf" not in value
        if tag == "polyline":
            points = dict(attrs)["points"].split()
            self.lines.append([tuple(map(float, point.split(","))) for point in points])

    def handle_data(self, data):
        if self._tag == "style":
            assert "url(" not in data and "@import" not in data
        else:
            self._pieces.append(data)
