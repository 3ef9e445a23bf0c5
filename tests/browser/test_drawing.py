"""What should be on the map gets there, and is not said to be missing."""

import io

from PIL import Image

from tests.support.server import eventually
from tests.support.studio import count


def test_a_tile_that_fails_is_asked_for_again_unless_it_was_refused(studio, site):
    Image.new("RGB", (256, 256), "#ff00ff").save(tile := io.BytesIO(), "PNG")
    site.files["/flaky/0/0/0.png"] = tile.getvalue()
    site.failures = {"/flaky/0/0/0.png": [503], "/refused/0/0/0.png": [403]}
    studio.shell("session.hosts.allow(argument)", site.host)
    studio.value(f"""for (const id of ["refused", "flaky"]) {{
      const tiles = [`{site.url}/${{id}}/{{z}}/{{x}}/{{y}}.png`];
      map.addLayer({{id, type: "raster", source: {{type: "raster", tiles, maxzoom: 0}}}});
    }}
    map.jumpTo({{center: [0, 0], zoom: 2}})""")
    eventually(lambda: count(studio.pixels(), lambda *color: color == (255, 0, 255)) > 10_000)
    troubled = "core.troubles.map(({source}) => source)"
    eventually(lambda: studio.shell(troubled) == ["refused"])
    assert [path for path, _ in site.requests].count("/refused/0/0/0.png") == 1


def test_a_layer_is_not_said_to_draw_nothing_below_zoom_zero(studio):
    size = studio.page.viewport_size
    try:
        studio.page.set_viewport_size({"width": 360, "height": 640})
        eventually(lambda: studio.value("map.getCanvas().clientWidth") <= 360)
        report = studio.run("""map.jumpTo({center: [0, 0], zoom: -0.4});
          const ds = datasets.add("spot", [{lon: 1, lat: 2}]);
          map.addLayer({id: "spot", type: "circle", source: ds.source(), "source-layer": "data"});
          return map.getZoom()""")
    finally:
        studio.page.set_viewport_size(size)
    assert report.value < 0
    assert report.problems == []
