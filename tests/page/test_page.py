"""The page, used as a person uses it."""

from pathlib import Path

from playwright.sync_api import expect

from factwalk.core.document import Document
from factwalk.core.schema import Schema
from factwalk.core.schema_files import read_schema
from factwalk.core.stages import Task
from factwalk.kb.packing import unpack_parse
from factwalk.kb.views import RelationQuery
from factwalk.serving.access import Access
from tests.teach.corpus import DEFINITION, FALSE, TEXTS, TRUE

BORN = "Inês Carvalho was born in Porto on 14 March 1961."
LIFE = f"😀😀 It rained. {BORN} She married Tomas Lindqvist in 1989. Tomas Lindqvist was born in Uppsala."
MARKUP = "<img src=x onerror=alert(1)><script></script><b>"
# Cytoscape draws on a canvas, and keeps its graph on the element.
NODE = """name => {
  const node = document.querySelector(".graph")?._cyreg?.cy.nodes().filter(each => each.data("label") === name)[0];
  return node && node.renderedPosition();
}"""


def paste(page, text):
    page.get_by_label("Text").fill(text)
    page.keyboard.press("Control+Enter")


def fact(page, relation):
    return page.locator(".fact", has=page.get_by_title(relation, exact=True)).first


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def births(pipeline):
    return [
        r.object.name for r in pipeline.kb.relations(RelationQuery(relation="dbo:birthPlace", object="Porto")).items
    ]


def test_paste_explain_and_reject_by_keyboard(visit, pipeline):
    page = visit()
    paste(page, LIFE)
    expect(page.locator(".document [data-type=PERSON]").first).to_have_text("Inês Carvalho")
    fact(page, "dbo:birthPlace").press("Enter")
    expect(page.locator(".document [data-role]")).to_have_text(["Inês Carvalho", "Porto"])
    assert "".join(page.locator("[data-evidence]").all_text_contents()) == BORN
    expect(page.locator(".tree .word", has_text="born")).to_contain_text("1.00")
    expect(page.locator(".why .vote").first).to_have_text("encoder")

    page.keyboard.press("x")
    expect(fact(page, "dbo:birthPlace")).to_have_attribute("data-verdict", "rejected")
    page.reload()
    expect(fact(page, "dbo:birthPlace")).to_have_attribute("data-verdict", "rejected")
    assert births(pipeline) == []

    page.keyboard.press("j")
    page.keyboard.press("ArrowDown")
    expect(page.locator("button.fact").nth(1)).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Least confidence").press("End")
    expect(page.get_by_role("button", name="0 facts")).to_be_visible()

    page.goto("/#/verdicts")
    page.get_by_role("button", name="Take back").click()
    expect(page.locator(".fact")).to_have_count(0)
    assert births(pipeline) == ["Porto"]


def test_a_text_that_is_not_kept_shows_its_inferences_and_weaker_facts(visit, pipeline):
    page = visit()
    page.get_by_label("Schema").select_option("tac-kbp")
    page.get_by_label("Keep in the knowledge base").uncheck()
    paste(page, "Ann Lee was born in Chicago.")
    fact(page, "per:stateorprovince_of_birth").click()
    page.locator(".premises .fact", has_text="Chicago").click()
    expect(page.locator(".tree .word").first).to_have_text("Ann")
    with page.expect_request(lambda request: '"min_confidence":0.05' in (request.post_data or "")):
        page.get_by_label("Least confidence").press("Home")
    assert pipeline.kb.documents().items == []


def test_search_walk_the_graph_and_export(visit, pipeline):
    pipeline.extract(LIFE)
    page = visit("entities")
    page.get_by_label("Search for a name").fill("carv")
    expect(page.locator(".fact")).to_have_count(1)
    page.get_by_role("link", name="Inês Carvalho").click()
    for name in ("Tomas Lindqvist", "Uppsala"):
        page.locator(".graph").click(position=page.wait_for_function(NODE, arg=name).json_value())
        expect(page.locator("h1")).to_have_text(name)
    fact(page, "dbo:birthPlace").get_by_role("link", name="1 source").click()
    expect(page.locator(".quotation")).to_have_text("Tomas Lindqvist was born in Uppsala.")
    page.get_by_role("link", name="Browse").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert "Uppsala" in Path(download.value.path()).read_text("utf-8")


