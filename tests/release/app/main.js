import { connect } from "/tabwire/tabwire.js";
import { expose } from "./basket.js";

window.session = connect({ url: "/tabwire", expose });
