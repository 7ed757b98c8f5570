import io
import re
from types import SimpleNamespace

import pandas as pd
import pytest
from streamlit.delta_generator import DeltaGenerator

import tfvis
from tfvis.folders import DEFAULT_MODEL, shipped
from tfvis.library import Library
from tfvis.serving import Serving
from tfvis.tables import table_bytes
from tfvis.text import literal

SECTIONS = "predictions accuracy captures filters compare patterns labels train".split()
FILMS = [
    f"{n},{('a dull', 'a great')[n % 2]} film no {n},{('Neg', 'Pos')[n % 2]}" for n in range(40)
]


@pytest.fixture(autouse=True)
def serving(monkeypatch):
    def use(**settings):
        for name, value in Serving(**settings).to_environment().items():
            monkeypatch.setenv(name, value)

    use(allow_training=True)
    return use


@pytest.fixture
def upload(open_link):
    def run(lines, address="data", **settings):
        content = lines if isinstance(lines, bytes) else "\n".join(lines).encode()
        uploader = open_link(address, **settings).file_uploader[0]
        return uploader.set_value(("mine.csv", content, "text/csv")).run()

    return run


@pytest.fixture
def files(monkeypatch):
    """Opens the download menu, and gives each file's bytes."""
    offered, real = {}, DeltaGenerator.download_button

    def keep(place, label, content, name, *rest, **options):
        offered[name] = content
        return real(place, label, content, name, *rest, **options)

    def of(app):
        offered.clear()
        app.downloads()
        assert all(isinstance(content, bytes) for content in offered.values())
        return dict(offered)

    monkeypatch.setattr(DeltaGenerator, "download_button", keep)
    return of


def csv(content):
    return pd.read_csv(io.BytesIO(content))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def go(app, section):
    app.query_params["section"] = section
    return app.run()


def asks_before_leaving(app):
    return app._sent("asks") == [True]


def test_the_samples_answers_and_accuracy_are_the_models(open_link, root):
    sample = pd.read_csv(root / "app/views/data/sample.csv")
    labels = tfvis.load("sst2-tf-dcnn").predict(sample["review"])["label"]
    right = labels.str[:3] == sample["sentiment"].str.lower()
    app = open_link("data?model=sst2-tf-dcnn").press("Try a sample")
    assert app.tables()[-1]["label"].tolist() == labels.tolist()
    assert literal(f"Right on {right.mean():.1%}") in app.words()
    mistakes = app.selectbox("view").select("accuracy").run().tables()[-1]
    assert set(mistakes["text"]) == set(sample["review"][~right])
    assert app.query_params["section"] == "accuracy"


ODD_FILES = {
    "no words": ["text,label", "...,a", "!!,b", ",a", "?,b"],
    "no labels": ["text", "A good film", "not at all bad", "word " * 12_000],
    "our own column names": ["#,text,label,pattern,effect", *(f"{row},x,y" for row in FILMS)],
}


@pytest.mark.parametrize(
    ("model", "file"),
    [("sst2-dcnn", "our own column names"), *((DEFAULT_MODEL, name) for name in ODD_FILES)],
)
def test_every_section_and_download_works_and_names_no_flag(upload, files, model, file):
    app = upload(ODD_FILES[file], model=model)
    for section in SECTIONS:
        assert all(files(go(app, section)).values())
        assert not app.warning
        assert not re.search(r"\s--\w", app.words())
    assert app.press("Report").get("download_button")[-1].label == "Save the report"


def test_every_download_of_rows_joins_the_file(open_link, files, root):
    sample, app, tables = (
        pd.read_csv(root / "app/views/data/sample.csv"),
        open_link("data?sample=on"),
        {},
    )
    for section in SECTIONS[:6]:
        tables |= files(go(app, section))
    for name in ("mistakes", "captures", "filter-texts", "disagreements"):
        table = csv(tables[f"{name}.csv"])
        own = sample.iloc[table["#"] - 1].to_numpy().tolist()
        assert table[["id", "text", "sentiment"]].to_numpy().tolist() == own != [], name
    whole = csv(tables["predictions.csv"])[["id", "text"]]
    assert whole.to_numpy().tolist() == sample[["id", "review"]].to_numpy().tolist()


