/** `tabwire/remote`: what talks to other hosts, for the trusted side of an app. Experimental. */

export { download } from "./download.ts";
export { checkedTexts, endpointOf, geocode, PHOTON } from "./geocoder.ts";
export { default as SOURCES } from "./sources.json";