def test_drop_files_then_teach_a_relation_and_apply_it(visit, pipeline, tmp_path):
    page = visit()
    files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": text.encode()} for n, text in enumerate(TEXTS)]
    page.locator("[type=file]").set_input_files([*files, {"name": "bad.txt", "mimeType": "", "buffer": b"\0\1\2"}])
    expect(page.locator(".job")).to_contain_text(f"{len(TEXTS)} done, 1 failed")
    expect(page.get_by_role("link", name="0.txt", exact=True)).to_be_visible()

    page.get_by_role("link", name="Teach").click()
    page.get_by_label("Name", exact=True).fill(DEFINITION["name"])
    page.get_by_label("What it means").fill(DEFINITION["description"])
    row = {"Sentence 1": "Ravonex is used to treat bronchitis.", "Subject 1": "ravonex", "Object 1": "bronchitis"}
    for label, value in (row | {"Subject 2": "Kestrin", "Object 2": "asthma"}).items():
        page.get_by_label(label).fill(value)
    page.keyboard.press("Enter")
    expect(page.locator(".claim")).to_contain_text("Kestrin treats asthma")
    page.keyboard.press("n")
    page.keyboard.press("u")
    for number in range(16):
        expect(page.locator(".asking")).to_contain_text(f"{number} answer")
        expect(page.locator(".claim")).to_be_visible()
        ends = (
            page.locator(f".question .quotation [data-role={end}]").all_inner_texts() for end in ("subject", "object")
        )
        page.keyboard.press("y" if set(zip(*ends, strict=True)) <= TRUE.keys() else "n")

    page.get_by_role("button", name="Apply to stored documents").click()
    page.get_by_role("link", name="See the facts").click()
    expect(page.locator(".fact", has_text="Kestrin treats asthma")).to_be_visible()
    found = {(r.subject.name, r.object.name) for r in pipeline.kb.relations(RelationQuery(relation="treats")).items}
    assert len(found & TRUE.keys()) >= 9
    assert not found & FALSE.keys()
    page.go_back()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download schema").click()
    download.value.save_as(tmp_path / "taught.yaml")
    assert read_schema(tmp_path / "taught.yaml") == pipeline.kb.schema("my-relations")


def test_markup_and_script_as_names_stay_text(visit, pipeline):
    schema = Schema(name=MARKUP, relations=[{"name": MARKUP, "description": MARKUP, "same_as": "birth_place"}])
    pipeline.kb.put_schema(schema)
    text = f"Ann Lee {MARKUP} was born in Porto."
    document = Document(id=MARKUP, text=text, metadata={"title": MARKUP})
    # The parser drops tags, so they are put back wherever a name is kept.
    (stated,) = pipeline.extractions([document], Task(target=schema))
    stated = stated._replace(parse=unpack_parse(stated.parse))
    entity, sentence = stated.result.entities[0], stated.parse.sentences[0]
    entity.name = stated.result.relations[0].subject.name = sentence.words[0] = MARKUP
    entity.links = ["javascript:alert(3)", MARKUP]
    pipeline.kb.put([stated])

    def inert(selector, words=MARKUP):
        expect(page.locator(selector).first).to_contain_text(words)
        assert page.locator("main :is(img, script, b, [href^=javascript])").count() == 0

    page = visit("documents")
    inert(".fact")
    page.locator(".fact a").click()
    inert(".document", text)
    page.locator("button.fact").first.click()
    inert(".tree svg")
    page.locator(".why a.end").first.click()
    inert(".wide h1")
    page.wait_for_function(NODE, arg="Porto")
    page.locator("a.sources").first.click()
    inert(".source .quotation")
    page.get_by_role("link", name="Teach").click()
    page.locator(".fact a").click()
    inert(".question .quotation")
    page.keyboard.press("y")
    inert(".learned li", "Porto")
    page.evaluate("id => (location.hash = `#/entity?${new URLSearchParams({ id })}`)", "<b>alert(4)")
    inert(".empty", "<b>alert(4)")


def test_a_key_on_a_narrow_screen_from_an_empty_store(visit):
    page = visit("facts", width=360, access=Access(["secret"], rate=None))
    for key in ("wrong", "secret"):
        page.get_by_label("API key", exact=True).fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_text("That key was not accepted.")).to_be_visible(visible=key == "wrong")
    page.get_by_role("link", name="Extract a document").click()
    paste(page, LIFE)
    fact(page, "dbo:birthPlace").click()
    expect(page.locator(".tree svg")).to_be_in_viewport()
    assert fits(page)
    for link in ("Inês Carvalho", "Teach", "Jobs", "Browse"):
        page.get_by_role("link", name=link, exact=True).first.click()
        expect(page).to_have_title(
            {"Teach": "Teach it a relation", "Browse": "Knowledge base"}.get(link, link) + " · factwalk"
        )
        assert fits(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert "Porto" in Path(download.value.path()).read_text("utf-8")