def test_older_links_open_the_nearest_view(open_link, root):
    texts = pd.read_csv(root / "app/views/data/sample.csv")["review"]
    ours, twins = (tfvis.load(n).predict(texts)["label"] for n in ("sst2-tf-mccnn", "sst2-mccnn"))
    app = open_link("data?model=sst2-tf-mccnn&sample=sst&section=offsets")
    assert app.tables()[-1]["text"].tolist() == texts[ours != twins].tolist()
    assert "Right on" in go(app, "report").words()


def test_a_link_to_a_filter_waits_for_a_file_and_its_rows_open_that_filter(open_link):
    app = open_link("data?model=sst2-tf-dcnn&section=filters&layer=conv2&filter=5")
    assert "Open a file" in app.words()
    opened = app.press("Try a sample")
    text = opened.tables()[-1]["text"][0]
    settings = {"model": "sst2-tf-dcnn", "text": text, "layer": "conv2", "filter": "5"}
    assert opened.press("Open on the Sentence page").query_params.items() >= settings.items()
    assert opened.text_input("text").value == text
    assert "**Filter 5 " in opened.words()


def test_an_upload_stays_in_its_tab_and_another_task_offers_training(open_link, upload, tickets):
    app = upload(tickets.read_text().splitlines())
    assert "150 texts scored" in app.words()
    assert "is gone" in open_link("data", file=app.query_params["file"]).warning[0].value
    assert app.press("Train on this file").query_params["section"] == "train"


def test_the_page_asks_for_the_columns_and_keeps_them_while_another_page_is_open(upload):
    rows = [f"The Long Road part {n},It was lovely,{n % 3 - 1}" for n in range(9)]
    app = upload(["Title,Comment,label", *rows])
    assert "Several columns hold text" in app.warning[0].value
    app = labelled(
        labelled(app.pills, "Text").set_value(["Comment"]).run().selectbox, "Label"
    ).select("label")
    app = app.run().switch_page("views/negation/negation.py").run()
    shown = app.switch_page("views/data/data.py").run().tables()[-1]
    assert shown["text"].tolist() == ["It was lovely"] * 9
    assert shown["true_label"].tolist() == ["-1", "0", "1"] * 3


def test_any_sheet_can_be_chosen_and_an_empty_one_left_again(upload):
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as sheets:
        for name, texts in (("May", ["a dull film"]), ("June", ["a great film"]), ("July", [])):
            pd.DataFrame({"text": texts}).to_excel(sheets, sheet_name=name, index=False)
    app = upload(workbook.getvalue())
    assert labelled(app.selectbox, "Sheet").select("July").run().warning
    app = labelled(app.selectbox, "Sheet").select("June").run()
    assert app.tables()[-1]["text"].tolist() == ["a great film"]


def test_a_bad_file_gets_a_message(upload):
    assert "damaged" in upload(["PK\x03\x04 not a workbook"]).warning[0].value


def test_ratings_start_as_three_classes_and_meanings_outlast_a_change_of_model(upload):
    app = upload(["text,stars", *(f"film no {n},{n % 5 + 1}" for n in range(20))])
    assert app.text_area[0].value.split() == ["1..2=negative", "3..3=neutral", "4..5=positive"]
    app.text_area[0].set_value("..1=negative\n5=positive").run()
    app.selectbox("model").select("sst2-tf-dcnn").run()
    assert literal("1 as negative, 5 as positive. Labels left out: 2, 3, 4.") in app.words()
    assert "must begin with" in app.text_area[0].set_value("six=good").run().warning[0].value


