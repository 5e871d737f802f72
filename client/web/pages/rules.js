/** A game's rules page. */

import { drawPictures } from "../components/card-pictures.js";

import "../screens/start/index.js";

drawPictures();
