"""Link settings that the released docs show. Each must keep its meaning."""

from urllib.parse import parse_qs, urlsplit

import pytest

LINKS = [
    "?model=sst2-tf-dcnn&text=Not+so+good&layer=conv2&filter=3&position=1&rank=effect",
    "?text=Not+so+good&filter=3&dynamic=off&static=off&mute=on",
    "?model=sst2-tf-mccnn&text=Not+so+good&pin=Good&pin=Not+good&same=on&filter=2",
    "?model=sst2-tf-dcnn&text=Not+so+good&details=on&class=positive&versus=sst2-mccnn",
    "negation?model=sst2-tf-mccnn&frame=it+is+not+___+bad&fillers=so|all+that&gap=1&sweep=on",
    "shapes?model=sst2-tf-dcnn&shapes=conv2&order=number&sheet=2&word=boring&layer=conv2&filter=5",
    "tour?text=It+is+not+so+very+good&edges=narrow&slide=3",
    "tour?text=It+is+not+so+very+good&step=3&dilation=3",
    "tour?text=It+is+not+so+very+good&step=5&tap=2&drag=1.5",
    "data?sample=on&section=patterns",
    "evidence?table2=on&table3=on&offsets=on",
]


@pytest.mark.parametrize("link", LINKS)
def test_a_released_link_keeps_every_setting(open_link, link):
    app = open_link(link)
    assert not app.warning
    kept = {name: [v] if isinstance(v, str) else v for name, v in app.query_params.items()}
    assert kept.items() >= parse_qs(urlsplit(link).query).items()
