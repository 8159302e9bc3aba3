def test_game(firefox):
    firefox.goto("book/play.html")
    firefox.click(".welcome button")
    firefox.type("1")
    assert "Key 1" in firefox.text(".status")
