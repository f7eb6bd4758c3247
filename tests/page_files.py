"""Writes small Word and PDF files."""

import io
import zipfile

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{RELATION}"'
)
# A German Word: the ids are translated, and the names are not.
STYLES = {
    "Titel": '<w:name w:val="Title"/>',
    "berschrift1": '<w:name w:val="heading 1"/>',
    "berschrift2": '<w:name w:val="heading 2"/>',
    "Eigene": '<w:name w:val="Ours"/><w:basedOn w:val="berschrift2"/>',
    "Verzeichnis1": '<w:name w:val="toc 1"/>',
}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(runs, style="", properties=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def word_file(body, addresses=(), prolog=""):
    """The hyperlink `r:id="0"` leads to the first address."""

    def relations(*entries):
        each = (
            f'<Relationship Id="{i}" Type="{RELATION}/{k}" Target="{t}"/>' for i, k, t in entries
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    links = [(number, "hyperlink", address) for number, address in enumerate(addresses)]
    styles = "".join(f'<w:style w:styleId="{key}">{own}</w:style>' for key, own in STYLES.items())
    document = f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"
    parts = {
        "_rels/.rels": relations(("d", "officeDocument", "word/document2.xml")),
        "word/_rels/document2.xml.rels": relations(("s", "styles", "styles.xml"), *links),
        "word/styles.xml": f"<w:styles {NAMESPACES}>{styles}</w:styles>",
        "word/comments.xml": f"<w:comments {NAMESPACES}>{paragraph(run('Remark'))}</w:comments>",
        "word/document2.xml": prolog + document,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def pdf_file(pages, trailer=""):
    """A page is a list of lines: left, height, size and text."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>>>>>"
    for lines in pages:
        text = "".join(f"BT/F {size} Tf {x} {y} Td({words})Tj ET\n" for x, y, size, words in lines)
        objects.append(f"<</Length {len(text)}>>stream\n{text}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}"
            f"/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF"
    return f"{text}xref\n0 {size}\n{table}{end}".encode("cp1252")
