const EXTENSION =
  /\.(csv|tsv|tab|psv|txt|dat|xls[xmb]?|ods|(geo|nd|topo)?json[ls]?|html?|shp|dbf|gpkg|km[lz]|gpx|fgb|(geo)?parquet|arrow|zip)$/i;

export function idFor(name: string): string {
  return name.replace(EXTENSION, "").trim() || "table";
}
