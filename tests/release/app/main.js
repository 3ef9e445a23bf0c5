import { connect } from "/library/tabwire.js";
import { expose, used } from "./basket.js";

const frame = { src: "stage.html", container: document.querySelector("main") };
const place = location.search === "?isolated" ? { frame } : { expose };
Object.assign(window, { connect, used, session: connect({ url: "/tabwire", ...place }) });
