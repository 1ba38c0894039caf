"""Navigation, menus, pointing and figure export in a real browser."""

import base64
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
GET_CAMERA = "plot => plot._fullLayout.scene._scene.getCamera().eye"


def test_back_undoes_one_action_across_pages_and_presets(client):
    links = [client.open_link("full-lda?k=5").link]
    client.drag_slider("alpha", 0.8)
    links.append(client.wait_until_synchronized().link)
    client.click_menu_item("Scenes", "One topic to a document")
    links.append(client.wait_until_synchronized().link)
    assert links[-1] == "varying-mixtures?preset=corners"
    client.navigate_to("Priors")
    assert client.wait_until_synchronized().path == "priors"
    for link in reversed(links):
        client.page.go_back()
        assert client.wait_until_synchronized().link == link


def test_quick_navigation_adds_one_history_entry_each_and_sets_title(client):
    history_length = client.open_link("?k=4").page.evaluate("history.length")
    for name in ["1 Fixed", "Start", "4 Full LDA"] * 10:
        client.navigate_to(name)
    assert client.wait_until_synchronized().link == "full-lda?k=4"
    assert client.page.evaluate("history.length") == history_length + 30
    expect(client.page).to_have_title("4 Full LDA · ldaviz")


def test_unknown_path_opens_start_page(client):
    assert client.open_link("mistyped?k=4").link == "?k=4"
    client.drag_slider("alpha", 0.5, 0.9)
    assert "alpha" in client.wait_until_synchronized().query


def test_modified_click_opens_scene_in_new_tab(client):
    page = client.open_link("fixed-mixtures?k=5").page
    page.locator("nav details", has_text="Step by step").locator("summary").click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Step by step").click(modifiers=["ControlOrMeta"])
    opened.value.wait_for_url("**/step-by-step?model=1&k=5")
    assert client.link == "fixed-mixtures?k=5"


def test_notation_switch_relabels_sliders_and_follows_navigation(client):
    client.open_link("full-lda").click_menu_item("Blei")
    expect(client.page.get_by_role("slider", name="η")).to_have_attribute("name", "beta")
    client.click_menu_item("Scenes", "One topic to a document")
    client.wait_until_synchronized().navigate_to("Priors")
    assert client.wait_until_synchronized().query["notation"] == "blei"


@pytest.mark.parametrize("link", ["varying-mixtures?", "varying-mixtures?pin=model%3D3&"])
def test_clicked_point_selects_document_and_scrolls_to_it(create_client, server, link):
    client = create_client(server, **PHONE).open_link(f"{link}alpha=5")
    client.page.locator("[data-slot$=simplex]").first.locator(".point").last.click()
    document = client.page.locator(".document.selected").first
    expect(document).to_be_in_viewport(ratio=0.9)
    assert client.query["doc"] == "100"
    assert "topic" not in client.query


def test_hover_dims_other_topics_and_click_highlights_until_escape(client):
    def expect_dimming():
        for mark in (".point", ".token"):
            expect(page.locator(f'{mark}[data-topic="1"]').first).to_have_css("opacity", "0.2")
            expect(page.locator(f'{mark}[data-topic="2"]').first).to_have_css("opacity", "1")

    page = client.open_link("varying-mixtures").page
    row = client.get_slot("heatmap").locator("[data-cells]").nth(1)
    row.hover(position={"x": row.bounding_box()["width"] * 4.5 / 12, "y": 9})
    expect(page.locator(".tip")).to_contain_text("🐘 in topic 2: 0.35")
    expect_dimming()
    row.click()
    client.wait_until_synchronized().drag_slider("alpha", 0.4, 0.6)
    expect_dimming()
    expect(page.get_by_role("button", name="Topic 2 is highlighted")).to_be_in_viewport()
    page.keyboard.press("Escape")
    assert client.wait_until_synchronized().query.keys() == {"alpha"}


def save_panel(client, name, extension):
    client.page.locator(f'figure:has([data-slot="{name}"]) .tools summary').click()
    with client.page.expect_download() as download:
        client.click_button(f"Save as {extension}")
    return download.value.path()


