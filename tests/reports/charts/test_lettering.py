import pytest
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from reports.charts import lettering
from reports.charts.common import interval_plot
from reports.stats.estimates import Estimate


def test_a_font_that_was_installed_after_matplotlib_listed_them_is_used(monkeypatch):
    files = (file for file in font_manager.findSystemFonts() if "Emoji" not in file)
    if not any(FT2Font(file).get_char_index(ord("魔")) for file in files):
        pytest.skip("No installed font has Chinese or Japanese characters.")
    listed = [one for one in font_manager.fontManager.ttflist if one.name == lettering.FONT]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", listed)
    for cached in (lettering._fonts, lettering._font_with):
        monkeypatch.setattr(lettering, cached.__name__, lettering.cache(cached.__wrapped__))
    figure = interval_plot("Wins", [("魔女", Estimate(0.5, 0.4, 0.6))], "Win rate")
    assert figure.axes[0].get_yticklabels()[0].get_text() == "魔女"
