def upload(open_link, content, section="predictions"):
    app = open_link("data", section=section)
    return app.file_uploader[0].set_value(("mine.csv", content, "text/csv")).run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def test_the_page_asks_for_the_text_and_obeys_each_control(open_link):
    rows = [f"The Long Road part {n},Caf\xe9 was lovely,{n % 3 - 1}" for n in range(9)]
    app = upload(open_link, "\n".join(["Title,Comment,label", *rows]).encode("mac-roman"))
    assert "Several columns hold text" in app.warning[0].value
    app = app.multiselect[0].select("Comment").run()
    assert "3 row(s) left without a label" in app.words().replace("\\", "")
    app = labelled(app.checkbox, "-1 is a class").check().run()
    assert "without a label" not in app.words()
    app = labelled(app.selectbox, "Encoding").select("mac-roman").run()
    app = labelled(app.number_input, "First row").set_value(8).run()
    app.switch_page("views/tour/tour.py").run().switch_page("views/data/data.py").run()
    assert app.dataframe[0].value["Comment"].tolist() == ["Caf\xe9 was lovely"] * 3
    assert app.multiselect[0].value == ["Comment"]


def test_fine_ratings_are_paired_by_thresholds(open_link):
    rows = [f"{'an awful' if n < 15 else 'a wonderful'} film,{n / 3:.2f}" for n in range(30)]
    app = upload(open_link, "\n".join(["text,rating", *rows]).encode(), "accuracy")
    labelled(app.number_input, "Negative up to").set_value(3)
    app = labelled(app.number_input, "Positive from").set_value(7).run()
    assert "100.0% of 19 texts" in app.words()
