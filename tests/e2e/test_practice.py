"""Answering by touch and by keyboard."""


def test_simplex_accepts_a_tap_and_the_arrow_keys(create_client, server):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
    client = create_client(server, **phone).open_link("practice?game=mixture")
    client.page.locator('.cell[data-tip^="20% sea, 30% land"]').tap()
    assert client.wait_until_synchronized().query["my_mixture"] == "2,3,5"
    for key in ("ArrowLeft", "ArrowLeft", "ArrowUp"):
        client.page.keyboard.press(key)
    assert client.wait_until_synchronized().query["my_mixture"] == "3,1,6"


def test_answer_counts_once_through_reload_and_back(client):
    page = client.open_link("practice?game=word&seed=1").page
    page.get_by_label("Your answer").fill("0.1")
    client.click_button("Check")
    assert "Right." in client.wait_until_synchronized().get_slot("verdict").inner_text()
    page.reload()
    assert client.wait_until_synchronized().query["tally"] == "1,1,2"
    page.go_back()
    client.wait_until_synchronized().click_button("Check")
    assert client.wait_until_synchronized().query["tally"] == "1,1,2"
