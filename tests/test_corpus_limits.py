import gzip
import subprocess
import sys

import openpyxl
import pytest
from samples import pack, write

from pressdrift.inputs.limits import MAX_RECORD, MAX_XML_TAGS

READ_UNDER_A_CAP = """
import resource, sys
from samples import read
from pressdrift.errors import UserError
resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        print("read", read(path)[0])
    except UserError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_input_past_the_limits_is_refused_under_a_memory_cap(tmp_path, request):
    huge = b"a" * (MAX_RECORD + 2**20)
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    other = write(tmp_path / "other.txt", "OUTSIDE")
    bomb = tmp_path / "1955.jsonl.gz"
    bomb.write_bytes(gzip.compress((b" " * 9999 + b"\n") * 1000) * 200)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "text"
    book.save(tmp_path / "corner.xlsx")
    cases = {
        write(tmp_path / "1955.txt", huge): "over the limit of 32 MiB",
        write(tmp_path / "a.jsonl", huge): "line 1: one record is over the limit",
        write(tmp_path / "a.csv", b'date,text\n1955,"' + (b"a" * 999 + b"\n") * 35_000): "limit",
        write(tmp_path / "deep.jsonl", "[" * 100_000): "nested too deeply",
        pack(tmp_path / "a.zip", {"1955.txt": huge}): "times its packed size",
        bomb: "times its packed size",
        tmp_path / "corner.xlsx": "cells",
        write(tmp_path / "deep.xml", "<alto>" * 300 + "</alto>" * 300): "depth",
        write(tmp_path / "wide.xml", "<alto>" + "<a/>" * MAX_XML_TAGS + "</alto>"): "XML tags",
        write(
            tmp_path / "1955_laughs.xml",
            f'<!DOCTYPE alto [<!ENTITY e0 "ha">{nested}]><alto><String CONTENT="&e10;"/></alto>',
        ): "entit",
        write(
            tmp_path / "1955_articletext.xml",
            f'<!DOCTYPE text [<!ENTITY x SYSTEM "{other.as_uri()}">]><text><p>&x;</p></text>',
        ): "entities",
    }
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *cases]
    messages = subprocess.check_output(command, cwd=request.path.parent, text=True).splitlines()
    for (path, expected), message in zip(cases.items(), messages, strict=True):
        assert message.startswith(str(path))
        assert expected in message.removeprefix(str(path))
