from click.testing import CliRunner

from tfvis.cli.main import tfvis
from tfvis.networks.checkpoint.write import save_checkpoint


def test_a_users_own_model_comes_with_a_warning(open_link, random_model, tmp_path, monkeypatch):
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    save_checkpoint(random_model("mccnn"), tmp_path / "mine")
    for name, warned, offered in (
        ("mine", True, True),
        ("sst2-tf-mccnn", False, True),
        ("sst2-tf-dcnn", False, False),
    ):
        app = open_link(model=name)
        assert not app.get("download_button")
        app.session_state["save_page"] = True
        words = app.run().words()
        assert ("its vocabulary" in words) == warned
        assert bool(app.get("download_button")) == offered
        assert ("Any MCCNN can be exported" in words) != offered

    monkeypatch.setattr("tfvis.web.document.page_html", lambda model, twin, text: text)
    out = tmp_path / "new folder/page.html"
    result = CliRunner().invoke(tfvis, ["page", "mine", "--out", str(out), "--text", "Not bad"])
    assert "its vocabulary" in result.stderr
    assert out.read_text() == "Not bad"
