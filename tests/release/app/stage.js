import { stage } from "/library/tabwire.js";
import { expose } from "./basket.js";

stage({ expose });
