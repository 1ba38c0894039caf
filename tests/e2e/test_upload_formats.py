"""Each document format, uploaded to Your data in a real browser."""

from playwright.sync_api import expect

from tests.support.files import SAMPLES, build_docx, build_pdf

RESEARCH = SAMPLES / "research"


def test_each_format_shows_its_first_document(client):
    client.open_link("your-data")
    uploads = [
        ("posts.jsonl", (RESEARCH / "posts.jsonl").read_bytes(), "The café serves cold soup"),
        ("papers.ris", (RESEARCH / "papers.ris").read_bytes(), "Rooftop hives gave less honey"),
        ("1.eml", (RESEARCH / "mail" / "1.eml").read_bytes(), "the plumber comes on Friday"),
        ("a.pdf", build_pdf(["Nurses ride night buses", "Ships sail"]), "Nurses ride night buses"),
        ("a.docx", build_docx(["Owls hoot at dusk", "Dogs bark"]), "Owls hoot at dusk"),
    ]
    for name, content, expected in uploads:
        client.upload_file(name, content)
        expect(client.get_slot("first")).to_contain_text(expected, timeout=30_000)
