/** What maps report. All of it reaches the model unasked, so no parameter is a cell. */

import { declareCodes } from "../library/runtime/facts.ts";

/** `layers` are the first few of `count`. */
function layersChange({ layers, count, what }: { layers: string[]; count: number; what: string }) {
  const names = layers.map((id) => `"${id}"`).join(", ");
  if (count === 1) return `layer ${names} ${what}`;
  return `${count} layers (${names}${count > layers.length ? ", …" : ""}) ${what}`;
}

const neverMatches = (
  p: Record<"layer" | "where" | "field" | "holds" | "needs" | "other", string>,
) =>
  `Layer "${p.layer}": ${p.where} compares across types, which never matches: "${p.field}" holds ${p.holds}, ` +
  `but is compared with ${p.other}. Change the value, or ["to-${p.needs}", ["get", "${p.field}"]] converts it.`;

export const { codes, fact, factError } = declareCodes({
  // Changes
  "layers-added": [layersChange, "Drew {layers}."],
  "layers-removed": [layersChange, "Removed {layers}."],
  "layers-moved": [layersChange, "Moved {layers} among the layers."],
  "layers-hidden": [layersChange, "Hid {layers}."],
  "layers-shown": [layersChange, "Showed {layers}."],
  "layers-filtered": [layersChange, "Changed what shows of {layers}."],
  "layers-recoloured": [layersChange, "Recoloured {layers}."],
  "layers-resized": [layersChange, "Resized {layers}."],
  "layers-relabelled": [layersChange, "Changed the labels of {layers}."],
  "layers-restyled": [layersChange, "Restyled {layers}."],
  "camera-moved": ["camera: {parts}", "Moved the view."],
  "source-changed": ['source "{id}" {verb}', "Changed where the map's data comes from."],
  "tile-file-changed": ['tile file "{name}" {verb}', "Changed where the map's data comes from."],
  "image-changed": ['image "{id}" {verb}', "Changed the icons."],
  "state-changed": [
    'feature state of "{source}" changed ({features})',
    "Changed the look of single features.",
  ],
  "projection-changed": ["{change}", "Changed the projection."],
  "basemap-changed": ["{change}", "Changed the basemap."],
  "metadata-changed": ["{change}", "Changed the map's settings."],
  "setting-changed": ["{change}", "Changed the map's settings."],
  "slider-changed": ["{change}", "Changed the time slider."],
  "legend-changed": ["{what} {verb}", "Changed the legend."],
  "theme-changed": ["theme changed: {names}", "Changed the frame and house style."],
  "tooltip-changed": ['tooltip of "{layer}" {verb}', "Changed the tooltips."],
  "title-written": ["annotation ({type}) {verb}{times}", "Wrote a title."],
  "title-removed": ["annotation ({type}) {verb}{times}", "Removed a title."],
  "chart-changed": ["annotation ({type}) {verb}{times}", "Changed the charts on the map."],
  "annotation-changed": [
    "annotation ({type}) {verb}{times}",
    "Changed the notes and marks on the map.",
  ],
  "css-changed": ["annotations' CSS changed", "Changed the notes and marks on the map."],

  // Why a layer cannot be seen
  "layer-covered": [
    'Layer "{layer}": it is hidden under the opaque layer "{cover}". map.moveLayer("{layer}") puts it on top; moveLayer(a, b) puts a just under b.',
    "“{layer}” is hidden under “{cover}”. Move it up under Layers to see it.",
  ],
  "blank-points": [
    'Layer "{layer}": it draws nothing: a {type} layer cannot draw points. Use a circle or symbol layer, or make shapes of them.',
    "“{layer}” cannot show points. Add a layer of circles or symbols.",
  ],
  "blank-symbol": [
    'Layer "{layer}": it draws nothing: a symbol layer needs a text-field or an icon-image.',
    "“{layer}” has no label or icon to show here.",
  ],
  "blank-labels": [
    'Layer "{layer}": it draws nothing: it has no label or icon in view. They may be empty, or give way to others that they overlap.',
    "“{layer}” has no label or icon to show here.",
  ],
  "marker-removed": "the removal of a marker or popup",
  "blank-zero": [
    'Layer "{layer}": it draws nothing: its {name} is 0.',
    "“{layer}” cannot be seen while its {name} is 0.",
  ],
  "blank-zoom": [
    'Layer "{layer}": it draws nothing: the view\'s zoom, {zoom}, is outside its minzoom and maxzoom.',
    "“{layer}” does not show at this zoom ({zoom}). Zoom, or widen its range.",
  ],
  "blank-elsewhere": [
    'Layer "{layer}": it draws nothing: its data is out of view. map.fitBounds({bounds}) goes there.',
    "“{layer}” has nothing in this part of the map. Zoom out to find it.",
  ],
  "blank-here": [
    'Layer "{layer}": it draws nothing: it has no feature in view.',
    "“{layer}” has nothing in this part of the map. Zoom out to find it.",
  ],
  "blank-unlocated": [
    'Layer "{layer}": it draws nothing: its source has no feature with a location.',
    "No row of “{layer}” has a location.",
  ],
  "blank-filtered": [
    'Layer "{layer}": it draws nothing: no feature in view passes its filter. Check the values that it names.',
    "Nothing in view passes the filter of “{layer}”.",
  ],

  // Other problems of layers and sources
  "no-source-layer": [
    'Layer "{layer}": the source "{source}" has no source-layer "{name}". {hint}',
    "The source of “{layer}” has no part called “{name}”.",
  ],
  "source-layers-lacking":
    'Source "{source}" has no source-layer {names}, so the layers that use it draw nothing.',
  "no-field": [
    'Layer "{layer}": {where} reads "{field}", which no {feature} has. {hint}',
    "“{layer}” has no field “{field}”. {hint}",
  ],
  "compares-numbers": [neverMatches, "“{field}” holds numbers, so compare it with a number."],
  "compares-text": [
    neverMatches,
    "“{field}” holds text. Put a number in quotation marks to match it.",
  ],
  "compares-other": [
    neverMatches,
    "“{field}” is compared with a value of another kind, which never matches.",
  ],
  "needs-numbers": [
    'Layer "{layer}": {where} needs numbers, but "{field}" holds {holds}. ["to-{needs}", ["get", "{field}"]] converts it.',
    "“{layer}” needs numbers, and “{field}” holds other values.",
  ],
  "values-missing": [
    'Layer {suspects}: {warning} For missing values, wrap it: ["case", ["has", field], expression, fallback].',
    "Some rows lack a value that “{layer}” uses.",
  ],
  "values-unusable": [
    "Layer {suspects}: {warning}",
    "Some rows have a value that “{layer}” cannot use.",
  ],
  "icons-missing": [
    'Layer "{layer}": {count} of the images that its {property} asks for are missing.',
    "Icons that “{layer}” asks for, and that are missing: {count}.",
  ],
  "icon-misspelt": [
    'Layer "{layer}": its {property} "{name}" is missing. Did you mean "{meant}"?',
    "There is no icon “{name}”. Did you mean “{meant}”?",
  ],
  "icon-missing": [
    'Layer "{layer}": its {property} "{name}" is missing. Add it with map.addImage(id, imageData).',
    "There is no icon “{name}”. Open an SVG or PNG file to add one.",
  ],
  "font-missing": [
    'Layer "{layer}": this device has no font for {scripts} letters, so they show as empty boxes, here and in pictures. Install such a font, or add one to the style\'s font-faces.',
    "This device has no font for {scripts} letters, so the labels of “{layer}” show empty boxes. Install one, and reload.",
  ],
  "no-borders":
    "No areas that differ in “{column}” share an edge, so there are no borders to draw.",
  "letters-missing":
    "This device has no font for {scripts} letters, so titles, notes or the legend show empty boxes.",
  "font-absent":
    "This device has no font “{font}”, so another stands in. “sans” and “serif” are built in.",
  "logo-broken": "The logo is not a picture that can be read, so it is left out.",
  "foreign-layer-key":
    'Layer "{id}" is drawn without "{key}", which MapLibre does not know. The style keeps it.',
  "foreign-source-key":
    'Source "{id}" is drawn without "{key}", which MapLibre does not know. The style keeps it.',
  "with-hint": "{cause} {hint}",
  "source-unsound": [
    'Source "{source}": {fault}',
    "Some or all of “{source}” is not valid GeoJSON, and cannot be drawn.",
  ],
  "source-loading": [
    'Source "{source}" is still loading, or waits for the person to allow its host.',
    "“{source}” is still loading, or waits for you to allow its address.",
  ],
  "source-failed": 'Source "{source}" failed to load: {cause}',
  "sprite-failed": "The sprite failed to load: {cause}",
  "assets-failed": "The sprite or a font failed to load: {cause}",
  "fonts-failed": "Fonts failed to load, so labels use a local one: {cause}",

  // Problems of drawings and of what lies over the map
  "rows-of-other-levels": [
    "geo.draw left out {rows} of totals or of other levels. Give join and level for another.",
    "Rows of totals or of other levels, which are left out: {count}.",
  ],
  "rows-disagree": [
    "Places whose rows disagree, and that are shown without a value: {count}. Check their keys, or give op.",
    "Places whose rows disagree, and that are shown without a value: {count}.",
  ],
  "rows-unplaced": [
    "geo.draw found no place for {rows}. Its result lists their keys in unmatched; ds.settle({key: name}) mends one.",
    "Rows that matched no place, and are left out: {count}. Data lists them.",
  ],
  thinned: [
    '{name} is thinned at low zooms (nothing to mend): up to zoom {zoom} an even random sample is drawn, at least 1 row in {stride}. A layer\'s filter applies first, and extremes and rare categories are kept. Heat maps and geo.bin count every row: heatmap-weight gets multiplied by ["get", "{weight}"], the rows that a feature stands for.',
    "{name} is large, so a sample of it shows until you zoom in.",
  ],
  "heat-unweighted": [
    'The heat map "{layer}" counts only the rows that are drawn. Make its heatmap-weight an expression that multiplies by ["get", "{weight}"].',
    "The heat map “{layer}” counts only the rows that are drawn.",
  ],
  "categories-grey": '"{column}" has {count} categories; all but {shown} are dark grey.',
  "legend-incomplete": [
    "The legend cannot explain {property} of the layer {layer}, which goes by {what}. It explains colour, radius and line width from step, match or interpolate, and colour by two columns. Use those, or explain it in a note and call legend.set({layer}, {hidden: true}).",
    "The legend cannot explain {property} of the layer {layer}. Explain it in a note.",
  ],
  "legend-too-long":
    "The legend has room for only {shown} of the {count} rows of the layer {layer}. Group the rest.",
  "inset-failed": "The inset {id} could not be drawn. Check its bounds, or make it smaller.",
  "inset-blank": [
    "The inset {id} draws nothing: it is one flat colour. Check that its bounds are [west, south, east, north] around something that the map shows at that zoom.",
    "The inset {id} shows nothing but one flat colour. Choose another area for it.",
  ],
  "marker-stripped": [
    "A Marker or Popup is saved without its on… attributes and without pictures from other hosts.",
    "A marker or popup is saved without its scripts, and without pictures from other hosts.",
  ],
  "chart-failed": [
    'The chart "{id}" cannot be drawn. {cause}',
    "The chart “{id}” cannot be drawn.",
  ],
  "chart-lacks-field": "The chart reads the field {name}, which its data lacks. It has {columns}.",
  "roles-absent": [
    "The basemap has no layers for {roles}, so nothing shows there. basemap.roles() lists what it has.",
    "This basemap has no layers for {roles}.",
  ],
  "language-absent": [
    'The basemap has no names in "{code}" here, so its labels show the fallback.',
    "The basemap has no names in “{code}” here, so its labels show other names.",
  ],
  "labels-unreadable": [
    'Layer "{layer}": {count} of its {of} labels in view cannot be read, such as {color} on {ground} (contrast {contrast}). Change its text-color, or give it a text-halo-color that contrasts with that and a text-halo-width.',
    "Labels of “{layer}” that cannot be read against what is under them: {count} of {of}. Change their colour, or give them a halo.",
  ],
  "basemap-edits-lost": [
    "The changes to the basemap's layers {ids} are gone. {keepEdits: true} keeps them among light, dark and minimal.",
    "Earlier changes to the basemap are gone.",
  ],

  // Projections
  "projection-failed": [
    "The projection cannot be drawn, so the map is in Mercator. {cause}",
    "The projection cannot be drawn, so the map is in Mercator.",
  ],
  "projection-withheld":
    "The map is drawn in Mercator, since these sources cannot be projected: {sources}.",
  "projection-in-the-way": [
    'These sources cannot be drawn in {name}: {sources}. Call await geo.project("mercator") first.',
    "These sources cannot be drawn in {name}: {sources}. Choose Mercator first.",
  ],
  "projection-blocked": [
    'These sources cannot be projected: {sources}. Nothing was changed. Remove their layers, or change to the built-in basemap with await basemap.use("light").',
    "These sources cannot be projected: {sources}. Remove their layers, or change to the built-in basemap.",
  ],
  "projection-unusable": [
    "The projection {name} cannot be drawn. {cause}",
    "The projection {name} cannot be drawn. Choose another.",
  ],
  "projection-unknown": ["geo.project takes {names}. {cause}", "{cause}"],
  "projection-foreign": [
    'MapLibre has no projection {name}, only "mercator" and "globe". Where there is a geo object, use await geo.project(name), with "equal-earth", "albers-usa", "auto" or an EPSG code.',
    'MapLibre has no projection {name}, only "mercator" and "globe".',
  ],
  "projection-omits": [
    'This projection has no place for {rows} of "{id}". "equal-earth" shows all.',
    "Rows of “{id}” that this projection has no place for: {count}.",
  ],
  "guides-need-basemap": [
    'The graticule and the outline need the built-in basemap: await basemap.use("light").',
    "The graticule and the outline need the built-in basemap.",
  ],

  // What MapLibre refuses. `said` is its own message, and `label` names the value.
  refusals: ["{all}", "{first}"],
  "in-layer": 'Layer "{layer}": {cause}',
  "no-layer": ["{said} {hint}", "There is no layer “{name}”. {hint}"],
  "no-source": ["{said}. {hint}", "There is no source “{name}”. {hint}"],
  "name-taken": ["{said} Change it, or remove it first.", "That name is already taken."],
  "value-too-large": ["{said}", "{label} can be at most {limit}."],
  "value-too-small": ["{said}", "{label} must be at least {limit}."],
  "value-not-number": ["{said}", "{label} takes numbers."],
  "value-wrong-length": ["{said}", "{label} takes {count} values, with commas between them."],
  "value-refused": ["{said}", "{label}: {reason}"],
  "no-property": 'The {type} layer "{layer}" has no {group} property "{name}". {hint}',
  "other-group": "It is a {group} property.",

  // What a mark stands for. These are in the result of `geo.draw`, so they may name a cell.
  meaning: "Each mark is {what}, {where}.",
  "meaning-hidden":
    "Each mark is {what}, {where}; rows that share a spot with an earlier one: {count}.",
  "meaning-dots":
    "Each dot stands for {per} of {column}, at a random spot in its area. An area's amount is from {what}.",
  "meaning-heat": "The colours show how many rows lie on {unit}, smoothed over about {km} km.",
  "meaning-heat-of":
    "The colours show how much of {column} lies on {unit}, smoothed over about {km} km.",
  "meaning-grid": "{meaning} Each area is a tile of the same size, near its neighbours.",
  "mark-row": "one row",
  "mark-slice": "the row with {slice}",
  "mark-count": "the number of {rows}",
  "mark-sum": "the sum of {column} over {rows}",
  "mark-mean": "the plain mean of {column} over {rows}",
  "mark-weighted": "the mean of {column} over {rows}, weighted by {weight}",
  "mark-median": "the median of {column} over {rows}",
  "mark-min": "the least {column} of {rows}",
  "mark-max": "the greatest {column} of {rows}",
  "mark-commonest": "the commonest {column} of {rows}",
  "rows-all": "its rows",
  "rows-of-slice": "its rows with {slice}",
  "at-own": "at its own location",
  "at-bin": "in one hexagon",
  "at-area": "in one area",
  "at-route": "drawn from {from} to {column}",
  "at-place": "on the place that {column} names",
  "at-postcodes": "placed at the centre of the postcode in {column}",
  "at-cities": "placed at the centre of the town in {column}",
  "at-airports": "placed at the airport in {column}",

  // Errors of drawings
  "places-unknown": [
    'No column holds coordinates or known places. Add {join, on, country}, where join is "countries", "regions", "postcodes", "cities", "airports", "us-states", "us-counties" or a located dataset. If a column has names or codes of other places, the person must open a file of their shapes. The columns are {columns}.',
    "No column holds coordinates or known places. If one has names or codes of places, open a file of shapes with the same ones.",
  ],
  "places-perhaps": [
    'No column holds coordinates or built-in places. If {column} names places, the person must open a file of their shapes. Or add {join, on, country}, where join is "countries", "regions", "postcodes", "cities", "airports", "us-states", "us-counties" or a located dataset.',
    "No column holds coordinates or built-in places. If {column} names places, open a file of their shapes.",
  ],
  "places-doubtful":
    "The cells of {column} fit more than one kind of place, or may be no places. Choose what they are.",
  "shapes-missing":
    "The built-in shapes know too few of the names or codes in {column}. Open a file of their shapes, and the table is joined to that.",
  "finer-shapes-missing":
    "The built-in shapes know too few of the names or codes in {column}. Open a file of their shapes, or choose what to show of the larger places.",
  "rows-share-places": "Several rows share each place. Choose what to show of them.",
  "rows-share-bins": "Several rows fall in each hexagon or area. Choose what to show of them.",
  "choose-weighted": "The mean of {column}, weighted by {weight}",
  "choose-sum": "The sum of {column}",
  "choose-mean": "The plain mean of {column}",
  "choose-commonest": "The commonest of {column}",
  "measure-doubtful": "The numbers in this table may only be codes. Choose what to show.",
  "choose-column": "The values of {column}",
  "choose-no-column": "Only the places",
  "choose-both": "{first}. {second}",
  "choose-count": "The number of rows",
  "no-place": [
    "No continent, country, region or city of 5,000 people is called {name}. Try its English or local spelling, or give coordinates yourself.",
    "No place called {name} is known. Try its English or local spelling.",
  ],
  "not-time":
    '"{column}" holds no dates, years or periods with a year, so the slider cannot move through it.',
  "amount-missing": [
    "{kind} need a column of numbers. Give it as size.",
    "This kind of map needs a column of numbers for its sizes.",
  ],
  "amount-negative": '"{column}" has values below zero, which a density cannot show.',
  "dots-impossible": "That would make {count} dots. Let one dot stand for {per}, or about that.",
  "heat-periods":
    "A heat map can show up to {most} periods or panels, and these rows have {count}.",
  "heat-below": "No place is as dense as the lowest break. The highest density is {most}.",
  "grid-too-fine": "A grid has up to {most} tiles, and these are {count} areas.",
  "facets-too-many":
    "{column} would make {count} small maps, and {most} is the limit. Choose some with a filter.",
  "facets-of-bins":
    "Points that are counted in hexagons or areas cannot be split into small maps. A heat map can.",
  "choose-panels": "Only {cells}",
  "drawing-changed": "The column {column} is gone, so “{id}” now shows something else.",
  "drawing-failed": [
    'The drawing "{id}" is off the map, as its data no longer allow it. {cause}',
    "“{id}” is off the map, as its data no longer allow it. {cause}",
  ],
  "none-located": "No row has a location.",
  "none-pass": "No located row passes the filter.",
  "kind-impossible": [
    "These rows can be drawn as {possible}, not as {kind}.{hint}",
    "These rows can be drawn as {possible}, not as {kind}.",
  ],
  "column-empty": '"{column}" is empty. Colour by another column.',
  "column-without-values": '"{column}" has no values. Colour by another column.',
  "column-is-text": [
    '"{column}" holds text. Use {method: "categories"} or a numeric column.',
    "“{column}” holds text. Colour it by category, or choose a column of numbers.",
  ],
  "overlay-newer": "This map's titles and legend are from a newer Tabwire. Update to edit them.",

  // Errors of opening and exporting
  "no-webgl":
    "This browser cannot draw the map, because WebGL 2 is missing or turned off. Turn on hardware acceleration in its settings, or use a current Chrome, Edge, Firefox or Safari.",
  "asset-missing": "{path} could not be loaded. Is the server still running?",
  "address-refused": "{address} answered {status}.",
  "style-refused": "The style at {address} answered {status}.",
  "style-not-json": "{address} is not JSON. Give the address of the style itself.",
  "style-too-large":
    "It holds {size} MB, and the limit for a style is {most} MB. Open its data as a file of its own.",
  "too-many-layers": "It has {count} layers, and the limit for a style is {most}.",
  "tiles-damaged": "{name} is damaged, or not PMTiles 3: {cause}",
  "tiles-closed": "The file {name} is not open. Open it too.",
  "tiles-unlisted": "{name} does not list its layers. Open a style for it first.",
  "tiles-late": "Some tiles never arrived. Check the connection.",
  "page-too-large": "The data is over 300 MB, too much for one page. Filter or bin it first.",
  "picture-too-small": "A picture is at least 16 pixels each way, at a ratio from 0.25 to 16.",
  "picture-too-large":
    "{width} × {height} pixels is more than this graphics card can draw: at most {side} on a side, and {millions} million in all. Choose a smaller size or pixel ratio.",
  "picture-no-room": "The graphics card has no room for this picture. Choose a smaller size.",
  "picture-lost": "The graphics card gave up. Choose a smaller size.",
  "picture-no-memory": "The browser had no memory for the picture. Choose a smaller size.",
});