def test_copies_are_corrected_together_and_decisions_are_not_lost_unasked(upload, files):
    rows = ["id,text,label", *FILMS, *(f"c{n},A great great film,Neg" for n in range(4))]
    app = upload(rows, "data?section=labels")
    assert not asks_before_leaving(app)
    assert "0 corrected, 4 kept" in app.press("Keep Neg").words()
    assert asks_before_leaving(app)
    assert "4 corrected, 0 kept" in app.press("Undo").press("Switch to Pos").words()
    app.switch_page("views/negation/negation.py").run().switch_page("views/data/data.py").run()
    app.selectbox("model").select("sst2-tf-mccnn").run()
    assert go(app, "predictions").tables()[-1]["true_label"].tolist()[40:] == ["Pos"] * 4
    corrected = files(app)["mine-corrected.csv"].decode("utf-8-sig")
    assert corrected.split("\n")[:-1] == [row.replace("film,Neg", "film,Pos") for row in rows]
    assert asks_before_leaving(app)
    assert "go with it" in app.words()
    assert not asks_before_leaving(app.press("Close it"))


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # from pandas
def test_a_corrected_rating_is_the_commonest_of_its_class_and_stays_a_number(upload, files):
    rows = [(row.split(",")[1], 5 if "Pos" in row else 1) for row in FILMS]
    rows += [("so dull", 2), ("so great", 4), ("@home a great great film", 1)]
    workbook = table_bytes(pd.DataFrame(rows, columns=["text", "stars"]), "xlsx")
    offered = files(upload(workbook, "data?section=labels").press("Switch to positive"))
    table = pd.read_excel(
        io.BytesIO(offered["mine-corrected.xlsx"]), dtype=object, engine="calamine"
    )
    assert table.iloc[-1].tolist() == ["@home a great great film", 5]
    again = upload(offered["mine-corrected.csv"].decode("utf-8-sig").splitlines())
    assert again.tables()[-1]["text"].tolist() == table["text"].tolist()


def test_a_typed_phrase_is_not_lost_unasked(open_link):
    app = open_link("data?sample=on&section=train")
    assert asks_before_leaving(app.text_area("phrases").set_value("the plot").run())


def test_classes_are_shown_as_written_and_a_models_phrases_not_at_all(
    upload, tmp_path, monkeypatch
):
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    rows = [row.replace("Neg", "QX").replace("Pos", "ZY") for row in FILMS]
    _, texts, labels = zip(*(row.split(",") for row in rows), strict=True)
    tfvis.train(texts, labels, out=tmp_path / "mine", fresh=True, epochs=1, ignore="ask dana")
    app = upload(["id,text,label", *rows, "x,a great film,QX"], model="mine")
    for section in ("predictions", "accuracy", "patterns", "labels"):
        shown = go(app, section).words() + "".join(table.to_string() for table in app.tables())
        assert "QX" in shown and not re.search(r"\b(qx|zy)\b", shown)
    assert "ignores 1 other phrase" in go(app, "train").words()
    assert "dana" not in app.words() + app.text_area("phrases").value


def test_a_classroom_has_no_uploads_and_no_training(open_link, serving, finished):
    serving(classroom=True)
    app = open_link("data?section=train")
    assert not app.file_uploader
    assert "is ready" not in app.words()
    assert "Train" not in app.press("Try a sample").segmented_control("section").options


@pytest.fixture
def finished(open_link, monkeypatch):
    """The server holds a finished run, which made a model."""
    from views.data.training import SLOT

    made = [shipped()["sst2-tf-mccnn"]]
    run = SimpleNamespace(running=False, folders=made, error="", notes=["“secret” starts as “a”."])
    monkeypatch.setattr(SLOT, "run", run)
    return made


def test_any_tab_sees_the_result_and_can_use_it(open_link, finished):
    app = open_link("data")
    assert f"is ready: {tfvis.load(finished[0]).metrics['test_accuracy']}%" in app.words()
    assert "secret" not in app.words()
    assert app.press("Use this model").selectbox("model").value == "sst2-tf-mccnn"
    assert "is ready" not in open_link("data").words()


def test_a_model_that_loses_to_the_majority_is_not_ready(open_link, finished, monkeypatch):
    monkeypatch.setitem(Library().open(finished[0].name).metrics, "test_majority", 99.0)
    assert "no better than" in open_link("data").warning[0].value
