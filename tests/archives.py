"""Made-up issues and exports in the layouts that archives publish."""

import io
import json
import zipfile
from html import escape

XLINK = 'xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink"'


def page(blocks):
    """An ALTO page from text by block ID. A block's words have the IDs `<block>.0` and so on."""

    def block(name, text):
        words = "".join(
            f'<String ID="{name}.{n}" HPOS="1" VPOS="2" WIDTH="3" HEIGHT="4" '
            f'CONTENT="{escape(word)}" WC="0.9"/><SP/>'
            for n, word in enumerate(text.split())
        )
        return f'<TextBlock ID="{name}"><TextLine>{words}</TextLine></TextBlock>'

    body = "".join(block(*item) for item in blocks.items())
    return f'<alto xmlns="urn:alto"><ComposedBlock ID="all">{body}</ComposedBlock></alto>'


def area(file, begin, end=None):
    end = f' END="{end}"' if end else ""
    return f'<fptr><area FILEID="f{file}" BEGIN="{begin}"{end}/></fptr>'


def mets(links, logical="", date="1858-12-07", rest="", title="<title>Herald.</title>"):
    files = "".join(
        f'<file ID="f{n}"><FLocat xlink:href="{link}"/></file>' for n, link in enumerate(links, 1)
    )
    return (
        f'<mets {XLINK} LABEL="The herald (Ohio), {date}"><metsHdr CREATEDATE="2014-03-27"/>'
        '<dmdSec ID="first"><titleInfo><title>A headline</title></titleInfo></dmdSec>'
        f'<dmdSec ID="issue"><titleInfo>{title}</titleInfo><dateIssued>{date}</dateIssued></dmdSec>'
        f"<fileSec>{files}</fileSec>"
        f'<structMap TYPE="LOGICAL"><div TYPE="ISSUE" DMDID="issue">{logical}</div></structMap>'
        f"{rest}</mets>"
    )


def page_xml(lines):
    regions = "".join(
        f'<TextRegion id="r{n}"><TextLine><Word><TextEquiv><Unicode>{line}</Unicode></TextEquiv>'
        f"</Word><TextEquiv><Unicode>{line}</Unicode></TextEquiv></TextLine>"
        f"<TextEquiv><Unicode>{line}</Unicode></TextEquiv></TextRegion>"
        for n, line in reversed([*enumerate(lines)])
    )
    order = "".join(f'<RegionRefIndexed index="{n}" regionRef="r{n}"/>' for n in range(len(lines)))
    return (
        '<PcGts xmlns="urn:page"><Metadata><Created>2021-05-06T10:00:00</Created></Metadata><Page>'
        f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>{regions}</Page></PcGts>"
    )


def tei(body, date="1955-04-03"):
    when = f'<imprint><date when="{date}"/></imprint>' if date else ""
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><publicationStmt>'
        '<date when="2019"/></publicationStmt><sourceDesc><bibl><title level="j">Herald</title>'
        f"{when}</bibl></sourceDesc></fileDesc></teiHeader><text><body>{body}</body></text></TEI>"
    )


def nexis_text(articles):
    return "Download Request: 1-2\nTime Of Request: March 20, 2018\n\n" + "".join(
        f"    {n} of {len(articles)} DOCUMENTS\n\n\n    Herald\n\n    {date} Monday\n"
        f"    Edition 1;\n\nA headline\n\nBYLINE: A Writer\n\nLENGTH: 4 words\n\n{text}\n\n"
        "LOAD-DATE: June 10, 2019\n\nLANGUAGE: ENGLISH\n\n      Copyright 2019 Herald\n\n"
        for n, (date, text) in enumerate(articles, 1)
    )


def docx(paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", f'<w:document xmlns:w="urn:w">{body}</w:document>')
    return data.getvalue()


def nexis_docx(articles):
    paragraphs = ["Date and Time: Friday, 5. July 2019", "1. A headline"]
    for date, text in articles:
        paragraphs += [
            "A headline",
            "Herald",
            f"{date} Monday 9:20 AM GMT",
            "Copyright 2019 Herald",
        ]
        paragraphs += ["Length:\xa04 words", "Body", text, "Load-Date:\xa0July 4, 2019"]
        paragraphs.append("End of Document")
    return docx(paragraphs)


def american_stories(date, texts):
    return json.dumps(
        {
            "lccn": {"title": "Herald.", "lccn": "sn00000001"},
            "edition": {"date": date},
            "bboxes": [{"raw_text": text} for text in texts],
            "full articles": [{"headline": "A headline", "article": text} for text in texts],
        },
        indent=1,
    )


def api_page(articles):
    items = [
        {"date": date.replace("-", ""), "title": "Herald. [volume]", "ocr_eng": text}
        for date, text in articles
    ]
    return json.dumps({"totalItems": len(items), "items": items})


def impresso(date, text, kind="ar"):
    return json.dumps({"id": f"Herald-{date}-a-i0001", "tp": kind, "d": date, "ft": text}) + "\n"


def trove(date, text, category="Article"):
    lines = "".join(f"<span> {escape(line)}</span>" for line in text.split("\n"))
    about = {"title": {"id": "1", "title": "Herald"}, "category": category, "date": date}
    return about | {"heading": "A headline", "articleText": f"<p>{lines}</p>"}


def proquest(date, text, kind="Article"):
    html = escape(f"<html><head><title>1</title></head><body><p>{text}</p></body></html>")
    return (
        "<Record><Publication><Title>Herald</Title></Publication>"
        f"<NumericPubDate>{date.replace('-', '')}</NumericPubDate><ObjectType>{kind}</ObjectType>"
        f"<FullText>{html}</FullText></Record>"
    )
