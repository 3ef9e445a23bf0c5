// A module of its own, so that the bundler puts Turf in a chunk that loads on first use.
export * from "@turf/turf";
