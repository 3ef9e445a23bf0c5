/**
 * This folder holds every use of what MapLibre does not document, and this file lists the members
 * that those need. `tests/web/maps/internals.test.ts` keeps the other folders from using any.
 */

const MEMBERS = {
  Map: "painter _camera.projectedCamera _update _requestManager",
  Style: "tileManagers projection _setProjectionInternal _updateWorkerLayers",
  Dispatcher: "broadcast getActor",
  Painter:
    "render context renderLayer drawFunctions.sky drawFunctions.fog drawFunctions.atmosphere",
  Camera:
    "projection width height worldSize center cameraToCenterDistance modelViewProjectionMatrix",
  Marker:
    "_map _defaultMarker _scale _anchor _offset _draggable _rotation _rotationAlignment " +
    "_pitchAlignment _opacity _opacityWhenCovered",
  Popup: "_content _trackPointer _onClose",
  "GeoJSONSource.prototype": "_getLoadGeoJSONParameters",
  // These exist only once a map has a source or has drawn a tile, and are checked when first used.
  GeoJSONSource: "map _data",
  GlobeCamera: "globeness mercator verticalPerspective.clippingPlane",
  StyleLayer: "serialize isHidden",
  TileManager: "prepare clearTiles getTile getVisibleCoordinates",
  SourceFeatureState: "state stateChanges",
  Tile: "state tileID.canonical.key",
  FeatureIndex: "loadVTLayers getId",
  Actor: "sendAsync",
  SymbolBucket: "symbolInstances hasTextData text icon",
  SymbolBuffers: "hasVisibleVertices placedSymbolArray opacityVertexArray dynamicLayoutVertexArray",
  SymbolInstance:
    "featureIndex placedIconSymbolIndex verticalPlacedIconSymbolIndex verticalPlacedTextSymbolIndex " +
    "leftJustifiedTextSymbolIndex centerJustifiedTextSymbolIndex rightJustifiedTextSymbolIndex",
  Placement: "getBucketParts collisionIndex.grid.hitTest",
  PlacedSymbol: "anchorX anchorY numGlyphs hidden",
  VertexBuffer: "buffer length itemSize",
};

const passed = new Set<string>();

function has(object: unknown, [name, ...rest]: string[]): boolean {
  return name === undefined || (name in Object(object) && has(Object(object)[name], rest));
}

export function missing(what: string): Error {
  return new Error(
    `This version of MapLibre GL JS lacks ${what}, which Tabwire uses. Install maplibre-gl 6.22.0.`,
  );
}

/** Gives `object` back. The first of each kind must have all the members that are listed for it. */
export function checked<Owner>(kind: keyof typeof MEMBERS, object: Owner): Owner {
  if (passed.has(kind)) return object;
  const lacking = MEMBERS[kind].split(" ").filter((path) => !has(object, path.split(".")));
  if (lacking.length > 0) throw missing(lacking.map((path) => `${kind}.${path}`).join(", "));
  passed.add(kind);
  return object;
}
