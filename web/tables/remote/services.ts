/** What tables need of other hosts. Whoever shows the tables provides it, and asks the person. */

import type { NamedBlob } from "../read/options.ts";

export interface Reply {
  status: number;
  disposition: string | null;
  body: Blob;
}

/** Fetches one address. `via` names the hosts that it is known to redirect to. */
export type Get = (address: string, via?: string) => Promise<Reply>;

/** A place that a geocoder offers for a text. */
export interface Candidate {
  center: [lon: number, lat: number];
  bounds?: [west: number, south: number, east: number, north: number] | undefined;
  /** GeocodeJSON's, such as "house", "street" or "city". */
  type: string;
  name: string;
  street: string;
  number: string;
  postcode: string;
  /** The places that it lies in, from the town down. */
  towns: string[];
  state: string;
  country: string;
}

export interface Services {
  download(address: string): Promise<NamedBlob[]>;
  /** The candidates for each text, in its order. `service` is the address of a geocoder. */
  geocode(request: { texts: string[]; service?: string | undefined }): Promise<Candidate[][]>;
}
