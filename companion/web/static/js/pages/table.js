/** The table screen: the game in play, or else the shelf. */

import { uncoverIfAlone } from "../play/curtain.js";
import { drawField } from "../play/field.js";
import { hear, show } from "../play/frame.js";
import { join } from "../play/session.js";
import { drawShelf, refreshShelf } from "../shelf/shelf.js";

join("table", {
  hear(screen, before) {
    hear(screen, before);
    uncoverIfAlone(screen);
    if (!screen.play && before?.play !== null) refreshShelf(screen.table);
  },
  draw: (screen) => show(screen, screen.play ? drawField(screen, screen.play) : drawShelf(screen)),
});