@pytest.mark.parametrize("name", ["simplex", "documents"])
def test_enlarged_panel_follows_slider_and_exports(client, name):
    height = client.open_link("full-lda").get_slot(name).bounding_box()["height"]
    client.page.locator(f'figure:has([data-slot="{name}"])').get_by_label("Enlarge or save").click()
    client.click_button("Fill the screen")
    client.wait_until_synchronized().drag_slider("alpha", 0.8)
    assert client.wait_until_synchronized().get_slot(name).bounding_box()["height"] > 1.4 * height
    assert len(Image.open(save_panel(client, name, "PNG")).getcolors(2**24)) > 500
    if name == "simplex":
        svg = ElementTree.parse(save_panel(client, name, "SVG")).getroot()
        assert f"α = {client.query['alpha']}" in " ".join(svg.itertext())
    client.page.keyboard.press("Escape")
    assert "full" not in client.wait_until_synchronized().query


def test_exported_png_retains_highlighted_topic(client):
    images = [
        Image.open(save_panel(client.open_link(link), "heatmap", "PNG")).convert("L")
        for link in ("full-lda", "full-lda?topic=2")
    ]
    plain_count, dimmed_count = (sum(image.histogram()[:200]) for image in images)
    assert dimmed_count < 0.6 * plain_count


def test_figure_at_the_bottom_of_the_window_is_plotted(client):
    heatmap = client.open_link("full-lda?tab=explore").get_slot("heatmap")
    expect(heatmap.locator(".main-svg").first).to_be_visible()


def test_plotly_loads_on_demand_follows_slider_and_retains_camera(client):
    page = client.open_link("full-lda?k=4").page
    assert page.evaluate("window.Plotly") is None
    client.click_button("Explore")
    plot = page.locator("[data-plotly*=scatter3d]").first
    client.wait_until_synchronized()
    initial_camera = plot.evaluate(GET_CAMERA)
    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.5, box["y"] + box["height"] / 2, steps=5)
    page.wait_for_timeout(1000)  # the view eases towards the pointer
    page.mouse.up()
    camera = plot.evaluate(GET_CAMERA)
    data = plot.evaluate("plot => JSON.stringify(plot.data)")
    assert camera != pytest.approx(initial_camera, abs=0.1)

    client.drag_slider("alpha", 0.5, 0.9)
    client.wait_until_synchronized()
    assert plot.evaluate("plot => JSON.stringify(plot.data)") != data
    assert plot.evaluate(GET_CAMERA) == pytest.approx(camera, abs=0.1)

    name = plot.evaluate("plot => plot.closest('[data-slot]').dataset.slot")
    svg = ElementTree.parse(save_panel(client, name, "SVG")).getroot()
    assert "K = 4" in " ".join(svg.itertext())
    scene_png = unquote(svg.find(".//{*}image").get("href")).split("image/png;base64,")[1]
    assert len(base64.b64decode(scene_png.split('"')[0])) > 5000


def test_tap_on_term_opens_glossary_entry(create_client, server):
    page = create_client(server, **PHONE).open_link("varying-mixtures").page
    page.locator(".term").first.tap()
    entry = page.locator("[popover]:popover-open")
    expect(entry).to_be_in_viewport(ratio=1)
    entry.get_by_role("link").tap()
    page.wait_for_url("**/glossary?*term=*")
    expect(entry).to_have_count(0)


def test_scenes_menu_is_within_phone_screen(create_client, server):
    client = create_client(server, **PHONE).open_link("full-lda")
    client.click_menu_item("Scenes")
    assert client.page.locator("nav").first.bounding_box()["height"] < 75  # two lines
    dock_top = client.page.get_by_test_id("stSidebar").bounding_box()["y"]
    for link in client.page.locator("[name=submenu][open] a").all():
        box = link.bounding_box()
        assert box["x"] >= 0
        assert box["x"] + box["width"] <= 390
        assert box["y"] + box["height"] <= dock_top
