/** A game's rules page. */

import { drawPictures } from "./pictures.js";
import "./starters.js";

drawPictures();
