"""Code frames: the list of codes, with their wording, nets and exclusive codes."""

from dataclasses import dataclass, field
from pathlib import Path

from reviewrank.values.arrays import YES
from reviewrank.values.inspection import CodeFrame, Net
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import quoted
from reviewrank_cli.files.inputs.codes import CodeList, code_key, code_name, split_codes
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table

_CODE = (frozenset({"code"}), frozenset({"id", "codeid", "value"}))
_WORDING = (frozenset({"label"}), frozenset({"description", "name", "text"}))
_NET = (frozenset({"net", "nets"}),)
_EXCLUSIVE = (frozenset({"exclusive"}),)


@dataclass(frozen=True)
class Frame:
    codes: tuple[str, ...] = ()
    wording: dict[str, str] = field(default_factory=dict)
    rules: CodeFrame = field(default_factory=CodeFrame)

    def code_list(self, first: tuple[str, ...] = ()) -> CodeList:
        """A model's codes come `first`, spelt as here. Without a frame, any code is welcome."""
        spellings = {code_key(code): code for code in self.codes}
        spelt = (spellings.get(code_key(code), code) for code in map(code_name, first))
        codes = CodeList(spelt, "the frame" if self.codes else "")
        codes.add(self.codes)
        return codes


def read_frame(path: Path) -> Frame:
    table = Table(path, Reading())
    columns = [table.usual(role) for role in (_CODE, _WORDING, _NET, _EXCLUSIVE)]
    if columns[0] is None:
        raise table.problem(f"a code frame needs a column `code`, and it has {table.describe()}")
    codes: dict[str, str] = {}
    wording: dict[str, str] = {}
    nets: dict[str, list[str]] = {}
    net_names: dict[str, str] = {}
    exclusive = []
    for number, cells in table.rows():
        code, words, in_nets, alone = ("" if n is None else cells[n].strip() for n in columns)
        code = code_name(code)
        if not code or code_key(code) in codes:
            cause = f"the code {quoted(code)} is repeated" if code else "it has no code"
            raise table.problem(cause, number)
        codes[code_key(code)] = code
        wording[code] = words
        spelt = (net_names.setdefault(code_key(net), net) for net in split_codes(in_nets) or ())
        for net in dict.fromkeys(spelt):
            nets.setdefault(net, []).append(code)
        if (answer := names.yes_or_no(alone, _EXCLUSIVE)) is None:
            raise table.problem(f"exclusive is {quoted(alone)}, not yes or no", number)
        if answer == YES:
            exclusive.append(code)
    if not codes:
        raise table.problem("it has a header but no codes")
    rules = CodeFrame(tuple(Net(net, tuple(nets[net])) for net in nets), tuple(exclusive))
    return Frame(tuple(codes.values()), wording, rules)
