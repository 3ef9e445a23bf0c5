"""A small table, and the code that draws it."""

TABLE = "name,lon,lat,value\nZanzibar,39.2,-6.2,5\nOslo,10.7,59.9,7\n"
DRAW = """
const data = datasets.csv.toGeoJSON(datasets.get("places"));
map.addSource("places", { type: "geojson", data });
map.addLayer({ id: "marks", type: "circle", source: "places", paint: { "circle-color": "green" } });
return data.features.length;
"""
