/** The parts of the reader that bring a large library, and load when a file needs them. */

export interface Modules {
  archive: typeof import("./formats/archive.ts");
  arrow: typeof import("./formats/arrow.ts");
  charset: typeof import("./formats/charset.ts");
  flatgeobuf: typeof import("./formats/flatgeobuf.ts");
  geopackage: typeof import("./formats/geopackage.ts");
  html: typeof import("./formats/html.ts");
  parquet: typeof import("./formats/parquet.ts");
  shapefile: typeof import("./formats/shapefile.ts");
  wkb: typeof import("./formats/wkb.ts");
  workbook: typeof import("./formats/workbook.ts");
  xml: typeof import("./formats/xml.ts");
}

/** What the reader needs of the place where it runs. */
export interface Host {
  load<Name extends keyof Modules>(name: Name): Promise<Modules[Name]>;
  loadAsset(path: string): Promise<ArrayBuffer>;
}
