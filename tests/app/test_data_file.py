import pytest

from tfvis import TfvisError
from tfvis.research import Sample


def upload(open_link, content):
    app = open_link("data")
    return app.file_uploader[0].set_value(("mine.csv", content, "text/csv")).run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def test_the_page_asks_for_the_text_and_obeys_each_control(open_link):
    rows = [f"The Long Road part {n},Caf\xe9 was lovely,{n % 3 - 1}" for n in range(9)]
    app = upload(open_link, "\n".join(["Title,Comment,label", *rows]).encode("mac-roman"))
    assert "Several columns hold text" in app.warning[0].value
    app = app.multiselect[0].select("Comment").run()
    assert "without a label" not in app.words()
    app = labelled(app.selectbox, "Encoding").select("mac-roman").run()
    app = labelled(app.number_input, "First row").set_value(8).run()
    app.switch_page("views/tour/tour.py").run().switch_page("views/data/data.py").run()
    assert app.dataframe[0].value["Comment"].tolist() == ["Caf\xe9 was lovely"] * 3
    assert app.multiselect[0].value == ["Comment"]


def test_thresholds_outlast_a_change_of_model(open_link):
    rows = [f"{'an awful' if n < 15 else 'a wonderful'} film {n},{n / 3:.2f}" for n in range(30)]
    app = upload(open_link, "\n".join(["text,rating", *rows]).encode())
    labelled(app.number_input, "Negative up to").set_value(3)
    labelled(app.number_input, "Positive from").set_value(7)
    app = labelled(app.selectbox, "In between").select("(leave out)").run()
    assert "leaves out 3.33, 3.67, 4, …, 6.67" in app.words().replace("\\", "")
    app = app.selectbox(key="model").select("sst2-mccnn").run()
    assert "leaves out 3.33, 3.67, 4, …, 6.67" in app.words().replace("\\", "")


@pytest.mark.parametrize("meaning", ["(leave out)", "billing"])
def test_a_rare_label_is_merged_or_left_out_on_the_page(open_link, meaning):
    rows = [f"ticket {n} is open,{team}" for n, team in enumerate(["Billing", "Bug"] * 3 + ["Odd"])]
    app = upload(open_link, "\n".join(["text,label", *rows]).encode())
    assert "leave them out: Odd" in app.words().replace("\\", "")
    app = labelled(app.selectbox, "“Odd” means").select(meaning).run()
    assert "leave them out" not in app.words()


def test_a_file_that_went_with_its_session_is_missed(open_link):
    assert "file" in upload(open_link, b"text\ngood\n").query_params
    assert "is gone" in open_link("data", file="on").warning[0].value


def test_real_text_with_no_network_keeps_the_sample(open_link, monkeypatch):
    def offline(*_):
        raise TfvisError("There is no network.")

    monkeypatch.setattr(Sample, "load", offline)
    app = open_link("data").press("Film reviews")
    assert "no network" in app.words() + "".join(toast.value for toast in app.toast)
    assert "Read 40 row" in app.press("Try a sample").words()


def test_a_meaning_outlasts_a_model_that_lacks_it(open_link):
    app = upload(open_link, b"text,label\ngood,up\nbad,down\n")
    app = labelled(app.selectbox, "“up” means").select("positive").run()
    for model in ("trec-tf-dcnn", "sst2-mccnn"):
        app = app.selectbox(key="model").select(model).run()
    assert "up as positive" in app.words()
